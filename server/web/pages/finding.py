"""Search, a paper with those like it, and papers like a selection."""

from dataclasses import fields

from flask import redirect, render_template, request
from flask.typing import ResponseReturnValue

from recommender.ranking.finding import search_terms
from server.services import finding
from server.services.finding import Search
from server.services.paging import Paging
from server.store.libraries import StoredLibrary
from server.web.context import instance
from server.web.pages.common import OWNED, blueprint, paging, this_page

_SIMILAR_PER_PAGE = 10


@blueprint.get(f"{OWNED}/search")
def search(library: StoredLibrary) -> ResponseReturnValue:
    wanted = Search(*(request.args.get(field.name, "") for field in fields(Search)))
    page = finding.search(instance(), library, wanted, paging())
    if page.paging.number > page.pages:
        return redirect(this_page(page=page.pages))
    return render_template(
        "search.html",
        page=page,
        wanted=wanted,
        facets=finding.facets(instance()),
        highlighted=[one for term in search_terms(wanted.q) for one in term.split(" OR ")],
    )


@blueprint.get(f"{OWNED}/papers/<paper_id>")
def paper(library: StoredLibrary, paper_id: str) -> str:
    card = finding.card_of(instance(), library, paper_id)
    part = Paging(paging().number, _SIMILAR_PER_PAGE)
    page = finding.similar(instance(), library, [card.paper], part)
    return render_template("paper.html", card=card, page=page)


@blueprint.get(f"{OWNED}/selection")
def selection(library: StoredLibrary) -> str:
    papers = finding.selection(instance(), library.id)
    page = finding.similar(instance(), library, papers, paging())
    return render_template("selection.html", papers=papers, page=page)
