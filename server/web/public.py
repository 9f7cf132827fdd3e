"""What needs no owner token: feeds, which have their own, papers' pages and the health check."""

from typing import Any

from apiflask import APIBlueprint
from flask import Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.http import http_date, is_resource_modified

from feeds.writing import FeedFormat, Links
from server.services.feeds import get_feed
from server.services.finding import get_paper
from server.store.lists import PaperList
from server.web.context import instance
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

    written = get_feed(instance(), feed_token, format_, request.url_root, links_of)
    is_wanted = is_resource_modified(request.environ, written.etag, None, written.changed_at)
    return Response(
        written.body if is_wanted else b"",
        200 if is_wanted else 304,
        {"ETag": f'"{written.etag}"', "Last-Modified": http_date(written.changed_at)},
        content_type=f"application/{format_}+xml; charset=utf-8",
    )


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
