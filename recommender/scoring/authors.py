"""A boost from the authors that a paper shares with a library, and the names that explain it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, lil_array

from recommender.arrays import Floats, Mask
from recommender.counts import author_name
from recommender.identity import NameLikeness, same_person
from recommender.index import is_initial
from recommender.paper import Author, Paper
from recommender.profile import Profile
from recommender.scoring.scorer import Marks

_BOOST = 2
_ON_TOPIC = 0.12  # the cosine to an interest from which a paper counts as fully on its topic
_NAMESAKE_DISCOUNT = 5
_RARE_NAME = 0.02  # expected namesakes
_MAX_AUTHORS = 30  # counted for one entry, since a large collaboration can list thousands
_SMALL_TEAM = 3
_SATURATION = 32  # four times the idf of an author of a few papers

# For each name, the positions of the entries that have it, with the author as each spells it.
_Names = dict[str, dict[int, Author]]


class AuthorScorer:
    """score = 1 + 2 × on_topic × tanh(Σ idf × log(1 + matches) / √authors / 32), over the authors.

    A match counts 1 / (1 + 5 × namesakes), so "Wei Wang" and a bare initial count for little.
    Names collide, so they only strengthen a paper that is close to one of the interests.
    """

    def __init__(self, profile: Profile) -> None:
        self._profile, self._authors = profile, profile.index.authors
        self._names = _names_in(profile.entries)
        self._matches = self._count(profile.entries, self._names, profile.weights)
        self._on_topic = np.minimum(profile.closeness.cosines / _ON_TOPIC, 1) ** 2

    def score(self, marks: Marks) -> Floats:
        liked = self._count(marks.liked, _names_in(marks.liked), marks.like_weights)
        weights = np.log1p((self._matches + liked).toarray()[0]) * self._authors.idf
        evidence = np.tanh(self._authors.matrix @ weights / _SATURATION)
        return np.asarray(1 + _BOOST * evidence * self._on_topic, np.float32)

    def reasons(self, marks: Marks, papers: list[Paper]) -> Iterator[tuple[str, ...]]:
        """An author is named only if the name is rare, or shares an entry with a co-author's."""
        weights, liked = (
            self._profile.weights,
            _names_in(marks.liked, start=len(self._profile.entries)),
        )
        for paper in papers:
            entries_of = {}
            for author in paper.authors:
                name = author_name(author)
                known = self._names.get(name, {}) | liked.get(name, {})
                entries_of[author] = [
                    entry
                    for entry, other in known.items()
                    if (entry >= len(weights) or weights[entry])
                    and same_person(author, other, NameLikeness.FULL)
                ]
            shared = Counter(entry for entries in entries_of.values() for entry in entries)
            yield tuple(
                author.name
                for author, entries in entries_of.items()
                if entries
                and (self._is_rare(author_name(author)) or any(shared[one] > 1 for one in entries))
            )

    @cached_property
    def by_known_authors(self) -> Mask:
        """The papers with a rare name from the library, or with two names from one of its entries.

        A common name alone is no evidence: it would hide the papers of everyone called Wei Wang.
        """
        papers = self._authors.matrix.sign()
        teams = lil_array((len(self._profile.entries), papers.shape[1]), dtype=np.float32)
        for name, entries in self._names.items():
            if (columns := self._authors.columns(name)) and self._is_rare(name):
                teams[min(entries), columns] = 2
            elif columns and not is_initial(name):
                teams[list(entries), columns[0]] = 1
        return np.asarray((papers @ teams.T >= 2).sum(axis=1) > 0)

    def _is_rare(self, name: str) -> bool:
        return self._authors.namesakes(name) < _RARE_NAME

    def _count(self, entries: Sequence[Paper], names: _Names, weights: Floats) -> csr_array:
        """One row, with how often the entries have each of the catalogue's names."""
        # An entry says less about each of its authors the more of them it has.
        team_sizes = np.array([max(len(entry.authors), _SMALL_TEAM) for entry in entries])
        weight_of = (weights * np.sqrt(_SMALL_TEAM / team_sizes)).tolist()
        matches = np.zeros((1, self._authors.matrix.shape[1]), np.float32)
        for name, having in names.items():
            if columns := self._authors.columns(name):
                ambiguity = (1 + _NAMESAKE_DISCOUNT * self._authors.namesakes(name)) * len(columns)
                weight = sum(weight_of[entry] for entry in having)
                matches[0, columns.start : columns.stop] += weight / ambiguity
        return csr_array(matches)


def _names_in(entries: Sequence[Paper], start: int = 0) -> _Names:
    names: _Names = defaultdict(dict)
    for position, entry in enumerate(entries, start):
        for author in entry.authors[:_MAX_AUTHORS]:
            if name := author_name(author):
                names[name][position] = author
    return dict(names)
