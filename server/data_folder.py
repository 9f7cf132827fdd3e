"""An instance's data folder, database and secret key."""

import contextlib
import logging
import os
import secrets
import stat
from pathlib import Path

from recommender.atomic_write import atomic_write
from server.errors import StorageError
from server.settings import Settings
from server.store.engine import sqlite
from server.store.engine.database import Database, Transaction

_log = logging.getLogger(__name__)

_STAGED_KEY = "secret-key.restore-"


def open_database(settings: Settings) -> Database:
    """Open the database without migrating it."""
    sqlite.check_sqlite()
    try:
        _make_private(settings.data_dir)
    except OSError as error:
        raise _unusable_folder(settings, error) from None
    if not settings.database_url:
        local = sqlite.SqliteDatabase(settings.data_dir / "bibscout.sqlite")
        settle_secret_key(settings, local)
        return local
    try:
        from server.store.engine.postgresql import PostgresDatabase
    except ImportError:
        raise missing_extra() from None
    database = PostgresDatabase(settings.database_url.get_secret_value())
    if not settings.secret_key:
        raise StorageError(
            "With PostgreSQL, every machine needs the same BIBSCOUT_SECRET_KEY",
            "set it to a long random text or, to restore a backup, to the file secret-key inside "
            "that",
        )
    return database


def missing_extra() -> StorageError:
    return StorageError(
        "BIBSCOUT_DATABASE_URL needs the postgres extra",
        "install it with “pip install '.[postgres]'” in bibscout's folder",
    )


def secret_key_path(settings: Settings) -> Path:
    return settings.data_dir / "secret-key"


def known_secret_key(settings: Settings) -> str:
    """The setting, or else the data folder's. Empty if there is neither."""
    if settings.secret_key:
        return settings.secret_key.get_secret_value()
    try:
        return secret_key_path(settings).read_text(encoding="utf-8", errors="replace").strip()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise _unusable_folder(settings, error) from None


def load_secret_key(settings: Settings, database: Database) -> str:
    """Return the secret key, creating it on the first start."""
    if not known_secret_key(settings):
        try:
            with database.write():  # as a lock, so that two first starts agree on one key
                if not known_secret_key(settings):
                    with atomic_write(secret_key_path(settings)) as stream:
                        stream.write(secrets.token_urlsafe(32).encode())
        except OSError as error:
            raise _unusable_folder(settings, error) from None
    return known_secret_key(settings)


def stage_secret_key(settings: Settings, db: Transaction, secret_key: str) -> None:
    """Ties a new key to a transaction: `settle_secret_key` installs it only if that commits."""
    number = secrets.randbelow(2**31 - 1) + 1
    with atomic_write(settings.data_dir / f"{_STAGED_KEY}{number}") as stream:
        stream.write(secret_key.encode())
    sqlite.set_restore_number(db, number)


def settle_secret_key(settings: Settings, database: Database) -> None:
    """Installs the key of a restore that committed, and deletes that of one that did not."""
    pattern = f"{_STAGED_KEY}*[0-9]"
    if any(settings.data_dir.glob(pattern)):
        with database.write() as db:  # waits for a restore that is still running
            for path in settings.data_dir.glob(pattern):
                if path.name == f"{_STAGED_KEY}{sqlite.restore_number(db)}":
                    path.replace(secret_key_path(settings))
                else:
                    path.unlink()


def _make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    mode = stat.S_IMODE(folder.stat().st_mode)
    if os.name != "posix" or not mode & 0o077:
        return
    if not mode & stat.S_ISVTX:  # that marks a folder meant for everyone, such as /tmp
        with contextlib.suppress(OSError):
            folder.chmod(mode & ~0o077)
            return
    _log.warning(
        "Other users can open the data folder %s; set BIBSCOUT_DATA_DIR to one of your own.", folder
    )


def _unusable_folder(settings: Settings, error: OSError) -> StorageError:
    return StorageError(
        f"The data folder {settings.data_dir} cannot be used ({error.strerror})",
        "set BIBSCOUT_DATA_DIR to a folder that you can write to",
    )
