"""A list's page: New, All and the export."""

from typing import Any

from flask import flash, render_template, request
from flask.typing import ResponseReturnValue

from recommender.errors import UnknownInterestError
from server.errors import BusyError
from server.services import editions, inbox, libraries, lists
from server.services.paging import list_page
from server.services.recommendations import no_match_warnings, recommendations
from server.services.sources import catalog_status
from server.store.libraries import StoredLibrary
from server.web.context import instance, links
from server.web.exports import list_export
from server.web.pages.common import LIST, OWNED, blueprint, from_query, paging, see, to_last_page


@blueprint.app_template_global()
def new_counts(library_id: str) -> dict[str, int]:
    return inbox.new_counts(instance(), library_id)


@blueprint.get(OWNED, endpoint="library")
@blueprint.get(LIST, endpoint="library")
def show_list(library: StoredLibrary, list_id: str | None = None) -> ResponseReturnValue:
    """New, unless the query asks for All or for one interest."""
    all_lists = lists.lists_of(instance(), library.id)
    shown, interest = lists.pick_list(all_lists, list_id), request.args.get("interest")
    stored, as_of = editions.publish_if_due(instance(), shown.stored), from_query("as_of")
    try:
        ranked = recommendations(instance(), library, stored, interest=interest, as_of=as_of)
    except UnknownInterestError as error:
        if interest:
            flash("That interest is no longer among yours, so here are all the papers.", "warning")
            return see(".library", list_id=list_id, view="all")
        flash(str(error), "warning")
        return see(".edit_list", list_id=stored.id)

    view: dict[str, Any]
    if interest or request.args.get("view") == "all":
        sort = inbox.by_arrival if request.args.get("sort") == "arrival" else list_page
        template, page = "list_all.html", sort(ranked, paging())
        view = {"seen": inbox.seen_ids(instance(), stored)}
    else:
        new = inbox.get_inbox(instance(), ranked, stored, paging(), as_of)
        template, page, view = "list_new.html", new.page, {"inbox": new}
    if moved := to_last_page(page):
        return moved

    return render_template(
        template,
        all_lists=all_lists,
        shown=shown,
        interest=interest and ranked.ranking.selected_interest,
        ranked=ranked,
        page=page,
        new_count=inbox.count_new(instance(), ranked, stored),
        last_edition=editions.feed_status(instance(), stored, None).last_edition,
        next_at=stored.next_due_at,
        misses=no_match_warnings(ranked, stored),
        overview=libraries.overview(instance(), library.id),
        catalog=catalog_status(instance()),
        rss_url=links().feed(stored.feed_token, "rss"),
        atom_url=links().feed(stored.feed_token, "atom"),
        **view,
    )


@blueprint.post(f"{LIST}/done")
def done(library: StoredLibrary, list_id: str) -> ResponseReturnValue:
    """The form names its papers, so a page that was left open clears none that came later."""
    stored = lists.get_list(instance(), library.id, list_id).stored
    inbox.clear(instance(), stored, request.form.get("papers", "").split())
    flash(list_id, "done")
    return see(".library", list_id=list_id)


@blueprint.post(f"{LIST}/done/undo")
def undo_done(library: StoredLibrary, list_id: str) -> ResponseReturnValue:
    stored = lists.get_list(instance(), library.id, list_id).stored
    inbox.restore(instance(), stored, request.form.get("papers", "").split())
    return see(".library", list_id=list_id)


@blueprint.post(f"{LIST}/editions")
def show_more(library: StoredLibrary, list_id: str) -> ResponseReturnValue:
    """`after` is the last edition that the form knew of, so a second click brings no more."""
    stored = lists.get_list(instance(), library.id, list_id).stored
    last = editions.feed_status(instance(), stored, None).last_edition
    if last is None or request.form.get("after", last.id, type=int) == last.id:
        try:
            if not editions.send_more(instance(), stored):
                flash("No good match is left to show.", "warning")
        except BusyError as error:
            flash(str(error), "error")
    return see(".library", list_id=list_id)


@blueprint.get(f"{LIST}/export")
def export(library: StoredLibrary, list_id: str) -> ResponseReturnValue:
    stored = lists.get_list(instance(), library.id, list_id).stored
    return list_export(library, stored, from_query("as_of"))
