"""What a shared link opens: a page, an export and a feed."""

from apiflask import APIBlueprint
from flask import Response, g, render_template, request
from flask.typing import ResponseReturnValue

from feeds.syndication import FeedFormat, write_feed
from recommender.hit import Hit
from server.services.marks import get_marks
from server.services.paging import Card, Page
from server.services.shares import share_of_token, shared_feed, shared_papers
from server.web import access
from server.web.context import instance, links
from server.web.exports import shared_export
from server.web.pages.common import paging, to_last_page

blueprint = APIBlueprint("shared", __name__, url_prefix="/shared", enable_openapi=False)


@blueprint.get("/<share_token>")
def page(share_token: str) -> ResponseReturnValue:
    share = share_of_token(instance(), share_token)
    wanted = paging()
    start = (wanted.number - 1) * wanted.size
    entries, total = shared_papers(instance(), share, slice(start, start + wanted.size))
    libraries, own_marks = access.owned_libraries(), {}
    if libraries:  # the visitor's own, to save into
        chosen = (library for library in libraries if library.id == request.args.get("library"))
        g.library = next(chosen, libraries[0])
        own_marks = get_marks(instance(), g.library.id)
    cards = [
        Card(entry.paper, own_marks.get(entry.paper.id), entry if isinstance(entry, Hit) else None)
        for entry in entries
    ]
    shown = Page(cards, total, wanted, min(start, total))
    if moved := to_last_page(shown):
        return moved
    return render_template(
        "shared.html",
        title=share.title,
        is_ranked=share.list_id is not None,
        page=shown,
        libraries=libraries,
        notes={entry.paper.id: entry.note for entry in entries if not isinstance(entry, Hit)},
        rss_url=links().shared_feed(share_token, "rss"),
        atom_url=links().shared_feed(share_token, "atom"),
    )


@blueprint.get("/<share_token>/export")
def export(share_token: str) -> Response:
    return shared_export(share_of_token(instance(), share_token))


@blueprint.get("/<share_token>/<any(rss, atom):format_>.xml")
def feed(share_token: str, format_: FeedFormat) -> Response:
    share = share_of_token(instance(), share_token)
    body = write_feed(shared_feed(instance(), share, format_, links()), format_)
    response = Response(body, mimetype=f"application/{format_}+xml")
    response.add_etag()  # and no date, since none is stored when a paper or a note is removed
    response.make_conditional(request)
    return response
