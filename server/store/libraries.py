"""Libraries, their entries and their owner tokens."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from sqlalchemy import delete, func, insert, select, update

from recommender.paper import Paper
from recommender.reading.library import Library
from server.errors import NotFoundError
from server.store import look_ups
from server.store.engine.database import Transaction
from server.store.tables.libraries import libraries, library_entries, owner_tokens


@dataclass(frozen=True)
class StoredLibrary:
    id: str
    name: str
    revision: int
    created_at: datetime
    updated_at: datetime
    is_typed: bool  # its entries are topics that were typed in
    source_ids: tuple[int, ...] = ()  # those that its lists are limited to; empty for all


@dataclass(frozen=True)
class Version:
    """All that an upload sets. It has none of the file's notes or paths."""

    name: str
    is_typed: bool
    report: dict[str, Any]
    citation_keys: list[str]
    papers: list[Paper]

    @classmethod
    def of(cls, name: str, content: Library, *, is_typed: bool = False) -> Self:
        report = content.report() | ({"cut_off": True} if content.cut_off else {})
        return cls(name, is_typed, report, sorted(content.citation_keys), content.papers)


_SUMMARY = select(
    libraries.c.id,
    libraries.c.name,
    libraries.c.revision,
    libraries.c.created_at,
    libraries.c.updated_at,
    libraries.c.is_typed,
    libraries.c.source_ids,
)


def _stored(row: Any) -> StoredLibrary:
    return replace(StoredLibrary(*row), source_ids=tuple(row.source_ids))


def create_library(db: Transaction, version: Version, now: datetime) -> StoredLibrary:
    library_id = secrets.token_hex(8)
    values = _columns(version, now)
    db.execute(insert(libraries).values(id=library_id, revision=1, created_at=now, **values))
    _insert_entries(db, library_id, version.papers, [now] * len(version.papers))
    return StoredLibrary(library_id, version.name, 1, now, now, version.is_typed)


def save_version(
    db: Transaction, library_id: str, version: Version, first_seen: list[datetime], now: datetime
) -> None:
    """`first_seen` has a time for each of the version's entries."""
    changes = _columns(version, now) | {"revision": libraries.c.revision + 1}
    db.execute(update(libraries).filter_by(id=library_id).values(changes))
    db.execute(delete(library_entries).filter_by(library_id=library_id))
    _insert_entries(db, library_id, version.papers, first_seen)


def touch(db: Transaction, library_id: str) -> None:
    """Make every process build the library's profile again."""
    revised = {"revision": libraries.c.revision + 1}
    db.execute(update(libraries).filter_by(id=library_id).values(revised))


def get_version(db: Transaction, library: StoredLibrary) -> tuple[Version, list[datetime]]:
    """The present version, and when each of its entries first appeared."""
    dated = dated_entries(db, library.id)
    report, keys = get_report(db, library.id), get_citation_keys(db, library.id)
    version = Version(library.name, library.is_typed, report, keys, [entry for entry, _ in dated])
    return version, [first_seen for _, first_seen in dated]


def _columns(version: Version, now: datetime) -> dict[str, Any]:
    return {
        "name": version.name,
        "is_typed": version.is_typed,
        "report": version.report,
        "citation_keys": version.citation_keys,
        "updated_at": now,
    }


def _insert_entries(
    db: Transaction, library_id: str, papers: list[Paper], first_seen: list[datetime]
) -> None:
    rows = [
        {
            "library_id": library_id,
            "position": position,
            "record": paper.to_record(),
            "first_seen_at": seen,
        }
        for position, (paper, seen) in enumerate(zip(papers, first_seen, strict=True))
    ]
    if rows:
        db.execute(insert(library_entries), rows)


def dated_entries(db: Transaction, library_id: str) -> list[tuple[Paper, datetime]]:
    """The entries in file order, each with when it first appeared."""
    query = select(library_entries).filter_by(library_id=library_id).order_by("position")
    return [(Paper.from_record(row.record), row.first_seen_at) for row in db.execute(query)]


def get_library(db: Transaction, library_id: str) -> StoredLibrary | None:
    row = db.execute(_SUMMARY.where(libraries.c.id == library_id)).first()
    return _stored(row) if row else None


def require_library(db: Transaction, library_id: str) -> StoredLibrary:
    library = get_library(db, library_id)
    if library is None:
        raise NotFoundError("There is no such library", "check its id, or it has been deleted")
    return library


def all_libraries(db: Transaction) -> list[StoredLibrary]:
    """The most recently changed first."""
    rows = db.execute(_SUMMARY.order_by(libraries.c.updated_at.desc()))
    return [_stored(row) for row in rows]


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


def set_source_ids(db: Transaction, library_id: str, source_ids: tuple[int, ...]) -> None:
    db.execute(update(libraries).filter_by(id=library_id).values(source_ids=source_ids))


def delete_library(db: Transaction, library_id: str) -> None:
    db.execute(delete(libraries).filter_by(id=library_id))
    look_ups.delete_of_library(db, library_id)


def add_owner_token(db: Transaction, library_id: str, token_hash: str, now: datetime) -> None:
    if library_of_token(db, token_hash) is None:
        db.execute(
            insert(owner_tokens).values(
                token_hash=token_hash, library_id=library_id, created_at=now
            )
        )


def has_owner(db: Transaction, library_id: str) -> bool:
    return db.execute(select(owner_tokens).filter_by(library_id=library_id)).first() is not None


def revoke_owner_tokens(db: Transaction, library_id: str) -> None:
    db.execute(delete(owner_tokens).filter_by(library_id=library_id))
    counted = {"revocations": libraries.c.revocations + 1}
    db.execute(update(libraries).filter_by(id=library_id).values(counted))


def count_revocations(db: Transaction, library_id: str) -> int:
    return db.scalar(select(libraries.c.revocations).filter_by(id=library_id)) or 0


def library_of_token(db: Transaction, token_hash: str) -> StoredLibrary | None:
    row = db.execute(_SUMMARY.join(owner_tokens).filter_by(token_hash=token_hash)).first()
    return _stored(row) if row else None
