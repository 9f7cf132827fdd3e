"""The default database: one file in the data folder."""

import contextlib
import logging
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, event
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.pool import ConnectionPoolEntry

from server.errors import StorageError
from server.store.engine import database

_log = logging.getLogger(__name__)

_OLDEST_VERSION = (3, 35)  # the first with RETURNING
_ERASE_WAIT_SECONDS = 3  # writers wait meanwhile, and a backup can read for minutes
_DISK_FULL = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE)


def check_sqlite() -> None:
    """Python uses the system's SQLite, and search needs it even beside PostgreSQL."""
    remedy = "install a Python that brings its own, such as with “uv python install”"
    if sqlite3.sqlite_version_info < _OLDEST_VERSION:
        oldest = ".".join(map(str, _OLDEST_VERSION))
        raise StorageError(
            f"This Python has SQLite {sqlite3.sqlite_version}; bibscout needs {oldest} or later",
            remedy,
        )
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
        except sqlite3.OperationalError:
            raise StorageError(
                "This Python's SQLite was built without FTS5, which search needs", remedy
            ) from None


class SqliteDatabase(database.Database):
    def __init__(self, path: Path) -> None:
        super().__init__(
            URL.create("sqlite", database=str(path)), {"timeout": database.WAIT_SECONDS}
        )
        self.name = f"The database {path.name}"
        self._path = path
        self._is_read_only = False
        event.listen(self._engine, "do_connect", self._connect)
        event.listen(self._engine, "checkin", self._close_if_read_only)
        # SQLite would let everyone read it, and gives its log the same mode. Closing a file drops
        # the process's locks on it, so one that exists is not opened.
        with contextlib.suppress(OSError):
            path.touch(mode=0o600, exist_ok=False)

    def _write_connection(
        self, library_id: str | None
    ) -> contextlib.AbstractContextManager[Connection]:
        if self._is_read_only:
            self.close()  # new connections can write, if space has been freed
        return super()._write_connection(library_id)

    def _close_if_read_only(self, _connection: object, entry: ConnectionPoolEntry) -> None:
        """One that stayed open in the pool would keep all of the process's others read-only."""
        if self._is_read_only:
            entry.close()

    def erase_deleted(self) -> None:
        """Empty the write-ahead log, which still holds the pages of what was deleted."""
        try:
            with (
                self._connected(self._writers, database.WAIT_SECONDS) as connection,
                _waiting(connection, _ERASE_WAIT_SECONDS),
            ):
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        except StorageError as error:
            _log.warning("The log still holds deleted rows. %s", error)

    def _connect(self, *arguments: Any) -> sqlite3.Connection:
        """On a full disk SQLite cannot create its log's index, so it opens read-only without."""
        options = arguments[-1]
        connection: sqlite3.Connection = sqlite3.connect(self._path, **options)
        try:
            _configure(connection)
        except sqlite3.OperationalError as error:
            connection.close()
            if error.sqlite_errorcode not in _DISK_FULL:
                raise
            self._is_read_only = True
            uri = f"{self._path.as_uri()}?mode=ro&readonly_shm=1"
            connection = sqlite3.connect(uri, uri=True, **options)
        return connection

    def _begin_read(self, connection: Connection) -> None:
        # It takes no lock and cannot fail, so it can skip SQLAlchemy.
        connection.connection.cursor().execute("BEGIN")

    def _begin_write(self, connection: Connection, library_id: str | None) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        self._is_read_only = False

    @contextlib.contextmanager
    def _schema_transaction(self, connection: Connection, wait: float) -> Iterator[None]:
        """SQLite alters a table by dropping it, which would delete its rows' children."""
        connection.detach()  # so that no later transaction runs without foreign keys
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        with _waiting(connection, wait):
            self._begin_write(connection, None)
        yield
        if orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise StorageError(
                f"{self.name} would have rows in {orphan[0]} that belong to nothing, so it was "
                "left as it was",
                "restore an earlier backup",
            )
        connection.commit()

    def _explained(self, error: DBAPIError) -> Exception:
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return self._busy()
        if code == sqlite3.SQLITE_READONLY:
            self._is_read_only = True  # one read-only connection makes the process's others so
            return StorageError(
                f"{self.name} can only be read, so nothing was changed",
                "check the data folder's free space and permissions, then try again",
            )
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return StorageError(
                f"{self.name} is damaged ({error.orig})",
                "stop bibscout, move the database's files out of the data folder, and run "
                "“bibscout restore” on a backup",
            )
        if isinstance(error, OperationalError):
            return StorageError(
                f"{self.name} cannot be used ({error.orig}), and nothing was changed",
                "check the data folder's free space and permissions, then try again",
            )
        return error


@contextlib.contextmanager
def _waiting(connection: Connection, seconds: float) -> Iterator[None]:
    connection.exec_driver_sql(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
    try:
        yield
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {database.WAIT_SECONDS * 1000:.0f}")


def restore_number(db: Connection) -> int:
    """The number that the last committed restore left in the file's header."""
    return int(db.exec_driver_sql("PRAGMA user_version").scalar_one())


def set_restore_number(db: Connection, number: int) -> None:
    db.exec_driver_sql(f"PRAGMA user_version = {number:d}")


def _configure(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    # Switching to WAL does not wait for a lock, and two processes can start at once.
    deadline = time.monotonic() + database.WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
    connection.execute("PRAGMA synchronous = FULL")  # some builds default to less under WAL
