"""Which papers have certain words or authors."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from anyascii import anyascii

from recommender.errors import BibscoutError
from recommender.identity import words
from recommender.paper import Paper
from recommender.ranking.arrays import Mask
from recommender.ranking.tokens import BREAK, singular, tokens

Words = tuple[str, ...]

_HYPHENATED = re.compile(r"\b\w++(?:-\w++)+")
_OR = re.compile(r"\s+OR\s+")
_LONGEST_QUERY = 300
_QUOTED_OR_WORD = re.compile(r'(-?)(?:["“]([^"”]+)["”]|(\S+))')


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A term is a word or a phrase, or several with OR between them."""

    require: tuple[str, ...] = ()  # every one of these terms
    exclude: tuple[str, ...] = ()  # none of these
    follow: tuple[str, ...] = ()  # authors, whose papers come first
    venues: tuple[str, ...] = ()  # any one of these
    topic: str = ""  # with its subtopics
    distinction: str = ""

    def __post_init__(self) -> None:
        for text in (*self.require, *self.exclude, *self.follow):
            if not all(map(words, _OR.split(text))):
                raise BibscoutError(
                    f"“{text}” has nothing to look for; give a word or a name, or leave it out."
                )


def search_terms(query: str) -> tuple[list[str], list[str]]:
    """From a search box, the words and “phrases” that are wanted, and those after a minus."""
    wanted: list[str] = []
    unwanted: list[str] = []
    for minus, phrase, word in _QUOTED_OR_WORD.findall(query[:_LONGEST_QUERY]):
        if words(phrase or word):
            (unwanted if minus else wanted).append(" ".join((phrase or word).split()))
    return _OR.sub(" OR ", "\n".join(wanted)).splitlines(), unwanted


class Finder:
    """Case, accents, hyphens and plurals do not matter, and only whole words match."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._papers = papers

    def passing(self, filters: Filters) -> Mask:
        passing = self.with_terms(filters.require)
        for term in filters.exclude:
            passing &= ~self.with_terms([term])
        if filters.venues or filters.topic or filters.distinction:
            passing &= np.array([_has_facts(paper, filters) for paper in self._papers], bool)
        return passing

    def with_terms(self, terms: Iterable[str]) -> Mask:
        """In the title, the abstract or the keywords."""
        found = np.ones(len(self._papers), bool)
        for term in terms:
            found &= _having(term, self._texts)
        return found

    def search(self, terms: Iterable[str]) -> tuple[Mask, Mask]:
        """The papers that have every term, and those whose title and authors have them all."""
        anywhere, in_heading = np.ones((2, len(self._papers)), bool)
        for term in terms:
            heading = _having(term, self._headings)
            in_heading &= heading
            anywhere &= heading | _having(term, self._texts)
        return anywhere, in_heading

    def by_authors(self, names: Iterable[str]) -> Mask:
        """By any of them. The family name may come first or last, and others may be initials."""
        found = np.zeros(len(self._papers), bool)
        for wanted in map(_plain_words, names):
            for last_word in set(wanted):
                for row, given, family in self._names_by_family.get(last_word, ()):
                    found[row] |= _is_person(wanted, given, family)
        return found

    def prepare(self) -> None:
        _ = self._texts, self._headings, self._names_by_family

    @cached_property
    def _texts(self) -> list[str]:
        return _searchable([one.own_title, one.abstract, *one.keywords] for one in self._papers)

    @cached_property
    def _headings(self) -> list[str]:
        def heading(paper: Paper) -> list[str]:
            names = [author.name for author in paper.authors]
            return [paper.own_title, *names, *(anyascii(one) for one in names if not one.isascii())]

        return _searchable(map(heading, self._papers))

    @cached_property
    def _names_by_family(self) -> dict[str, list[tuple[int, Words, Words]]]:
        """The paper's row, the given names and the family name, by that name's last word."""
        found = defaultdict(list)
        for row, paper in enumerate(self._papers):
            for author in paper.authors:
                if family := _plain_words(author.family):
                    found[family[-1]].append((row, _plain_words(author.given), family))
        return found


def _comparable(documents: Iterable[str]) -> list[str]:
    known_singular = cache(singular)
    return [
        f" {' '.join(map(known_singular, tokens(text))).strip(BREAK + ' ')} " for text in documents
    ]


def _searchable(documents: Iterable[list[str]]) -> list[str]:
    """With each hyphenated word once more in one piece, as others write it."""
    texts = map(BREAK.join, documents)
    return _comparable(
        BREAK.join([text, *(one.replace("-", "") for one in _HYPHENATED.findall(text))])
        for text in texts
    )


def _having(term: str, texts: list[str]) -> Mask:
    found = np.zeros(len(texts), bool)
    spellings = {spelt for one in _OR.split(term) for spelt in (one, one.replace("-", ""))}
    for phrase in _comparable(spellings):
        found |= np.array([phrase in text for text in texts], bool)
    return found


def _plain_words(name: str) -> Words:
    """As typed on a keyboard without ø or ł, which dropping accents does not reach."""
    return tuple(words(anyascii(name)))


def _is_person(wanted: Words, given: Words, family: Words) -> bool:
    """Middle names count only where both have them."""
    rest = list(wanted)
    for word in family:
        if word in rest:
            rest.remove(word)
    if rest and not given:
        return False
    return "".join(rest) == "".join(given) or all(
        one == other or (one[0] == other[0] and min(len(one), len(other)) == 1)
        for one, other in zip(rest, given, strict=False)
    )


def _has_facts(paper: Paper, filters: Filters) -> bool:
    venue = (paper.venue or paper.container).lower()
    return (
        (not filters.venues or venue in map(str.lower, filters.venues))
        and (not filters.topic or f"{paper.topic} › ".startswith(f"{filters.topic} › "))
        and (not filters.distinction or filters.distinction in paper.distinctions)
    )
