"""Starting the service at login.

The login entry runs this module, and names a private file that holds the settings.
"""

import io
import json
import os
import platform
import plistlib
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any, Protocol

from platformdirs import user_config_path

from recommender.errors import BibscoutError
from server.cli import main
from server.settings import Settings

LOG_NAME = "service.log"

_SECONDS_BEFORE_RESTART = 30
_POLL_SECONDS = 0.5


class System(Protocol):
    def is_on(self) -> bool: ...

    def turn_on(self, command: list[str]) -> None: ...

    def start_now(self) -> bool:
        """False if it has to wait for the next login."""

    def turn_off(self) -> None: ...


def turn_on(system: System, settings: Settings) -> None:
    path = _settings_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.chmod(0o600)
        path.write_text(json.dumps(_variables(settings), indent=2), encoding="utf-8")
        try:
            # -P keeps a folder named "server" in the home folder from being imported.
            system.turn_on([sys.executable, "-P", "-m", "server.autostart", str(path)])
        except (BibscoutError, OSError):
            if not system.is_on():
                path.unlink()
            raise
    except OSError as error:
        raise _unwritable(error) from None


def turn_off(system: System) -> None:
    """Also stops a service that was started at login."""
    try:
        if system.is_on():
            system.turn_off()
        _settings_file().unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(error) from None


def _settings_file() -> Path:
    return user_config_path("bibscout", appauthor=False) / "autostart.json"


def _variables(settings: Settings) -> dict[str, str]:
    """The BIBSCOUT_* variables that are set now, with absolute paths."""
    given = {name.upper(): value for name, value in os.environ.items()}
    variables = {}
    for field, value in settings:
        name = f"BIBSCOUT_{field.upper()}"
        if isinstance(value, Path):
            variables[name] = str(value.absolute())
        elif given.get(name):
            variables[name] = given[name]
    return variables


def _unwritable(error: OSError) -> BibscoutError:
    return BibscoutError(
        f"{error.filename} cannot be changed ({error.strerror})", "check its folder's permissions"
    )


def this_system() -> System:
    systems: dict[str, type[System]] = {"Darwin": _Launchd, "Windows": _Windows}
    return systems.get(platform.system(), _Systemd)()


class _Systemd:
    _UNIT = "bibscout.service"
    _ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "%": "%%", "$": "$$"})

    def __init__(self) -> None:
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        self._file = config / "systemd" / "user" / self._UNIT

    def is_on(self) -> bool:
        return self._file.exists()

    def turn_on(self, command: list[str]) -> None:
        # Through the shell, as systemd refuses a program whose own path has a quote in it.
        words = ["/bin/sh", "-c", 'exec "$@"', "bibscout", *command]
        line = " ".join(f'"{word.translate(self._ESCAPES)}"' for word in words)
        unit = (
            "[Unit]\nDescription=bibscout paper recommender\n\n"
            f"[Service]\nExecStart={line}\n"
            f"Restart=on-failure\nRestartSec={_SECONDS_BEFORE_RESTART}\n\n"
            "[Install]\nWantedBy=default.target\n"
        )
        _run("systemctl", "--user", "daemon-reload")  # first, so that a failure leaves no unit
        _write(self._file, os.fsencode(unit))
        _run("systemctl", "--user", "enable", self._UNIT)

    def start_now(self) -> bool:
        _run("systemctl", "--user", "restart", self._UNIT)
        return True

    def turn_off(self) -> None:
        _run("systemctl", "--user", "disable", "--now", self._UNIT)
        self._file.unlink()
        _run("systemctl", "--user", "daemon-reload")


class _Launchd:
    _LABEL = "bibscout.serve"
    _STOP_SECONDS = 30  # launchd kills an agent that has not stopped after 20

    def __init__(self) -> None:
        self._file = Path.home() / "Library" / "LaunchAgents" / f"{self._LABEL}.plist"
        self._domain = f"gui/{os.getuid()}"

    def is_on(self) -> bool:
        return self._file.exists()

    def turn_on(self, command: list[str]) -> None:
        agent = {
            "Label": self._LABEL,
            "ProgramArguments": command,
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ThrottleInterval": _SECONDS_BEFORE_RESTART,
        }
        _write(self._file, plistlib.dumps(agent))

    def start_now(self) -> bool:
        self._unload()
        _run("launchctl", "bootstrap", self._domain, str(self._file))
        return True

    def turn_off(self) -> None:
        self._unload()
        self._file.unlink()

    def _unload(self) -> None:
        """`bootout` returns before the agent has stopped, and `bootstrap` fails until it has."""
        agent = f"{self._domain}/{self._LABEL}"
        _run("launchctl", "bootout", agent, check=False)  # fails if the agent is not loaded
        deadline = time.monotonic() + self._STOP_SECONDS
        while _run("launchctl", "print", agent, check=False) and time.monotonic() < deadline:
            time.sleep(0.2)


class _Windows:
    _VALUE = (r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run", "/v", "bibscout")
    _LONGEST_COMMAND = 260

    def is_on(self) -> bool:
        return _run("reg", "query", *self._VALUE, check=False)

    def turn_on(self, command: list[str]) -> None:
        windowless = Path(command[0]).with_name("pythonw.exe")
        program = str(windowless) if windowless.exists() else command[0]
        line = subprocess.list2cmdline([program, *command[1:]])
        if len(line) > self._LONGEST_COMMAND:
            raise BibscoutError(
                f"Windows runs no command of over {self._LONGEST_COMMAND} characters at login",
                "install bibscout in a folder with a shorter path",
            )
        _run("reg", "add", *self._VALUE, "/t", "REG_SZ", "/d", line, "/f")

    def start_now(self) -> bool:
        return False

    def turn_off(self) -> None:
        _run("reg", "delete", *self._VALUE, "/f")


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _run(*command: str, check: bool = True) -> bool:
    try:
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise BibscoutError(
            f"This system has no {command[0]}", "add “bibscout serve” to what it starts at login"
        ) from None
    if check and result.returncode:
        cause = " ".join(result.stderr.split()).rstrip(".") or f"exit code {result.returncode}"
        raise BibscoutError(
            f"{command[0]} failed ({cause})", "run this in your own desktop session, without sudo"
        )
    return result.returncode == 0


class _LogFile(io.FileIO):
    """Drops what a full disk refuses, so that the service starts all the same."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def _exit_when_deleted(settings_file: Path) -> None:
    """Windows has no service manager that `turn_off` could ask to stop this process."""
    while settings_file.exists():
        time.sleep(_POLL_SECONDS)
    os._exit(0)  # every write is a transaction


def _serve_at_login(settings_file: Path) -> None:
    os.environ.update(json.loads(settings_file.read_text(encoding="utf-8")))
    data_dir = Path(os.environ["BIBSCOUT_DATA_DIR"])
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    threading.Thread(target=_exit_when_deleted, args=[settings_file], daemon=True).start()
    # Without a console, Windows gives a process no streams at all.
    with io.TextIOWrapper(_LogFile(data_dir / LOG_NAME, "w"), "utf-8", write_through=True) as log:
        sys.stdout = sys.stderr = log
        try:
            main(["serve"])
        finally:
            sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__


if __name__ == "__main__":
    _serve_at_login(Path(sys.argv[1]))
