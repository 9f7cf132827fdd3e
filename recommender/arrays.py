"""Array types, and choosing the largest values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]  # usually one value for each paper of the catalogue


def best_first(scores: Floats) -> Integers:
    """Indices by falling score. Ties keep their order, so the same input gives the same list."""
    return np.argsort(-scores, kind="stable")


def best_few(scores: Floats, count: int) -> Integers:
    """The first `count` of `best_first`, without sorting the rest."""
    if not 0 < count < len(scores):
        return best_first(scores)[:count]
    among = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return among[best_first(scores[among])[:count]]


def largest_in_rows(matrix: csr_array, count: int) -> csr_array:
    """A copy with only the `count` largest values of each row, and any that tie with them."""
    largest = matrix.copy()
    for values in np.split(largest.data, largest.indptr[1:-1]):
        if len(values) > count:
            values *= values >= np.partition(values, -count)[-count]
    largest.eliminate_zeros()
    return largest
