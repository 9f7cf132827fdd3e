"""Papers as TF-IDF vectors over words, and over pairs of words that no stop word separates.

scikit-learn fits the weights. Counting is done here, on arrays of word numbers, because it is
several times faster than a vectoriser and lets a cached index rank without importing scikit-learn.
"""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from recommender.paper import Paper
from recommender.text.cleaning import fold

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

_BREAK = "."  # a token that is in no vocabulary, so that no pair spans it
_NO_WORD = -1
_SMALL_CATALOG = 200  # below this, document frequencies say too little to prune by
_COMMON_SHARE = 0.5
_BATCH = 5000  # papers tokenised at once; their words are the peak of memory

_ENDS_PHRASE = '.,;:!?()[]"'
_PUNCTUATION = bytes.maketrans(
    string.punctuation.encode(),
    "".join(_BREAK if sign in _ENDS_PHRASE else " " for sign in string.punctuation).encode(),
)
_OTHER_SIGN = re.compile(r"[^\w\x00-\x7f]")
_ADDRESS = re.compile(r"https?://\S+")
# scikit-learn's stop words include these, which name subjects: "dynamical system", "few-shot".
_NOT_STOP_WORDS = {"system", "fire", "interest", "few", "side", "thin", "detail", "bill"}


def tokens(text: str) -> list[str]:
    """Folded words in order, with a break wherever punctuation ends a phrase."""
    text = fold(text)
    if "http" in text:
        text = _ADDRESS.sub(_BREAK, text)
    if not text.isascii():
        text = _OTHER_SIGN.sub(" ", text)
    return (
        text.encode(errors="ignore").translate(_PUNCTUATION).replace(b".", b" . ").decode().split()
    )


def singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is", "ias", "series")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes", "iases")) else word[:-1]


def paper_tokens(paper: Paper) -> list[str]:
    """The title counts twice."""
    title = tokens(paper.own_title)
    return [*title, _BREAK, *title, _BREAK, *tokens(paper.abstract), _BREAK]


@dataclass(frozen=True)
class Vocabulary:
    """Columns are the words in alphabetical order, then the pairs in order of their codes."""

    words: list[str]
    pairs: Integers  # first word's column × number of words + second word's column
    idf: Floats

    @classmethod
    def fit(cls, papers: Sequence[Paper]) -> tuple[Self, csr_array]:
        """The catalogue's vocabulary, and a unit-length row for each of its papers."""
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfTransformer

        stop_words = ENGLISH_STOP_WORDS - _NOT_STOP_WORDS
        seen = {token for paper in papers for token in paper_tokens(paper)}
        words = sorted(
            {singular(token) for token in seen - stop_words if _can_be_word(token)} - stop_words
        )
        small = len(papers) < _SMALL_CATALOG
        unpaired = cls(words, np.zeros(0, np.int64), np.zeros(0, np.float32))
        pairs = unpaired._pairs_in_papers(papers, at_least=1 if small else 2)
        counts = cls(words, pairs, unpaired.idf).count(papers)
        if not counts.nnz:
            return cls(words, pairs, unpaired.idf), counts

        transformer = TfidfTransformer(sublinear_tf=True).fit(counts)
        if not small:
            papers_with_term = np.bincount(counts.indices, minlength=counts.shape[1])
            transformer.idf_ = transformer.idf_ * (papers_with_term <= _COMMON_SHARE * len(papers))
        matrix = csr_array(transformer.transform(counts), dtype=np.float32)
        matrix.eliminate_zeros()
        return cls(words, pairs, transformer.idf_.astype(np.float32)), matrix

    def __len__(self) -> int:
        return len(self.words) + len(self.pairs)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.words)}

    def vectors(self, papers: Sequence[Paper]) -> csr_array:
        """A unit-length row for each paper, weighted as `fit` weights the catalogue."""
        matrix = self.count(papers)
        matrix.data = (1 + np.log(matrix.data)) * self.idf[matrix.indices]
        matrix.eliminate_zeros()
        lengths = np.sqrt(matrix.power(2).sum(axis=1))
        matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
        return matrix

    def count(self, papers: Sequence[Paper]) -> csr_array:
        starts = range(0, max(len(papers), 1), _BATCH)
        batches = [self._count_batch(papers[start : start + _BATCH]) for start in starts]
        return batches[0] if len(batches) == 1 else vstack(batches, format="csr")

    def _count_batch(self, papers: Sequence[Paper]) -> csr_array:
        rows, columns = self._word_columns(papers)
        pair_rows, codes = self._pair_codes(rows, columns)
        places = np.searchsorted(self.pairs, codes)
        known = places < len(self.pairs)
        known[known] = self.pairs[places[known]] == codes[known]
        is_word = columns != _NO_WORD
        rows = np.concatenate([rows[is_word], pair_rows[known]])
        columns = np.concatenate([columns[is_word], len(self.words) + places[known]])
        return csr_array(
            (np.ones(len(rows), np.float32), (rows.astype(np.int32), columns.astype(np.int32))),
            shape=(len(papers), len(self)),
        )

    def _word_columns(self, papers: Sequence[Paper]) -> tuple[Integers, Integers]:
        """For every token in order: its paper's row, and its word's column."""
        by_paper = [paper_tokens(paper) for paper in papers]
        flat = list(chain.from_iterable(by_paper))
        column_of = {token: self._columns.get(singular(token), _NO_WORD) for token in set(flat)}
        columns = np.fromiter(map(column_of.__getitem__, flat), np.int64, len(flat))
        return np.repeat(np.arange(len(papers)), [len(one) for one in by_paper]), columns

    def _pair_codes(self, rows: Integers, columns: Integers) -> tuple[Integers, Integers]:
        adjacent = (columns[:-1] != _NO_WORD) & (columns[1:] != _NO_WORD)
        return rows[:-1][adjacent], (columns[:-1] * len(self.words) + columns[1:])[adjacent]

    def _pairs_in_papers(self, papers: Sequence[Paper], at_least: int) -> Integers:
        found = [np.zeros(0, np.int64)]
        for start in range(0, len(papers), _BATCH):
            rows, codes = self._pair_codes(*self._word_columns(papers[start : start + _BATCH]))
            found.append(np.unique(codes * _BATCH + rows) // _BATCH)
        codes, papers_with_pair = np.unique(np.concatenate(found), return_counts=True)
        return codes[papers_with_pair >= at_least]

    def term(self, column: int) -> tuple[str, ...]:
        if column < len(self.words):
            return (self.words[column],)
        first, second = divmod(int(self.pairs[column - len(self.words)]), len(self.words))
        return self.words[first], self.words[second]


def _can_be_word(token: str) -> bool:
    return len(token) > 1 and not token.isdigit()
