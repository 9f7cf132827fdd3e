"""A list's page, with its feed and its export."""

from flask import flash, render_template, request
from flask.typing import ResponseReturnValue

from recommender.errors import UnknownInterestError
from recommender.ranking import LITTLE_FITS, LITTLE_FITS_SELECTION
from server.errors import BusyError
from server.services import editions, libraries, lists
from server.services.paging import list_page
from server.services.recommendations import no_match_warnings, recommendations
from server.services.sources import catalog_status
from server.store.libraries import StoredLibrary
from server.web import access
from server.web.context import instance, links
from server.web.exports import list_export
from server.web.pages.common import LIST, OWNED, blueprint, from_query, paging, see, to_last_page


@blueprint.get(OWNED, endpoint="library")
@blueprint.get(LIST, endpoint="library")
def show_list(library: StoredLibrary, list_id: str | None = None) -> ResponseReturnValue:
    all_lists = lists.lists_of(instance(), library.id)
    shown, interest = lists.pick_list(all_lists, list_id), request.args.get("interest")
    try:
        ranked = recommendations(
            instance(), library, shown.stored, interest=interest, as_of=from_query("as_of")
        )
    except UnknownInterestError as error:
        if interest:
            flash("That interest is no longer among your library's, so here are all the papers.")
            return see(".library", list_id=list_id)
        flash(str(error))
        return see(".edit_list", list_id=shown.stored.id)
    page = list_page(ranked, paging())
    if moved := to_last_page(page):
        return moved
    return render_template(
        "list.html",
        all_lists=all_lists,
        shown=shown,
        interest=interest and ranked.ranking.selected_interest,
        ranking=ranked.ranking,
        page=page,
        as_of=ranked.as_of,
        has_new_marks=ranked.has_new_marks,
        mark_effect=ranked.mark_effect() if page.cards else None,
        misses=no_match_warnings(library, ranked, shown.stored),
        feed=None if interest else editions.feed_status(instance(), shown.stored, ranked),
        overview=libraries.overview(instance(), library.id),
        catalog=catalog_status(instance()),
        rss_url=links().feed(shown.stored.feed_token, "rss"),
        atom_url=links().feed(shown.stored.feed_token, "atom"),
        owner_url=access.owner_url(library),
        little_fits=LITTLE_FITS if shown.is_whole and not interest else LITTLE_FITS_SELECTION,
    )


@blueprint.get(f"{LIST}/export")
def export(library: StoredLibrary, list_id: str) -> ResponseReturnValue:
    stored = lists.get_list(instance(), library.id, list_id).stored
    return list_export(library, stored, from_query("as_of"))


@blueprint.post(f"{OWNED}/lists")
def follow_interest(library: StoredLibrary) -> ResponseReturnValue:
    """One click from an interest to its feed. A second click finds the same list."""
    name, key = request.form.get("interest", ""), request.form.get("key", "")
    try:
        made = lists.follow_interest(instance(), library, name, key)
    except UnknownInterestError as error:
        flash(str(error))
        return see(".library")
    flash("This interest has a list and a feed of its own.")
    return see(".library", list_id=made.stored.id)


@blueprint.post(f"{LIST}/editions")
def send_more(library: StoredLibrary, list_id: str) -> ResponseReturnValue:
    stored = lists.get_list(instance(), library.id, list_id).stored
    try:
        sent = editions.send_more(instance(), stored)
    except BusyError as error:
        flash(str(error))
        return see(".library", list_id=list_id)
    flash(
        f"Sent {len(sent)} more. Your reader shows them when it next looks at the feed."
        if sent
        else "There is nothing more to send; the feed panel says why."
    )
    return see(".library", list_id=list_id)


@blueprint.post(f"{LIST}/feed-token")
def replace_feed_token(library: StoredLibrary, list_id: str) -> ResponseReturnValue:
    lists.replace_feed_token(instance(), library.id, list_id)
    flash("The feed has a new address, and the old one is dead. Subscribe again in your reader.")
    return see(".library", list_id=list_id)
