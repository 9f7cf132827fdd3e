"""Read-only links to lists and reading lists."""

from dataclasses import asdict, dataclass, field
from datetime import datetime

from sqlalchemy import delete, insert, select

from server.store.engine.database import Transaction
from server.store.tables.lists import shares


@dataclass(frozen=True, kw_only=True)
class Share:
    id: str  # in its feed's guids, which must not hold the token or the list's id
    library_id: str
    list_id: str | None  # None for the reading list
    share_token: str = field(repr=False)
    title: str
    show_private: bool  # notes, or the reasons that name entries, authors and interests
    changed_at: datetime


def find_share(db: Transaction, **where: str | None) -> Share | None:
    row = db.execute(select(shares).filter_by(**where)).mappings().first()
    return Share(**row) if row else None


def save_share(db: Transaction, share: Share) -> None:
    delete_shares(db, library_id=share.library_id, list_id=share.list_id)
    db.execute(insert(shares).values(asdict(share)))


def delete_shares(db: Transaction, **where: str | None) -> int:
    """Returns how many there were."""
    return db.execute(delete(shares).filter_by(**where)).rowcount
