"""Liked and dismissed papers. These act beside the library, so its size does not drown them."""

import numpy as np
from scipy.sparse import csr_array

from recommender.ranking.arrays import Floats, Integers, best_first

_CLOSE = 0.3  # the cosine of two papers on one narrow subject
_RELATED = 0.1
_NEIGHBOURS = 10
_LATEST_LIKES = 20


def left_after_dismissals(matrix: csr_array, dismissed: csr_array) -> Floats:
    """The part of its score that each paper keeps: half, if it is close to one dismissed paper.

    The cube lets a few close papers add up, and keeps many distant ones from doing so.
    """
    cosines = (matrix @ dismissed.T).astype(np.float64)
    kept: Floats = 1 / (1 + (cosines / _CLOSE).power(3).sum(axis=1))
    return kept


def neighbours_of_likes(matrix: csr_array, liked: csr_array) -> list[Integers]:
    """For each of the last likes, the rows of the papers most like it, closest first."""
    cosines = (liked[-_LATEST_LIKES:] @ matrix.T).toarray()
    nearest = (best_first(row)[: _NEIGHBOURS + 1] for row in cosines)  # the first may be itself
    return [rows[row[rows] >= _RELATED] for rows, row in zip(nearest, cosines, strict=True)]
