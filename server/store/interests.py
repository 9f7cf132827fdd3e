"""A library's interests, with the entries that belong to each."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import delete, insert, select

from recommender.interests import Interest, LibraryInterests
from server.store import lists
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


def save_interests(db: Transaction, library_id: str, saved: Sequence[Interest]) -> None:
    """Replace all of them. New ones get their ids, and lists that bear their names follow them."""
    _rename_lists(db, library_id, {interest.id: interest.name for interest in saved})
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


def _rename_lists(db: Transaction, library_id: str, new_names: dict[str, str]) -> None:
    query = select(interests.c.id, interests.c.name).filter_by(library_id=library_id)
    old_names = {row.id: row.name for row in db.execute(query)}
    for paper_list in lists.lists_of(db, library_id):
        options = paper_list.options
        name = new_names.get(options.interest_id, options.name)
        if options.name == old_names.get(options.interest_id) != name:
            lists.save_list(db, replace(paper_list, options=replace(options, name=name)))


def get_state(db: Transaction, library_id: str) -> LibraryInterests:
    row = db.execute(select(clusterings).filter_by(library_id=library_id)).first()
    entries, topics = (row.entries, row.topics) if row else ((), ())
    return LibraryInterests(list_saved(db, library_id), frozenset(entries), tuple(topics))


def save_state(db: Transaction, library_id: str, state: LibraryInterests) -> None:
    save_interests(db, library_id, state.interests)
    db.execute(delete(clusterings).filter_by(library_id=library_id))
    values = {"entries": sorted(state.clustered), "topics": state.topics}
    db.execute(insert(clusterings).values(library_id=library_id, **values))
