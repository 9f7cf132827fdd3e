"""Opening the database, and transactions."""

import contextlib
import json
import sqlite3
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import DatabaseError, OperationalError

from server.errors import StorageError

REVISION = "0004"

Transaction = Connection

_WAIT_FOR_LOCK_SECONDS = 30


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": _WAIT_FOR_LOCK_SECONDS},
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            hide_parameters=True,  # they hold tokens and libraries, and errors are logged
            max_overflow=-1,
        )
        event.listen(self._engine, "connect", _configure)
        self._migrate()

    def read(self) -> contextlib.AbstractContextManager[Transaction]:
        return self._transaction("BEGIN")

    def write(self) -> contextlib.AbstractContextManager[Transaction]:
        """Takes the write lock at once, so what is read inside still holds when it commits."""
        return self._transaction("BEGIN IMMEDIATE")

    def erase_deleted(self) -> None:
        """Empty the write-ahead log, which still holds the pages of what was deleted."""
        with self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._engine.dispose()

    @contextlib.contextmanager
    def _transaction(self, begin: str) -> Iterator[Transaction]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except DatabaseError as error:
            if not isinstance(error, OperationalError) and type(error) is not DatabaseError:
                raise  # a broken constraint or a bad query is a bug
            raise StorageError(
                f"The database {self._path.name} cannot be used ({error.orig}), and nothing was "
                "changed; check the data folder's free space and permissions, then try again."
            ) from error

    def _migrate(self) -> None:
        with self.read() as connection:
            if _revision(connection) == REVISION:
                return
        from alembic import command  # slow to import, and needed once for each release
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option("script_location", "server.store:migrations")
        known = {one.revision for one in ScriptDirectory.from_config(config).walk_revisions()}
        with self.write() as connection:
            if inspect(connection).get_table_names() and _revision(connection) not in known:
                raise StorageError(
                    f"{self._path} was made by a newer bibscout or by another program; "
                    "upgrade bibscout, or set BIBSCOUT_DATA_DIR to another folder."
                )
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # the driver's own BEGIN would leave out reads and DDL
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    # Switching to WAL does not wait for a lock, and two processes can start at once.
    deadline = time.monotonic() + _WAIT_FOR_LOCK_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
        else:
            return
