"""Which papers match a parsed query, a list's filters or an author's name."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from cachetools import LRUCache, cachedmethod
from cachetools.keys import methodkey

from recommender.index.arrays import Integers, Mask
from recommender.paper import Paper
from recommender.search.filters import FILTERS, Filters
from recommender.search.grammar import WordQuery, parse_names, parse_query
from recommender.search.people import People
from recommender.search.search_segment import Column, SearchSegment, title_key
from recommender.search.spelling import Phrase

LONGEST_SEARCH = 300

_SHORTEST_TITLE = 3  # words; a shorter search that equals a title is more likely a subject
_CACHED_BYTES = 16_000_000
_BYTES_OF_KEY = 500


class SearchIndex:
    """Only whole words match. `spelling.py` says which spellings are the same word."""

    def __init__(self, segments: Sequence[tuple[SearchSegment, Integers]], size: int) -> None:
        """Each segment comes with its papers' rows among `size`, and -1 for a removed paper."""
        self._segments, self._size = segments, size
        # Lists ask for the same words and names on every page.
        self._found: LRUCache[object, Integers] = LRUCache(
            _CACHED_BYTES, getsizeof=lambda rows: rows.nbytes + _BYTES_OF_KEY
        )
        self._lock = threading.Lock()

    @classmethod
    def of(cls, papers: Sequence[Paper], path: Path | None = None) -> Self:
        return cls([(SearchSegment(papers, path), np.arange(len(papers)))], len(papers))

    def passing(self, filters: Filters) -> Mask:
        query = filters.words
        passing = self._with_all(query, self._rows_with) & ~self._mask(
            map(self._rows_with, query.unwanted)
        )
        for name, declared in FILTERS.items():
            if declared.accepts and (text := "\n".join(getattr(filters, name))):
                passing &= self.where(name, partial(declared.accepts, declared.parse(text)))
        return passing

    def where(self, facet: str, accepts: Callable[[str], bool]) -> Mask:
        """The papers with an accepted "distinction", "topic", "venue" or "year"."""
        return self._mask(rows for _, rows in self._keys(facet, accepts))

    def values(self, facet: str) -> set[str]:
        return {value for value, _ in self._keys(facet, bool)}

    def with_terms(self, terms: Iterable[str]) -> Mask:
        """In the title, the abstract or the keywords."""
        return self._with_all(WordQuery(tuple((term,) for term in terms)), self._rows_with)

    def by_authors(self, lines: Iterable[str]) -> Mask:
        """By any of the people who are named."""
        return self._mask(map(self._rows_by, parse_names("\n".join(lines))))

    def by_author(self, name: str) -> Mask:
        return self._mask([self._rows_by(name)])

    def parse_search(self, text: str) -> WordQuery:
        """A search box's text, in which these papers' authors' names stay together."""
        text = " ".join(text[:LONGEST_SEARCH].split())
        query = parse_query(text, self._is_name)
        # Punctuation inside one name: "Ek, Osa" or "Osa (Ozzy) Ek".
        if (
            len(query.wanted) > 1
            and not query.unwanted
            and parse_names(text) == [text]
            and self._people.is_name(text)
        ):
            return WordQuery(((text,),))
        # A pasted title may hold what looks like an exclusion: "Attention Is NOT Enough".
        if query.wanted and query.unwanted and self.titled(text).any():
            return WordQuery(((text,),))
        return query

    def search(self, query: WordQuery, *, prefixes: bool = False) -> tuple[Mask, Mask]:
        """The papers that match, and those that match in their titles and authors alone.

        With `prefixes`, a wanted word may be the start of a longer one.
        """
        in_heading, anywhere = {}, {}
        for term in query.wanted_terms:
            in_heading[term] = (
                self._rows_by(term)
                if self._is_name(term)
                else self._rows_with(term, "heading", prefixes)
            )
            in_text = self._rows_with(term, "text", prefixes)
            anywhere[term] = np.concatenate([in_heading[term], in_text])
        found = self._with_all(query, anywhere.__getitem__)
        for term in query.unwanted:
            found[self._rows_with(term)] = False
            if self._is_name(term):
                found[self._rows_by(term)] = False
        return found, self._with_all(query, in_heading.__getitem__)

    def titled(self, text: str) -> Mask:
        """The papers whose whole title is this text."""
        key = title_key(text)
        if len(key.split()) < _SHORTEST_TITLE:
            return self._mask([])
        return self._mask([self._rows(lambda segment: segment.with_key("title", key))])

    def prepare(self) -> None:
        """Open or build every segment now, so that no search has to."""
        for segment, _ in self._segments:
            segment.prepare()

    @property
    def _people(self) -> People:
        return People(self._keys)

    def _is_name(self, text: str) -> bool:
        """Also of someone with no paper here, whose names would match two co-authors."""
        return self._people.is_name(text) or (
            self._people.could_be_name(text) and not len(self._rows_with(text.split()[0]))
        )

    @cachedmethod(lambda self: self._found, partial(methodkey, of="words"), lambda self: self._lock)
    def _rows_with(self, term: str, column: Column = "text", as_prefix: bool = False) -> Integers:
        phrase = Phrase(term, as_prefix=as_prefix)
        return self._rows(lambda segment: segment.matching(phrase, column))

    @cachedmethod(lambda self: self._found, partial(methodkey, of="names"), lambda self: self._lock)
    def _rows_by(self, name: str) -> Integers:
        return self._people.rows_of(name)

    def _rows(self, positions_in: Callable[[SearchSegment], Integers]) -> Integers:
        found = np.concatenate([rows[positions_in(segment)] for segment, rows in self._segments])
        return found[found >= 0].astype(np.int32)

    def _keys(self, kind: str, accepts: Callable[[str], bool]) -> Iterator[tuple[str, Integers]]:
        """The accepted keys that some paper still has, with rows. Each segment gives its own."""
        for segment, rows in self._segments:
            for key, positions in segment.keys(kind, accepts):
                found = rows[positions]
                if len(found := found[found >= 0]):
                    yield key, found

    def _with_all(self, query: WordQuery, rows_with: Callable[[str], Integers]) -> Mask:
        found = np.ones(self._size, bool)
        for group in query.wanted:
            found &= self._mask(map(rows_with, group))
        return found

    def _mask(self, any_of: Iterable[Integers]) -> Mask:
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

    search_index = SearchIndex.of(
        [replace(paper, keywords=(*paper.keywords, with_addresses(note))) for paper, note in noted]
    )
    query = search_index.parse_search(with_addresses(text))
    return [bool(query and found) for found in search_index.search(query, prefixes=True)[0]]
