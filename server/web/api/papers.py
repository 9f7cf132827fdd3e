"""Finding papers, marking them, and the reading list."""

from flask import Response

from server.services import marks
from server.services import search as search_service
from server.services.recommendations import recommendations
from server.services.sources import source_names
from server.store.libraries import StoredLibrary
from server.store.marks import READING
from server.web.api import replies, requests
from server.web.api.common import (
    Json,
    blueprint,
    card_json,
    exports,
    owner_route,
    page_json,
    paging_of,
    paper_json,
)
from server.web.api.libraries import owner_link
from server.web.context import instance
from server.web.exports import paper_export, reading_list_export, search_export
from server.web.security import Guard, guard
from server.web.uploads import uploaded_files
from server.zotero.section import papers_like_item

_PAPER = "/papers/<paper_id>"


@blueprint.get("/catalog")
@blueprint.output(replies.Catalog)
def get_catalog() -> Json:
    """What searches and lists can be narrowed to"""
    return vars(search_service.facets(instance())) | {
        "sources": list(source_names(instance()).values())
    }


@blueprint.get(_PAPER)
@blueprint.output(replies.Paper)
def get_paper(paper_id: str) -> Json:
    """A paper, with nothing of any library"""
    return paper_json(search_service.get_paper(instance(), paper_id))


@blueprint.get(f"{_PAPER}/export")
@blueprint.input(requests.FormatQuery, location="query", arg_name="_query")
@exports
def get_paper_export(paper_id: str, _query: Json) -> Response:
    """A paper as a file"""
    return paper_export(paper_id)


@owner_route("GET", "/search")
@blueprint.input(requests.SearchQuery, location="query", arg_name="query")
@blueprint.output(replies.SearchPage)
def search(library: StoredLibrary, query: Json) -> Json:
    """Search the catalogue"""
    wanted = {name: value for name, value in query.items() if isinstance(value, str)}
    ranked = recommendations(instance(), library, as_of=query["as_of"])
    typed = search_service.Search(**wanted)
    page = search_service.search(ranked, typed, paging_of(query))
    by_similarity = search_service.search_matches(ranked, typed).may_be_similar is not None
    return page_json(page, as_of=ranked.as_of.isoformat()) | {"by_similarity": by_similarity}


@owner_route("GET", "/search/export")
@blueprint.input(requests.SearchExportQuery, location="query", arg_name="query")
@exports
def get_search_export(library: StoredLibrary, query: Json) -> Response:
    """The results of a search as a file"""
    return search_export(library, query["as_of"])


@owner_route("GET", _PAPER)
@blueprint.output(replies.Card)
def get_card(library: StoredLibrary, paper_id: str) -> Json:
    """A paper, with its match and its mark"""
    return card_json(search_service.card_of(instance(), library, paper_id))


@owner_route("GET", f"{_PAPER}/similar")
@blueprint.input(requests.PageQuery, location="query", arg_name="query")
@blueprint.output(replies.CardPage)
def get_similar(library: StoredLibrary, paper_id: str, query: Json) -> Json:
    """More like this paper"""
    paper = search_service.get_paper(instance(), paper_id)
    return page_json(search_service.similar(instance(), library, [paper], paging_of(query)))


@owner_route("POST", "/similar")
@blueprint.input(requests.SelectedItem, arg_name="body")
@blueprint.output(replies.Cards)
def find_similar_to_item(library: StoredLibrary, body: Json) -> Json:
    """Five new papers like an item, of which nothing is stored"""
    return {"items": list(map(card_json, papers_like_item(instance(), library, body["item"])))}


@owner_route("PATCH", f"{_PAPER}/mark")
@blueprint.input(requests.MarkChange, arg_name="change")
@blueprint.output(replies.Card)
def change_mark(library: StoredLibrary, paper_id: str, change: Json) -> Json:
    """Save, read or dismiss a paper, take that back, or write a note"""
    return card_json(marks.change_mark(instance(), library.id, paper_id, **change))


@owner_route("GET", "/reading-list")
@blueprint.input(requests.ReadingQuery, location="query", arg_name="query")
@blueprint.output(replies.CardPage)
def get_reading_list(library: StoredLibrary, query: Json) -> Json:
    """Marked papers, the latest first"""
    states = [query["state"]] if "state" in query else READING
    cards = marks.marked_cards(instance(), library.id, states, query.get("q", ""))
    page = marks.marked_page(cards, paging_of(query), query["before"])
    page = search_service.with_reasons(instance(), library, page)
    last = page.cards[-1].mark if page.cards else None
    return page_json(page, before=last.marked_at.isoformat() if last else "")


@owner_route("GET", "/reading-list/export")
@blueprint.input(requests.ReadingExportQuery, location="query", arg_name="query")
@exports
def get_reading_list_export(library: StoredLibrary, query: Json) -> Response:
    """Marked papers as a file, with their notes"""
    return reading_list_export(library, query.get("state"))


@owner_route("PUT", "/selection")
@blueprint.input(requests.Files, location="files", arg_name="_upload")
@blueprint.output(replies.Selection)
@guard(Guard.TAKES_FILES)
def put_selection(library: StoredLibrary, _upload: Json) -> Json:
    """Send a few papers, to find more like them"""
    search_service.select(instance(), library.id, uploaded_files())
    return {"page": f"{owner_link()}?show=selection"}


@owner_route("GET", "/selection/similar")
@blueprint.input(requests.PageQuery, location="query", arg_name="query")
@blueprint.output(replies.CardPage)
def get_similar_to_selection(library: StoredLibrary, query: Json) -> Json:
    """More like the papers that were last sent"""
    papers = search_service.selection(instance(), library.id)
    return page_json(search_service.similar(instance(), library, papers, paging_of(query)))
