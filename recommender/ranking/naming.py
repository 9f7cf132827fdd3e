"""Readable phrases for a group of a library's entries."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from recommender.paper import Paper
from recommender.ranking.arrays import Integers, best_first, rows_per_column
from recommender.ranking.phrases import phrase_for
from recommender.ranking.terms import Description, Term

_PHRASES = 5
_PAIR_PREFERENCE = 1.0  # "random forests" names a topic better than "random"
_TERMS_TRIED = 40
_ENTRIES_TRIED = 3


class Namer:
    def __init__(
        self, entries: Sequence[Paper], vectors: csr_array, description: Description
    ) -> None:
        self._entries = entries
        self._vectors = vectors
        self._description = description
        self._in_library = rows_per_column(vectors)

    def phrases(self, rows: Integers) -> tuple[str, ...]:
        """From the terms that weigh most in these entries and are rare in the others."""
        members = self._vectors[rows]
        inside = rows_per_column(members)
        columns = np.flatnonzero(inside)
        merit = members.sum(axis=0)[columns] * np.sqrt(
            inside[columns] / (self._in_library[columns] + 2)
        )
        merit *= 1 + _PAIR_PREFERENCE * self._description.is_pair(columns)
        best = columns[best_first(merit)[:_TERMS_TRIED]].tolist()
        column_of = {self._description.term(column): column for column in best}
        uses = {term: int(inside[column]) for term, column in column_of.items()}
        row_of_value = np.repeat(rows, np.diff(members.indptr))

        phrases: list[str] = []
        used: set[str] = set()
        for term in uses:
            if not used.isdisjoint(term):
                continue
            users = row_of_value[members.indices == column_of[term]][:_ENTRIES_TRIED]
            whole = _completed(term, uses)
            found = (phrase_for(self._entries[row], one) for one in (whole, term) for row in users)
            phrases.append(min(filter(None, found), key=_awkwardness, default=" ".join(term)))
            used.update(whole)
            if len(phrases) == _PHRASES:
                break
        return tuple(phrases)


def _awkwardness(phrase: str) -> tuple[int, int]:
    """The whole phrase is best, and then the spelling with the fewest capitals."""
    return -len(re.findall(r"\w+", phrase)), sum(map(str.isupper, phrase))


def _completed(term: Term, uses: dict[Term, int]) -> Term:
    """With the words that it mostly comes with: "support vector" gains "machine"."""
    usual = [pair for pair, count in uses.items() if len(pair) == 2 and count > 0.6 * uses[term]]
    for _ in range(3 - len(term)):
        longer = [(*term, second) for first, second in usual if first == term[-1]]
        longer += [(first, *term) for first, second in usual if second == term[0]]
        term = next(iter(longer), term)
    return term
