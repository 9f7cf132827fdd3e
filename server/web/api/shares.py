"""Read-only links to a list or the reading list, and the papers that they show."""

from apiflask import Schema
from apiflask.fields import Boolean, Dict, List, Nested, String
from flask import abort, url_for

from recommender.export.entries import Entry
from recommender.hit import Hit
from server.services import shares
from server.services.shares import shared_papers
from server.store.libraries import StoredLibrary
from server.store.shares import Share
from server.web.api.common import Json, blueprint, owner_route, paper_json
from server.web.api.requests import about
from server.web.context import instance, links

_OF_LIST, _OF_READING_LIST = "/lists/<list_id>/share", "/reading-list/share"


class ShareChoices(Schema):
    title = String(load_default="", metadata=about("What visitors see as the list's name."))
    show_private = Boolean(
        load_default=False,
        metadata=about("Show notes, or the library's titles, authors and interests in reasons."),
    )


class SharedLinks(Schema):
    page = String()
    papers = String()
    bibtex = String()
    rss = String()
    atom = String()


class SharedLink(ShareChoices):
    links = Nested(SharedLinks)


class SharedPapers(Schema):
    title = String()
    items = List(Dict(), metadata=about("Papers, each with its match or its note."))


@owner_route("GET", _OF_LIST)
@blueprint.output(SharedLink)
def get_list_share(library: StoredLibrary, list_id: str) -> Json:
    """A list's shared link"""
    return _share_json(shares.get_share(instance(), library.id, list_id))


@owner_route("PUT", _OF_LIST)
@blueprint.input(ShareChoices, arg_name="choices")
@blueprint.output(SharedLink)
def share_list(library: StoredLibrary, list_id: str, choices: Json) -> Json:
    """Share a list, or change what its link shows"""
    return _share_json(shares.set_share(instance(), library.id, list_id, **choices))


@owner_route("DELETE", _OF_LIST)
@blueprint.output({}, status_code=204)
def revoke_list_share(library: StoredLibrary, list_id: str) -> str:
    """Revoke a list's shared link"""
    shares.revoke_share(instance(), library.id, list_id)
    return ""


@owner_route("GET", _OF_READING_LIST)
@blueprint.output(SharedLink)
def get_reading_list_share(library: StoredLibrary) -> Json:
    """The reading list's shared link"""
    return _share_json(shares.get_share(instance(), library.id, None))


@owner_route("PUT", _OF_READING_LIST)
@blueprint.input(ShareChoices, arg_name="choices")
@blueprint.output(SharedLink)
def share_reading_list(library: StoredLibrary, choices: Json) -> Json:
    """Share the reading list, or change what its link shows"""
    return _share_json(shares.set_share(instance(), library.id, None, **choices))


@owner_route("DELETE", _OF_READING_LIST)
@blueprint.output({}, status_code=204)
def revoke_reading_list_share(library: StoredLibrary) -> str:
    """Revoke the reading list's shared link"""
    shares.revoke_share(instance(), library.id, None)
    return ""


@blueprint.get("/shared/<share_token>")
@blueprint.output(SharedPapers)
def get_shared_papers(share_token: str) -> Json:
    """The papers that a shared link shows"""
    share = shares.share_of_token(instance(), share_token)
    entries, _ = shared_papers(instance(), share)
    return {"title": share.title, "items": list(map(_entry_json, entries))}


def _entry_json(entry: Entry) -> Json:
    extra = entry.as_json() if isinstance(entry, Hit) else {"note": entry.note}
    return extra | paper_json(entry.paper)


def _share_json(share: Share | None) -> Json:
    if share is None:
        abort(404, "This list is not shared; share it with PUT.")
    token = share.share_token
    return {
        "title": share.title,
        "show_private": share.show_private,
        "links": {
            "page": links().shared(token),
            "papers": url_for("api.get_shared_papers", share_token=token, _external=True),
            "bibtex": url_for("shared.export", share_token=token, _external=True),
            "rss": links().shared_feed(token, "rss"),
            "atom": links().shared_feed(token, "atom"),
        },
    }
