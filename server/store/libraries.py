"""Libraries, their entries and their owner tokens."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import delete, func, insert, select, update

from recommender.identity import lookup_keys
from recommender.paper import Paper
from recommender.reading.library import Library
from server.store.database import Transaction
from server.store.tables.libraries import libraries, library_entries, owner_tokens


@dataclass(frozen=True)
class StoredLibrary:
    id: str
    name: str
    revision: int
    created_at: datetime
    updated_at: datetime
    is_typed: bool  # its entries are topics that were typed in


_SUMMARY = select(
    libraries.c.id,
    libraries.c.name,
    libraries.c.revision,
    libraries.c.created_at,
    libraries.c.updated_at,
    libraries.c.is_typed,
)


def create_library(
    db: Transaction, name: str, content: Library, now: datetime, *, is_typed: bool = False
) -> StoredLibrary:
    library_id = secrets.token_hex(8)
    db.execute(
        insert(libraries).values(
            id=library_id,
            revision=1,
            created_at=now,
            is_typed=is_typed,
            **_summary_of(name, content, now),
        )
    )
    _replace_entries(db, library_id, content.papers, now)
    return StoredLibrary(library_id, name, 1, now, now, is_typed)


def replace_library(
    db: Transaction,
    library_id: str,
    name: str,
    content: Library,
    now: datetime,
    *,
    is_typed: bool = False,
) -> StoredLibrary | None:
    """None if the library has been deleted meanwhile."""
    changes = _summary_of(name, content, now) | {
        "revision": libraries.c.revision + 1,
        "is_typed": is_typed,
    }
    if db.execute(update(libraries).filter_by(id=library_id).values(changes)).rowcount:
        _replace_entries(db, library_id, content.papers, now)
    return get_library(db, library_id)


def _summary_of(name: str, content: Library, now: datetime) -> dict[str, Any]:
    return {
        "name": name,
        "report": content.report(),
        "citation_keys": sorted(content.citation_keys),
        "updated_at": now,
    }


def _replace_entries(db: Transaction, library_id: str, papers: list[Paper], now: datetime) -> None:
    first_seen = {
        name: seen for paper, seen in dated_entries(db, library_id) for name in _names(paper)
    }
    db.execute(delete(library_entries).filter_by(library_id=library_id))
    rows = [
        {
            "library_id": library_id,
            "position": place,
            "record": paper.to_record(),
            "first_seen_at": min(first_seen.get(name, now) for name in _names(paper)),
        }
        for place, paper in enumerate(papers)
    ]
    db.execute(insert(library_entries), rows)


def _names(entry: Paper) -> list[str]:
    """By which an entry is known again after its title or its key is corrected."""
    return [*lookup_keys(entry), *([f"key:{entry.citation_key}"] if entry.citation_key else [])]


def dated_entries(db: Transaction, library_id: str) -> list[tuple[Paper, datetime]]:
    """The entries in file order, each with when it first appeared."""
    query = select(library_entries).filter_by(library_id=library_id).order_by("position")
    return [(Paper.from_record(row.record), row.first_seen_at) for row in db.execute(query)]


def get_library(db: Transaction, library_id: str) -> StoredLibrary | None:
    row = db.execute(_SUMMARY.where(libraries.c.id == library_id)).first()
    return StoredLibrary(*row) if row else None


def all_libraries(db: Transaction) -> list[StoredLibrary]:
    """The most recently changed first."""
    rows = db.execute(_SUMMARY.order_by(libraries.c.updated_at.desc()))
    return [StoredLibrary(*row) for row in rows]


def count_libraries(db: Transaction) -> int:
    return db.scalar(select(func.count()).select_from(libraries)) or 0


def get_report(db: Transaction, library_id: str) -> dict[str, Any]:
    return db.scalar(select(libraries.c.report).filter_by(id=library_id)) or {}


def get_citation_keys(db: Transaction, library_id: str) -> list[str]:
    return db.scalar(select(libraries.c.citation_keys).filter_by(id=library_id)) or []


def get_selection(db: Transaction, library_id: str) -> list[Paper]:
    records = db.scalar(select(libraries.c.selection).filter_by(id=library_id))
    return list(map(Paper.from_record, records or []))


def set_selection(db: Transaction, library_id: str, papers: list[Paper]) -> None:
    records = [paper.to_record() for paper in papers]
    db.execute(update(libraries).filter_by(id=library_id).values(selection=records))


def delete_library(db: Transaction, library_id: str) -> None:
    db.execute(delete(libraries).filter_by(id=library_id))


def add_owner_token(db: Transaction, library_id: str, token_hash: str, now: datetime) -> None:
    if library_of_token(db, token_hash) is None:
        db.execute(
            insert(owner_tokens).values(
                token_hash=token_hash, library_id=library_id, created_at=now
            )
        )


def revoke_owner_tokens(db: Transaction, library_id: str) -> None:
    db.execute(delete(owner_tokens).filter_by(library_id=library_id))
    counted = {"revocations": libraries.c.revocations + 1}
    db.execute(update(libraries).filter_by(id=library_id).values(counted))


def count_revocations(db: Transaction, library_id: str) -> int:
    return db.scalar(select(libraries.c.revocations).filter_by(id=library_id)) or 0


def library_of_token(db: Transaction, token_hash: str) -> StoredLibrary | None:
    row = db.execute(_SUMMARY.join(owner_tokens).filter_by(token_hash=token_hash)).first()
    return StoredLibrary(*row) if row else None
