"""Marking papers, and the reading list."""

from typing import Any, get_args

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from server.services import marks
from server.store.libraries import StoredLibrary
from server.store.marks import State
from server.web.context import instance
from server.web.pages.common import OWNED, blueprint, from_query, paging, to_last_page
from server.web.transfers import reading_list_export


@blueprint.post(f"{OWNED}/papers/<paper_id>/mark")
def mark(library: StoredLibrary, paper_id: str) -> ResponseReturnValue:
    changes: dict[str, Any] = {
        name: request.form[name] for name in ("state", "note") if name in request.form
    }
    if "state" in changes:
        changes["state"] = _state(changes["state"]) if changes["state"] else None
    card = marks.change_mark(instance(), library.id, paper_id, **changes)
    if request.accept_mimetypes.best == "application/json":
        return {"state": (card.mark and card.mark.state) or ""}
    back, home = request.form.get("back", ""), url_for(".library")
    is_ours = back.startswith(home) and back.isprintable()
    return redirect(f"{back if is_ours else home}#paper-{card.paper.id}", 303)


@blueprint.get(f"{OWNED}/reading-list")
def reading_list(library: StoredLibrary) -> ResponseReturnValue:
    state, query = _state(request.args.get("state", "saved")), request.args.get("q", "")
    cards = marks.marked_cards(instance(), library.id, [state], query)
    page = marks.marked_page(cards, paging(), from_query("before"))
    if moved := to_last_page(page):
        return moved
    counts = marks.count_marks(instance(), library.id)
    return render_template("reading.html", page=page, state=state, query=query, counts=counts)


@blueprint.get(f"{OWNED}/reading-list/export")
def export_reading_list(library: StoredLibrary) -> ResponseReturnValue:
    return reading_list_export(library)


def _state(text: str) -> str:
    if text not in get_args(State):
        abort(400, f"There is no such mark; choose one of {', '.join(get_args(State))}.")
    return text
