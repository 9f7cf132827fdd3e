"""Lists, and when each is next due."""

import secrets
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Executable, delete, insert, select, update

from server.store.database import Transaction
from server.store.tables.lists import lists


@dataclass(frozen=True, kw_only=True)
class ListOptions:
    """What its owner chose. The fields' names are the stored format."""

    name: str = "All interests"
    interest_id: str = ""
    source_ids: tuple[int, ...] = ()
    require: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    follow: tuple[str, ...] = ()
    repeats: bool = False  # whether it may send what the library's other lists have
    # Unset, these three follow the instance's settings.
    edition_size: int = 0
    schedule: str = ""
    zone: str = ""


@dataclass(frozen=True)
class PaperList:
    id: str
    library_id: str
    feed_token: str
    schedule: str  # the instance's, from which `next_due_at` came; empty if it has its own
    last_run_at: datetime | None
    next_due_at: datetime
    created_at: datetime
    options: ListOptions
    changed_at: datetime | None


def new_feed_token() -> str:
    return secrets.token_urlsafe(24)


def create_list(
    db: Transaction, library_id: str, options: ListOptions, schedule: str, now: datetime
) -> PaperList:
    """A list whose first edition is due at once."""
    created = PaperList(
        secrets.token_hex(8), library_id, new_feed_token(), schedule, None, now, now, options, now
    )
    db.execute(insert(lists).values(asdict(created)))
    return created


def _found(db: Transaction, query: Executable) -> list[PaperList]:
    found = (PaperList(*row) for row in db.execute(query))
    return [replace(one, options=_options(one.options)) for one in found]


def _options(record: Any) -> ListOptions:
    values = {name: tuple(one) if isinstance(one, list) else one for name, one in record.items()}
    return ListOptions(**values)  # type: ignore[arg-type]


def lists_of(db: Transaction, library_id: str) -> list[PaperList]:
    """Oldest first, so the main list, which was made with the library, leads."""
    return _found(db, select(lists).filter_by(library_id=library_id).order_by(lists.c.created_at))


def get_list(db: Transaction, list_id: str) -> PaperList | None:
    return next(iter(_found(db, select(lists).filter_by(id=list_id))), None)


def due_list_ids(db: Transaction, now: datetime) -> list[str]:
    query = select(lists.c.id).where(lists.c.next_due_at <= now).order_by(lists.c.next_due_at)
    return list(db.scalars(query))


def lists_on_other_schedule(db: Transaction, schedule: str) -> list[PaperList]:
    return _found(db, select(lists).where(lists.c.schedule.not_in(["", schedule])))


def save_list(db: Transaction, changed: PaperList) -> None:
    db.execute(update(lists).filter_by(id=changed.id).values(asdict(changed)))


def delete_list(db: Transaction, list_id: str) -> None:
    db.execute(delete(lists).filter_by(id=list_id))
