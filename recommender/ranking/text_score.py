"""How well a paper's words fit a library."""

import numpy as np
from scipy.sparse import csr_array

from recommender.ranking.arrays import Floats
from recommender.ranking.constants import Constants

_CHANCE_WEIGHT = 0.03  # damps a term that one entry mentions in passing


class TextScorer:
    """score = (paper · profile) / generality ^ power.

    The profile is the square root of the summed entries, so that no one topic drowns the rest,
    times each term's rarity. Generality is the same score against the catalogue itself: a paper
    of everyday words would otherwise fit every library.
    """

    def __init__(self, matrix: csr_array, idf: Floats, constants: Constants) -> None:
        self._matrix = matrix
        self._rarity = (idf / idf.max(initial=1)) ** constants.rarity_power
        generality = matrix @ (np.sqrt(matrix.mean(axis=0)) * self._rarity)
        self._divisor = np.where(generality > 0, generality, 1) ** constants.generality_power

    def profile(self, vectors: csr_array, weights: Floats) -> Floats:
        total = vectors.T @ weights
        root = np.sqrt(total.astype(np.float64) + _CHANCE_WEIGHT) - np.sqrt(_CHANCE_WEIGHT)
        profile: Floats = (root * self._rarity).astype(np.float32)
        return profile

    def scores(self, profile: Floats) -> Floats:
        scores: Floats = self._matrix @ profile / self._divisor
        return scores
