"""The manual's examples run as they are printed."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from server.cli import main
from server.services.refreshing import load_source
from tests.support import WIDE_LIBRARY, invented_papers, program, schedule_rows

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These need another service, or never end.
ONLY_PARSED = re.compile(
    r"^bibscout (serve|mcp|worker|autostart|restore|sources|libraries)|zotero:|--notify|--look-up"
    r"|--accept|--interest|--catalog (?!icml-2026|sample)"
)


def blocks(language):
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    found = re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return [block for name, block in found if name in language]


def commands():
    lines = "".join(blocks({"sh", ""})).replace("\\\n", " ").splitlines()
    return [line for line in lines if line.startswith("bibscout ")]


def arguments(line):
    return shlex.split(re.split(r" [|>]", line)[0], comments=True)[1:]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Has the files that the examples name."""
    papers = invented_papers()
    for name in ("mine.bib", "library.bib", "refs.bib"):
        (tmp_path / name).write_bytes(WIDE_LIBRARY)
    text = " ".join(paper.abstract for paper in papers[:2])
    (tmp_path / "main.tex").write_text(f"\\begin{{document}}{text}\\end{{document}}", "utf-8")
    items = [{"type": "article", "title": one.title, "abstract": one.abstract} for one in papers]
    (tmp_path / "catalog.json").write_text(json.dumps(items), "utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_every_command_is_understood(folder):
    assert commands()
    for line in commands():
        command, rest = main, arguments(line)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), rest.pop(0))
        command.make_context(line, rest)


def test_the_commands_that_need_only_files_run(instance, site, folder):
    site.list_rows(schedule_rows(invented_papers()))
    load_source(instance, "icml-2026")
    runnable = [
        line
        for line in commands()
        if not ONLY_PARSED.search(line) and (arguments(line)[0] == "backup" or has_inputs(line))
    ]
    assert {"rank", "plan", "related", "published"} <= {arguments(line)[0] for line in runnable}
    for line in runnable:
        result = CliRunner().invoke(main, arguments(line))
        assert result.exit_code == 0, (line, result.stderr, result.exception)


def has_inputs(line):
    words = arguments(line)[1:]
    options = [at for at, word in enumerate(words) if word.startswith("-")]
    return all(Path(word).exists() for word in words[: min(options, default=None)])


def test_the_python_example_runs(folder, capsys):
    [example] = (block for block in blocks({"python"}) if "from recommender import Index" in block)
    exec(example, {})
    assert len(capsys.readouterr().out.splitlines()) == 50


def test_the_http_example_runs(instance, serve, folder):
    program("curl")
    [example] = (block for block in blocks({"sh"}) if block.startswith("api="))
    api, *requests = example.replace("http://127.0.0.1:8417", serve().url).splitlines()
    values = {}
    for request in requests:
        request = re.sub(r"\b(ID|TOKEN|PAPER)\b", lambda name: values[name[0]], request)
        reply = subprocess.check_output(["sh", "-c", f"{api}; {request} --silent --fail"])
        found = json.loads(reply or "{}")
        if "token" in found:
            values.update(ID=found["id"], TOKEN=found["token"])
        if "items" in found:
            values["PAPER"] = found["items"][0]["id"]
    assert found["mark"]["state"] == "saved"
    assert (folder / "best.bib").read_text(encoding="utf-8").count("\n@") >= 19
