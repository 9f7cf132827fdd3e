"""What a library's owner chose for each conference, and its calendar's token."""

from dataclasses import asdict, dataclass, field

from sqlalchemy import delete, insert, select, update

from recommender.conference.plan import PlanChoices
from server.store.engine.database import Transaction
from server.store.tables.lists import plans


@dataclass(frozen=True)
class StoredPlan:
    choices: PlanChoices = field(default_factory=PlanChoices)
    feed_token: str | None = None


def get_plan(db: Transaction, library_id: str, venue: str) -> StoredPlan:
    row = db.execute(select(plans).filter_by(library_id=library_id, venue=venue)).first()
    if row is None:
        return StoredPlan()
    return StoredPlan(PlanChoices(row.city, row.zone, row.top, tuple(row.rooms)), row.feed_token)


def save_plan(db: Transaction, library_id: str, venue: str, plan: StoredPlan) -> None:
    key = {"library_id": library_id, "venue": venue}
    db.execute(delete(plans).filter_by(**key))
    db.execute(insert(plans).values(**key, **asdict(plan.choices), feed_token=plan.feed_token))


def end_calendars(db: Transaction, library_id: str) -> int:
    """Returns how many addresses there were."""
    query = update(plans).filter_by(library_id=library_id).where(plans.c.feed_token.is_not(None))
    return db.execute(query.values(feed_token=None)).rowcount


def find_by_token(db: Transaction, feed_token: str) -> tuple[str, str] | None:
    """Return the library's id and the venue."""
    row = db.execute(select(plans).filter_by(feed_token=feed_token)).first()
    return (row.library_id, row.venue) if row else None
