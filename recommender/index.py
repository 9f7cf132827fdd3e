"""A catalogue's TF-IDF and author matrices. A row is a paper's position in them."""

import json
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import overload

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from recommender.arrays import Floats, Integers, Mask, largest_in_rows
from recommender.counts import Counts, count_keys, count_terms, term_hashes, unpack
from recommender.identity import Likeness, same_paper
from recommender.paper import Paper, Slot
from recommender.search.search import SearchIndex

_SMALL_CATALOG = 200  # below this, a term that only one paper uses is kept too
_SHORT_SHARE = 0.15  # of the terms of a long abstract
_UNKNOWN_WEIGHT = 0.5  # of the rarest term's; most unknown terms are chance pairs of words
_MAIN_TERMS = 20  # of a vector; its other terms are common, so they cost most and say least
_VECTORS_AT_ONCE = 250  # bounds the memory of a product
_WORTH_A_TABLE = 500_000  # values
_VERSION_COSINE = 0.2  # that the main terms of another version of an abstract reach
_VERSIONS = 3  # of one paper in a catalogue
_FIRST_AUTHOR_WEIGHT = 2
_MIN_NAMES = 2000  # assumed for a small catalogue, where every name would look common


class CatalogIndex:
    """A catalogue that is ready to be ranked and searched. Threads can share it."""

    def __init__(self, counts: Counts, folder: Path | None = None) -> None:
        """`folder` is where the search file is cached."""
        self.papers, self.ids = _Papers(counts.records), counts.ids
        self.row_of = {paper_id: row for row, paper_id in enumerate(self.ids)}
        self.authors = AuthorIndex(counts.teams)
        self.search = SearchIndex(self.papers, counts.digests, folder and folder / "search.sqlite")
        self._keys, self._slots = counts.keys, counts.slots

        hashes, papers_with = np.unique(counts.terms.indices, return_counts=True)
        is_kept = papers_with >= (2 if len(self.ids) >= _SMALL_CATALOG else 1)
        # TF-IDF needs a column even if no paper has a word.
        self._hashes = hashes[is_kept] if is_kept.any() else np.zeros(1, hashes.dtype)
        tfidf = TfidfTransformer(sublinear_tf=True)
        known = select_columns(counts.terms, self._hashes)
        self.matrix = csr_array(tfidf.fit(known).transform(known, copy=False))
        self.idf: Floats = tfidf.idf_
        self.max_idf = float(self.idf.max())
        # With little more than a title, a few shared words make a large cosine.
        lengths = np.diff(counts.terms.indptr)
        self.is_short: Mask = lengths < _SHORT_SHARE * np.percentile(lengths, 90)
        self._by_term = self.matrix.T.tocsr()

    def columns(self, terms: Sequence[str]) -> Integers:
        """The column of each term, or -1."""
        return _positions(self._hashes, term_hashes(terms))

    def vectorize(self, papers: Sequence[Paper]) -> csr_array:
        """TF-IDF vectors of any papers, with the columns of `matrix`."""
        return select_columns(self._weigh(count_terms(papers)[0]), self._hashes)

    def vectors_of(self, papers: Sequence[Paper]) -> csr_array:
        """Like `vectorize`, but the catalogue's own papers are not counted again."""
        rows = np.array([self.row_of.get(paper.id, -1) for paper in papers], int)
        is_own = np.array(
            [
                row >= 0 and self.papers[row] == paper
                for row, paper in zip(rows, papers, strict=True)
            ],
            bool,
        )
        others = self.vectorize(list(compress(papers, ~is_own)))
        both = vstack([self.matrix[rows[is_own]], others], "csr")
        return both[np.argsort(np.argsort(~is_own, kind="stable"))]

    def vectorize_entries(self, entries: Sequence[Paper]) -> csr_array:
        """The title is half of each, so that entries with and without abstracts are comparable."""
        whole, titles = map(self._weigh, count_terms(entries))
        return select_columns(unit_rows(whole + titles), self._hashes)

    def _weigh(self, counts: csr_array) -> csr_array:
        """Unit rows that still have the terms that the catalogue lacks.

        Those count towards the length, so a text from another field does not match strongly on
        its few everyday words.
        """
        columns = _positions(self._hashes, counts.indices)
        idf = np.where(columns >= 0, self.idf[columns], _UNKNOWN_WEIGHT * self.max_idf)
        weights = (1 + np.log(counts.data)) * idf
        return unit_rows(csr_array((weights, counts.indices, counts.indptr), counts.shape))

    def cosines(self, vectors: csr_array) -> Floats:
        """For each vector, a row with its product with each paper."""
        return np.asarray((vectors.astype(np.float32) @ self._by_term).toarray())

    def main_products(self, vectors: csr_array) -> csr_array:
        """Like `cosines`, but of each vector's main terms alone, which is many times faster."""
        return largest_in_rows(vectors.astype(np.float32), _MAIN_TERMS) @ self._by_term

    def neighbours(self, vectors: csr_array, count: int) -> csr_array:
        """For each vector, a row with its `count` best `main_products`."""
        starts = range(0, max(vectors.shape[0], 1), _VECTORS_AT_ONCE)
        parts = (self.main_products(vectors[at : at + _VECTORS_AT_ONCE]) for at in starts)
        return vstack([largest_in_rows(part, count) for part in parts], "csr")

    def candidates(
        self, entries: Sequence[Paper], vectors: csr_array | None = None
    ) -> list[tuple[int, int]]:
        """Pairs of an entry's position and a row that share a key, or have close abstracts."""
        keys = count_keys(entries)
        wanted = np.unique(keys.indices)
        by_key = select_columns(keys, wanted) @ select_columns(self._keys, wanted).T

        vectors = self.vectorize_entries(entries) if vectors is None else vectors
        has_abstract = diags_array(np.array([bool(entry.abstract) for entry in entries], float))
        by_text = self.neighbours(has_abstract @ vectors, _VERSIONS) >= _VERSION_COSINE
        positions, rows = (by_key + by_text).nonzero()
        return list(zip(positions.tolist(), rows.tolist(), strict=True))

    def rows_of(self, entries: Sequence[Paper], vectors: csr_array | None = None) -> Mask:
        """The papers that are among the entries, in any version. `vectors` saves making them."""
        found = np.zeros(len(self.papers), bool)
        for position, row in self.candidates(entries, vectors) if entries else ():
            if not found[row]:
                found[row] = same_paper(entries[position], self.papers[row], Likeness.LIKELY)
        return found

    def papers_among(self, entries: Sequence[Paper]) -> list[Paper]:
        """The catalogue's records of those entries that it has."""
        return [self.papers[row] for row in np.flatnonzero(self.rows_of(entries)).tolist()]

    @cached_property
    def slots(self) -> dict[Slot, Integers]:
        """The rows of the papers of each slot. These slots have no boards."""
        by_text = defaultdict(list)
        for row, text in enumerate(self._slots):
            by_text[text].append(row)
        by_slot: defaultdict[Slot, list[int]] = defaultdict(list)
        for text, rows in by_text.items():
            for record in json.loads(text or "[]"):
                by_slot[Slot.from_record(record)] += rows
        return {slot: np.unique(rows) for slot, rows in by_slot.items()}


