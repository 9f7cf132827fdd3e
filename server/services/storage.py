"""Where an instance keeps things: its data folder, its database and its secret key."""

import contextlib
import logging
import os
import secrets
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from server.errors import StorageError
from server.settings import Settings
from server.store.database import Database
from server.store.sqlite import SqliteDatabase

_log = logging.getLogger(__name__)


def open_database(settings: Settings) -> Database:
    """As it is, without migrating it."""
    try:
        _make_private(settings.data_dir)
    except OSError as error:
        raise _unusable_folder(settings, error) from None
    if not settings.database_url:
        return SqliteDatabase(settings.data_dir / "bibscout.sqlite")
    try:
        from server.store.postgresql import PostgresDatabase
    except ImportError:
        raise missing_extra() from None
    database = PostgresDatabase(settings.database_url.get_secret_value())
    if not settings.secret_key:
        raise StorageError(
            "With PostgreSQL, every machine needs the same BIBSCOUT_SECRET_KEY; set it to a long "
            "random text or, to restore a backup, to the file secret-key inside that."
        )
    return database


def missing_extra() -> StorageError:
    return StorageError(
        "BIBSCOUT_DATABASE_URL needs the postgres extra; "
        "install it with “pip install '.[postgres]'” in bibscout's folder."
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
    """The first start makes one."""
    if not known_secret_key(settings):
        try:
            with database.write():  # as a lock, so that two first starts agree on one key
                if not known_secret_key(settings):
                    with replacing(secret_key_path(settings)) as stream:
                        stream.write(secrets.token_urlsafe(32).encode())
        except OSError as error:
            raise _unusable_folder(settings, error) from None
    return known_secret_key(settings)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, which appears once it is whole and on the disk."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=path.name, suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # Windows cannot open a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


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
        f"The data folder {settings.data_dir} cannot be used ({error.strerror}); "
        "set BIBSCOUT_DATA_DIR to a folder that you can write to."
    )
