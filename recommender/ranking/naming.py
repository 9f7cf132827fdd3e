"""Readable phrases for a group of a library's entries."""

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
        columns, places, inside = np.unique(
            members.indices, return_inverse=True, return_counts=True
        )
        merit = np.bincount(places, members.data, len(columns)).astype(float)
        merit *= np.sqrt(inside / (self._in_library[columns] + 2))
        merit *= 1 + _PAIR_PREFERENCE * self._description.is_pair(columns)
        best = best_first(merit)[:_TERMS_TRIED]
        terms = list(map(self._description.term, columns[best].tolist()))
        place_of = dict(zip(terms, best.tolist(), strict=True))
        uses = dict(zip(terms, inside[best].tolist(), strict=True))
        row_of_value = np.repeat(rows, np.diff(members.indptr))

        phrases: list[str] = []
        used: set[str] = set()
        for term in uses:
            if not used.isdisjoint(term):
                continue
            users = row_of_value[places == place_of[term]][:_ENTRIES_TRIED]
            whole = _completed(term, uses)
            phrases.append(
                self._spelled(whole, users) or self._spelled(term, users) or " ".join(term)
            )
            used.update(whole)
            if len(phrases) == _PHRASES:
                break
        return tuple(phrases)

    def _spelled(self, term: Term, rows: Integers) -> str:
        """As these entries spell it with the fewest capitals."""
        spellings = []
        for phrase in filter(None, (phrase_for(self._entries[row], term) for row in rows)):
            if phrase.islower():
                return phrase
            spellings.append(phrase)
        return min(spellings, key=lambda phrase: sum(map(str.isupper, phrase)), default="")


def _completed(term: Term, uses: dict[Term, int]) -> Term:
    """With the words that it mostly comes with: "support vector" gains "machine"."""
    usual = [pair for pair, count in uses.items() if len(pair) == 2 and count > 0.6 * uses[term]]
    for _ in range(3 - len(term)):
        longer = [(*term, second) for first, second in usual if first == term[-1]]
        longer += [(first, *term) for first, second in usual if second == term[0]]
        term = next(iter(longer), term)
    return term
