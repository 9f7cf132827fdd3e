"""A library, as the scorers see it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommender.paper import Paper
from recommender.ranking.arrays import Floats, Integers, unit_rows
from recommender.ranking.interests import Interest, find_interests
from recommender.ranking.recency import recency_weights
from recommender.ranking.terms import Description, Vocabulary


@dataclass(frozen=True)
class Taste:
    entries: list[Paper]
    description: Description
    whole_vectors: csr_array
    vectors: csr_array  # the catalogue's columns only, so an entry far from it has a short row
    weights: Floats
    interests: list[Interest]

    @classmethod
    def of(cls, library: Iterable[Paper], vocabulary: Vocabulary, *, recency: bool) -> Self:
        entries = in_fixed_order(library)
        description = vocabulary.describe(entries)
        # The title is half of an entry, which puts those with and without abstracts on a par.
        blended = unit_rows(description.whole + description.titles)
        return cls(
            entries,
            description,
            blended,
            blended[:, : len(vocabulary)],
            recency_weights(entries) if recency else np.ones(len(entries)),
            find_interests(entries, blended, description),
        )

    @cached_property
    def _muted_rows(self) -> set[int]:
        rows = {row for one in self.interests if one.muted for row in one.rows}
        return rows if len(rows) < len(self.entries) else set()  # as after a smaller upload

    def unmuted_rows(self) -> Integers:
        return np.delete(np.arange(len(self.entries)), list(self._muted_rows))

    def is_muted(self, interest: Interest) -> bool:
        """Also if most of its entries are, as when a topic is a muted group over again."""
        return 2 * len(self._muted_rows.intersection(interest.rows)) > interest.size

    def weights_of(self, interest: Interest) -> Floats:
        """The entries' weights, with 0 for those outside an interest."""
        weights = np.zeros(len(self.entries))
        weights[list(interest.rows)] = self.weights[list(interest.rows)]
        return weights

    def centres(self, interests: Sequence[Interest]) -> Floats:
        """A column for each interest, of length one before it is cut to the catalogue's terms."""
        members = np.array([self.weights_of(one) for one in interests], np.float32)
        sums = csr_array(members.reshape(len(interests), len(self.entries))) @ self.whole_vectors
        centres: Floats = unit_rows(sums)[:, : self.vectors.shape[1]].T.toarray(order="C")
        return centres


def in_fixed_order(papers: Iterable[Paper]) -> list[Paper]:
    """So that the order of a file decides no tie."""
    return sorted(papers, key=lambda paper: (paper.title, paper.abstract, paper.url))
