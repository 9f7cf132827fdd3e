"""The `Scorer` protocol, and the marks that a scorer is given."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats
from recommender.paper import Paper


@dataclass(frozen=True, eq=False)
class Marks:
    liked: list[Paper]
    dismissed: list[Paper]
    liked_vectors: csr_array
    dismissed_vectors: csr_array
    like_weight: float  # in entries

    @property
    def like_weights(self) -> Floats:
        return np.full(len(self.liked), self.like_weight, np.float32)


class Scorer(Protocol):
    """Made once from a `Profile`, with the work that marks do not change. Threads can share it."""

    def score(self, marks: Marks) -> Floats:
        """A factor of each paper's score. None is negative."""
