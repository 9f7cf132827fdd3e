"""Evidence from the authors that a paper shares with a library."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.identity import words
from recommender.paper import Author, Paper
from recommender.ranking.arrays import Floats, rows_per_column

Name = tuple[str, str]  # the first given name or its initial, and the last word of the family name

_SUFFIXES = {"jr", "sr", "ii", "iii"}
_DOUBT_PER_NAMESAKE = 5
_CREDIBLE_NAMESAKES = 0.02
_FIRST_AUTHOR = 2
_SMALL_TEAM = 3
_SATURATION = 4
_RARITY_SCALE = 8  # about the inverse document frequency of an author of a few papers
_MOST_AUTHORS = 30  # of one entry: a collaboration's thousands are not whom the user reads
_SMALL_CATALOG_NAMES = 2000  # in fewer names, every one would look common


def _name(author: Author) -> Name | None:
    given_names, family_name = author.given, author.family.lower()
    whole = given_names + family_name
    if (
        len(given_names) > 2
        and whole.isascii()
        and whole.isalpha()
        and family_name not in _SUFFIXES
    ):
        return (given_names.lower(), family_name) if family_name else None  # most names: faster
    given, family = words(given_names), words(family_name)
    if family and family[-1] in _SUFFIXES:  # taken for the family name by some sources
        rest = given + family[:-1]
        given, family = rest[:-1], rest[-1:]
    if not given or not family:
        return None
    run_of_initials = len(given[0]) == 2 and given_names[:2].isupper()
    return given[0][0] if run_of_initials else given[0], family[-1]


def _names(paper: Paper) -> list[Name]:
    return list(dict.fromkeys(filter(None, map(_name, paper.authors))))


@dataclass(frozen=True)
class Tally:
    """What some entries have of the catalogue's names."""

    matches: Floats  # for each name
    entries_by_name: dict[Name, set[int]]  # full names only
    middle_initials: dict[Name, set[str]]


@dataclass(frozen=True)
class SharedAuthors:
    evidence: Floats  # for each paper, from 0 towards 1
    tallies: tuple[Tally, ...]
    scorer: "AuthorScorer"

    def credible(self, paper: Paper) -> tuple[str, ...]:
        """The paper's authors who are very likely the same people as in the library.

        The name must be rare, or stand beside another of the paper's names in one entry.
        """
        shared = {
            author.name: (name, entries)
            for author in paper.authors
            if (name := _name(author))
            and (entries := self._entries_with(name))
            and not self._differs(author, name)
        }
        together = Counter(entry for _, entries in shared.values() for entry in entries)
        return tuple(
            shown
            for shown, (name, entries) in shared.items()
            if self.scorer.namesakes(name) < _CREDIBLE_NAMESAKES
            or any(together[entry] > 1 for entry in entries)
        )

    def _entries_with(self, name: Name) -> list[tuple[int, int]]:
        found = (tally.entries_by_name.get(name, ()) for tally in self.tallies)
        return [(number, row) for number, rows in enumerate(found) for row in rows]

    def _differs(self, author: Author, name: Name) -> bool:
        """Whether the library only knows this name with other middle names."""
        middles = {one for tally in self.tallies for one in tally.middle_initials.get(name, ())}
        return bool(middles) and _middle_initial(author) not in {"", *middles}


def _middle_initial(author: Author) -> str:
    return "".join(words(author.given)[1:2])[:1]


class AuthorScorer:
    """evidence = tanh(Σ rarity × log(1 + matches) / √authors / 4), over a paper's authors.

    A match counts 1 / (1 + 5 × namesakes), so "Wei Wang" and a bare initial count for little.
    The first author counts twice.
    """

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._columns: dict[Name, int] = {}
        by_paper = [
            [self._columns.setdefault(name, len(self._columns)) for name in _names(paper)]
            for paper in papers
        ]
        self._given = Counter(given for given, _ in self._columns if len(given) > 1)
        self._given.update(given[0] for given, _ in self._columns)
        self._family = Counter(family for _, family in self._columns)
        self._by_initial: defaultdict[Name, list[int]] = defaultdict(list)
        for (given, family), column in self._columns.items():
            self._by_initial[given[0], family].append(column)

        sizes = np.array(list(map(len, by_paper)))
        columns = np.array([column for paper in by_paper for column in paper], dtype=np.int32)
        self._matrix = csr_array(
            (
                np.repeat(1 / np.sqrt(np.maximum(sizes, 1)), sizes),
                columns,
                np.r_[0, sizes.cumsum()],
            ),
            shape=(len(papers), len(self._columns)),
        )
        rarity = (np.log(len(papers) / rows_per_column(self._matrix)) + 1) / _RARITY_SCALE
        self._matrix.data *= rarity[columns]
        self._matrix.data[self._matrix.indptr[:-1][sizes > 0]] *= _FIRST_AUTHOR

    def namesakes(self, name: Name) -> float:
        """How many of the catalogue's people would have this name by chance."""
        names = max(len(self._columns), _SMALL_CATALOG_NAMES)
        return self._given[name[0]] * self._family[name[1]] / names

    def compare(self, *tallies: Tally) -> SharedAuthors:
        matches = sum(tally.matches for tally in tallies)
        return SharedAuthors(np.tanh(self._matrix @ np.log1p(matches) / _SATURATION), tallies, self)

    def tally(self, entries: Sequence[Paper], weights: Floats) -> Tally:
        by_name: defaultdict[Name, set[int]] = defaultdict(set)
        middle_initials: defaultdict[Name, set[str]] = defaultdict(set)
        for row, entry in enumerate(entries):
            for author in entry.authors[:_MOST_AUTHORS]:
                name = _name(author)
                if name and (
                    name in self._columns or name in self._by_initial or name[::-1] in self._columns
                ):
                    by_name[name].add(row)
                    if " " in author.given:
                        middle_initials[name].add(_middle_initial(author))

        # An entry says less about each of its authors the more of them it has.
        team_sizes = np.array([max(len(entry.authors), _SMALL_TEAM) for entry in entries])
        weight_of = (weights * np.sqrt(_SMALL_TEAM / team_sizes)).tolist()
        matches = np.zeros(len(self._columns))
        in_full: dict[Name, set[int]] = {}
        for name, rows in by_name.items():
            if len(name[0]) == 1:
                columns = self._by_initial.get(name, [])
            else:
                # Some sources give the family name first.
                name = name if name in self._columns else (name[1], name[0])
                columns = [self._columns[name]] if name in self._columns else []
                in_full.setdefault(name, set()).update(rows)
            for column in columns:
                doubt = (1 + _DOUBT_PER_NAMESAKE * self.namesakes(name)) * len(columns)
                matches[column] += sum(map(weight_of.__getitem__, rows)) / doubt
        return Tally(matches, in_full, middle_initials)
