"""Papers as TF-IDF vectors over words, and over pairs of words that no stop word separates.

scikit-learn fits the weights. Counting is done here, on arrays of word numbers, because it is
several times faster than a vectoriser and lets a cached index rank without importing scikit-learn.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from recommender.paper import Paper
from recommender.ranking.arrays import Floats, Integers, rows_per_column, unit_rows
from recommender.ranking.tokens import as_word, paper_tokens, stop_words

Term = tuple[str, ...]

_TITLE_COUNTS = 2
_SMALL_CATALOG = 200  # below this, too few pairs repeat to prune by, and any word can be common
_COMMON_SHARE = 0.5
_BATCH = 4096  # papers tokenised at once; their tokens are the peak of memory
_USUAL_WORDS = 5000
_FEW_PAPERS = 20
_NO_WORD = -1
_PAIR_BASE = 1 << 24  # a pair's code is first word × this + second word


@dataclass(frozen=True)
class _Occurrences:
    """Every use of a word or of a pair, and the text that it is in: 2 × paper, + 1 in abstracts."""

    word_texts: Integers
    words: Integers
    pair_texts: Integers
    pairs: Integers

    def repeated_pairs(self) -> Integers:
        """The code of each pair, once for each paper of the batch that has it."""
        marked = np.sort(self.pairs * _BATCH + self.pair_texts // 2)
        return marked[np.diff(marked, prepend=-1) > 0] // _BATCH


class _Words(dict[str, int]):
    """Tokens to the numbers of their words. A new word is numbered after those already known."""

    def __init__(self, known: dict[str, int], ignored: frozenset[str]) -> None:
        super().__init__()
        self._known = known
        self._ignored = ignored
        self.added: dict[str, int] = {}

    def occurrences(self, papers: Sequence[Paper]) -> list[_Occurrences]:
        starts = range(0, max(len(papers), 1), _BATCH)
        return [self._in_batch(papers[start : start + _BATCH]) for start in starts]

    def _in_batch(self, papers: Sequence[Paper]) -> _Occurrences:
        by_text = [text for paper in papers for text in paper_tokens(paper)]
        tokens = chain.from_iterable(by_text)
        words = np.fromiter(map(self.__getitem__, tokens), np.int32)
        texts = np.repeat(np.arange(len(by_text), dtype=np.int32), list(map(len, by_text)) or 0)
        is_word = words != _NO_WORD
        paired = np.flatnonzero(is_word[:-1] & is_word[1:])
        pairs = words[paired].astype(np.int64) * _PAIR_BASE + words[paired + 1]
        return _Occurrences(texts[is_word], words[is_word], texts[paired], pairs)

    def __missing__(self, token: str) -> int:
        word = as_word(token, self._ignored)
        if word is None:
            number = _NO_WORD
        elif word in self._known:
            number = self._known[word]
        else:
            number = self.added.setdefault(word, len(self._known) + len(self.added))
        self[token] = number
        return number


def _pairs_in(batches: list[_Occurrences], at_least: int) -> Integers:
    found = np.concatenate([batch.repeated_pairs() for batch in batches])
    codes, papers = np.unique(found, return_counts=True)
    frequent: Integers = codes[papers >= at_least]
    return frequent


def _places(codes: Integers, table: Integers) -> Integers:
    """Where each code is in a sorted table, or -1."""
    if not len(table):
        return np.full(len(codes), -1)
    places = np.minimum(np.searchsorted(table, codes), len(table) - 1)
    return np.where(table[places] == codes, places, -1)


def _counts(
    batch: _Occurrences, words: Integers, pairs: Integers, shape: tuple[int, int]
) -> tuple[csr_array, csr_array]:
    """Counts in whole papers and in titles, given the column of each use (-1: none)."""
    texts = np.concatenate([batch.word_texts, batch.pair_texts[pairs >= 0]])
    columns = np.concatenate([words, pairs[pairs >= 0]]).astype(np.int32)
    in_title = texts % 2 == 0
    amounts = np.where(in_title, _TITLE_COUNTS, 1).astype(np.float32)
    return (
        csr_array((amounts, (texts // 2, columns)), shape=shape),
        csr_array((amounts[in_title], (texts[in_title] // 2, columns[in_title])), shape=shape),
    )


@dataclass(frozen=True)
class Vocabulary:
    """The catalogue's terms. Columns are the words, then the pairs in order of their codes."""

    words: list[str]
    pairs: Integers
    idf: Floats
    ignored: frozenset[str]

    @classmethod
    def fit(cls, papers: Sequence[Paper]) -> tuple[Self, csr_array]:
        """The vocabulary, and a unit-length row for each paper."""
        from sklearn.feature_extraction.text import TfidfTransformer  # slow to import

        ignored = stop_words()
        numbering = _Words({}, ignored)
        batches = numbering.occurrences(papers)
        words, small = list(numbering.added), len(papers) < _SMALL_CATALOG
        pairs = _pairs_in(batches, at_least=1 if small else 2)
        parts = []
        for number, batch in enumerate(batches):
            places = _places(batch.pairs, pairs)
            shape = (min(len(papers) - number * _BATCH, _BATCH), len(words) + len(pairs))
            pair_columns = np.where(places < 0, -1, len(words) + places)
            parts.append(_counts(batch, batch.words, pair_columns, shape)[0])
        counts = vstack(parts, format="csr")
        if not words:
            return cls(words, pairs, np.zeros(0, np.float32), ignored), counts

        transformer = TfidfTransformer(sublinear_tf=True).fit(counts)
        if not small:
            transformer.idf_ *= rows_per_column(counts) <= _COMMON_SHARE * len(papers)
        matrix = csr_array(transformer.transform(counts), dtype=np.float32)
        matrix.eliminate_zeros()
        return cls(words, pairs, transformer.idf_.astype(np.float32), ignored), matrix

    def __len__(self) -> int:
        return len(self.idf)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.words)}

    @cached_property
    def _usual_tokens(self) -> dict[str, int]:
        """The common words and their plurals, so that each library need not look them up."""
        common = np.argsort(self.idf[: len(self.words)], kind="stable")[:_USUAL_WORDS].tolist()
        numbering = _Words(self._columns, self.ignored)
        tokens = (self.words[column] + ending for column in common for ending in ("", "s"))
        return {token: numbering[token] for token in tokens if numbering[token] < len(self.words)}

    def describe(self, papers: Sequence[Paper]) -> "Description":
        """Other papers, such as a library's, weighted as the catalogue is."""
        numbering = _Words(self._columns, self.ignored)
        if len(papers) > _FEW_PAPERS:
            numbering.update(self._usual_tokens)
        batches = numbering.occurrences(papers)
        own_words = list(numbering.added)
        own_pairs = _pairs_in(batches, at_least=2)
        own_pairs = own_pairs[_places(own_pairs, self.pairs) < 0]
        first_own_pair = len(self) + len(own_words)
        rarest = self.idf.max(initial=1)
        idf = np.concatenate([self.idf, np.full(len(own_words) + len(own_pairs), rarest)])

        parts = []
        for number, batch in enumerate(batches):
            known, own = _places(batch.pairs, self.pairs), _places(batch.pairs, own_pairs)
            pairs = np.select(
                [known >= 0, own >= 0], [len(self.words) + known, first_own_pair + own], -1
            )
            words = batch.words + len(self.pairs) * (batch.words >= len(self.words))
            shape = (min(len(papers) - number * _BATCH, _BATCH), len(idf))
            parts.append(_counts(batch, words, pairs, shape))
        whole, titles = (
            _weighted(vstack(counts, format="csr"), idf) for counts in zip(*parts, strict=True)
        )
        return Description(whole, titles, self, own_words, own_pairs)


