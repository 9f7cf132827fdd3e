"""Finding papers: by words and authors, by id, and by likeness to others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from recommender.arrays import Mask
from recommender.errors import BibscoutError
from recommender.paper import Paper
from recommender.profile import build_profile
from recommender.ranking import Ranker, Ranking
from recommender.reading.library import File, parse_library
from recommender.search.filters import Filters
from recommender.search.grammar import parse_names
from recommender.search.search import LONGEST_SEARCH, Matches, SearchIndex
from recommender.subjects import match_subject
from server.cache import EPOCH, Recommendations
from server.errors import NotFoundError
from server.instance import Instance
from server.services.marks import require_paper
from server.services.paging import Card, Page, Paging, cards_of, ranked_page
from server.services.recommendations import recommendations
from server.store import libraries
from server.store.libraries import StoredLibrary

_MOST_SELECTED = 200
_LEAST_SIMILARITY = 0.3  # of a paper that is typical of the subject
_NAME_FACTOR = 1e-4  # puts a match on an author's name below those in the text


@dataclass(frozen=True)
class Search:
    q: str = ""
    author: str = ""
    venue: str = ""
    topic: str = ""
    distinction: str = ""

    @property
    def teams(self) -> list[list[str]]:
        """The author field's names. A paper needs everyone of some team: "A and B, or C"."""
        alternatives = re.split(r"\s(?:or|OR)\s|\|", self.author[:LONGEST_SEARCH])
        return [names for names in map(parse_names, alternatives) if names]


@dataclass(frozen=True)
class Facets:
    venues: list[str]
    topics: list[str]  # each area, followed by its subtopics


def facets(instance: Instance) -> Facets:
    search_index = instance.catalog.latest_ready().index.search
    topics = search_index.values("topic")
    areas = {topic.partition(" › ")[0] for topic in topics}
    return Facets(
        sorted(search_index.values("venue")),
        sorted(topics | areas, key=lambda topic: topic.split(" › ")),
    )


def search(ranked: Recommendations, wanted: Search, paging: Paging) -> Page:
    return ranked_page(ranked, paging, search_ranking(ranked, wanted))


def search_matches(ranked: Recommendations, wanted: Search) -> Matches:
    """How the words were understood, and whether papers are ranked by similarity."""
    return ranked.catalog.index.search.search(wanted.q)


def search_ranking(ranked: Recommendations, wanted: Search) -> Ranking:
    """The paper with that title comes first, or else matches in the title. Names come last.

    Within that, what fits the library best. Where few papers have all the words of a sentence,
    the most similar ones follow them.
    """
    index, matches = ranked.catalog.index, search_matches(ranked, wanted)
    closeness, passing = matches.closeness, _passing(index.search, wanted)
    found = passing & (closeness > 0)
    if matches.may_be_similar is not None:
        similarity = match_subject(index, " ".join(matches.query.wanted_terms)).match
        similar = passing & matches.may_be_similar & (similarity >= _LEAST_SIMILARITY)
        return ranked.ranking.refilter(found | similar, found, similarity / (similarity.max() or 1))

    closest = closeness[found].max(initial=0)
    scores = ranked.ranking.scores * np.where(closeness < min(closest, 2), _NAME_FACTOR, 1)
    return ranked.ranking.refilter(found, closeness == closest, scores)


def _passing(search_index: SearchIndex, wanted: Search) -> Mask:
    passing = search_index.passing(Filters())
    if wanted.venue:
        passing &= search_index.where("venue", lambda venue: venue.lower() == wanted.venue.lower())
    if wanted.topic:  # or a subtopic of it
        area = f"{wanted.topic} › "
        passing &= search_index.where("topic", lambda topic: f"{topic} › ".startswith(area))
    if wanted.distinction:
        passing &= search_index.where("distinction", lambda kind: kind == wanted.distinction)
    if wanted.author.strip():
        passing &= np.any([_by_all(search_index, team) for team in wanted.teams], axis=0)
    return passing


def _by_all(search_index: SearchIndex, names: list[str]) -> Mask:
    return np.asarray(np.all([search_index.by_author(name) for name in names], axis=0))


def get_paper(instance: Instance, paper_id: str) -> Paper:
    with instance.database.read() as db:
        return require_paper(db, paper_id)


def card_of(instance: Instance, library: StoredLibrary, paper_id: str) -> Card:
    paper, ranked = get_paper(instance, paper_id), recommendations(instance, library)
    mark, index = ranked.marks.get(paper.id), ranked.catalog.index
    if paper.id not in index.row_of:
        return Card(paper, mark)
    if mark and mark.state:  # or the paper would be its own reason
        ranked = recommendations(
            instance, library, as_of=mark.marked_at - mark.marked_at.resolution
        )
    only = np.arange(len(index.papers)) == index.row_of[paper.id]
    return ranked_page(ranked, Paging(), ranked.ranking.refilter(only, only)).cards[0]


def with_reasons(instance: Instance, library: StoredLibrary, page: Page) -> Page:
    """Match a page of marked papers to the library without its marks, or each is its own reason."""
    if not page.cards:
        return page
    ranked = recommendations(instance, library, as_of=EPOCH)
    row_of, shown = ranked.catalog.index.row_of, np.zeros_like(ranked.owned)
    shown[[row_of[card.paper.id] for card in page.cards if card.paper.id in row_of]] = True
    hits = ranked.ranking.refilter(shown, shown).hits(0, None)
    matched = {card.paper.id: card for card in cards_of(ranked, hits)}

    def explained(rank: int, card: Card) -> Card:
        found = matched.get(card.paper.id)
        if not (found and found.hit):  # it has left the catalogue
            return card
        return replace(card, hit=replace(found.hit, rank=rank), owned=found.owned)

    return replace(page, cards=[explained(*pair) for pair in enumerate(page.cards, page.start + 1)])


def similar(
    instance: Instance, library: StoredLibrary, papers: Sequence[Paper], paging: Paging
) -> Page:
    """Ranked as if these papers were the library."""
    ranked = recommendations(instance, library)
    index = ranked.catalog.index
    return ranked_page(ranked, paging, Ranker(build_profile(index, papers, recency=False)).rank())


def similar_for_anyone(instance: Instance, paper: Paper, count: int) -> Page:
    """One page only, for a paper's public page, which knows no library."""
    index = instance.catalog.latest_ready().index
    hits = Ranker(build_profile(index, [paper], recency=False)).rank().hits(0, count)
    return Page([Card(hit.paper, hit=hit) for hit in hits], len(hits), Paging(size=count), 0)


def select(instance: Instance, library_id: str, files: Sequence[File]) -> None:
    """Keep papers from elsewhere, such as Zotero's selected items, to find more like them."""
    papers = parse_library(files).papers
    if len(papers) > _MOST_SELECTED:
        raise BibscoutError(f"That is {len(papers):,} papers", f"select up to {_MOST_SELECTED}")
    with instance.database.write(library_id) as db:
        libraries.set_selection(db, library_id, papers)


def selection(instance: Instance, library_id: str) -> list[Paper]:
    with instance.database.read() as db:
        papers = libraries.get_selection(db, library_id)
    if not papers:
        raise NotFoundError("Nothing is selected", "choose some items in Zotero and try again")
    return papers
