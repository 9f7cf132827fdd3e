"""Liked and dismissed papers. They act beside the library, so its size does not drown them."""

import numpy as np
from scipy.sparse import csr_array

from recommender.ranking.arrays import Floats

_CLOSE = 0.25  # the cosine of two papers on one narrow subject


def closeness(matrix: csr_array, marked: csr_array) -> Floats:
    """For each paper: about 1 if it is close to one marked paper, and near 0 if to none.

    The cube lets a few close papers add up, and keeps many distant ones from doing so.
    """
    cosines = (matrix @ marked.T).astype(np.float64)
    total: Floats = (cosines / _CLOSE).power(3).sum(axis=1)
    return total
