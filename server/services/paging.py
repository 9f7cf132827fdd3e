"""Pages of papers, each paper with its match and the owner's mark."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from recommender.hit import Hit
from recommender.paper import Paper
from recommender.ranking import Ranking
from server.cache import Recommendations
from server.store.marks import Mark

PER_PAGE = 25


@dataclass(frozen=True)
class Card:
    paper: Paper
    mark: Mark | None = None
    hit: Hit | None = None
    owned: bool = False
    followed: bool = False


@dataclass(frozen=True)
class Paging:
    number: int = 1
    size: int = PER_PAGE


@dataclass(frozen=True)
class Page:
    cards: list[Card]
    total: int
    paging: Paging
    start: int  # how many papers come before it
    cutoff: int | None = None  # how many come before the line where the good matches end

    @property
    def is_last(self) -> bool:
        return self.start + len(self.cards) >= self.total

    @property
    def pages(self) -> int:
        return max(math.ceil(self.total / self.paging.size), 1)


def page_of(total: int, paging: Paging, cards_between: Callable[[int, int], list[Card]]) -> Page:
    start = min((paging.number - 1) * paging.size, total)
    return Page(cards_between(start, start + paging.size), total, paging, start)


def ranked_page(ranked: Recommendations, paging: Paging, ranking: Ranking | None = None) -> Page:
    """A page of the recommendations, or of another `ranking` with the same library's marks."""
    shown = ranked.ranking if ranking is None else ranking
    return page_of(len(shown), paging, lambda *span: cards_of(ranked, shown.hits(*span)))


def list_page(ranked: Recommendations, paging: Paging) -> Page:
    """A page of the recommendations, which knows where their good matches end."""
    page = ranked_page(ranked, paging)
    return replace(page, cutoff=ranked.ranking.cutoff)


def cards_of(ranked: Recommendations, hits: list[Hit]) -> list[Card]:
    def card(hit: Hit) -> Card:
        row, mark = ranked.catalog.index.row_of[hit.paper.id], ranked.marks.get(hit.paper.id)
        return Card(hit.paper, mark, hit, bool(ranked.owned[row]), bool(ranked.followed[row]))

    return list(map(card, hits))
