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


@dataclass(frozen=True)
class MarkHistory:
    """A library's marks, now and at earlier times."""

    current: dict[str, Mark]
    past: list[PastMark]

    def marks_at(self, moment: datetime | None) -> dict[str, Mark]:
        """The marks that had a state then (None is now), by paper id, oldest first."""
        found = {
            paper_id: mark
            for paper_id, mark in self.current.items()
            if mark.state and (moment is None or mark.marked_at <= moment)
        }
        for past in self.past:
            if moment and past.marked_at <= moment < past.ended_at:
                found[past.paper_id] = Mark(past.state, "", past.marked_at)
        return dict(sorted(found.items(), key=lambda item: item[1].marked_at))

    def last_change(self, moment: datetime | None) -> datetime | None:
        """The earliest time that gives the same marks as `moment`."""
        times = [mark.marked_at for mark in self.marks_at(moment).values()]
        times += [past.ended_at for past in self.past if moment is None or past.ended_at <= moment]
        return max(times, default=None)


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


def history_of(db: Transaction, library_id: str) -> MarkHistory:
    return MarkHistory(marks_of(db, library_id), past_marks_of(db, library_id))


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
