"""Backing up and restoring. Neither migrates first, so both work on any release's database.

Every later release must read the format: a zip file of `manifest.json`, `secret-key`,
`tables/NAME.jsonl` with one row to a line, and `digests/NAME/sent.json`.
"""

import contextlib
import glob
import json
import logging
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from recommender.atomic_write import atomic_write
from recommender.errors import BibscoutError, unwritable
from server.data_folder import (
    known_secret_key,
    load_secret_key,
    open_database,
    secret_key_path,
    settle_secret_key,
    stage_secret_key,
)
from server.errors import StorageError
from server.settings import Settings
from server.store.engine import migrate, table_copy
from server.store.engine.database import REVISION, Database, Transaction
from server.store.engine.table_copy import TableCopy

_log = logging.getLogger(__name__)

_MANIFEST = "manifest.json"
_SECRET_KEY = "secret-key"
_FORMAT = "bibscout backup 1"
_CHUNK_BYTES = 1 << 20
_DIGEST_RECORD = re.compile(r"digests/[\w-]+/sent\.json")
_AUTOMATIC_BACKUPS_KEPT = timedelta(days=30)


@dataclass(frozen=True)
class Backup:
    revision: str
    secret_key: str
    tables: Iterable[TableCopy]
    digests: dict[str, bytes]  # what `bibscout digest` has sent, by path in the data folder


def back_up(settings: Settings, path: Path) -> None:
    """Write a consistent backup while other processes go on reading and writing."""
    if path.exists() and not _is_backup(path):
        raise BibscoutError(f"{path} is not a backup and would be lost", "name another file")
    with contextlib.closing(open_database(settings)) as database:
        digests = _digest_records(settings)
        if digests and not settings.database_url:
            _create_if_empty(settings, database)
        with database.read() as db:
            _write(path, _backup_of(settings, database, db, digests))


def _create_if_empty(settings: Settings, database: Database) -> None:
    """`bibscout digest --catalog` keeps its records without ever making a database."""
    with database.read() as db:
        if migrate.has_tables(db):
            return
    load_secret_key(settings, database)
    with database.alter() as db:
        migrate.upgrade(db, REVISION)


def _backup_of(
    settings: Settings, database: Database, db: Transaction, digests: dict[str, bytes]
) -> Backup:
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
    return Backup(revision, secret_key, table_copy.copy_out(db), digests)


def back_up_before_upgrade(settings: Settings, db: Transaction, revision: str) -> None:
    """Keep one backup for each revision, so that repeated failures do not fill the disk."""
    _keep_copy(settings, db, revision, f"before-upgrade-from-{revision}")


def remove_old_backups(settings: Settings, now: datetime) -> None:
    """Automatic backups hold libraries and keys that have been deleted since."""
    oldest = (now - _AUTOMATIC_BACKUPS_KEPT).timestamp()
    for pattern in ("before-upgrade-from-*.zip*", "before-restore-*.zip*"):
        for path in (settings.data_dir / "backups").glob(pattern):
            with contextlib.suppress(OSError):  # another process has it open, or has removed it
                if path.stat().st_mtime < oldest:
                    path.unlink()


def restore(settings: Settings, path: Path, *, replace: bool) -> None:
    """Create the backup's tables, load its rows and migrate them, in one transaction."""
    with _read_backup(path) as backup, contextlib.closing(open_database(settings)) as database:
        if not migrate.is_known(backup.revision):
            raise BibscoutError(f"{path} was made by a newer bibscout", "upgrade bibscout first")
        _check_configured_key(settings, path, backup.secret_key)
        with database.alter() as db:
            _clear(settings, database, db, replace)
            migrate.upgrade(db, backup.revision)
            try:
                table_copy.copy_in(db, backup.tables)
            except ValueError as error:
                raise _damaged(path) from error
            migrate.upgrade(db, REVISION)
            _restore_digests(settings, backup.digests)
            if not settings.secret_key:
                with _explaining_failure(secret_key_path(settings)):
                    stage_secret_key(settings, db, backup.secret_key)
        if not settings.secret_key:
            settle_secret_key(settings, database)
        database.erase_deleted()


