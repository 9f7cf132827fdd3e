"""How close a paper's meaning is to a library's."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from recommender.paper import Paper
from recommender.ranking.arrays import Floats
from recommender.semantic.model import Model
from recommender.semantic.vectors import Vectors

_ENTRIES_PER_NEIGHBOUR = 30
_FEWEST_NEIGHBOURS = 3
_CROWD = 30
_CROWD_DISCOUNT = 0.3
_RECENCY = 0.05  # cosine gained for each e-fold of an entry's weight
_ENTRIES_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class SemanticScorer:
    """score = the mean of a paper's best cosines to the entries: a thirtieth of them, at least 3.

    An entry in a crowded part of the catalogue is close to very many papers, so its cosines are
    lowered by 0.3 of the mean of its 30 best.
    """

    catalog: Floats  # a row for each paper of the index
    library_vectors: Vectors

    @classmethod
    def from_environment(cls, papers: Sequence[Paper], cache_dir: Path | None) -> Self:
        """For callers of the Python interface, who have no settings object."""
        folder = os.environ.get("BIBSCOUT_SEMANTIC_MODEL")
        online = os.environ.get("BIBSCOUT_OFFLINE", "").lower() in {"", "0", "false", "no", "off"}
        model = Model(Path(folder).expanduser() if folder else None, offline=not online)
        vectors = Vectors(model, cache_dir and cache_dir / "vectors")
        return cls(vectors.of(papers), vectors)

    def scores(self, entries: Sequence[Paper], weights: Floats) -> Floats:
        library = self.library_vectors.of(entries)
        bonus = (_RECENCY * np.log(weights)).astype(np.float32)
        neighbours = max(len(entries) // _ENTRIES_PER_NEIGHBOUR, _FEWEST_NEIGHBOURS)
        best = np.zeros((len(self.catalog), 0), np.float32)
        for start in range(0, len(entries), _ENTRIES_AT_ONCE):
            part = slice(start, start + _ENTRIES_AT_ONCE)
            cosines = library[part] @ self.catalog.T
            crowding = _largest(cosines, _CROWD).mean(axis=1)
            cosines += (bonus[part] - _CROWD_DISCOUNT * crowding)[:, None]
            best = _largest(np.hstack([best, cosines.T]), neighbours)
        scores: Floats = best.mean(axis=1)
        return scores


def _largest(values: Floats, count: int) -> Floats:
    """The largest of each row, in no order."""
    count = min(count, values.shape[1])
    return np.partition(values, -count, axis=1)[:, -count:]
