"""What needs no owner token: feeds, which have their own, papers' pages and the health check."""

from http import HTTPStatus
from typing import Any

from apiflask import APIBlueprint
from flask import Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from feeds.syndication import FeedFormat
from server.services.feeds import find_feed, write_list_feed
from server.services.paging import Card
from server.services.plans import plan_of_token
from server.services.search import get_paper, similar_for_anyone
from server.web import access
from server.web.context import instance, links
from server.web.exports import paper_export
from server.web.pages.common import SIMILAR_PER_PAGE
from server.web.plan_files import plan_download
from server.web.security import Guard, guard

blueprint = APIBlueprint("public", __name__, enable_openapi=False)

_MINE = "mine"  # in place of an id: the library that the browser opened last


@blueprint.get("/feeds/<feed_token>/<any(rss, atom):format_>.xml")
@guard(Guard.UNLIMITED)
def feed(feed_token: str, format_: FeedFormat) -> Response:
    source = find_feed(instance(), feed_token, links())
    response = Response(mimetype=f"application/{format_}+xml")
    response.set_etag(source.etag)
    response.last_modified = source.changed_at
    # A reader can hold a date from when the clock was ahead, which no change would pass.
    since = request.if_modified_since
    if request.if_none_match or (since and since <= instance().now()):
        response.make_conditional(request)
    if response.status_code == HTTPStatus.OK:
        response.set_data(write_list_feed(instance(), source, format_, links()))
    return response


@blueprint.get("/feeds/<feed_token>/plan.ics")
def calendar(feed_token: str) -> Response:
    return plan_download(plan_of_token(instance(), feed_token), "ics")


@blueprint.get("/papers/<paper_id>")
def paper(paper_id: str) -> ResponseReturnValue:
    """The same for every visitor, as Zotero may keep a snapshot of it.

    A feed's link adds `library`. A browser that holds that library goes on to the page where it
    can mark the paper, and any other to the address without it. A mail's link also adds `mark`.
    """
    found = get_paper(instance(), paper_id)
    if library_id := request.args.get("library"):
        values: dict[str, Any] = {"paper_id": found.id, "mark": request.args.get("mark")}
        for library in access.owned_libraries():
            if library_id in {library.id, _MINE}:
                return redirect(url_for("pages.paper", library_id=library.id, **values))
        if library_id == _MINE:
            flash("This browser holds no library. Open your owner link, or start one.", "warning")
            return redirect(url_for("pages.home"))
        return redirect(url_for(".paper", **values))
    if found.id != paper_id:
        return redirect(url_for(".paper", paper_id=found.id), 301)
    page = similar_for_anyone(instance(), found, SIMILAR_PER_PAGE)
    return render_template("paper.html", card=Card(found), page=page)


@blueprint.get("/papers/<paper_id>/export")
def export(paper_id: str) -> Response:
    return paper_export(paper_id)


@blueprint.get("/healthz")
@guard(Guard.UNLIMITED)
def health() -> dict[str, Any]:
    snapshot = instance().catalog.latest_ready()
    return {"papers": len(snapshot.index.papers), "sample": snapshot.is_sample}
