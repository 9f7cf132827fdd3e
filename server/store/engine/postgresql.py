"""The database that several machines share. It needs the postgres extra."""

import contextlib
import hashlib
import re
import threading
import zlib
from collections.abc import Iterator
from typing import Any
from weakref import WeakValueDictionary

import psycopg
from procrastinate.schema import SchemaManager
from psycopg import errors
from psycopg.abc import Buffer
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import URL, Connection, event, inspect
from sqlalchemy.exc import DBAPIError, DisconnectionError, OperationalError

from server.errors import StorageError, UnstorableError
from server.store.engine import database
from server.store.engine.database import FairLock, ReentrantSemaphore

_WRITE_LOCK = int.from_bytes(b"bibscout")
_LIBRARY_LOCKS = int.from_bytes(b"bibs")  # the first half of each library's lock
_QUEUE_PREFIX = "bibscout_queue_"
_LIBRARY_WRITERS = 4  # at a time, in one process
_SILENT_WRITER_SECONDS = 120  # then a frozen or unplugged machine loses the write lock
# Without these, a server that vanishes is waited for as long as the system's TCP allows.
_DEFAULTS = {
    "application_name": "bibscout",
    "connect_timeout": "10",
    "keepalives_idle": "20",
    "keepalives_interval": "5",
    "tcp_user_timeout": "40000",
}
_NOT_BUGS = (
    errors.IdleInTransactionSessionTimeout,
    errors.InsufficientPrivilege,
    errors.InvalidSchemaName,
    errors.ReadOnlySqlTransaction,  # a standby
    errors.UndefinedColumn,  # another release has migrated it
    errors.UndefinedTable,
)


