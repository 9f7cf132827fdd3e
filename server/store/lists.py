"""Lists, and when each is next due."""

import secrets
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Executable, insert, select, update

from server.store.database import Transaction
from server.store.tables.lists import lists


@dataclass(frozen=True)
class PaperList:
    id: str
    library_id: str
    feed_token: str
    schedule: str
    last_run_at: datetime | None
    next_due_at: datetime
    created_at: datetime


def create_list(db: Transaction, library_id: str, schedule: str, now: datetime) -> PaperList:
    """A list whose first edition is due at once."""
    created = PaperList(
        secrets.token_hex(8), library_id, secrets.token_urlsafe(24), schedule, None, now, now
    )
    db.execute(insert(lists).values(vars(created)))
    return created


def _found(db: Transaction, query: Executable) -> list[PaperList]:
    return [PaperList(*row[:7]) for row in db.execute(query)]


def main_list(db: Transaction, library_id: str) -> PaperList | None:
    """The list that was made with the library."""
    query = select(lists).filter_by(library_id=library_id).order_by(lists.c.created_at).limit(1)
    return next(iter(_found(db, query)), None)


def list_of_feed_token(db: Transaction, feed_token: str) -> PaperList | None:
    return next(iter(_found(db, select(lists).filter_by(feed_token=feed_token))), None)


def due_lists(db: Transaction, now: datetime) -> list[PaperList]:
    return _found(db, select(lists).where(lists.c.next_due_at <= now).order_by("next_due_at"))


def lists_on_other_schedule(db: Transaction, schedule: str) -> list[PaperList]:
    return _found(db, select(lists).where(lists.c.schedule != schedule))


def move_on(db: Transaction, seen: PaperList, changed: PaperList) -> bool:
    """Store a list's new due time, unless another process has moved it on since it was `seen`."""
    query = update(lists).filter_by(id=seen.id, next_due_at=seen.next_due_at)
    values = {name: getattr(changed, name) for name in ("schedule", "last_run_at", "next_due_at")}
    return bool(db.execute(query.values(values)).rowcount)
