"""The sources of the catalogue, and what each last gave."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, insert, select, update

from recommender.paper import Paper
from server.store.database import Transaction
from server.store.tables.catalog import source_records, sources

PartKey = tuple[int, str]  # a source's id, and the name of one of its parts


@dataclass(frozen=True)
class Source:
    id: int
    name: str
    next_due_at: datetime
    succeeded_at: datetime | None
    failures: int  # in a row
    problem: str


def all_sources(db: Transaction) -> list[Source]:
    return [Source(*row) for row in db.execute(select(sources).order_by(sources.c.id))]


def add_source(db: Transaction, name: str, due: datetime) -> Source:
    """Add a source, or return the one that has this name."""
    if db.scalar(select(sources.c.id).where(sources.c.name == name)) is None:
        db.execute(insert(sources).values(name=name, next_due_at=due, failures=0, problem=""))
    return Source(*db.execute(select(sources).where(sources.c.name == name)).one())


def save_source(db: Transaction, source: Source) -> None:
    db.execute(update(sources).where(sources.c.id == source.id).values(vars(source)))


def remove_source(db: Transaction, source_id: int) -> None:
    db.execute(delete(sources).filter_by(id=source_id))


def all_records(db: Transaction) -> dict[PartKey, list[Paper]]:
    parts: dict[PartKey, list[Paper]] = {}
    for row in db.execute(select(source_records).order_by(*source_records.primary_key)):
        parts.setdefault((row.source_id, row.part), []).append(Paper.from_record(row.record))
    return parts


def replace_records(db: Transaction, key: PartKey, papers: list[Paper]) -> None:
    source_id, part = key
    db.execute(delete(source_records).filter_by(source_id=source_id, part=part))
    db.execute(
        insert(source_records).values(source_id=source_id, part=part),
        [{"position": place, "record": paper.to_record()} for place, paper in enumerate(papers)],
    )