class AuthorIndex:
    """A matrix of papers × names. Names are "family given", sorted, so a family is a range."""

    def __init__(self, teams: Sequence[str]) -> None:
        """Each author has 1 / √authors of a paper, and the first has twice that."""
        names_of = [dict.fromkeys(team.splitlines()) for team in teams]
        self._names = sorted(set().union(*names_of))
        self._given = Counter(name.partition(" ")[2] for name in self._names)
        self._initials = Counter(name.partition(" ")[2][0] for name in self._names)

        column_of = {name: column for column, name in enumerate(self._names)}
        columns = np.array([column_of[name] for names in names_of for name in names], np.int32)
        sizes = np.array(list(map(len, names_of)))
        starts = np.concatenate([[0], sizes.cumsum()])
        shares = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes).astype(np.float32)
        shares[starts[:-1][sizes > 0]] *= _FIRST_AUTHOR_WEIGHT
        self.matrix = csr_array((shares, columns, starts), shape=(len(teams), len(self._names)))
        self.idf: Floats = np.log(len(teams) / np.bincount(columns)) + 1

    def columns(self, name: str) -> range:
        """The columns that a name may stand for: several if it has only an initial."""
        if is_initial(name):
            return self._starting_with(name)
        start = bisect_left(self._names, name)
        return range(start, start + (self._names[start : start + 1] == [name]))

    def namesakes(self, name: str) -> float:
        """How many of the catalogue's people would have this name by chance."""
        family, _, given = name.partition(" ")
        with_given = (self._initials if is_initial(name) else self._given)[given]
        with_family = len(self._starting_with(f"{family} "))
        return with_given * with_family / max(len(self._names), _MIN_NAMES)

    def _starting_with(self, start: str) -> range:
        return range(
            bisect_left(self._names, start), bisect_left(self._names, f"{start}\U0010ffff")
        )


def is_initial(name: str) -> bool:
    return name[-2] == " "


class _Papers(Sequence[Paper]):
    """Makes a `Paper` only when one is asked for."""

    def __init__(self, records: list[bytes]) -> None:
        self._records = records

    def __len__(self) -> int:
        return len(self._records)

    @overload
    def __getitem__(self, row: int) -> Paper: ...
    @overload
    def __getitem__(self, row: slice) -> list[Paper]: ...
    def __getitem__(self, row: int | slice) -> Paper | list[Paper]:
        chosen = self._records[row]
        return list(map(unpack, chosen)) if isinstance(chosen, list) else unpack(chosen)


def _positions(table: Integers, values: Integers) -> Integers:
    """The position of each value in a sorted table, or -1."""
    positions = np.minimum(np.searchsorted(table, values), len(table) - 1)
    return np.where(table[positions] == values, positions, -1)


def select_columns(matrix: csr_array, hashes: Integers) -> csr_array:
    """`matrix[:, hashes]`, for which SciPy makes a table of all 2²⁴ columns."""
    if matrix.nnz > _WORTH_A_TABLE:
        return matrix[:, hashes]
    columns = _positions(hashes, matrix.indices)
    is_kept = columns >= 0
    ends = np.concatenate([[0], is_kept.cumsum()])[matrix.indptr]
    parts = matrix.data[is_kept], columns[is_kept].astype(np.int32), ends.astype(np.int32)
    return csr_array(parts, shape=(matrix.shape[0], len(hashes)))


def unit_rows(matrix: csr_array) -> csr_array:
    return csr_array(normalize(matrix)) if matrix.nnz else matrix