class PostgresDatabase(database.Database):
    name = "The PostgreSQL database"

    def __init__(self, url: str) -> None:
        self.parameters = _DEFAULTS | _parameters_of(url) | {"client_encoding": "utf8"}
        super().__init__(URL.create("postgresql+psycopg"), self.parameters)
        event.listen(self._engine, "connect", _configure, insert=True)
        event.listen(self._engine, "checkout", _refuse_closed)
        self._library_writers = ReentrantSemaphore(_LIBRARY_WRITERS)
        self._library_locks: WeakValueDictionary[str, FairLock] = WeakValueDictionary()
        self._finding_lock = threading.Lock()

    def erase_deleted(self) -> None:
        """Do nothing: PostgreSQL's own vacuum removes deleted rows."""

    def _begin_read(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @contextlib.contextmanager
    def _write_connection(self, library_id: str | None) -> Iterator[Connection]:
        """A library's writes queue without a connection, so they cannot take all of them."""
        if library_id is None:
            gate: FairLock | ReentrantSemaphore = self._writers
            queue: contextlib.AbstractContextManager[None] = contextlib.nullcontext()
        else:
            with self._finding_lock:
                lock = self._library_locks.setdefault(library_id, FairLock())
            gate, queue = self._library_writers, self._holding(lock, database.WAIT_SECONDS)
        with queue, self._connected(gate, database.WAIT_SECONDS) as connection:
            yield connection

    def _begin_write(self, connection: Connection, library_id: str | None) -> None:
        _lock(connection, database.WAIT_SECONDS, library_id)

    @contextlib.contextmanager
    def _schema_transaction(self, connection: Connection, wait: float) -> Iterator[None]:
        _lock(connection, wait)
        yield
        connection.commit()

    def _explained(self, error: DBAPIError) -> Exception:
        if isinstance(error.orig, errors.LockNotAvailable):
            return self._busy()
        if isinstance(error.orig, errors.ProgramLimitExceeded):
            return UnstorableError()
        if isinstance(error, OperationalError) or isinstance(error.orig, _NOT_BUGS):
            cause = str(error.orig).partition("\n")[0].rpartition("failed: ")[2]
            return StorageError(
                f"{self.name} cannot be used ({' '.join(cause.removeprefix('FATAL:').split())})",
                "check that it is running, has free space and fits BIBSCOUT_DATABASE_URL",
            )
        return error


def _lock(connection: Connection, wait: float, library_id: str | None = None) -> None:
    """Begin a transaction and take the write lock, or a share of it and the library's own lock.

    At a level stricter than READ COMMITTED, its snapshot would be older than the lock.
    """
    locks = f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
    if library_id is not None:
        number = zlib.crc32(library_id.encode(errors="replace")) >> 1
        locks = (
            f"SELECT pg_advisory_xact_lock_shared({_WRITE_LOCK});"
            f"SELECT pg_advisory_xact_lock({_LIBRARY_LOCKS}, {number})"
        )
    connection.exec_driver_sql(
        "BEGIN ISOLATION LEVEL READ COMMITTED;"
        f"SET LOCAL lock_timeout = {wait * 1000:.0f};"
        f"SET LOCAL idle_in_transaction_session_timeout = '{_SILENT_WRITER_SECONDS}s';"
        f"{locks}"
    )


def _parameters_of(url: str) -> dict[str, Any]:
    """Parse the URL. Refuse an unescaped password, which would appear in error messages."""
    url, is_postgres = re.subn(r"^postgres(ql)?(\+psycopg)?://", "postgresql://", url.strip())
    with contextlib.suppress(psycopg.Error, UnicodeError):
        found = conninfo_to_dict(url)
        ats_fit = url.count("@") <= bool(re.match(r"postgresql://[^/]*@", url))
        if is_postgres and ats_fit and re.fullmatch(r"[\d,]*", str(found.get("port", ""))):
            return found
    raise StorageError(
        "BIBSCOUT_DATABASE_URL is not valid",
        "write it as postgresql://USER:PASSWORD@HOST/NAME, with any @, / or % in the password as "
        "%40, %2F or %25",
    )


class _TextWithoutNul(StrDumperUnknown):
    """PostgreSQL's text cannot hold that character."""

    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\N{REPLACEMENT CHARACTER}"))


def _configure(connection: psycopg.Connection[Any], _record: Any) -> None:
    encoding = connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        raise StorageError(
            f"The PostgreSQL database is in {encoding}, which cannot hold every title",
            "make one with “createdb --encoding UTF8 --template template0”",
        )
    connection.adapters.register_dumper(str, _TextWithoutNul)
    connection.execute(f"SET lock_timeout = {database.WAIT_SECONDS * 1000:.0f}")
    connection.commit()


def _refuse_closed(connection: psycopg.Connection[Any], *_: Any) -> None:
    """Make the pool replace a connection that the server has closed, without a ping."""
    try:
        connection.pgconn.consume_input()  # the server's error message
        connection.pgconn.consume_input()  # the end of the stream
    except psycopg.OperationalError as error:
        raise DisconnectionError from error


def prepare_queue(database: PostgresDatabase) -> dict[str, Any]:
    """Create the queue's schema, and return the parameters to connect to it.

    Each layout gets a new schema, so Procrastinate's own migrations are never needed. The old one
    can be dropped, since due jobs are queued again.
    """
    layout = SchemaManager.get_schema()
    schema = _QUEUE_PREFIX + hashlib.sha256(layout.encode()).hexdigest()[:8]
    with database.alter() as db:
        found = [name for name in inspect(db).get_schema_names() if name.startswith(_QUEUE_PREFIX)]
        if schema not in found:
            for outdated in found:
                db.exec_driver_sql(f'DROP SCHEMA "{outdated}" CASCADE')
            db.exec_driver_sql(f"CREATE SCHEMA {schema}; SET LOCAL search_path = {schema}")
            db.exec_driver_sql(layout, execution_options={"no_parameters": True})
    options = f"{database.parameters.get('options', '')} -c search_path={schema}"
    return database.parameters | {"options": options}
