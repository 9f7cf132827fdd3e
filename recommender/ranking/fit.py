"""How well each paper fits, on a scale that means the same for every library."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommender.hit import Strength
from recommender.ranking.arrays import Floats, Integers

FAIR = 0.06
STRONG = 0.125
ON_TOPIC = 0.12  # the cosine from which shared authors count in full

# The centre of n entries is partly noise, which shortens its cosines by about √(1 + 5 / n).
_NOISE_ENTRIES = 5
_FEWEST_ENTRIES = 3
_BEST_TERM_DISCOUNT = 0.85  # so that a method called IA is no match for type Ia supernovae
_AVERAGE_DISCOUNT = 0.4  # so that a broad interest does not fit the whole catalogue
_HIGHEST_AVERAGE = 0.1  # above this, the whole catalogue is on the subject


@dataclass(frozen=True)
class Fit:
    """A paper's cosine to the nearest centre, discounted as above."""

    cosines: Floats  # papers × centres
    nearest: Integers
    values: Floats

    @classmethod
    def to(cls, centres: Floats, sizes: Integers, matrix: csr_array) -> Self:
        """`centres` has a column for each, made from `sizes` entries."""
        stretched, cosines, above_average = _cosines(centres, sizes, matrix)
        nearest = above_average.argmax(axis=1)
        best_term = _best_terms(matrix, stretched, nearest)
        return cls(cosines, nearest, above_average.max(axis=1) - _BEST_TERM_DISCOUNT * best_term)

    @property
    def on_topic(self) -> Floats:
        """From 0 to 1 for each paper."""
        share: Floats = np.minimum(self.cosines.max(axis=1) / ON_TOPIC, 1) ** 2
        return share


def strong_matches(centres: Floats, sizes: Integers, matrix: csr_array) -> list[Integers]:
    """For each centre, the rows that would be strong if it were the only one."""
    stretched, _, above_average = _cosines(centres, sizes, matrix)
    rows, columns = np.nonzero(above_average >= STRONG)
    best_term = _best_terms(matrix[rows], stretched, columns)
    strong = above_average[rows, columns] - _BEST_TERM_DISCOUNT * best_term >= STRONG
    return [rows[strong & (columns == column)] for column in range(len(sizes))]


def _cosines(centres: Floats, sizes: Integers, matrix: csr_array) -> tuple[Floats, Floats, Floats]:
    """The stretched centres, the cosines to them, and how far those are above the average."""
    stretch = np.sqrt(1 + _NOISE_ENTRIES / np.maximum(sizes, _FEWEST_ENTRIES))
    stretched = centres * stretch.astype(np.float32)
    cosines = matrix @ stretched
    average = np.minimum(cosines.mean(axis=0), _HIGHEST_AVERAGE)
    return stretched, cosines, cosines - _AVERAGE_DISCOUNT * average


def _best_terms(matrix: csr_array, centres: Floats, centre_of: Integers) -> Floats:
    """For each row, the most that one term adds to its cosine with its own centre."""
    terms = np.diff(matrix.indptr)
    in_centre = matrix.indices + np.repeat(centre_of * len(centres), terms)
    by_term = matrix.data * centres.ravel(order="F").take(in_centre)
    best = np.zeros(len(terms))
    best[terms > 0] = np.maximum.reduceat(by_term, matrix.indptr[:-1][terms > 0])
    return best


def strength_of(fit: float) -> Strength:
    return "strong" if fit >= STRONG else "fair" if fit >= FAIR else "weak"
