"""What each list has sent: one record for each list and paper, grouped in editions.

An edit to the list can only change where a record is shown. None is deleted once the list is used.
"""

from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Row, Select, delete, func, insert, select, update

from feeds.editions import Notice
from feeds.syndication import MAX_ITEMS, Item
from recommender.hit import Hit, Reasons
from server.store.catalog import paper_from
from server.store.engine.database import Transaction, batches
from server.store.recipients import enqueue
from server.store.tables.catalog import papers
from server.store.tables.libraries import known_versions, marks
from server.store.tables.lists import edition_items, editions, lists
from server.store.tables.recipients import recipients

# A paper that was merged into another counts as that one.
_PRESENT_ID = func.coalesce(papers.c.merged_into, papers.c.id)
_IS_SHOWN_IN = edition_items.c.shown_in == editions.c.id
_WITHIN_EDITION = edition_items.c.is_arrival.desc(), edition_items.c.rank


@dataclass(frozen=True)
class SentPaper:
    paper_id: str
    sent_as: str  # the id that it had, before any merge
    shown_at: datetime | None  # None while the list's choices leave it out
    is_arrival: bool  # it had just come from its source
    cleared_at: datetime | None


@dataclass(frozen=True)
class Edition:
    id: int
    published_at: datetime
    size: int


@dataclass(frozen=True)
class KnownVersions:
    """The published papers that a library's feed has announced, or need not announce."""

    stamp: str
    paper_ids: frozenset[str]


def sent_papers(db: Transaction, list_id: str) -> dict[str, SentPaper]:
    """By id. Those that are shown are in the feed's order."""
    query = (
        select(_PRESENT_ID, edition_items.c.paper_id, editions.c.published_at)
        .add_columns(edition_items.c.is_arrival, edition_items.c.cleared_at)
        .select_from(edition_items.join(papers).outerjoin(editions, _IS_SHOWN_IN))
        .where(edition_items.c.list_id == list_id)
        .order_by(editions.c.id.desc().nulls_last(), *_WITHIN_EDITION)
    )
    found: dict[str, SentPaper] = {}
    for row in db.execute(query):
        found.setdefault(row[0], SentPaper(*row))
    return found


def sent_by_lists(db: Transaction, list_ids: Collection[str]) -> set[str]:
    """The ids of the papers that any of these lists has sent."""
    query = select(_PRESENT_ID).join_from(edition_items, papers)
    return set(db.scalars(query.where(edition_items.c.list_id.in_(list_ids))))


def papers_version(db: Transaction, list_id: str) -> int | None:
    """The catalogue's version when a paper that the list has sent last changed."""
    query = select(func.max(papers.c.version)).join_from(edition_items, papers)
    version: int | None = db.scalar(query.where(edition_items.c.list_id == list_id))
    return version


def count_new(db: Transaction, library_id: str) -> dict[str, int]:
    """By list id, how many papers are shown and neither cleared nor marked."""
    marked = (
        select(marks.c.paper_id).filter_by(library_id=library_id).where(marks.c.state.is_not(None))
    )
    query = (
        select(lists.c.id, func.count(_PRESENT_ID.distinct()))
        .select_from(lists.join(edition_items).join(papers))
        .where(lists.c.library_id == library_id, edition_items.c.shown_in.is_not(None))
        .where(edition_items.c.cleared_at.is_(None))
        .where(papers.c.id.not_in(marked), _PRESENT_ID.not_in(marked))
        .group_by(lists.c.id)
    )
    return dict(db.execute(query).all())


def last_edition(db: Transaction, list_id: str) -> Edition | None:
    """The last that sent papers."""
    query = (
        select(editions.c.id, editions.c.published_at, func.count())
        .join(edition_items)
        .where(editions.c.list_id == list_id)
        .group_by(editions.c.id)
    )
    row = db.execute(query.order_by(editions.c.id.desc()).limit(1)).first()
    return Edition(*row) if row else None


def last_published_at(db: Transaction, list_id: str) -> datetime | None:
    query = select(func.max(editions.c.published_at)).filter_by(list_id=list_id)
    published_at: datetime | None = db.scalar(query)
    return published_at


def add_edition(
    db: Transaction, list_id: str, slot: datetime, now: datetime, notice: Notice | None = None
) -> int:
    values = {"slot": slot, "published_at": now, "notice": notice and asdict(notice)}
    query = insert(editions).values(list_id=list_id, **values).returning(editions.c.id)
    edition_id: int = db.execute(query).scalar_one()
    return edition_id


def send_papers(
    db: Transaction, list_id: str, edition_id: int, hits: Sequence[Hit], arrivals: Container[str]
) -> None:
    """Record papers that the list never sent, and queue them for its recipients."""
    if not hits:
        return
    rows = [
        _fields(hit) | {"paper_id": hit.paper.id, "is_arrival": hit.paper.id in arrivals}
        for hit in hits
    ]
    placed = {"list_id": list_id, "edition_id": edition_id, "shown_in": edition_id}
    db.execute(insert(edition_items).values(placed), rows)
    enqueue(db, list_id, edition_id)


def show_again(db: Transaction, list_id: str, edition_id: int, sent_as: str, hit: Hit) -> None:
    """Move a sent paper up to this edition, with its present reasons. No message repeats it."""
    query = update(edition_items).filter_by(list_id=list_id, paper_id=sent_as)
    db.execute(query.values(_fields(hit) | {"shown_in": edition_id}))


