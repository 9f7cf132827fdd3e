"""A boost from sentence embeddings, for the papers that words and authors rank best."""

import numpy as np

from recommender.arrays import Floats, Integers
from recommender.embeddings import Embeddings
from recommender.paper import Paper
from recommender.profile import Profile
from recommender.scoring.scorer import Marks

_WEIGHT = 6
_ENTRIES_PER_NEIGHBOUR = 30
_MIN_NEIGHBOURS = 3
_MEAN_SHARE = 0.4
_HUB_NEIGHBOURS = 10
_HUB_DISCOUNT = 0.7
_RECENCY_BONUS = 0.08  # added to a cosine, times the log of the entry's weight
_LAST = 100  # papers of the shortlist, which stand for those that are not on it


class EmbeddingScorer:
    """score = exp(6 × similarity), where similarity = 0.6 × the best cosines + 0.4 × all cosines.

    Each part is a mean over the entries; the best are a thirtieth of them, at least 3. An entry in
    a dense part of the catalogue (a hub) is close to very many papers, so its cosines are lowered
    by 0.7 of the mean of its 10 best.
    """

    def __init__(self, profile: Profile, embeddings: Embeddings, shortlist: Integers) -> None:
        """Only the rows of the `shortlist`, which are best first, are embedded."""
        papers, rows = profile.index.papers, np.flatnonzero(profile.weights)
        self._embedder, self._shortlist, self._size = embeddings.library, shortlist, len(papers)
        self._vectors = embeddings.catalog.embed([papers[row] for row in shortlist.tolist()])
        self._count = max(len(rows) // _ENTRIES_PER_NEIGHBOUR, _MIN_NEIGHBOURS)
        self._weight = profile.weights.sum()
        entries = [profile.entries[row] for row in rows]
        self._best, self._total = self._compare(entries, profile.weights[rows])

    def score(self, marks: Marks) -> Floats:
        best, total = self._compare(marks.liked, marks.like_weights)
        nearest = _largest(np.hstack([self._best, best]), self._count).mean(axis=1)
        mean = (self._total + total) / (self._weight + marks.like_weights.sum())
        known = (1 - _MEAN_SHARE) * nearest + _MEAN_SHARE * mean
        similarity = np.full(self._size, known[-_LAST:].mean(), np.float32)
        similarity[self._shortlist] = known
        return np.asarray(np.exp(_WEIGHT * (similarity - similarity.min())))

    def _compare(self, entries: list[Paper], weights: Floats) -> tuple[Floats, Floats]:
        """Each shortlisted paper's best cosines to the entries, and the weighted sum of all."""
        if not entries:
            return self._vectors[:, :0], np.zeros(len(self._vectors))
        cosines = self._vectors @ self._embedder.embed(entries).T
        cosines -= _HUB_DISCOUNT * _largest(cosines.T, _HUB_NEIGHBOURS).mean(axis=1)
        best = _largest(cosines + _RECENCY_BONUS * np.log(weights), self._count).copy()
        return best, cosines @ weights


def _largest(values: Floats, count: int) -> Floats:
    """The `count` largest values of each row, in no order."""
    count = min(count, values.shape[1])
    return np.partition(values, -count, axis=1)[:, -count:]
