"""What needs no owner token: feeds, which have their own, papers' pages and the health check."""

from typing import Any

from apiflask import APIBlueprint
from flask import Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from feeds.writing import FeedFormat, Links
from server.services.feeds import get_feed
from server.services.finding import get_paper
from server.store.lists import PaperList
from server.web.context import instance
from server.web.polling import base_url_of, feed_reply
from server.web.transfers import paper_export

blueprint = APIBlueprint("public", __name__, enable_openapi=False)


def feed_url(feed_token: str, format_: FeedFormat) -> str:
    return url_for("public.feed", feed_token=feed_token, format_=format_, _external=True)


def paper_url(paper_id: str) -> str:
    return url_for("public.paper", paper_id=paper_id, _external=True)


@blueprint.get("/feeds/<feed_token>/<any(rss, atom):format_>.xml")
def feed(feed_token: str, format_: FeedFormat) -> Response:
    def links_of(paper_list: PaperList) -> Links:
        def own(endpoint: str, **values: str) -> str:
            return url_for(endpoint, library_id=paper_list.library_id, _external=True, **values)

        return Links(
            own=feed_url(feed_token, format_),
            page=own("pages.library", list_id=paper_list.id),
            sources=url_for("status.sources", _external=True),
            public_paper=paper_url,
            own_paper=lambda paper_id: own("pages.paper", paper_id=paper_id),
        )

    written = get_feed(instance(), feed_token, format_, base_url_of(request.environ), links_of)
    return Response(*feed_reply(written, format_, request.environ))


@blueprint.get("/papers/<paper_id>")
def paper(paper_id: str) -> ResponseReturnValue:
    """The same for every visitor, as Zotero may keep a snapshot of it."""
    found = get_paper(instance(), paper_id)
    if found.id != paper_id:
        return redirect(url_for(".paper", paper_id=found.id), 301)
    return render_template("public_paper.html", paper=found)


@blueprint.get("/papers/<paper_id>/export")
def export(paper_id: str) -> Response:
    return paper_export(paper_id)


@blueprint.get("/healthz")
def health() -> dict[str, Any]:
    snapshot = instance().snapshots.at_hand()
    return {"papers": len(snapshot.index.papers), "sample": snapshot.is_sample}
