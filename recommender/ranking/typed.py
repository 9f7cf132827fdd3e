"""A taste from a few typed topics, for someone who has no library."""

from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from recommender.paper import Paper
from recommender.ranking.arrays import Floats, best_first
from recommender.ranking.index import Index
from recommender.ranking.taste import Taste
from recommender.ranking.tokens import as_word, tokens

_CANDIDATES = 50
_LEAST_COVERED = 0.7
_NEARLY_ALL = 0.85  # of the best paper's coverage
_MISSPELT = 0.8
_STAND_INS = 12
_FEWEST_STAND_INS = 3  # a smaller group labels no result


def taste_of_topics(index: Index, topics: list[str]) -> Taste:
    """Two words say too little, so the papers that best match them stand in for a library."""
    entries = [entry for topic in topics for entry in _stand_ins(index, topic)]
    taste = index.taste(entries, recency=False)
    return replace(
        taste,
        entries=[replace(entry, title=entry.groups[0]) for entry in taste.entries],  # for reasons
        interests=[one for one in taste.interests if one.kind == "group"],
    )


def unknown_words(index: Index, topics: list[str]) -> dict[str, str]:
    """The words that no paper has, each with the closest that one has, or with ""."""
    vocabulary = index.scorers.vocabulary
    typed = (word for topic in topics for word in _telling_words(index, topic))
    return {
        word: "".join(get_close_matches(word, vocabulary.words, n=1, cutoff=_MISSPELT))
        for word in dict.fromkeys(typed)
        if not index.finder.with_terms([word]).any()
    }


def _telling_words(index: Index, topic: str) -> list[str]:
    return [one for one in tokens(topic) if as_word(one, index.scorers.vocabulary.ignored)]


def _stand_ins(index: Index, topic: str) -> list[Paper]:
    """Of the papers that have most of its words or are filed under it, the most typical."""
    bare, matrix = Paper(title=topic, groups=(topic,)), index.scorers.matrix
    cosines = (matrix @ index.scorers.vectors_of([bare]).T).toarray().ravel()
    filed = np.array([topic.lower() in one.topic.lower().split(" › ") for one in index.papers])
    covered = filed.astype(float) if filed.any() else _covered(index, topic)
    rows = np.flatnonzero(covered >= max(_LEAST_COVERED, _NEARLY_ALL * covered.max()))
    rows = rows[best_first((covered + cosines)[rows])[:_CANDIDATES]]
    typicality = matrix[rows] @ matrix[rows].sum(axis=0) / max(len(rows), 1)
    best = [index.papers[row] for row in rows[best_first(typicality + cosines[rows])[:_STAND_INS]]]
    found = [
        replace(bare, title=f"{topic}: {one.own_title}", abstract=one.abstract) for one in best
    ]
    return found + [bare] * (_FEWEST_STAND_INS - len(found))


def _covered(index: Index, topic: str) -> Floats:
    """How much of the topic each paper mentions, from 0 to 1. Rare words count for more."""
    having = np.array([index.finder.with_terms([one]) for one in _telling_words(index, topic)])
    if not len(having):
        return np.zeros(len(index.papers))
    rarity = np.log((len(index.papers) + 2) / (having.sum(axis=1) + 1))
    covered: Floats = rarity @ having / rarity.sum()
    return covered
