"""The sources of the catalogue, and what each last gave."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, delete, insert, select, update

from recommender.paper import Paper
from seeds.harvest import Memory
from server.store.database import Transaction
from server.store.tables.catalog import source_records, sources

PartKey = tuple[int, str]  # a source's id, and the name of one of its parts
Records = dict[PartKey, dict[int, Paper]]  # each part's papers, by position
RecordChanges = dict[tuple[int, str, int], Paper | None]  # by part and position; None deletes


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    next_due_at: datetime
    succeeded_at: datetime | None
    failures: int  # in a row
    problem: str
    last_error: str
    last_error_at: datetime | None
    memories: dict[str, Memory]
    papers: int


_PRESENT = select(*(one for one in sources.c if one.name != "removed")).where(~sources.c.removed)
_NEVER_FETCHED: dict[str, object] = {
    "succeeded_at": None,
    "failures": 0,
    "problem": "",
    "last_error": "",
    "last_error_at": None,
    "memories": {},
    "papers": 0,
}


def all_sources(db: Transaction) -> list[Source]:
    return [Source(*row) for row in db.execute(_PRESENT.order_by(sources.c.id))]


def find_source(db: Transaction, name: str) -> Source | None:
    row = db.execute(_PRESENT.where(sources.c.name == name)).first()
    return Source(*row) if row else None


def add_source(db: Transaction, name: str, due: datetime) -> Source:
    """Add a source, or return the one that has this name. One that was removed gets its old id."""
    removed = db.scalar(select(sources.c.removed).filter_by(name=name))
    if removed is None:
        db.execute(insert(sources).values(name=name, next_due_at=due, **_NEVER_FETCHED))
    elif removed:
        db.execute(update(sources).filter_by(name=name).values(removed=False, next_due_at=due))
    return Source(*db.execute(_PRESENT.where(sources.c.name == name)).one())


def save_source(db: Transaction, source: Source) -> None:
    db.execute(update(sources).filter_by(id=source.id).values(vars(source)))


def save_paper_counts(db: Transaction, counts: Mapping[int, int]) -> None:
    for source in all_sources(db):
        db.execute(update(sources).filter_by(id=source.id).values(papers=counts.get(source.id, 0)))


def remove_source(db: Transaction, source_id: int) -> None:
    db.execute(update(sources).filter_by(id=source_id).values(removed=True, **_NEVER_FETCHED))


def read_records(db: Transaction, source_id: int | None = None) -> Records:
    query = select(source_records).order_by(*source_records.primary_key)
    if source_id is not None:
        query = query.filter_by(source_id=source_id)
    parts: Records = {}
    for row in db.execute(query):
        part = parts.setdefault((row.source_id, row.part), {})
        part[row.position] = Paper.from_record(row.record)
    return parts


def change_records(db: Transaction, changes: RecordChanges) -> None:
    columns = source_records.primary_key
    rows = [
        (dict(zip((one.name for one in columns), key, strict=True)), paper)
        for key, paper in changes.items()
    ]
    if rows:
        same_place = (one == bindparam(one.name) for one in columns)
        db.execute(delete(source_records).where(*same_place), [place for place, _ in rows])
    if written := [place | {"record": paper.to_record()} for place, paper in rows if paper]:
        db.execute(insert(source_records), written)
