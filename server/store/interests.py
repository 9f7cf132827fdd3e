"""The interests that a library's owner has renamed, muted or made a list of."""

from datetime import datetime

from sqlalchemy import insert, select, update

from recommender.interests import Interest
from server.store.engine.database import Transaction
from server.store.tables.libraries import kept_interests


def list_saved(db: Transaction, library_id: str) -> tuple[Interest, ...]:
    query = select(kept_interests).filter_by(library_id=library_id).order_by("created_at", "id")
    return tuple(
        Interest(
            row.name,
            "group" if row.group_name else "topic",
            level="off" if row.muted else "normal",
            source=row.group_name,
            members=frozenset(row.members),
            id=row.id,
            is_kept=True,
        )
        for row in db.execute(query)
    )


def save_interest(db: Transaction, library_id: str, saved: Interest, now: datetime) -> None:
    values = {
        "id": saved.id,
        "name": saved.name,
        "group_name": saved.source,
        "muted": saved.level == "off",
        "members": sorted(saved.members),
        "library_id": library_id,
    }
    if not db.execute(update(kept_interests).filter_by(id=saved.id).values(values)).rowcount:
        db.execute(insert(kept_interests).values(values | {"created_at": now}))
