"""Saving, reading and dismissing papers, and the reading list."""

import math
import re
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import compress
from typing import Any

from recommender.errors import BibscoutError
from recommender.paper import Paper
from recommender.search.search import search_with_notes
from server.errors import NotFoundError
from server.instance import Instance
from server.services.paging import Card, Page, Paging, page_of
from server.store import catalog, marks
from server.store.engine.database import Transaction
from server.store.libraries import require_library
from server.store.marks import Mark

LONGEST_NOTE = 10_000

_NOT_STORABLE = re.compile("[\x00\ud800-\udfff]")


def require_paper(db: Transaction, paper_id: str) -> Paper:
    paper = catalog.get_paper(db, paper_id)
    if paper is None:
        raise NotFoundError(
            "There is no such paper", "it may have left the catalogue. Search for it"
        )
    return paper


def change_mark(
    instance: Instance,
    library_id: str,
    paper_id: str,
    previous_note: str | None = None,
    **changes: Any,
) -> Card:
    """Change `state` (None takes it back), `note` or both. A note alone saves an unmarked paper.

    `previous_note` is the text that was edited. If the stored note has changed since, both stay.
    """
    if "note" in changes:
        changes["note"] = normalize_note(changes["note"])
        _check_length(changes["note"])
    with instance.database.write(library_id) as db:
        require_library(db, library_id)
        paper = require_paper(db, paper_id)
        before = marks.marks_of(db, library_id, paper.id).get(
            paper.id, Mark(None, "", instance.now())
        )
        if "note" in changes and previous_note is not None:
            changes["note"] = _merge_notes(
                normalize_note(previous_note), before.note, changes["note"]
            )
        if changes.get("note") and not before.state:
            changes.setdefault("state", "saved")
        mark = replace(before, **changes)
        if mark.state != before.state:
            moment = instance.now()
            # Saved to read keeps its time, so that an open reading list does not shift.
            if (before.state, mark.state) != ("saved", "read"):
                mark = replace(mark, marked_at=moment)
            # Just before the new mark, so that there is a time at which the paper has neither.
            marks.end_mark(db, library_id, paper.id, before, moment - timedelta.resolution)
        marks.save_mark(db, library_id, paper.id, mark)
    return Card(paper, mark)


def get_marks(instance: Instance, library_id: str) -> dict[str, Mark]:
    with instance.database.read() as db:
        return marks.marks_of(db, library_id)


def marked_cards(
    instance: Instance, library_id: str, states: Collection[str], query: str = ""
) -> list[Card]:
    """The latest first. The query searches the papers and their notes."""
    with instance.database.read() as db:
        marked = marks.marked_papers(db, library_id)
    marked = [(paper, mark) for paper, mark in reversed(marked) if mark.state in states]
    matches = search_with_notes(query, [(paper, mark.note) for paper, mark in marked])
    return [Card(paper, mark) for paper, mark in compress(marked, matches)]


def marked_page(cards: list[Card], paging: Paging, before: datetime | None) -> Page:
    """A page of marked papers. `before` continues after the last paper seen, if some have left."""
    if before is None:
        return page_of(len(cards), paging, lambda start, stop: cards[start:stop])
    start = sum(1 for card in cards if card.mark and card.mark.marked_at >= before)
    paging = replace(paging, number=math.ceil(start / paging.size) + 1)
    return Page(cards[start : start + paging.size], len(cards), paging, start)


def normalize_note(note: str) -> str:
    """The note as typed, with CRLF line ends, which browsers send, changed to LF."""
    return _NOT_STORABLE.sub("\ufffd", re.sub("\r\n?", "\n", note)) if note.strip() else ""


def _check_length(note: str) -> None:
    if len(note) > LONGEST_NOTE:
        raise BibscoutError(
            f"The note has {len(note):,} characters", f"shorten it to {LONGEST_NOTE:,}"
        )


def _merge_notes(previous: str, stored: str, typed: str) -> str:
    """What to store when `previous` was edited into `typed`, and `stored` may be newer."""
    if stored == previous:
        return typed
    is_sent_again = f"\n\n{typed}\n\n" in f"\n\n{stored}\n\n"
    if typed in (previous, "") or is_sent_again:
        return stored
    if not stored or (typed.startswith(stored) and stored not in previous):
        return typed
    both = f"{stored}\n\n{typed}"
    if len(both) > LONGEST_NOTE:
        raise BibscoutError(
            "This note was changed elsewhere, and the two versions are too long to keep together",
            "open the paper in a new tab and combine them there",
        )
    return both