def _weighted(counts: csr_array, idf: Floats) -> csr_array:
    counts.data = ((1 + np.log(counts.data)) * idf[counts.indices]).astype(np.float32)
    counts.eliminate_zeros()
    return unit_rows(counts)


@dataclass(frozen=True)
class Description:
    """Unit-length rows, with the catalogue's columns and then one for each term that it lacks.

    Those terms name a library's topics, and keep an entry on supernovae from being taken for its
    few everyday words.
    """

    whole: csr_array
    titles: csr_array
    vocabulary: Vocabulary
    own_words: list[str]
    own_pairs: Integers

    def is_pair(self, columns: Integers) -> Integers:
        known, first_own_pair = len(self.vocabulary), len(self.vocabulary) + len(self.own_words)
        is_known_pair = (columns >= len(self.vocabulary.words)) & (columns < known)
        return (is_known_pair | (columns >= first_own_pair)).astype(np.int8)

    def term(self, column: int) -> Term:
        words, known = len(self.vocabulary.words), len(self.vocabulary)
        if column < words:
            return (self._word(column),)
        if column < known:
            code = self.vocabulary.pairs[column - words]
        elif column < known + len(self.own_words):
            return (self.own_words[column - known],)
        else:
            code = self.own_pairs[column - known - len(self.own_words)]
        return tuple(map(self._word, divmod(int(code), _PAIR_BASE)))

    def _word(self, number: int) -> str:
        known = self.vocabulary.words
        return known[number] if number < len(known) else self.own_words[number - len(known)]
