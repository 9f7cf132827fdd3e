"""What a user's marks changed near the top of a list."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from recommender.index import CatalogIndex
from recommender.paper import Paper
from recommender.ranking import Ranking
from recommender.search.filters import Filters
from recommender.text.terms import analyze, phrases_in, subject_title

_TOP = 50
_MIN_CHANGE = 2  # papers, for a subject to be named


@dataclass(frozen=True)
class MarkEffect:
    risen: int  # how many of the top 50 would not be there without the marks
    more: str | None  # a phrase that those share with the likes
    less: str | None  # a phrase that the papers they displaced share with the dismissals

    def sentence(self) -> str:
        if not self.risen:
            return f"Your choices have brought no paper into the top {_TOP} yet."
        papers = "1 paper" if self.risen == 1 else f"{self.risen} papers"
        changes = ("more", self.more), ("fewer", self.less)
        named = ", ".join(f"{change} on “{phrase}”" for change, phrase in changes if phrase)
        return f"Your choices brought {papers} into the top {_TOP}{named and ': '}{named}."


def mark_effect(ranking: Ranking, filters: Filters) -> MarkEffect:
    """Compares a ranking under these filters with the order of the same papers without marks."""
    listed = np.zeros(len(ranking.scores), bool)
    listed[ranking.order] = True
    unmarked = ranking.ranker.rank(filters=filters, among=listed)
    index, marks, tops = ranking.index, ranking.marks, (ranking.order[:_TOP], unmarked.order[:_TOP])
    if (risen := len(np.setdiff1d(*tops))) < _MIN_CHANGE:
        return MarkEffect(risen, None, None)
    now, before = ([index.papers[row] for row in rows.tolist()] for rows in tops)
    more = _subject(index, now, before, marks.liked[-_TOP:])
    return MarkEffect(risen, more, _subject(index, before, now, marks.dismissed[-_TOP:]))


def _subject(
    index: CatalogIndex, papers: list[Paper], others: list[Paper], marked: list[Paper]
) -> str | None:
    """A phrase of the marked titles that the papers have at least twice as often as the others."""
    larger, smaller, in_marked = map(_title_terms, (papers, others, marked))
    changed = [t for t in in_marked if larger[t] >= max(2 * smaller[t], smaller[t] + _MIN_CHANGE)]
    if not changed:
        return None
    gains = {
        term: (larger[term] - smaller[term]) * in_marked[term] * idf**2 * len(term.split())
        for term, idf in zip(changed, index.idf[index.columns(changed)], strict=True)
    }
    best = sorted(gains, key=lambda term: (-gains[term], term))
    titles = (Paper(title=paper.own_title) for paper in papers)
    title = next(title for title in titles if best[0] in analyze(title.title))
    return next(iter(phrases_in(title, best, 1)), None)


def _title_terms(papers: list[Paper]) -> Counter[str]:
    return Counter(term for paper in papers for term in set(analyze(subject_title(paper))))
