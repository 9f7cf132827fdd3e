"""Marking papers, and the reading list."""

from collections import Counter
from typing import Any, get_args

from flask import abort, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from server.services import marks
from server.services.search import with_reasons
from server.store.libraries import StoredLibrary
from server.store.marks import READING, Mark, State
from server.web.context import instance
from server.web.exports import reading_list_export
from server.web.pages.common import OWNED, blueprint, from_query, paging, to_last_page, way_back

_BOTH = "both"  # the tab with saved and read papers
_NOTE_CONFLICT = "This note was changed elsewhere, so that version is kept too."


@blueprint.post(f"{OWNED}/papers/<paper_id>/mark")
def mark(library: StoredLibrary, paper_id: str) -> ResponseReturnValue:
    form = request.form
    changes: dict[str, Any] = {}
    if "state" in form:
        changes["state"] = _state(form["state"]) if form["state"] else None
    # Without the script, each mark's button also sends the note, edited or not.
    if "note" in form and form["note"] != form.get("previous_note"):
        changes |= {"note": form["note"], "previous_note": form.get("previous_note")}
    card = marks.change_mark(instance(), library.id, paper_id, **changes)
    stored = _mark_json(card.mark)
    is_conflict = "note" in changes and stored["note"] != marks.normalize_note(form["note"])
    if request.accept_mimetypes.best == "application/json":
        return stored | {"warning": _NOTE_CONFLICT if is_conflict else ""}
    if is_conflict:
        flash(_NOTE_CONFLICT, "warning")
    return redirect(f"{way_back()}#paper-{card.paper.id}", 303)


@blueprint.get(f"{OWNED}/marks")
def current_marks(library: StoredLibrary) -> ResponseReturnValue:
    """By the id of each `paper`, or of every marked one, for a page that may be out of date."""
    stored = marks.get_marks(instance(), library.id)
    ids = request.args.getlist("paper") or list(stored)
    return {paper_id: _mark_json(stored.get(paper_id)) for paper_id in ids}


@blueprint.get(f"{OWNED}/reading-list")
def reading_list(library: StoredLibrary) -> ResponseReturnValue:
    query = request.args.get("q", "").strip()
    tab = request.args.get("state") or (_BOTH if query else "saved")
    states = READING if tab == _BOTH else [_state(tab)]
    matches = marks.marked_cards(instance(), library.id, get_args(State), query)
    cards = [card for card in matches if card.mark and card.mark.state in states]
    page = marks.marked_page(cards, paging(), from_query("before"))
    if moved := to_last_page(page):
        return moved
    page = with_reasons(instance(), library, page)
    counts = Counter(card.mark.state for card in matches if card.mark)
    return render_template("reading.html", page=page, tab=tab, query=query, counts=counts)


@blueprint.get(f"{OWNED}/reading-list/export")
def export_reading_list(library: StoredLibrary) -> ResponseReturnValue:
    tab = request.args.get("state") or _BOTH
    return reading_list_export(library, None if tab == _BOTH else _state(tab))


def _mark_json(mark: Mark | None) -> dict[str, str]:
    return {"state": mark.state or "", "note": mark.note} if mark else {"state": "", "note": ""}


def _state(text: str) -> str:
    if text not in get_args(State):
        abort(400, f"There is no such mark; choose one of {', '.join(get_args(State))}.")
    return text
