"""The catalogue, ready to be ranked."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommender.errors import BibscoutError
from recommender.hit import Hit, Reasons
from recommender.paper import Paper
from recommender.ranking.cache import fit_or_load
from recommender.ranking.owned import OwnedFinder
from recommender.ranking.phrases import phrases_in
from recommender.ranking.terms import Floats, Integers, Vocabulary


class Index:
    """Make one with `Index.build`. It does not change, so threads can share it."""

    def __init__(self, papers: list[Paper], vocabulary: Vocabulary, matrix: csr_array) -> None:
        self.papers = papers
        self._vocabulary = vocabulary
        self._matrix = matrix
        self._owned = OwnedFinder(papers, matrix)

    @classmethod
    def build(
        cls, papers: Iterable[Paper], *, cache_dir: str | os.PathLike[str] | None = None
    ) -> Self:
        """Index a catalogue. With `cache_dir`, the same papers are only ever fitted once."""
        ordered = sorted(papers, key=lambda paper: (paper.title, paper.abstract, paper.url))
        if not ordered:
            raise BibscoutError("The catalogue has no papers; give it a source that has some.")
        return cls(ordered, *fit_or_load(ordered, None if cache_dir is None else Path(cache_dir)))

    def rank(self, library: Iterable[Paper], top: int | None = 50) -> list[Hit]:
        """The best papers that the library does not have, best first. `top=None` ranks all."""
        return self.ranking(library).hits(0, top)

    def ranking(self, library: Iterable[Paper]) -> "Ranking":
        entries = list(library)
        vectors = self._vocabulary.vectors(entries)
        titles = self._vocabulary.vectors([replace(entry, abstract="") for entry in entries])
        profile = np.sqrt(vectors.sum(axis=0) * self._vocabulary.idf)
        scores = self._matrix @ profile / (np.linalg.norm(profile) or 1)
        order = np.argsort(-scores, kind="stable")
        order = order[~np.isin(order, list(self._owned.rows(entries, vectors, titles)))]
        return Ranking(self, entries, vectors, profile, scores, order)


@dataclass
class Ranking:
    index: Index
    entries: list[Paper]
    vectors: csr_array
    profile: Floats
    scores: Floats
    order: Integers

    def __len__(self) -> int:
        return len(self.order)

    @property
    def owned(self) -> int:
        return len(self.index.papers) - len(self.order)

    def hits(self, start: int, stop: int | None) -> list[Hit]:
        return self._hits(range(len(self))[start:stop])

    def best_except(self, ids: set[str], most: int) -> list[Hit]:
        places = [
            p
            for p, row in enumerate(self.order)
            if self.scores[row] > 0 and self.index.papers[row].id not in ids
        ]
        return self._hits(places[:most])

    def _hits(self, places: Sequence[int]) -> list[Hit]:
        hits = []
        rows = self.index._matrix[self.order[list(places)]]
        similar = (rows @ self.vectors.T).toarray()
        for number, place in enumerate(places):
            paper = self.index.papers[self.order[place]]
            span = slice(rows.indptr[number], rows.indptr[number + 1])
            columns = rows.indices[span]
            weights = rows.data[span] * self.profile[columns]
            terms = (
                self.index._vocabulary.term(columns[i])
                for i in np.argsort(-weights)
                if weights[i] > 0
            )
            closest = [
                self.entries[i].title
                for i in np.argsort(-similar[number])[:3]
                if similar[number, i] > 0
            ]
            reasons = Reasons(
                phrases_in(f"{paper.abstract}. {paper.own_title}", terms, 4), tuple(closest)
            )
            hits.append(
                Hit(
                    rank=place + 1,
                    score=float(self.scores[self.order[place]]),
                    paper=paper,
                    reasons=reasons,
                )
            )
        return hits
