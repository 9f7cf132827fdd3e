"""Lists, and when each is next due."""

import secrets
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Self

from sqlalchemy import Executable, delete, insert, or_, select, update

from recommender.search.filters import Filters
from server.store.engine.database import Transaction
from server.store.tables.lists import lists


@dataclass(frozen=True, kw_only=True)
class ListOptions(Filters):
    """What its owner chose. The fields' names are the stored format."""

    name: str = "All interests"
    interest_id: str = ""
    source_ids: tuple[int, ...] = ()
    repeats: bool = True  # whether it may send what the library's other lists have
    skipped_lists: tuple[str, ...] = ()  # if not, the ids of the only lists that count; or all do
    # Unset, these three follow the instance's settings.
    edition_size: int = 0
    schedule: str = ""
    zone: str = ""

    @property
    def selection(self) -> Self:
        """Only the options that decide which papers the list has, for comparing two lists."""
        return replace(
            self, name="", repeats=True, skipped_lists=(), edition_size=0, schedule="", zone=""
        )

    def with_default_sources(self, source_ids: tuple[int, ...]) -> Self:
        """A list that names no sources has its library's."""
        return replace(self, source_ids=self.source_ids or source_ids)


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
    guid_salt: str = ""  # new with each replacement of the feed's address
    needs_refill: bool = False  # its selection has changed since its last edition


def create_list(
    db: Transaction, library_id: str, options: ListOptions, schedule: str, now: datetime
) -> PaperList:
    """A list whose first edition is due at once."""
    # The oldest list is the main one, even if the clock has been set back since.
    later = (other.created_at + timedelta.resolution for other in lists_of(db, library_id))
    created = PaperList(
        id=secrets.token_hex(8),
        library_id=library_id,
        feed_token=secrets.token_urlsafe(24),
        schedule=schedule,
        last_run_at=None,
        next_due_at=now,
        created_at=max([now, *later]),
        options=options,
        changed_at=now,
    )
    db.execute(insert(lists).values(asdict(created)))
    return created


def _found(db: Transaction, query: Executable) -> list[PaperList]:
    found = (PaperList(*row) for row in db.execute(query))
    return [replace(paper_list, options=_options(paper_list.options)) for paper_list in found]


def _options(record: Any) -> ListOptions:
    values = {
        name: tuple(value) if isinstance(value, list) else value for name, value in record.items()
    }
    return ListOptions(**values)  # type: ignore[arg-type]


def lists_of(db: Transaction, library_id: str) -> list[PaperList]:
    """Oldest first, so the main list, which was made with the library, leads."""
    return _found(db, select(lists).filter_by(library_id=library_id).order_by(lists.c.created_at))


def get_list(db: Transaction, list_id: str) -> PaperList | None:
    return next(iter(_found(db, select(lists).filter_by(id=list_id))), None)


def list_of_feed(db: Transaction, feed_token: str) -> PaperList | None:
    return next(iter(_found(db, select(lists).filter_by(feed_token=feed_token))), None)


def due_list_ids(db: Transaction, now: datetime) -> list[str]:
    query = select(lists.c.id).where(lists.c.next_due_at <= now).order_by(lists.c.next_due_at)
    return list(db.scalars(query))


def lists_on_other_schedule(db: Transaction, schedule: str) -> list[PaperList]:
    return _found(db, select(lists).where(lists.c.schedule.not_in(["", schedule])))


def lists_dated_after(db: Transaction, moment: datetime, due_after: datetime) -> list[PaperList]:
    """Those that changed or ran after `moment`, or are next due after `due_after`."""
    dates = (lists.c.changed_at, lists.c.last_run_at)
    is_late = or_(*(date > moment for date in dates), lists.c.next_due_at > due_after)
    return _found(db, select(lists).where(is_late))


def save_list(db: Transaction, changed: PaperList) -> None:
    db.execute(update(lists).filter_by(id=changed.id).values(asdict(changed)))


def replace_feed_token(db: Transaction, list_id: str, now: datetime) -> None:
    values = {"feed_token": secrets.token_urlsafe(24), "guid_salt": secrets.token_hex(4)}
    db.execute(update(lists).filter_by(id=list_id).values(changed_at=now, **values))


def delete_list(db: Transaction, list_id: str) -> None:
    db.execute(delete(lists).filter_by(id=list_id))
