"""What needs no owner token: feeds, which have a token of their own, and the health check."""

from typing import Any

from apiflask import APIBlueprint
from flask import Response, request, url_for
from werkzeug.http import is_resource_modified

from feeds.writing import FeedFormat
from server.services.feeds import feed_state, render_feed
from server.web.context import instance

blueprint = APIBlueprint("public", __name__, enable_openapi=False)


def feed_url(feed_token: str, format_: FeedFormat) -> str:
    return url_for("public.feed", feed_token=feed_token, format_=format_, _external=True)


@blueprint.get("/feeds/<feed_token>/<any(rss, atom):format_>.xml")
def feed(feed_token: str, format_: FeedFormat) -> Response:
    state = feed_state(instance(), feed_token)
    response = Response(status=304, content_type=f"application/{format_}+xml; charset=utf-8")
    response.set_etag(state.etag)
    response.last_modified = state.changed_at
    if is_resource_modified(request.environ, etag=state.etag, last_modified=state.changed_at):
        page_url = url_for("pages.library", library_id=state.library.id, _external=True)
        response.status_code = 200
        response.data = render_feed(
            instance(), state, format_, page_url, feed_url(feed_token, format_)
        )
    return response


@blueprint.get("/healthz")
def health() -> dict[str, Any]:
    snapshot = instance().snapshots.at_hand()
    return {"papers": len(snapshot.index.papers), "sample": snapshot.is_sample}
