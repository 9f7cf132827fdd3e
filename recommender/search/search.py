"""Which papers match a search, a list's filters or an author's name."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recommender.paper import Paper
from recommender.search.database import Column, Rows, SearchDatabase
from recommender.search.filters import FILTERS, Filters
from recommender.search.grammar import (
    AllOf,
    Condition,
    Not,
    Query,
    has_quotes,
    parse_names,
    parse_query,
)
from recommender.search.people import People
from recommender.search.spelling import Phrase

Mask = NDArray[np.bool_]

LONGEST_SEARCH = 300

_SHORTEST_TITLE = 3  # words; a shorter search that equals a title is more likely a subject
_SHORTEST_SENTENCE = 3  # words
_FEW_MATCHES = 10


@dataclass(frozen=True)
class Matches:
    query: Query
    # For each paper: 4 if the search is its title, 3 if its title has the words, 2 if its text
    # has them, 1 if it takes an author's name too, and 0 if it does not match.
    closeness: NDArray[np.int64]
    # Where few papers have all the words of a sentence, those that its exclusions leave.
    may_be_similar: Mask | None = None


class SearchIndex:
    """Only whole words match. `spelling.py` says which spellings are the same word."""

    def __init__(
        self,
        papers: Sequence[Paper],
        keys: Sequence[str | int] | None = None,
        path: Path | None = None,
    ) -> None:
        """With a key for each paper that changes with its record, it is cached at `path`."""
        self._size = len(papers)
        if keys is None:
            keys, path = range(len(papers)), None
        self._database = SearchDatabase(papers, keys, path)
        self._people = People(self._database.facet)

    def prepare(self) -> None:
        """Open or build the database now, so that no search has to."""
        self._database.prepare()

    def passing(self, filters: Filters) -> Mask:
        passing = self._meeting(filters.words, self.with_term)
        for name, declared in FILTERS.items():
            if declared.accepts and (text := "\n".join(getattr(filters, name))):
                passing &= self.where(name, partial(declared.accepts, declared.parse(text)))
        return passing

    def where(self, facet: str, accepts: Callable[[str], bool]) -> Mask:
        """The papers with an accepted "distinction", "topic", "venue" or "year"."""
        return self._mask(rows for _, rows in self._database.facet(facet, accepts))

    def values(self, facet: str) -> set[str]:
        return {value for value, _ in self._database.facet(facet, bool)}

    def with_term(self, term: str, column: Column = "text", *, as_prefix: bool = False) -> Mask:
        """The papers that have a word or a phrase."""
        return self._mask([self._database.matching(Phrase(term, as_prefix=as_prefix), column)])

    def by_authors(self, lines: Iterable[str]) -> Mask:
        """By any of the people who are named."""
        return self._mask(map(self._people.rows_of, parse_names("\n".join(lines))))

    def by_author(self, name: str) -> Mask:
        return self._mask([self._people.rows_of(name)])

    def search(self, text: str, *, prefixes: bool = False) -> Matches:
        """Match a search box's text. With `prefixes`, a word may be the start of a longer one."""
        text = " ".join(text[:LONGEST_SEARCH].split())
        is_name, titled = cache(self._is_name), self._titled(text)
        query = self._parse(text, is_name, is_title=bool(titled.any()))

        @cache
        def in_title(term: str) -> Mask:
            if is_name(term):
                return self.by_author(term)
            return self.with_term(term, "title", as_prefix=prefixes)

        @cache
        def in_text(term: str) -> Mask:
            return in_title(term) | self.with_term(term, as_prefix=prefixes)

        def anywhere(term: str) -> Mask:
            is_acronym = any(letter.isupper() for letter in term[1:]) and in_text(term).any()
            if is_name(term) or (is_acronym and term.isalnum()):  # "GAN" is nobody's name
                return in_text(term)
            return in_text(term) | self.with_term(term, "authors", as_prefix=prefixes)

        def mentioned(term: str) -> Mask:
            return in_text(term) if is_name(term) else self.with_term(term)

        tiers = [self._meeting(query, has, mentioned) for has in (anywhere, in_text, in_title)]
        closeness = np.where(titled, len(tiers) + 1, np.sum(tiers, axis=0))
        if text and not query:  # only punctuation
            closeness[:] = 0

        terms = query.wanted_terms
        if len(terms) >= _SHORTEST_SENTENCE:
            has_few = int(np.count_nonzero(closeness)) < _FEW_MATCHES
        else:  # a word that no paper has is a typo or a name, and the other would rank alone
            has_few = len(terms) > 1 and not closeness.any()
            has_few = has_few and all(in_text(term).any() for term in terms)
        if has_few and not (titled.any() or has_quotes(text) or any(map(is_name, terms))):
            exclusions = AllOf(tuple(map(Not, query.unwanted)))
            return Matches(query, closeness, self._meeting(exclusions, mentioned))
        return Matches(query, closeness)

    def _parse(self, text: str, is_name: Callable[[str], bool], *, is_title: bool) -> Query:
        query = parse_query(text, is_name)
        # Punctuation inside one name: "Ek, Osa" or "Osa (Ozzy) Ek".
        is_one_name = (
            len(query.wanted) > 1
            and not query.unwanted
            and parse_names(text) == [text]
            and is_name(text)
        )
        # A pasted title may hold what looks like an exclusion: "Attention Is NOT Enough".
        return Query((text,)) if is_one_name or (is_title and query.unwanted) else query

    def _titled(self, text: str) -> Mask:
        is_long = len(text.replace("-", " ").split()) >= _SHORTEST_TITLE
        return self._mask([self._database.titled(text)] if is_long else [])

    def _is_name(self, text: str) -> bool:
        """Also of someone with no paper here, whose names would match two co-authors."""
        if self._people.is_name(text):
            return True
        if not self._people.could_be_name(text):
            return False
        # "Adam" is a subject too, and "Long Range" could be a person.
        given, family = text.split()[:: -1 if "," in text else 1]
        as_subject, as_author = self.with_term(given), self.with_term(given, "authors")
        is_beside = (as_subject & self.with_term(family)).any()
        return bool(not is_beside and as_subject.sum() <= as_author.sum())

    def _meeting(
        self,
        condition: Condition,
        having: Callable[[str], Mask],
        having_negated: Callable[[str], Mask] | None = None,
    ) -> Mask:
        """The papers that meet a condition, given those that have each term."""
        if isinstance(condition, str):
            return having(condition)
        if isinstance(condition, Not):
            return ~self._meeting(condition.part, having_negated or having)
        needs_all = isinstance(condition, AllOf)
        met = np.full(self._size, needs_all)
        for part in condition.parts:
            mask = self._meeting(part, having, having_negated)
            met = met & mask if needs_all else met | mask
        return met

    def _mask(self, any_of: Iterable[Rows]) -> Mask:
        mask = np.zeros(self._size, bool)
        for rows in any_of:
            mask[rows] = True
        return mask


def search_with_notes(text: str, noted: Sequence[tuple[Paper, str]]) -> list[bool]:
    """Whether each paper, with its note, matches a search. The start of a word is enough."""
    if not text.strip():
        return [True] * len(noted)

    def with_addresses(typed: str) -> str:
        return typed.replace("://", ":")  # or they would be skipped, as they are in abstracts

    search_index = SearchIndex(
        [replace(paper, keywords=(*paper.keywords, with_addresses(note))) for paper, note in noted]
    )
    matches = search_index.search(with_addresses(text), prefixes=True)
    return [bool(closeness) for closeness in matches.closeness]
