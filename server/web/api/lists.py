"""Lists, with their papers, exports and feeds."""

from flask import Response, url_for

from recommender.errors import UnknownInterestError
from server.services import editions, lists
from server.services.lists import NamedList
from server.services.paging import Card, ranked_page
from server.services.recommendations import recommendations
from server.store.libraries import StoredLibrary
from server.web.api import replies, requests
from server.web.api.common import (
    Json,
    blueprint,
    card_json,
    exports,
    owner_route,
    page_json,
    paging_of,
)
from server.web.context import instance, links
from server.web.exports import list_export

_LIST = "/lists/<list_id>"


def list_json(named: NamedList) -> Json:
    stored = named.stored

    def link(endpoint: str) -> str:
        return url_for(endpoint, library_id=stored.library_id, list_id=stored.id, _external=True)

    return vars(stored.options) | {
        "id": stored.id,
        "main": named.is_main,
        "interest": named.interest,
        "group": named.group,
        "filtered": named.is_filtered,
        "sources": named.sources,
        "edition_size": named.edition.size,
        "schedule": named.edition.schedule.text,
        "zone": str(named.edition.zone),
        "next_edition_at": stored.next_due_at,
        "links": {
            "list": link("api.get_list"),
            "recommendations": link("api.get_list_recommendations"),
            "bibtex": link("api.get_list_export"),
            "rss": links().feed(stored.feed_token, "rss"),
            "atom": links().feed(stored.feed_token, "atom"),
        },
    }


def _with_feed(library: StoredLibrary, named: NamedList) -> Json:
    try:
        ranked = recommendations(instance(), library, named.stored)
    except UnknownInterestError:
        ranked = None
    return list_json(named) | vars(editions.feed_status(instance(), named.stored, ranked))


def _recommendations(library: StoredLibrary, list_id: str | None, query: Json) -> Json:
    stored = lists.get_list(instance(), library.id, list_id).stored
    ranked = recommendations(
        instance(), library, stored, interest=query["interest"], as_of=query["as_of"]
    )
    return page_json(ranked_page(ranked, paging_of(query)), as_of=ranked.as_of.isoformat()) | {
        "owned": ranked.ranking.owned,
        "little_fits": ranked.ranking.little_fits,
        "mark_effect": ranked.mark_effect(),
        "sample": ranked.catalog.is_sample,
    }


@owner_route("GET", "/recommendations")
@blueprint.input(requests.RankingQuery, location="query", arg_name="query")
@blueprint.output(replies.Recommendations)
def get_recommendations(library: StoredLibrary, query: Json) -> Json:
    """The main list's papers, best first"""
    return _recommendations(library, None, query)


@owner_route("GET", "/export")
@blueprint.input(requests.ListExportQuery, location="query", arg_name="query")
@exports
def get_export(library: StoredLibrary, query: Json) -> Response:
    """The main list's papers as a file"""
    stored = lists.get_list(instance(), library.id).stored
    return list_export(library, stored, query["as_of"])


@owner_route("GET", "/lists")
@blueprint.output(replies.Lists)
def get_lists(library: StoredLibrary) -> Json:
    """A library's lists, the main one first"""
    return {"items": list(map(list_json, lists.lists_of(instance(), library.id)))}


@owner_route("POST", "/lists")
@blueprint.input(requests.ListChoices, arg_name="choices")
@blueprint.output(replies.ListWithFeed, status_code=201)
def create_list(library: StoredLibrary, choices: Json) -> Json:
    """Make a list, with its first edition"""
    return _with_feed(library, lists.create_list(instance(), library, choices))


@owner_route("GET", _LIST)
@blueprint.output(replies.ListWithFeed)
def get_list(library: StoredLibrary, list_id: str) -> Json:
    """A list, and how its feed stands"""
    return _with_feed(library, lists.get_list(instance(), library.id, list_id))


@owner_route("PATCH", _LIST)
@blueprint.input(requests.ListChoices, arg_name="choices")
@blueprint.output(replies.ListWithFeed)
def change_list(library: StoredLibrary, list_id: str, choices: Json) -> Json:
    """Change the fields that are given"""
    return _with_feed(library, lists.change_list(instance(), library, list_id, choices))


@owner_route("DELETE", _LIST)
@blueprint.output({}, status_code=204)
def delete_list(library: StoredLibrary, list_id: str) -> str:
    """Delete a list and its feed"""
    found = lists.get_list(instance(), library.id, list_id)
    lists.delete_list(instance(), library.id, found.stored.id)
    return ""


@owner_route("GET", f"{_LIST}/recommendations")
@blueprint.input(requests.RankingQuery, location="query", arg_name="query")
@blueprint.output(replies.Recommendations)
def get_list_recommendations(library: StoredLibrary, list_id: str, query: Json) -> Json:
    """A list's papers, best first"""
    return _recommendations(library, list_id, query)


@owner_route("GET", f"{_LIST}/export")
@blueprint.input(requests.ListExportQuery, location="query", arg_name="query")
@exports
def get_list_export(library: StoredLibrary, list_id: str, query: Json) -> Response:
    """A list's papers as a file"""
    stored = lists.get_list(instance(), library.id, list_id).stored
    return list_export(library, stored, query["as_of"])


@owner_route("POST", f"{_LIST}/editions")
@blueprint.output(replies.Cards)
def send_more(library: StoredLibrary, list_id: str) -> Json:
    """Send more papers to the feed now"""
    sent = editions.send_more(instance(), lists.get_list(instance(), library.id, list_id).stored)
    return {"items": [card_json(Card(hit.paper, hit=hit)) for hit in sent]}


@owner_route("POST", f"{_LIST}/feed-token")
@blueprint.output(replies.ListWithFeed)
def replace_feed_token(library: StoredLibrary, list_id: str) -> Json:
    """Give the feed a new address"""
    return _with_feed(library, lists.replace_feed_token(instance(), library.id, list_id))
