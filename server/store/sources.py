"""The stored sources."""

from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import func, insert, select, update

from seeds.protocol import FetchState
from server.store.engine.database import Transaction
from server.store.tables.catalog import source_records, sources
from server.store.tables.libraries import libraries
from server.store.tables.lists import lists


@dataclass(frozen=True)
class StoredSource:
    id: int
    name: str
    next_due_at: datetime
    succeeded_at: datetime | None
    failures: int  # in a row
    problem: str
    last_error: str
    last_error_at: datetime | None
    fetch_states: dict[str, FetchState]  # by part
    papers: int
    requested: bool  # somebody asked for the next fetch, or for the one that it retries
    loading: bool  # the first try of that fetch has not ended
    refused: bool  # it has never loaded, and its last error says that it is wrong


_ACTIVE = select(*(column for column in sources.c if column.name != "removed")).where(
    ~sources.c.removed
)
_NEVER_FETCHED: dict[str, object] = {
    "succeeded_at": None,
    "failures": 0,
    "problem": "",
    "last_error": "",
    "last_error_at": None,
    "fetch_states": {},
    "refused": False,
    "papers": 0,
}


def all_sources(db: Transaction) -> list[StoredSource]:
    return [StoredSource(*row) for row in db.execute(_ACTIVE.order_by(sources.c.id))]


def find_source(db: Transaction, name: str) -> StoredSource | None:
    row = db.execute(_ACTIVE.where(sources.c.name == name)).first()
    return StoredSource(*row) if row else None


def add_source(db: Transaction, name: str, due: datetime) -> StoredSource:
    """Add a source, or return the one that has this name. A removed source gets its old id."""
    first_fetch = {"next_due_at": due, "requested": True, "loading": True}
    removed = db.scalar(select(sources.c.removed).filter_by(name=name))
    if removed is None:
        db.execute(insert(sources).values(name=name, **first_fetch, **_NEVER_FETCHED))
    elif removed:
        db.execute(update(sources).filter_by(name=name).values(removed=False, **first_fetch))
    return StoredSource(*db.execute(_ACTIVE.where(sources.c.name == name)).one())


def rename_source(db: Transaction, source: StoredSource, name: str, now: datetime) -> StoredSource:
    """For one that has never loaded. If another source has or had the name, return that one."""
    if db.scalar(select(sources.c.id).filter_by(name=name)):
        remove_source(db, source.id, now)
        return add_source(db, name, now)
    db.execute(update(sources).filter_by(id=source.id).values(name=name))
    return replace(source, name=name)


def request_fetch(db: Transaction, source_id: int, due: datetime) -> None:
    request = {"next_due_at": due, "requested": True, "loading": True, "failures": 0}
    db.execute(update(sources).filter_by(id=source_id).values(request))


def save_source(db: Transaction, source: StoredSource) -> None:
    db.execute(update(sources).filter_by(id=source.id).values(vars(source)))


def recount_papers(db: Transaction) -> None:
    records = source_records.c
    query = select(records.source_id, func.count(records.paper_id.distinct()))
    counts = {row[0]: row[1] for row in db.execute(query.group_by(records.source_id))}
    for source in all_sources(db):
        if source.papers != (count := counts.get(source.id, 0)):
            db.execute(update(sources).filter_by(id=source.id).values(papers=count))


def remove_source(db: Transaction, source_id: int, now: datetime) -> None:
    """Its records stay until the catalogue's next update.

    A library or a list that has chosen no other source draws on every source from now on.
    """
    db.execute(update(sources).filter_by(id=source_id).values(removed=True, **_NEVER_FETCHED))
    left = {source.id for source in all_sources(db)}
    refill = update(lists).values(needs_refill=True, next_due_at=now, changed_at=now)
    for library_id, chosen in db.execute(select(libraries.c.id, libraries.c.source_ids)).all():
        if chosen and left.isdisjoint(chosen):
            db.execute(update(libraries).filter_by(id=library_id).values(source_ids=[]))
            db.execute(refill.filter_by(library_id=library_id))
    for list_id, options in db.execute(select(lists.c.id, lists.c.options)).all():
        if (chosen := options.get("source_ids")) and left.isdisjoint(chosen):
            db.execute(refill.filter_by(id=list_id).values(options=options | {"source_ids": []}))
