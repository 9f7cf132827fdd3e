"""Failures that Windows reports in its own way."""

import os
import socket
from pathlib import Path

from click.testing import CliRunner

from server.cli import main
from tests.commands import bibscout
from tests.support import LIBRARY


def test_messages_are_utf8_whatever_the_code_page(data_dir):
    result = bibscout("inspect", "ō漢.bib", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "ō漢.bib" in result.stderr


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} on 127.0.0.1 is in use" in bibscout("serve", "--port", port).stderr


def test_a_file_that_another_program_has_open_is_explained_and_kept(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.chdir(tmp_path)
    Path("mine.bib").write_bytes(LIBRARY)
    Path("open.bib").write_text("kept")
    monkeypatch.setattr(os, "replace", refuse)
    result = CliRunner().invoke(main, ["rank", "mine.bib", "--catalog", "sample", "-o", "open.bib"])
    assert "close any program that has it open" in result.stderr
    assert Path("open.bib").read_text() == "kept"