def withdraw_first_edition(db: Transaction, list_id: str) -> None:
    """Let a list start again, unless it has sent more, has a recipient or was cleared."""
    query = select(*edition_items.c["edition_id", "cleared_at"]).filter_by(list_id=list_id)
    items = db.execute(query).all()
    edition_ids = {item.edition_id for item in items}
    has_recipient = db.scalar(select(recipients.c.id).filter_by(list_id=list_id).limit(1))
    if len(edition_ids) == 1 and not has_recipient and not any(item.cleared_at for item in items):
        db.execute(delete(edition_items).filter_by(list_id=list_id))
        db.execute(delete(editions).where(editions.c.id.in_(edition_ids)))


def set_shown(db: Transaction, list_id: str, paper_ids: Collection[str], *, to: bool) -> None:
    _update(db, list_id, paper_ids, shown_in=edition_items.c.edition_id if to else None)


def set_cleared(
    db: Transaction, list_id: str, paper_ids: Collection[str], at: datetime | None
) -> None:
    _update(db, list_id, paper_ids, cleared_at=at)


def _update(db: Transaction, list_id: str, paper_ids: Collection[str], **values: Any) -> None:
    present_id = select(_PRESENT_ID).where(papers.c.id == edition_items.c.paper_id)
    for ids in batches(paper_ids):
        query = update(edition_items).where(present_id.scalar_subquery().in_(ids))
        db.execute(query.filter_by(list_id=list_id).values(values))


def standing_notices(db: Transaction, list_id: str) -> dict[int, Notice]:
    """By edition, the notices that describe the list. Announcements are left out."""
    query = select(editions.c.id, editions.c.notice).filter_by(list_id=list_id)
    rows = db.execute(query.where(editions.c.notice.is_not(None)))
    notices = {row.id: Notice(**row.notice) for row in rows}
    return {number: notice for number, notice in notices.items() if not notice.is_announcement}


def delete_notices(db: Transaction, edition_ids: Iterable[int]) -> None:
    db.execute(delete(editions).where(editions.c.id.in_(edition_ids)))


def pull_back_dates(db: Transaction, list_id: str, latest: datetime) -> None:
    later = update(editions).filter_by(list_id=list_id).where(editions.c.published_at > latest)
    db.execute(later.values(published_at=latest))


def feed_items(db: Transaction, list_id: str) -> list[Item]:
    """The newest edition first."""
    query = (
        _hits()
        .add_columns(editions.c.slot, editions.c.published_at, editions.c.notice)
        .select_from(editions.outerjoin(edition_items, _IS_SHOWN_IN).outerjoin(papers))
        .where(editions.c.list_id == list_id)
        .where(editions.c.notice.is_not(None) | papers.c.id.is_not(None))
        .order_by(editions.c.id.desc(), *_WITHIN_EDITION)
        .limit(MAX_ITEMS)
    )
    # Zotero skips a guid that any of its feeds holds, also one whose address is dead.
    salt = db.scalar(select(lists.c.guid_salt).filter_by(id=list_id))
    scope = f"{list_id}-{salt}" if salt else list_id
    items = []
    for row in db.execute(query):
        content: Hit | Notice
        if row.notice:
            name, content = f"notice-{row.slot:%Y%m%d%H%M%S%f}", Notice(**row.notice)
        else:
            name, content = row.id, _hit_from(row)
        items.append(Item(f"urn:bibscout:{scope}:{name}", row.published_at, content))
    return items


def hits_of(db: Transaction, edition_id: int) -> list[Hit]:
    """The papers that an edition was the first to send."""
    query = _hits().join_from(edition_items, papers).where(edition_items.c.edition_id == edition_id)
    return list(map(_hit_from, db.execute(query.order_by(*_WITHIN_EDITION))))


def hits_as_sent(db: Transaction, list_id: str, paper_ids: Collection[str]) -> dict[str, Hit]:
    """By each paper's present id."""
    query = _hits().add_columns(_PRESENT_ID).join_from(edition_items, papers)
    rows = db.execute(query.where(edition_items.c.list_id == list_id, _PRESENT_ID.in_(paper_ids)))
    return {row[-1]: _hit_from(row) for row in rows}


def get_known(db: Transaction, library_id: str) -> KnownVersions | None:
    row = db.execute(select(known_versions).filter_by(library_id=library_id)).first()
    return KnownVersions(row.stamp, frozenset(row.paper_ids)) if row else None


def save_known(db: Transaction, library_id: str, known: KnownVersions) -> None:
    db.execute(delete(known_versions).filter_by(library_id=library_id))
    values = {"stamp": known.stamp, "paper_ids": sorted(known.paper_ids)}
    db.execute(insert(known_versions).values(library_id=library_id, **values))


def _hits() -> Select[*tuple[Any, ...]]:
    match = edition_items.c["rank", "score", "strength", "interest", "reasons"]
    return select(papers.c.id, papers.c.citation_key, papers.c.record, *match)


def _fields(hit: Hit) -> dict[str, Any]:
    plain = {name: getattr(hit, name) for name in ("rank", "score", "strength", "interest")}
    return plain | {"reasons": hit.reasons.to_record()}


def _hit_from(row: Row[*tuple[Any, ...]]) -> Hit:
    return Hit(
        rank=row.rank,
        score=row.score,
        paper=paper_from(row),
        reasons=Reasons.from_record(row.reasons),
        strength=row.strength,
        interest=row.interest,
    )
