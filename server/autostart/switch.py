"""Turning autostart on and off. The login entry names a private file of settings."""

import json
import os
import sys
from pathlib import Path

from platformdirs import user_config_path

from recommender.errors import BibscoutError
from server.autostart.systems import System
from server.settings import Settings

LOG_NAME = "service.log"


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


def turn_off(system: System) -> bool:
    """False if a service that was started at login goes on running."""
    try:
        has_stopped = system.turn_off() if system.is_on() else True
        _settings_file().unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(error) from None
    return has_stopped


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
