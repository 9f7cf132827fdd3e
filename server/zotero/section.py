"""The papers that the plugin's section shows for one item. Nothing of the item is stored."""

from dataclasses import replace
from typing import Any

from recommender.errors import BibscoutError
from recommender.identity import PaperFinder
from recommender.paper import Paper
from recommender.profile import Profile, build_profile
from recommender.ranking import Ranker
from recommender.reading.csl import add_item
from recommender.reading.result import ParseResult
from server.instance import Instance
from server.services.paging import Card, cards_of
from server.services.recommendations import recommendations
from server.store.libraries import StoredLibrary

_SHOWN = 5
_LIBRARY_FLOOR = 0.05  # for an item whose subject the library lacks


def papers_like_item(
    instance: Instance, library: StoredLibrary, item: dict[str, Any]
) -> list[Card]:
    """For an item in CSL-JSON, the closest papers that are neither in the library nor marked."""
    ranked = recommendations(instance, library)
    index = ranked.catalog.index
    paper = _with_abstract(_paper_of(item), ranked.ranking.profile)
    alike = Ranker(build_profile(index, [paper], recency=False, interests=[])).rank()

    # One item is a thin query, so the library has a say too, at half the power.
    scores = alike.scores * (_LIBRARY_FLOOR + ranked.ranking.scores) ** 0.5
    shown = (scores > 0) & ~alike.profile.owned & ~ranked.owned
    marked = (id_ for id_, mark in ranked.marks.items() if mark.state)
    shown[[index.row_of[id_] for id_ in marked if id_ in index.row_of]] = False
    return cards_of(ranked, alike.refilter(shown, shown, scores).hits(0, _SHOWN))


def _paper_of(item: dict[str, Any]) -> Paper:
    result = ParseResult("The item")
    add_item(item, 1, result)
    if not result.entries:
        raise BibscoutError("The item has no title", "give it one, or select another")
    _, paper = result.entries[0]
    return paper


def _with_abstract(paper: Paper, profile: Profile) -> Paper:
    """With the abstract that the library or the catalogue has for it, if it has none."""
    if paper.abstract:
        return paper
    entries = [entry for entry in profile.entries if entry.abstract]
    if (position := PaperFinder(entries).find(paper)) is not None:
        return replace(paper, abstract=entries[position].abstract)
    abstracts = (known.abstract for known in profile.index.papers_among([paper]))
    return replace(paper, abstract=max(abstracts, key=len, default=""))
