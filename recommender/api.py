"""`Index`, through which a Python program ranks a catalogue."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from recommender.caching import CATALOG_FOLDER, keep_latest
from recommender.counts import Counts
from recommender.embeddings import Embedder, EmbeddingModel, Embeddings
from recommender.errors import BibscoutError
from recommender.hit import Hit
from recommender.index import CatalogIndex
from recommender.interests import Interest, choose_interest
from recommender.paper import Paper
from recommender.profile import build_profile
from recommender.ranking import Ranker

_CACHED_CATALOGS = 12


class Index(CatalogIndex):
    """A catalogue that is ready to be ranked. Make one with `Index.build`. Threads can share it."""

    embeddings: Embeddings | None = None

    @classmethod
    def build(
        cls,
        papers: Iterable[Paper],
        *,
        semantic: bool = False,
        cache_dir: str | os.PathLike[str] | None = None,
    ) -> Self:
        """Index a catalogue. With `cache_dir`, the work is done only once for the same papers.

        `semantic` blends in sentence embeddings, and needs the extra of that name.
        """
        if not (papers := list(papers)):
            raise BibscoutError("The catalogue has no papers", "give it a source that has some")
        folder = None if cache_dir is None else Path(cache_dir) / CATALOG_FOLDER
        index = cls(_cached_counts(papers, folder / "counts") if folder else Counts.of(papers))
        if semantic:
            embedder = Embedder(_model_from_environment(), folder and folder / "vectors")
            index.embeddings = Embeddings(embedder, embedder)
        return index

    def rank(
        self,
        library: Iterable[Paper],
        top: int | None = 50,
        *,
        interest: str | None = None,
        liked: Iterable[Paper] = (),
        dismissed: Iterable[Paper] = (),
        recency: bool = True,
        more: Iterable[str] = (),
        less: Iterable[str] = (),
    ) -> list[Hit]:
        """The best papers that the library does not have, best first. `top=None` ranks all.

        `interest` names one interest to rank for. Papers similar to those `liked` rise, papers
        similar to those `dismissed` sink, and the marked papers themselves are left out.
        `more` and `less` are subjects, each as a few words or a sentence.
        """
        if top is not None and top < 0:
            raise BibscoutError(f"top is {top}", "give a number of papers, or None for all")
        profile = build_profile(self, library, recency=recency, more=more, less=less)
        selected = choose_interest(profile.interests, interest) if interest else None
        liked, dismissed = list(liked), list(dismissed)
        unmarked = ~self.rows_of([*liked, *dismissed])
        ranker = Ranker(profile, selected, self.embeddings)
        return ranker.rank(liked, dismissed, among=unmarked).hits(0, top)

    def interests(self, library: Iterable[Paper]) -> list[Interest]:
        """The library's groups, then the topics found in it; the largest of each first."""
        return build_profile(self, library).interests


def _cached_counts(papers: list[Paper], folder: Path) -> Counts:
    digests = sorted(hashlib.sha256(ascii(paper).encode()).digest() for paper in papers)
    path = folder / f"{hashlib.sha256(b''.join(digests)).hexdigest()[:32]}.npz"
    cached = Counts.load(path)
    counts = cached[0] if cached else Counts.of(papers)
    if not cached:
        counts.save(path)
    keep_latest(path, _CACHED_CATALOGS)
    return counts


def _model_from_environment() -> EmbeddingModel:
    folder = os.environ.get("BIBSCOUT_SEMANTIC_MODEL")
    online = os.environ.get("BIBSCOUT_OFFLINE", "").lower() in {"", "0", "false", "no", "off"}
    return EmbeddingModel(Path(folder).expanduser() if folder else None, offline=not online)
