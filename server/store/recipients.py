"""Lists' mail and chat recipients, and the editions that each has received or waits for."""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import delete, exists, insert, literal, select, update

from server.store.engine.database import Transaction
from server.store.tables.lists import editions
from server.store.tables.recipients import deliveries, recipients


@dataclass(frozen=True, kw_only=True)
class Recipient:
    id: str
    list_id: str
    name: str  # an owner's e-mail address, or the kind of service of an Apprise address
    label: str  # tells it from the list's others
    sealed_address: str = field(repr=False)  # empty for an owner's e-mail address
    mail_token: str = field(repr=False)  # confirms and unsubscribes; only the recipient gets it
    confirmed: bool
    name_library: bool  # whether its messages may name the library's entries
    created_at: datetime
    next_try_at: datetime
    last_sent_at: datetime | None = None
    failures: int = 0  # in a row
    problem: str = ""


@dataclass(frozen=True)
class Delivery:
    recipient_id: str
    edition_id: int
    papers_sent: int = 0
    is_complete: bool = False


def add_recipient(db: Transaction, recipient: Recipient) -> None:
    db.execute(insert(recipients).values(asdict(recipient)))


def find_recipients(db: Transaction, **where: Any) -> list[Recipient]:
    order = recipients.c.created_at, recipients.c.label
    query = select(recipients).filter_by(**where).order_by(*order)
    return [Recipient(**row) for row in db.execute(query).mappings()]


def change_recipient(
    db: Transaction, recipient_id: str, changes: dict[str, Any], **where: Any
) -> bool:
    """Returns whether the recipient exists and has the values in `where`."""
    query = update(recipients).filter_by(id=recipient_id, **where).values(changes)
    return db.scalar(query.returning(recipients.c.id)) is not None


def delete_recipients(db: Transaction, **where: Any) -> int:
    """Returns how many there were."""
    return db.execute(delete(recipients).filter_by(**where)).rowcount


def due_recipients(db: Transaction, now: datetime, latest: datetime) -> list[Recipient]:
    """Those with an edition to send now. A time after `latest` is from a clock that was ahead."""
    is_due = (recipients.c.next_try_at <= now) | (recipients.c.next_try_at > latest)
    waiting = select(deliveries.c.recipient_id).filter_by(is_complete=False)
    query = select(recipients).where(is_due, recipients.c.confirmed, recipients.c.id.in_(waiting))
    rows = db.execute(query.order_by(recipients.c.failures)).mappings()
    return [Recipient(**row) for row in rows]


def enqueue(db: Transaction, list_id: str, edition_id: int) -> None:
    rows = select(recipients.c.id, literal(edition_id)).filter_by(list_id=list_id, confirmed=True)
    db.execute(insert(deliveries).from_select(["recipient_id", "edition_id"], rows))


def find_deliveries(db: Transaction, recipient_id: str, **where: Any) -> list[Delivery]:
    """Oldest first."""
    query = select(deliveries).filter_by(recipient_id=recipient_id, **where)
    return [Delivery(*row) for row in db.execute(query.order_by(deliveries.c.edition_id))]


def save_delivery(db: Transaction, delivery: Delivery) -> None:
    """Does nothing if the recipient or the edition has been deleted meanwhile."""
    key = {"recipient_id": delivery.recipient_id, "edition_id": delivery.edition_id}
    db.execute(delete(deliveries).filter_by(**key))
    has_recipient = exists().where(recipients.c.id == delivery.recipient_id)
    if db.scalar(select(has_recipient & exists().where(editions.c.id == delivery.edition_id))):
        db.execute(insert(deliveries).values(asdict(delivery)))


def release_waiting(db: Transaction, recipient_id: str) -> None:
    """Keep the editions that wait for this recipient for `hand_over`, before it is deleted."""
    waiting = select(deliveries.c.edition_id).filter_by(
        recipient_id=recipient_id, is_complete=False
    )
    db.execute(update(editions).where(editions.c.id.in_(waiting)).values(is_unclaimed=True))


def hand_over(db: Transaction, list_id: str) -> None:
    """Give the editions that a removed recipient never got to those that were added since."""
    has_it = exists().where(
        deliveries.c.recipient_id == recipients.c.id, deliveries.c.edition_id == editions.c.id
    )
    pairs = (
        select(recipients.c.id, editions.c.id)
        .join(editions, editions.c.list_id == recipients.c.list_id)
        .where(recipients.c.list_id == list_id, editions.c.is_unclaimed, ~has_it)
    )
    for recipient_id, edition_id in db.execute(pairs).all():
        db.execute(insert(deliveries).values(recipient_id=recipient_id, edition_id=edition_id))
        db.execute(update(editions).filter_by(id=edition_id).values(is_unclaimed=False))