def _digest_records(settings: Settings) -> dict[str, bytes]:
    folder = settings.data_dir
    paths = {path.relative_to(folder).as_posix(): path for path in folder.glob("digests/*/*")}
    return {name: paths[name].read_bytes() for name in filter(_DIGEST_RECORD.fullmatch, paths)}


def _restore_digests(settings: Settings, records: dict[str, bytes]) -> None:
    """A record only grows, so the one with more editions is kept, and no paper is sent again."""
    for name, record in records.items():
        path = settings.data_dir / name
        with _explaining_failure(path):
            if not path.exists() or _count_editions(path.read_bytes()) < _count_editions(record):
                path.parent.mkdir(parents=True, exist_ok=True)
                with atomic_write(path) as stream:
                    stream.write(record)


def _count_editions(digest_record: bytes) -> int:
    try:
        return len(json.loads(digest_record)["editions"])
    except (ValueError, KeyError, TypeError):  # it is damaged
        return 0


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
    _write(
        path,
        Backup(
            revision, known_secret_key(settings), table_copy.copy_out(db), _digest_records(settings)
        ),
    )
    _log.info("The data as it was is kept in %s for %d days.", path, _AUTOMATIC_BACKUPS_KEPT.days)


def _write(path: Path, backup: Backup) -> None:
    with _explaining_failure(path):
        # A killed backup leaves its temporary file, which can be large and holds secrets.
        for leftover in path.parent.glob(f"{glob.escape(path.name)}*.part"):
            leftover.unlink()
        _write_backup(path, backup)


@contextlib.contextmanager
def _explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        explained = unwritable(path, error)
        raise StorageError(explained.cause, explained.remedy) from None


def _write_backup(path: Path, backup: Backup) -> None:
    columns = {}
    with (
        atomic_write(path) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for table in backup.tables:
            columns[table.name] = table.columns
            with archive.open(_member_of(table.name), "w", force_zip64=True) as member:
                for row in table.rows:
                    member.write(f"{json.dumps(row)}\n".encode())
        manifest = {
            "format": _FORMAT,
            "revision": backup.revision,
            "made_at": datetime.now(UTC).isoformat(timespec="seconds"),
            "columns": columns,
        }
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=2))
        archive.writestr(_SECRET_KEY, backup.secret_key)
        for name, record in backup.digests.items():
            archive.writestr(name, record)


def _is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {_MANIFEST, _SECRET_KEY} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


@contextlib.contextmanager
def _read_backup(path: Path) -> Iterator[Backup]:
    """Open a backup, after verifying every checksum in it."""
    try:
        stream = path.open("rb")
    except OSError as error:
        raise BibscoutError(
            f"{path} cannot be read ({error.strerror})", "name a file that “bibscout backup” made"
        ) from None
    with stream:
        try:
            backup = _checked(zipfile.ZipFile(stream))
        except Exception as error:  # each of zipfile's decompressors has errors of its own
            raise _damaged(path) from error
        yield backup


def _damaged(path: Path) -> BibscoutError:
    return BibscoutError(
        f"{path} is damaged, cut off or not a backup, and nothing was changed", "use another copy"
    )


def _checked(archive: zipfile.ZipFile) -> Backup:
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["format"] != _FORMAT:
        raise ValueError(manifest["format"])
    tables = []
    for name, columns in manifest["columns"].items():
        with archive.open(_member_of(name)) as member:
            while member.read(_CHUNK_BYTES):
                pass
        tables.append(TableCopy(name, columns, _rows_of(archive, name)))
    names = filter(_DIGEST_RECORD.fullmatch, archive.namelist())
    digests = {name: archive.read(name) for name in names}
    return Backup(manifest["revision"], archive.read(_SECRET_KEY).decode(), tables, digests)


def _rows_of(archive: zipfile.ZipFile, table: str) -> Iterator[list[Any]]:
    with archive.open(_member_of(table)) as member:
        yield from map(json.loads, member)


def _member_of(table: str) -> str:
    return f"tables/{table}.jsonl"
