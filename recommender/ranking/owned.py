"""Finding the catalogue's papers that a library already has."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from recommender.identity import authors_agree, lookup_keys, nearly_same
from recommender.paper import Paper

_RARE_SHARE = 0.01
_RARE_AT_LEAST = 20
_COVERED = 0.5  # the share of an entry's rare terms that a version of it must have
_DISTINCT_TITLE_WORDS = 6


class OwnedFinder:
    def __init__(self, papers: Sequence[Paper], matrix: csr_array) -> None:
        self._papers = papers
        self._rows_by_key: defaultdict[str, list[int]] = defaultdict(list)
        for row, paper in enumerate(papers):
            for key in lookup_keys(paper):
                self._rows_by_key[key].append(row)
        # Only rare terms are searched: they find a version as well, at a small part of the cost.
        papers_with_term = np.bincount(matrix.indices, minlength=matrix.shape[1])
        self._is_rare = papers_with_term <= max(_RARE_AT_LEAST, _RARE_SHARE * len(papers))
        self._rows_by_term = csr_array(self._rare_part(matrix).T > 0, dtype=np.float32)

    def rows(self, library: Sequence[Paper], *vectors: csr_array) -> set[int]:
        """The rows of the owned papers. Each of `vectors` has a row for each entry."""
        owned = {
            row
            for entry in library
            for key in lookup_keys(entry)
            for row in self._rows_by_key.get(key, ())
            if not key.startswith("title:") or _is_same_by_title(entry, self._papers[row])
        }
        candidates = {pair for matrix in vectors for pair in self._candidates(matrix)}
        return owned | {
            row
            for entry, row in candidates
            if row not in owned and nearly_same(library[entry], self._papers[row])
        }

    def _rare_part(self, matrix: csr_array) -> csr_array:
        rare = matrix.copy()
        rare.data *= self._is_rare[rare.indices]
        rare.eliminate_zeros()
        return rare

    def _candidates(self, vectors: csr_array) -> Iterator[tuple[int, int]]:
        """Pairs of an entry and a paper that has most of the entry's rare terms."""
        weights = self._rare_part(vectors).power(2)
        shared = (weights @ self._rows_by_term).tocoo()
        # With one rare term, every paper that has it would be a candidate.
        distinct = np.diff(weights.indptr) > 1
        close = (shared.data > _COVERED * weights.sum(axis=1)[shared.row]) & distinct[shared.row]
        return zip(shared.row[close].tolist(), shared.col[close].tolist(), strict=True)


def _is_same_by_title(entry: Paper, paper: Paper) -> bool:
    """A long title is proof enough; submissions are saved with "Anonymous" for an author."""
    return len(paper.title.split()) >= _DISTINCT_TITLE_WORDS or authors_agree(entry, paper)
