"""`Index`, the entry point to ranking: papers → `Profile` → `Target` → `Candidates` → `Ranking`."""

import os
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Self

import numpy as np

from recommender.errors import BibscoutError
from recommender.hit import Hit
from recommender.index.arrays import Mask
from recommender.index.corpus import Corpus
from recommender.index.embeddings import Embeddings
from recommender.index.segment import MaskedSegment
from recommender.paper import Paper
from recommender.profile.cache import ProfileCache
from recommender.profile.interests import Interest
from recommender.profile.profile import Profile
from recommender.ranking.candidates import Candidates, Target
from recommender.ranking.owned import owned_papers
from recommender.ranking.ranking import Ranking
from recommender.scoring.ensemble import Ensemble
from recommender.scoring.scorer import Hyperparameters
from recommender.search.filters import Filters

_NO_FILTERS = Filters()


class Index:
    """A catalogue that is ready to be ranked. Make one with `Index.build`. Threads can share it."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.papers, self.search = corpus, corpus.papers, corpus.search
        self.ensemble = Ensemble(corpus, Hyperparameters())
        self.embeddings: Embeddings | None = None

    @classmethod
    def build(
        cls,
        papers: Iterable[Paper],
        *,
        semantic: bool = False,
        cache_dir: str | os.PathLike[str] | None = None,
    ) -> Self:
        """Index a catalogue. With `cache_dir`, the work is done only once for the same text.

        `semantic` blends in sentence embeddings, and needs the extra of that name.
        """
        if not (papers := list(papers)):
            raise BibscoutError("The catalogue has no papers", "give it a source that has some")
        folder = None if cache_dir is None else Path(cache_dir)
        index = cls(Corpus.of(papers, folder))
        if semantic:
            index.embeddings = Embeddings.from_environment(folder)
        return index

    @classmethod
    def of_segments(cls, parts: Sequence[MaskedSegment]) -> Self:
        return cls(Corpus(parts))

    def rank(
        self,
        library: Iterable[Paper],
        top: int | None = 50,
        *,
        interest: str | None = None,
        liked: Iterable[Paper] = (),
        dismissed: Iterable[Paper] = (),
        recency: bool = True,
    ) -> list[Hit]:
        """The best papers that the library does not have, best first. `top=None` ranks all.

        `interest` names one interest to rank for. Papers similar to those `liked` rise, papers
        similar to those `dismissed` sink, and the marked papers themselves are left out.
        """
        if top is not None and top < 0:
            raise BibscoutError(f"top is {top}", "give a number of papers, or None for all")
        profile = self.profile(library, recency=recency)
        return self.ranking(profile, interest, list(liked), list(dismissed)).hits(0, top)

    def interests(self, library: Iterable[Paper]) -> list[Interest]:
        """The library's groups, then the topics found in it; the largest of each first."""
        return self.profile(library, recency=False).interests

    def profile(
        self, library: Iterable[Paper], *, recency: bool, cache: ProfileCache | None = None
    ) -> Profile:
        return Profile.build(library, self.corpus, recency=recency, cache=cache)

    def target(self, profile: Profile, interest: str | None) -> Target:
        return Target(self.ensemble, profile, interest)

    def ranking(
        self,
        profile: Profile,
        interest: str | None = None,
        liked: Sequence[Paper] = (),
        dismissed: Sequence[Paper] = (),
        filters: Filters = _NO_FILTERS,
    ) -> Ranking:
        """Run every step after the profile. The service runs them one by one, to cache each."""
        owned, shown = self.owned(profile), self.search.passing(filters)
        shown[self._rows_of([*liked, *dismissed])] = False
        target, followed = self.target(profile, interest), self.search.by_authors(filters.follow)
        candidates = Candidates(
            target, liked, dismissed, self.embeddings, use_authors=filters.uses_authors
        )
        if filters.hides_known_authors:
            shown &= followed | ~target.by_known_authors
        return Ranking(candidates, shown & ~owned, followed, int(owned.sum()))

    def owned(self, profile: Profile) -> Mask:
        """The papers that the library already has."""
        return owned_papers(self.corpus, profile.entries, profile.terms)

    def prepare(self) -> None:
        """Build the lookup tables now, so that the first ranking and search do not wait."""
        _ = self.row_of
        import_module("recommender.profile.clustering")
        self.search.prepare()

    def papers_among(self, entries: list[Paper]) -> list[Paper]:
        """The catalogue's records of those entries that it has."""
        return [self.papers[row] for row in self._rows_of(entries)]

    def _rows_of(self, entries: list[Paper]) -> list[int]:
        if not entries:
            return []
        terms = self.corpus.vectorizer.transform(entries)
        return np.flatnonzero(owned_papers(self.corpus, entries, terms)).tolist()

    @property
    def row_of(self) -> dict[str, int]:
        """Each paper's row, by its id."""
        return self.papers.row_of
