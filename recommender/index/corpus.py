"""The indexed catalogue: its segments, seen as one table of papers and one TF-IDF matrix."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from recommender.index.arrays import Floats, positions_in
from recommender.index.authors import AuthorIndex
from recommender.index.matrix import SegmentedMatrix
from recommender.index.papers import PaperTable
from recommender.index.segment import MaskedSegment
from recommender.index.segment_store import SegmentStore
from recommender.index.short_texts import ShortTexts
from recommender.index.terms import count_terms, word_codes
from recommender.index.vectorizer import Vectorizer, needs_two_papers
from recommender.paper import Paper
from recommender.search.search import SearchIndex


class Corpus:
    """A "row" is a paper's position in `papers` and `matrix`. It holds for this corpus only."""

    def __init__(self, parts: Sequence[MaskedSegment]) -> None:
        self.papers = PaperTable(parts)
        self._segments = [
            (part.segment, rows)
            for part, rows in zip(parts, self.papers.rows_by_segment, strict=True)
        ]
        size, ignored = len(self.papers), frozenset(parts[0].segment.texts("ignored"))
        terms = [(segment.terms, rows) for segment, rows in self._segments]
        counts = SegmentedMatrix.join(terms, partial(needs_two_papers, size))
        self.vectorizer = Vectorizer.fit(counts.codes, counts.frequencies, size, ignored)
        self.matrix = counts.weighted(self.vectorizer.idf).with_unit_rows()
        self.mean_row: Floats = self.matrix.mean_row()
        self.short_texts = ShortTexts(self.matrix)
        authors = [(segment.authors, rows) for segment, rows in self._segments]
        self.authors = AuthorIndex(SegmentedMatrix.join(authors))
        self.search = SearchIndex(self.papers)

    @classmethod
    def of(cls, papers: Sequence[Paper], cache_dir: Path | None = None) -> Self:
        """With `cache_dir`, the same papers are indexed only once."""
        store = SegmentStore.for_key(cache_dir, digest(papers)) if cache_dir else SegmentStore(None)
        with store.locked():
            return cls((store.load() or store.fill(papers, None)).parts)

    def vectorize(self, papers: Sequence[Paper]) -> csr_array:
        """Vectors with the columns of `matrix`. The catalogue's papers are not counted again."""
        rows = np.array(list(map(self._row_with_text, papers)), int)
        if (rows >= 0).all():
            return self.matrix[rows]
        counts = count_terms(list(compress(papers, rows < 0)), self.vectorizer.ignored)
        others = self.vectorizer.weigh(counts, extra_bigrams=False).full
        both = vstack([self.matrix[rows[rows >= 0]], others[:, : len(self.vectorizer)]], "csr")
        return both[np.argsort(np.argsort(rows < 0, kind="stable"))]

    def _row_with_text(self, paper: Paper) -> int:
        row = self.papers.row_of.get(paper.id, -1) if paper.id else -1
        if row < 0:
            return row
        own = self.papers[row]
        return row if (own.title, own.abstract) == (paper.title, paper.abstract) else -1

    @cached_property
    def words(self) -> list[str]:
        """Every word that some paper has."""
        words = sorted({word for segment, _ in self._segments for word in segment.texts("words")})
        return list(compress(words, positions_in(self.vectorizer.codes, word_codes(words)) >= 0))


def digest(papers: Iterable[Paper]) -> str:
    """A name for these records in any order."""
    records = (json.dumps(paper.to_record()).encode() for paper in papers)
    hashes = sorted(hashlib.sha256(record).digest() for record in records)
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:32]


def in_fixed_order(papers: Iterable[Paper]) -> list[Paper]:
    """Sort by content, so that the order of a file decides no tie."""
    return sorted(papers, key=lambda paper: (paper.title, paper.abstract, paper.url))
