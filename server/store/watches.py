"""Which files a library is read from."""

from dataclasses import dataclass

from sqlalchemy import delete, insert, select, update

from server.store.engine.database import Transaction
from server.store.tables.libraries import watches


@dataclass(frozen=True)
class Watch:
    library_id: str
    paths: list[str]
    stamp: str  # the files' sizes and times when they were last read
    problem: str


def all_watches(db: Transaction) -> list[Watch]:
    return [Watch(*row) for row in db.execute(select(watches))]


def get_watch(db: Transaction, library_id: str) -> Watch | None:
    row = db.execute(select(watches).filter_by(library_id=library_id)).first()
    return Watch(*row) if row else None


def add_watch(db: Transaction, watch: Watch) -> None:
    db.execute(insert(watches).values(vars(watch)))


def save_watch(db: Transaction, watch: Watch) -> None:
    db.execute(update(watches).filter_by(library_id=watch.library_id).values(vars(watch)))


def delete_watch(db: Transaction, library_id: str) -> None:
    db.execute(delete(watches).filter_by(library_id=library_id))
