"""Transactions that behave the same on SQLite and PostgreSQL."""

import json
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DataError, DBAPIError

from server.errors import StorageError, UnstorableError

REVISION = "0022"

Transaction = Connection

# For `write`, in place of an id: libraries are added one at a time, so that the quota holds.
NEW_LIBRARY = "new"

WAIT_SECONDS = 30.0
_ALTER_WAIT_SECONDS = 1800.0  # another process may be backing up and migrating
_READERS = 8
_VALUES_PER_QUERY = 500

_T = TypeVar("_T")


class FairLock:
    """A lock that is given in the order it was asked for, so that no thread starves."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queue: deque[object] = deque()

    def acquire(self, seconds: float) -> bool:
        ticket, is_first = object(), False
        with self._changed:
            self._queue.append(ticket)
            try:
                is_first = self._changed.wait_for(lambda: self._queue[0] is ticket, seconds)
            finally:
                if not is_first:
                    self._queue.remove(ticket)
                    self._changed.notify_all()
        return is_first

    def release(self) -> None:
        with self._changed:
            self._queue.popleft()
            self._changed.notify_all()


class _Depth(threading.local):
    value = 0


class ReentrantSemaphore:
    """A semaphore that a thread which already holds it can acquire again without waiting."""

    def __init__(self, count: int) -> None:
        self._free = threading.Semaphore(count)
        self._depth = _Depth()

    def acquire(self, seconds: float) -> bool:
        if not self._depth.value and not self._free.acquire(timeout=seconds):
            return False
        self._depth.value += 1
        return True

    def release(self) -> None:
        self._depth.value -= 1
        if not self._depth.value:
            self._free.release()


class Database(ABC):
    name: str  # for messages, which visitors can see

    def __init__(self, url: URL, connect_args: dict[str, Any]) -> None:
        self._engine = create_engine(
            url,
            connect_args=connect_args,
            isolation_level="AUTOCOMMIT",  # a driver's own BEGIN is the wrong kind, or too late
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            hide_parameters=True,  # they hold tokens and libraries, and errors are logged
            # The locks below bound the pool. Its own bound would deadlock nested reads.
            pool_size=_READERS + 1,
            max_overflow=-1,
            pool_use_lifo=True,
        )
        event.listen(self._engine, "handle_error", _refuse_unstorable)
        self._readers = ReentrantSemaphore(_READERS)
        self._writers = FairLock()  # so that one connection at most waits for the database's lock

    def read_once(self) -> AbstractContextManager[Transaction]:
        """For one single SELECT, which needs no transaction. A second may see a later state."""
        return self._connected(self._readers, WAIT_SECONDS)

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """One consistent snapshot, which never waits for a writer."""
        with self.read_once() as connection:
            self._begin_read(connection)
            yield connection
            connection.commit()  # a rollback would make psycopg forget its prepared statements

    @contextmanager
    def write(self, library_id: str | None = None) -> Iterator[Transaction]:
        """Takes the write lock at once, so what is read inside still holds when it commits.

        A write that names a library may change only that library's rows, and must not rely on
        another's. PostgreSQL runs it beside those of other libraries. Any other write runs alone.
        """
        with self._write_connection(library_id) as connection:
            self._begin_write(connection, library_id)
            yield connection
            connection.commit()

    @contextmanager
    def alter(self) -> Iterator[Transaction]:
        """A write that may drop and alter tables."""
        with (
            self._connected(self._writers, _ALTER_WAIT_SECONDS) as connection,
            self._schema_transaction(connection, _ALTER_WAIT_SECONDS),
        ):
            yield connection

    def close(self) -> None:
        """Close the idle connections. Later use opens new ones."""
        self._engine.dispose()

    @abstractmethod
    def erase_deleted(self) -> None:
        """Remove what the database's files still hold of deleted rows, as far as it can."""

    @abstractmethod
    def _begin_read(self, connection: Connection) -> None: ...

    @abstractmethod
    def _begin_write(self, connection: Connection, library_id: str | None) -> None: ...

    @abstractmethod
    def _schema_transaction(
        self, connection: Connection, wait: float
    ) -> AbstractContextManager[None]:
        """Begin and commit the transaction of `alter`."""

    @abstractmethod
    def _explained(self, error: DBAPIError) -> Exception:
        """A `StorageError` for an expected failure, or the error itself if it is a bug."""

    def _write_connection(self, library_id: str | None) -> AbstractContextManager[Connection]:
        return self._connected(self._writers, WAIT_SECONDS)

    @contextmanager
    def _connected(self, gate: ReentrantSemaphore | FairLock, wait: float) -> Iterator[Connection]:
        try:
            with self._holding(gate, wait), self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise self._explained(error) from error.orig

    @contextmanager
    def _holding(self, gate: ReentrantSemaphore | FairLock, wait: float) -> Iterator[None]:
        if not gate.acquire(wait):
            raise self._busy()
        try:
            yield
        finally:
            gate.release()

    def _busy(self) -> StorageError:
        return StorageError(
            f"{self.name} stayed locked or busy for too long, and nothing was changed",
            "try again, and close any other program that has it open",
        )


def batches(values: Iterable[_T]) -> Iterator[list[_T]]:
    """Split values into lists that are short enough for one query."""
    remaining = iter(values)
    while batch := list(islice(remaining, _VALUES_PER_QUERY)):
        yield batch


def _refuse_unstorable(context: ExceptionContext) -> None:
    if isinstance(context.original_exception, OverflowError | UnicodeEncodeError) or isinstance(
        context.sqlalchemy_exception, DataError
    ):
        raise UnstorableError
