"""With stand-ins for the systems' programs, in a home folder of its own."""

import json
import os
import plistlib
import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner

from server.cli import main
from tests.support import eventually, program

ROOT = Path(__file__).parents[3]
SECRET = "a-secret-key-of-some-length"
REAL_PATH = os.environ["PATH"]
RUN_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run"


class Machine:
    def __init__(self, folder, monkeypatch):
        self.home = folder / 'Zoë O\'Hara "50%h" $HOME \\n & <co>'
        self.settings_file = self.home / ".config/bibscout/autostart.json"
        self.unit = self.home / ".config/systemd/user/bibscout.service"
        self._programs, self._monkeypatch = folder / "programs", monkeypatch
        self._programs.mkdir()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        monkeypatch.setenv("HOME", str(self.home))
        monkeypatch.setenv("PATH", str(self._programs))  # the real ones cannot be found
        monkeypatch.setenv("BIBSCOUT_PORT", str(self.port))
        monkeypatch.setenv("BIBSCOUT_SECRET_KEY", SECRET)
        monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)

    def has(self, name, then="exit 0"):
        log = shlex.quote(str(self._programs / "calls"))
        (self._programs / name).write_text(
            f"#!/bin/sh\nprintf '%s\\t' \"$@\" >> {log}\necho >> {log}\n{then}\n"
        )
        (self._programs / name).chmod(0o755)

    def calls(self):
        lines = (self._programs / "calls").read_text().splitlines()
        (self._programs / "calls").unlink()
        return [line.split("\t")[:-1] for line in lines]

    def switch(self, state, system="Linux"):
        self._monkeypatch.setattr("platform.system", lambda: system)
        return CliRunner().invoke(main, ["autostart", state])

    def files(self):
        return [one for one in self.home.rglob("*") if one.is_file()]

    def command(self, python=sys.executable):
        return [str(python), "-P", "-m", "server.autostart", str(self.settings_file)]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    return Machine(tmp_path, monkeypatch)


def test_systemd_gets_a_user_unit_that_is_removed_again(machine):
    machine.has("systemctl")
    assert "starting now" in machine.switch("on").stderr
    assert machine.calls()[1:] == [
        ["--user", "enable", "bibscout.service"],
        ["--user", "restart", "bibscout.service"],
    ]
    assert machine.switch("off").exit_code == 0
    assert machine.calls()[0] == ["--user", "disable", "--now", "bibscout.service"]
    assert machine.files() == []
    assert machine.switch("off").exit_code == 0


def test_systemd_reads_the_unit_as_it_is_meant(machine, monkeypatch, tmp_path):
    machine.has("systemctl")
    monkeypatch.setattr(sys, "executable", str(machine.home / "python"))
    machine.switch("on")
    monkeypatch.setenv("PATH", REAL_PATH)
    (tmp_path / "bibscout.service").write_bytes(machine.unit.read_bytes())
    verify = [program("systemd-analyze"), "verify", "--man=no", tmp_path / "bibscout.service"]
    result = subprocess.run(
        verify, env={"SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, text=True, check=True
    )
    line = re.search(r"Command Line: (.*)", result.stdout + result.stderr)[1]
    # The dump is quoted for a shell, and "$$" becomes "$" only when the command is run.
    words = [word.replace("\\$", "$").replace("$$", "$") for word in shlex.split(line)]
    assert words[4:] == machine.command(sys.executable)


def test_launchd_gets_an_agent_that_is_removed_again(machine):
    machine.has("launchctl", then='[ "$1" = bootstrap ] || exit 3')
    assert machine.switch("on", "Darwin").exit_code == 0
    file = machine.home / "Library/LaunchAgents/bibscout.serve.plist"
    agent = plistlib.loads(file.read_bytes())
    assert (agent["ProgramArguments"], agent["RunAtLoad"]) == (machine.command(), True)
    assert machine.calls()[-1] == ["bootstrap", f"gui/{os.getuid()}", str(file)]
    machine.switch("off", "Darwin")
    assert machine.calls()[0] == ["bootout", f"gui/{os.getuid()}/{agent['Label']}"]
    assert machine.files() == []


def test_launchd_is_given_time_to_stop_the_old_agent(machine, tmp_path):
    polls = shlex.quote(str(tmp_path / "polls"))
    (tmp_path / "polls").write_text("0\n")
    machine.has(
        "launchctl",  # the agent is gone from the third `print` on
        then=f"""read n < {polls}
        case $1 in
          print) echo $((n + 1)) > {polls}; [ $n -lt 2 ];;
          bootstrap) [ $n -gt 2 ] || {{ echo "Bootstrap failed: 5" >&2; exit 5; }};;
        esac""",
    )
    assert "starting now" in machine.switch("on", "Darwin").stderr


def test_windows_gets_a_run_value_with_no_console(machine, monkeypatch, tmp_path):
    machine.has("reg")
    (tmp_path / "My Python").mkdir()
    (tmp_path / "My Python/pythonw.exe").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "executable", "My Python/python.exe")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "App Data"))
    assert "Until the next one" in machine.switch("on", "Windows").stderr
    line = (
        '"My Python/pythonw.exe" -P -m server.autostart '
        f'"{tmp_path}/App Data/bibscout/autostart.json"'
    )
    assert machine.calls() == [["add", RUN_KEY, "/v", "bibscout", "/t", "REG_SZ", "/d", line, "/f"]]
    assert machine.switch("off", "Windows").exit_code == 0
    assert machine.calls()[-1] == ["delete", RUN_KEY, "/v", "bibscout", "/f"]


@pytest.mark.acceptance
def test_a_login_serves_with_the_settings_of_today_which_only_the_user_can_read(
    machine, monkeypatch, tmp_path
):
    machine.has("systemctl")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BIBSCOUT_DATA_DIR", "relative")
    machine.switch("on")
    assert [one for one in machine.files() if SECRET in one.read_text()] == [machine.settings_file]
    assert machine.settings_file.stat().st_mode & 0o077 == 0
    assert json.loads(machine.settings_file.read_text())["BIBSCOUT_OFFLINE"] == "1"

    (machine.home / "server.py").write_text("raise SystemExit")
    log = tmp_path / "relative/service.log"
    login = {"HOME": str(machine.home), "PYTHONPATH": str(ROOT)}
    with subprocess.Popen(machine.command(), cwd=machine.home, env=login) as service:
        try:
            eventually(lambda: log.exists() and "is running at" in log.read_text())
            assert httpx.get(f"http://127.0.0.1:{machine.port}/", timeout=60).status_code == 200
            machine.calls()
            assert "in use now" in machine.switch("on").stderr
            assert not any("restart" in call for call in machine.calls())
            machine.switch("off")  # the stand-in for systemctl stops nothing, like Windows
            assert service.wait(60) == 0
        finally:
            service.kill()


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "This system has no systemctl"),
        ("echo 'Failed to connect to bus' >&2; exit 1", "failed (Failed to connect to bus); run"),
    ],
)
def test_a_system_that_cannot_do_it_is_explained_and_left_clean(machine, script, message):
    if script:
        machine.has("systemctl", then=script)
    result = machine.switch("on")
    assert (result.exit_code, machine.files()) == (1, [])
    assert message in result.stderr
