"""The interests that a library's owner has renamed, muted or made a list of."""

from datetime import datetime

from sqlalchemy import insert, select, update

from recommender.ranking.kept import KeptInterest
from server.store.database import Transaction
from server.store.tables.libraries import kept_interests


def kept_of(db: Transaction, library_id: str) -> tuple[KeptInterest, ...]:
    query = select(kept_interests).filter_by(library_id=library_id).order_by("created_at", "id")
    return tuple(
        KeptInterest(row.id, row.name, row.group_name, frozenset(row.members), row.muted)
        for row in db.execute(query)
    )


def save_kept(db: Transaction, library_id: str, kept: KeptInterest, now: datetime) -> None:
    values = vars(kept) | {"members": sorted(kept.members), "library_id": library_id}
    if not db.execute(update(kept_interests).filter_by(id=kept.id).values(values)).rowcount:
        db.execute(insert(kept_interests).values(values | {"created_at": now}))
