"""What a library's owner has said of papers."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import Select, delete, func, insert, or_, select

from recommender.paper import Paper
from server.store.catalog import paper_from
from server.store.engine.database import Transaction
from server.store.tables.catalog import papers
from server.store.tables.libraries import marks, past_marks

State = Literal["saved", "read", "dismissed"]
READING: tuple[State, ...] = ("saved", "read")  # the reading list, which is also what is liked


@dataclass(frozen=True)
class Mark:
    state: State | None  # None for one that was taken back, whose note is kept
    note: str
    marked_at: datetime


@dataclass(frozen=True)
class PastMark:
    paper_id: str
    state: State
    marked_at: datetime
    ended_at: datetime


_KEEP_PAST_MARKS = timedelta(days=30)  # longer than a list stays open in a tab
_CURRENT_ID = func.coalesce(papers.c.merged_into, papers.c.id)


def marks_of(db: Transaction, library_id: str, paper_id: str | None = None) -> dict[str, Mark]:
    """By paper id, oldest first. Papers that were merged have the last state and every note."""
    query = (
        select(_CURRENT_ID.label("id"), marks.c.state, marks.c.note, marks.c.marked_at)
        .join_from(marks, papers)
        .where(marks.c.library_id == library_id)
        .order_by(marks.c.marked_at)
    )
    if paper_id:
        query = query.where(marks.c.paper_id.in_(_ids_of(paper_id)))
    found: dict[str, Mark] = {}
    for row in db.execute(query):
        earlier = found.pop(row.id, Mark(None, "", row.marked_at))
        note = "\n\n".join(filter(None, [earlier.note, row.note]))
        found[row.id] = Mark(row.state or earlier.state, note, row.marked_at)
    return found


def marked_papers(db: Transaction, library_id: str) -> list[tuple[Paper, Mark]]:
    """Oldest first, whether or not a source still lists them."""
    marked = select(_CURRENT_ID).join_from(marks, papers).where(marks.c.library_id == library_id)
    rows = db.execute(select(papers).where(papers.c.id.in_(marked.correlate(None))))
    by_id = {row.id: paper_from(row) for row in rows}
    return [(by_id[paper_id], mark) for paper_id, mark in marks_of(db, library_id).items()]


def save_mark(db: Transaction, library_id: str, paper_id: str, mark: Mark) -> None:
    db.execute(
        delete(marks).where(
            marks.c.library_id == library_id, marks.c.paper_id.in_(_ids_of(paper_id))
        )
    )
    if mark.state or mark.note:
        db.execute(insert(marks).values(library_id=library_id, paper_id=paper_id, **vars(mark)))


def past_marks_of(db: Transaction, library_id: str) -> list[PastMark]:
    query = (
        select(_CURRENT_ID, past_marks.c.state, past_marks.c.marked_at, past_marks.c.ended_at)
        .join_from(past_marks, papers)
        .where(past_marks.c.library_id == library_id)
    )
    return [PastMark(*row) for row in db.execute(query)]


def end_mark(
    db: Transaction, library_id: str, paper_id: str, mark: Mark, ended_at: datetime
) -> None:
    """Records the mark as past, and deletes the library's expired past marks."""
    is_expired = past_marks.c.ended_at < ended_at - _KEEP_PAST_MARKS
    db.execute(delete(past_marks).where(past_marks.c.library_id == library_id, is_expired))
    key = {"library_id": library_id, "paper_id": paper_id}
    # A paper that was saved and then read still has the time of the save.
    began_at = max([mark.marked_at, *db.scalars(select(past_marks.c.ended_at).filter_by(**key))])
    if mark.state and began_at < ended_at:
        past = {"state": mark.state, "marked_at": began_at, "ended_at": ended_at}
        db.execute(insert(past_marks).values(key | past))


def _ids_of(paper_id: str) -> Select[tuple[str]]:
    """Its own, and those of the papers that were merged into it."""
    same = or_(papers.c.id == paper_id, papers.c.merged_into == paper_id)
    return select(papers.c.id).where(same).correlate(None)
