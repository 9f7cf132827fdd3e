"""Relevance from the terms that a paper shares with a library."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Integers, best_few
from recommender.profile import Profile
from recommender.scoring.scorer import Marks
from recommender.subjects import Subject

_SUBJECT_WEIGHT = 12  # in entries
_RARITY_POWER = 1.25
_SHORT_DISCOUNT = 0.5
_SMOOTHING = 0.03  # damps a term that one entry mentions in passing

_CANDIDATES = 400  # the best papers, whose neighbours are looked up
_LAST_CANDIDATES = 100  # which stand for the papers after them
_NEIGHBOURS = 10
_NEIGHBOUR_SHARE = 0.3


class WordScorer:
    """score = paper · weights, where weights = √(Σ entries) × idf ^ 1.25.

    The square root keeps one large topic from outweighing the rest. A bare title loses half of
    what its best term adds.
    Then 0.3 of the score is replaced by the mean score of the paper's 10 neighbours, weighted by
    cosine³, since the neighbours of a chance match do not match.
    """

    def __init__(
        self, profile: Profile, floor: float = 0, subjects: Iterable[Subject] = ()
    ) -> None:
        """`floor` is the share of the best score that is added to every score.

        The `subjects` stand in for the entries if none counts.
        """
        self._profile, self._index, self._floor = profile, profile.index, floor
        self._short = self._index.matrix[np.flatnonzero(self._index.is_short)]
        self._total = csr_array(profile.weights[None].astype(np.float32)) @ profile.vectors
        if not profile.weights.any():
            self._total = sum((_SUBJECT_WEIGHT * one.vector for one in subjects), self._total)

        scores = self._products(self._total)
        best = best_few(scores, _CANDIDATES)
        rows = best[scores[best] > 0]
        links = self._index.neighbours(self._index.matrix[rows], _NEIGHBOURS + 1).power(3)
        links.data *= links.indices != rows.repeat(np.diff(links.indptr))
        totals = links.sum(axis=1)
        self._linked, self._links = rows[totals > 0], links[totals > 0] / totals[totals > 0, None]

    def score(self, marks: Marks) -> Floats:
        scores = self._products(self._with_likes(marks))
        known, last = self._links @ scores, slice(-_LAST_CANDIDATES, None)
        ratio = known[last].sum() / scores[self._linked[last]].sum() if len(known) else 1
        of_neighbours = scores * min(float(ratio), 1)
        of_neighbours[self._linked] = known
        scores += _NEIGHBOUR_SHARE * (of_neighbours - scores)
        return np.asarray(scores + self._floor * (scores.max() or 1))

    def fits(self, rows: Integers) -> Floats:
        """Each paper's cosine with the weights, less its best term: one rare word is no match.

        Unlike a score, it can be compared between libraries.
        """
        weights = self._weights(self._total)
        weights *= self._profile.known_share(self._profile.weights) / (np.linalg.norm(weights) or 1)
        shared = csr_array(self._index.matrix[rows] * weights)
        return np.asarray(shared.sum(axis=1) - shared.max(axis=1).toarray())

    def term_weights(self, marks: Marks) -> Floats:
        return self._weights(self._with_likes(marks))

    def _with_likes(self, marks: Marks) -> csr_array:
        return self._total + csr_array(marks.like_weights[None]) @ marks.liked_vectors

    def _products(self, total: csr_array) -> Floats:
        weights = self._weights(total)
        products = np.asarray(self._index.matrix @ weights)
        best_terms = (
            csr_array(self._short * weights).max(axis=1).toarray() if self._short.nnz else 0
        )
        products[self._index.is_short] -= _SHORT_DISCOUNT * best_terms
        return products

    def _weights(self, total: csr_array) -> Floats:
        """A weight for each term, from one row with the sum of some vectors."""
        idf = self._index.idf
        rarity = (idf[total.indices] / self._index.max_idf) ** _RARITY_POWER
        weights = np.zeros(len(idf), np.float32)
        weights[total.indices] = (np.sqrt(total.data + _SMOOTHING) - _SMOOTHING**0.5) * rarity
        return weights
