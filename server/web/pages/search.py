"""Search, a paper with those like it, and papers like a selection."""

from dataclasses import fields

from flask import render_template, request
from flask.typing import ResponseReturnValue

from server.services import search as search_service
from server.services.paging import Paging
from server.services.recommendations import recommendations
from server.services.search import Search
from server.store.libraries import StoredLibrary
from server.web.context import instance
from server.web.exports import search_export
from server.web.pages.common import OWNED, blueprint, from_query, paging, to_last_page

_SIMILAR_PER_PAGE = 10


@blueprint.get(f"{OWNED}/search")
def search(library: StoredLibrary) -> ResponseReturnValue:
    wanted = Search(*(request.args.get(field.name, "") for field in fields(Search)))
    ranked = recommendations(instance(), library, as_of=from_query("as_of"))
    page = search_service.search(ranked, wanted, paging())
    if moved := to_last_page(page):
        return moved
    return render_template(
        "search.html",
        page=page,
        wanted=wanted,
        as_of=ranked.as_of,
        facets=search_service.facets(instance()),
        query=search_service.search_query(ranked, wanted),
    )


@blueprint.get(f"{OWNED}/papers/<paper_id>")
def paper(library: StoredLibrary, paper_id: str) -> str:
    card = search_service.card_of(instance(), library, paper_id)
    part = Paging(paging().number, _SIMILAR_PER_PAGE)
    page = search_service.similar(instance(), library, [card.paper], part)
    return render_template("paper.html", card=card, page=page)


@blueprint.get(f"{OWNED}/selection")
def selection(library: StoredLibrary) -> str:
    papers = search_service.selection(instance(), library.id)
    page = search_service.similar(instance(), library, papers, paging())
    return render_template("selection.html", papers=papers, page=page)


@blueprint.get(f"{OWNED}/search/export")
def export_search(library: StoredLibrary) -> ResponseReturnValue:
    return search_export(library, from_query("as_of"))
