"""A library's interests, with the entries that belong to each."""

import secrets
from collections.abc import Iterable

from sqlalchemy import delete, insert, select

from recommender.interests import Interest, LibraryInterests
from server.store.engine.database import Transaction
from server.store.tables.libraries import clusterings, interests


def list_saved(db: Transaction, library_id: str) -> tuple[Interest, ...]:
    query = select(interests).filter_by(library_id=library_id).order_by("position")
    return tuple(
        Interest(
            row.name,
            row.kind,
            tuple(row.phrases),
            row.level,
            row.source,
            frozenset(row.members),
            id=row.id,
            is_kept=row.is_kept,
        )
        for row in db.execute(query)
    )


def save_interests(db: Transaction, library_id: str, saved: Iterable[Interest]) -> None:
    """Replace all of them. New ones get their ids."""
    rows = [
        {
            "id": interest.id or secrets.token_hex(8),
            "library_id": library_id,
            "position": position,
            "name": interest.name,
            "kind": interest.kind,
            "level": interest.level,
            "source": interest.source,
            "phrases": interest.phrases,
            "members": sorted(interest.members),
            "is_kept": interest.is_kept,
        }
        for position, interest in enumerate(saved)
    ]
    db.execute(delete(interests).filter_by(library_id=library_id))
    if rows:
        db.execute(insert(interests), rows)


def get_state(db: Transaction, library_id: str) -> LibraryInterests:
    row = db.execute(select(clusterings).filter_by(library_id=library_id)).first()
    entries, topics = (row.entries, row.topics) if row else ((), ())
    return LibraryInterests(list_saved(db, library_id), frozenset(entries), tuple(topics))


def save_state(db: Transaction, library_id: str, state: LibraryInterests) -> None:
    save_interests(db, library_id, state.interests)
    db.execute(delete(clusterings).filter_by(library_id=library_id))
    values = {"entries": sorted(state.clustered), "topics": state.topics}
    db.execute(insert(clusterings).values(library_id=library_id, **values))
