"""Backing up and restoring. Neither migrates first, so both work on any release's database."""

import contextlib
import glob
import logging
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from recommender.errors import BibscoutError
from server.errors import StorageError
from server.runtime.backup_file import Backup, damaged, is_backup, read_backup, write_backup
from server.runtime.data_folder import (
    known_secret_key,
    open_database,
    secret_key_path,
    settle_secret_key,
    stage_secret_key,
)
from server.settings import Settings
from server.store.engine import migrate, table_copy
from server.store.engine.database import REVISION, Database, Transaction

_log = logging.getLogger(__name__)


def back_up(settings: Settings, path: Path) -> None:
    """Write a consistent backup while other processes go on reading and writing."""
    if path.exists() and not is_backup(path):
        raise BibscoutError(f"{path} is not a backup and would be lost", "name another file")
    with contextlib.closing(open_database(settings)) as database, database.read() as db:
        revision, secret_key = migrate.revision_of(db), known_secret_key(settings)
        if not revision:
            raise StorageError(
                f"{database.name} holds nothing of bibscout's",
                "give BIBSCOUT_DATA_DIR or BIBSCOUT_DATABASE_URL the value that the service has",
            )
        if not secret_key:
            raise StorageError(
                "The data folder has no secret key, which a backup needs",
                "give BIBSCOUT_SECRET_KEY the value that the service has",
            )
        _write(path, Backup(revision, secret_key, table_copy.copy_out(db)))


def back_up_before_upgrade(settings: Settings, db: Transaction, revision: str) -> None:
    """Keep one backup for each revision, so that repeated failures do not fill the disk."""
    _keep_copy(settings, db, revision, f"before-upgrade-from-{revision}")


def restore(settings: Settings, path: Path, *, replace: bool) -> None:
    """Create the backup's tables, load its rows and migrate them, in one transaction."""
    with read_backup(path) as backup, contextlib.closing(open_database(settings)) as database:
        if not migrate.is_known(backup.revision):
            raise BibscoutError(f"{path} was made by a newer bibscout", "upgrade bibscout first")
        _check_configured_key(settings, path, backup.secret_key)
        with database.alter() as db:
            _clear(settings, database, db, replace)
            migrate.upgrade(db, backup.revision)
            try:
                table_copy.copy_in(db, backup.tables)
            except ValueError as error:
                raise damaged(path) from error
            migrate.upgrade(db, REVISION)
            if not settings.secret_key:
                with _explaining_failure(secret_key_path(settings)):
                    stage_secret_key(settings, db, backup.secret_key)
        if not settings.secret_key:
            settle_secret_key(settings, database)
        database.erase_deleted()


def _clear(settings: Settings, database: Database, db: Transaction, replace: bool) -> None:
    revision = migrate.revision_of(db)
    if not revision and migrate.has_tables(db):
        raise StorageError(f"{database.name} is another program's", "restore into an empty one")
    if revision and table_copy.holds_data(db):
        if not replace:
            raise BibscoutError(
                f"{database.name} already holds libraries or sources",
                "stop bibscout and add --replace to put the backup in their place",
            )
        _keep_copy(settings, db, revision, f"before-restore-{datetime.now(UTC):%Y%m%d-%H%M%S}")
    table_copy.drop_tables(db)


def _check_configured_key(settings: Settings, path: Path, secret_key: str) -> None:
    if settings.secret_key and settings.secret_key.get_secret_value() != secret_key:
        raise BibscoutError(
            "BIBSCOUT_SECRET_KEY is not the backup's key, which its sign-ins and stored Zotero "
            "keys need",
            f"set it to the file secret-key inside {path}, which is a zip file",
        )


def _keep_copy(settings: Settings, db: Transaction, revision: str, name: str) -> None:
    path = settings.data_dir / "backups" / f"{name}.zip"
    with _explaining_failure(path):
        path.parent.mkdir(mode=0o700, exist_ok=True)
    _write(path, Backup(revision, known_secret_key(settings), table_copy.copy_out(db)))
    _log.info("The data as it was is kept in %s.", path)


def _write(path: Path, backup: Backup) -> None:
    with _explaining_failure(path):
        # A killed backup leaves its temporary file, which can be large and holds secrets.
        for leftover in path.parent.glob(f"{glob.escape(path.name)}*.part"):
            leftover.unlink()
        write_backup(path, backup)


@contextlib.contextmanager
def _explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"{path} cannot be written ({error.strerror})",
            "check that its folder exists, is yours and has free space",
        ) from None
