"""A taste from a few typed topics, for someone who has no library."""

from dataclasses import replace

import numpy as np

from recommender.paper import Paper
from recommender.ranking.arrays import best_first
from recommender.ranking.index import Index
from recommender.ranking.taste import Taste
from recommender.ranking.tokens import as_word, tokens

_STAND_INS = 12
_FEWEST_STAND_INS = 3  # a smaller group labels no result


def taste_of_topics(index: Index, topics: list[str]) -> Taste:
    """Two words say too little, so the papers that best match them stand in for a library."""
    entries = [entry for topic in topics for entry in _stand_ins(index, topic)]
    taste = index.taste(entries, recency=False)
    return replace(taste, interests=[one for one in taste.interests if one.kind == "group"])


def _stand_ins(index: Index, topic: str) -> list[Paper]:
    bare, scorers = Paper(title=topic, groups=(topic,)), index.scorers
    vector = scorers.vectors_of([bare])
    cosines = (scorers.matrix @ vector.T).toarray().ravel()
    telling = (token for token in tokens(topic) if as_word(token, scorers.vocabulary.ignored))
    rows = np.flatnonzero(index.finder.with_terms(telling) & (cosines > 0))
    best = [index.papers[row] for row in rows[best_first(cosines[rows])[:_STAND_INS]]]
    found = [replace(bare, abstract=f"{one.own_title}. {one.abstract}") for one in best]
    return found + [bare] * (_FEWEST_STAND_INS - len(found))
