"""Search, a paper with those like it, and papers like a selection."""

from dataclasses import fields

from flask import render_template, request
from flask.typing import ResponseReturnValue

from recommender.errors import BibscoutError
from server.services import search as search_service
from server.services.recommendations import recommendations
from server.services.search import Search
from server.store.libraries import StoredLibrary
from server.web.context import instance
from server.web.errors import status_of
from server.web.exports import search_export
from server.web.pages.common import (
    OWNED,
    SIMILAR_PER_PAGE,
    blueprint,
    from_query,
    paging,
    to_last_page,
)


@blueprint.get(f"{OWNED}/search")
def search(library: StoredLibrary) -> ResponseReturnValue:
    wanted = Search(*(request.args.get(field.name, "") for field in fields(Search)))
    ranked = recommendations(instance(), library, as_of=from_query("as_of"))
    form = {"wanted": wanted, "facets": search_service.facets(instance())}
    try:
        page = search_service.search(ranked, wanted, paging())
    except BibscoutError as error:
        return render_template("search.html", problem=str(error), **form), status_of(error)
    if moved := to_last_page(page):
        return moved
    matches = search_service.search_matches(ranked, wanted)
    return render_template(
        "search.html",
        page=page,
        as_of=ranked.as_of,
        query=matches.query,
        is_by_similarity=matches.may_be_similar is not None,
        **form,
    )


@blueprint.get(f"{OWNED}/papers/<paper_id>")
def paper(library: StoredLibrary, paper_id: str) -> str:
    card = search_service.card_of(instance(), library, paper_id)
    page = search_service.similar(instance(), library, [card.paper], paging(SIMILAR_PER_PAGE))
    return render_template("paper.html", card=card, page=page)


@blueprint.get(f"{OWNED}/selection")
def selection(library: StoredLibrary) -> str:
    papers = search_service.selection(instance(), library.id)
    page = search_service.similar(instance(), library, papers, paging())
    return render_template("selection.html", papers=papers, page=page)


@blueprint.get(f"{OWNED}/search/export")
def export_search(library: StoredLibrary) -> ResponseReturnValue:
    return search_export(library, from_query("as_of"))
