"""What ids were found to stand for, so that each is asked about once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import delete, insert, select, update

from recommender.paper import Paper
from server.store.engine.database import Transaction, batches
from server.store.tables.look_ups import look_ups


@dataclass(frozen=True)
class LookUp:
    papers: list[Paper]  # none if the id is unknown
    asked_at: datetime


def get_look_ups(db: Transaction, identifiers: Iterable[str]) -> dict[str, LookUp]:
    return {
        row.identifier: LookUp(list(map(_paper, row.papers)), row.asked_at)
        for batch in batches(identifiers)
        for row in db.execute(select(look_ups).where(look_ups.c.identifier.in_(batch)))
    }


def _paper(record: dict[str, Any]) -> Paper:
    """Of a preprint's published version, only the venue may be known."""
    return Paper.from_record({"title": ""} | record)


def save_look_ups(db: Transaction, found: Mapping[str, Sequence[Paper]], now: datetime) -> None:
    for batch in batches(found):
        db.execute(delete(look_ups).where(look_ups.c.identifier.in_(batch)))
        rows = [
            {"identifier": one, "papers": [paper.to_record() for paper in found[one]]}
            for one in batch
        ]
        db.execute(insert(look_ups).values(asked_at=now, used_at=now), rows)


def mark_used(db: Transaction, identifiers: Iterable[str], now: datetime) -> None:
    for batch in batches(identifiers):
        db.execute(update(look_ups).where(look_ups.c.identifier.in_(batch)).values(used_at=now))


def delete_unused(db: Transaction, since: datetime) -> None:
    db.execute(delete(look_ups).where(look_ups.c.used_at < since))


def library_key(library_id: str, identifier: str = "") -> str:
    """Where a library's preprint was published is kept for that library alone."""
    return f"library:{library_id}:{identifier}"


def delete_of_library(db: Transaction, library_id: str) -> None:
    is_own = look_ups.c.identifier.startswith(library_key(library_id), autoescape=True)
    db.execute(delete(look_ups).where(is_own))
