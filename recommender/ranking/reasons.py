"""Why a paper is on the list."""

from collections.abc import Iterator

import numpy as np

from recommender.hit import Reasons
from recommender.ranking.arrays import Floats, Integers, best_first
from recommender.ranking.phrases import phrases_in
from recommender.ranking.scoring import Scored

_PHRASES = 4
_PAIR_PREFERENCE = 1.5  # a pair weighs less than its words, and says more
_SIMILAR = 3
_NEARLY_AS_CLOSE = 0.6  # of the closest entry's cosine
_BATCH = 256


def reasons_for(rows: Integers, scored: Scored) -> Iterator[Reasons]:
    description = scored.taste.description
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        vectors = scored.scorers.matrix[batch]
        cosines = (scored.example_vectors @ vectors.T).T.toarray()
        weights = vectors.data * scored.profile[vectors.indices]
        weights *= 1 + _PAIR_PREFERENCE * description.is_pair(vectors.indices)
        for number, row in enumerate(batch):
            paper = scored.scorers.papers[row]
            own = slice(vectors.indptr[number], vectors.indptr[number + 1])
            columns = vectors.indices[own][
                best_first(weights[own])[: np.count_nonzero(weights[own])]
            ]
            closest = (scored.examples[one].title for one in _closest(cosines[number]))
            yield Reasons(
                phrases=phrases_in(paper, map(description.term, columns.tolist()), _PHRASES),
                similar_to=tuple(dict.fromkeys(closest)),
                authors=scored.authors.credible(paper),
            )


def _closest(cosines: Floats) -> Integers:
    close = np.flatnonzero(cosines > _NEARLY_AS_CLOSE * cosines.max(initial=0))
    return close[best_first(cosines[close])[:_SIMILAR]]
