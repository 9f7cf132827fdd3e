"""The search index of a fixed set of papers: an SQLite database, built when it is first needed."""

import sqlite3
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from anyascii import anyascii

from recommender.caching import write_cache
from recommender.identity import words
from recommender.index.arrays import Integers
from recommender.paper import Author, Paper
from recommender.progress import tracked
from recommender.search.people import name_keys
from recommender.search.spelling import Phrase, Spelling, searchable

Column = Literal["heading", "text"]  # title and authors; title, abstract and keywords

# The values that papers can be filtered by.
_FACETS: dict[str, Callable[[Paper], Iterable[str]]] = {
    "distinction": lambda paper: paper.distinctions,
    "topic": lambda paper: [paper.topic],
    "venue": lambda paper: [paper.venue or paper.container],
    "year": lambda paper: [str(paper.year or "")],
}
_VERSION = 2  # raise it when the same papers would give another file
_CHECKSUM = slice(60, 64)  # "user_version" in SQLite's header
_KEY_WORDS = 5
_BLOCK = 1 << 20
# Words are normalised before they are stored. "." is the token that ends a phrase.
_SCHEMA = """
CREATE VIRTUAL TABLE words USING fts5(
    heading, text, content='', columnsize=0, tokenize="ascii tokenchars '.'"
);
INSERT INTO words(words, rank) VALUES ('hashsize', 16000000);
CREATE TABLE keys(kind TEXT, key TEXT, positions BLOB, PRIMARY KEY (kind, key)) WITHOUT ROWID;
"""


class SearchSegment:
    """Answers with positions in `papers`. Threads can share it.

    The file at `path` must stand for these papers alone. It is rebuilt if missing or damaged.
    """

    def __init__(self, papers: Sequence[Paper], path: Path | None = None) -> None:
        self._papers, self._path = papers, path
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None

    def __del__(self) -> None:
        if self._db:
            self._db.close()

    def prepare(self) -> None:
        self._query("SELECT 1")

    def matching(self, phrase: Phrase, column: Column) -> Integers:
        # Joined in SQLite, since Python takes longer to fetch each row than SQLite to find it.
        found = [text for spelling in phrase.spellings for text in self._matching(spelling, column)]
        return np.fromstring(",".join(found), np.int32, sep=",")

    def keys(self, kind: str, accepts: Callable[[str], bool]) -> Iterator[tuple[str, Integers]]:
        """The accepted keys of a kind, each with the papers that have it."""
        found = self._query("SELECT key, positions FROM keys WHERE kind = ?", kind)
        return ((key, np.frombuffer(positions, "<i4")) for key, positions in found if accepts(key))

    def with_key(self, kind: str, key: str) -> Integers:
        found = self._query("SELECT positions FROM keys WHERE kind = ? AND key = ?", kind, key)
        return np.frombuffer(found[0][0] if found else b"", "<i4")

    def _matching(self, spelling: Spelling, column: Column) -> list[str]:
        """A phrase in FTS5 has no alternatives, so each wording is a phrase of its own.

        Wordings multiply with each word, so those that occur nowhere are dropped on the way.
        """
        choices = [list(map(_as_term, forms)) for forms in spelling]
        first, last = 0, len(self._papers)

        def select(what: str, expression: str) -> list[Any]:
            source = "words WHERE words MATCH ? AND rowid BETWEEN ? AND ? LIMIT 1"
            return self._query(
                f"SELECT {what} FROM {source}", f"{column}: ({expression})", first, last
            )

        if len(choices) > _KEY_WORDS:  # its longest words leave few papers to look at
            longest = sorted(choices, key=lambda terms: len(terms[0]))[-_KEY_WORDS:]
            with_all = " AND ".join(f"({' OR '.join(terms)})" for terms in longest)
            ((first, last),) = select("min(rowid), max(rowid)", with_all)
            if first is None:
                return []
        wordings = choices[0]
        for terms in choices[1:]:
            starts = [wording for wording in wordings if select("1", wording)]
            wordings = [f"{start} + {term}" for start in starts for term in terms]
        found = select("group_concat(rowid)", " OR ".join(wordings)) if wordings else []
        return [positions for (positions,) in found if positions]

    def _query(self, statement: str, *values: str | int) -> list[Any]:
        with self._lock:
            self._db = self._db or self._open() or self._build()
            try:
                return self._db.execute(statement, values).fetchall()
            except sqlite3.DatabaseError:  # the file was damaged while it was open
                self._db.close()
                self._db = self._build()
                return self._db.execute(statement, values).fetchall()

    def _open(self) -> sqlite3.Connection | None:
        if self._path is None:
            return None
        try:
            with self._path.open("rb") as file:
                header = file.read(_CHECKSUM.stop)
                if header[_CHECKSUM] != _checksum(header, iter(partial(file.read, _BLOCK), b"")):
                    return None
            address = f"{self._path.absolute().as_uri()}?immutable=1&mode=ro"
            return sqlite3.connect(address, uri=True, check_same_thread=False)
        except (OSError, sqlite3.DatabaseError):
            return None

    def _build(self) -> sqlite3.Connection:
        """It stays in memory if there is no file, or the file cannot be written."""
        db = _index(self._papers)
        if self._path:
            data = bytearray(db.serialize())
            data[_CHECKSUM] = _checksum(
                data[: _CHECKSUM.stop], [memoryview(data)[_CHECKSUM.stop :]]
            )
            write_cache(self._path, bytes(data))
            if stored := self._open():
                db.close()
                return stored
        return db


def title_key(title: str) -> str:
    return " ".join(words(title))


def _as_term(form: str) -> str:
    """A form has no quote in it, since punctuation separates words."""
    return f'"{form[:-1]}"*' if form.endswith("*") else f'"{form}"'


def _checksum(header: bytes | bytearray, rest: Iterable[bytes | memoryview]) -> bytes:
    """SQLite has none of its own, and would answer wrongly from a damaged page."""
    checksum = zlib.crc32(header[: _CHECKSUM.start], _VERSION)
    for block in rest:
        checksum = zlib.crc32(block, checksum)
    return checksum.to_bytes(4)


def _index(papers: Sequence[Paper]) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.executescript(_SCHEMA)
    by_key: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    by_author: defaultdict[Author, list[int]] = defaultdict(list)
    for position, paper in enumerate(tracked(papers, "Indexing papers for search")):
        text = searchable([paper.own_title, paper.abstract, *paper.keywords])
        db.execute(
            "INSERT INTO words(rowid, heading, text) VALUES (?, ?, ?)",
            (position, _heading(paper), text),
        )
        by_key["title", title_key(paper.own_title)].append(position)
        for facet, values_of in _FACETS.items():
            for value in filter(None, values_of(paper)):
                by_key[facet, value].append(position)
        for author in paper.authors:
            by_author[author].append(position)
    for author, positions in by_author.items():
        for key in name_keys(author):
            by_key[key] += positions
    db.executemany(
        "INSERT INTO keys VALUES (?, ?, ?)",
        ((*key, np.array(by_key[key], "<i4").tobytes()) for key in sorted(by_key)),
    )
    db.commit()
    return db


def _heading(paper: Paper) -> str:
    names = [author.name for author in paper.authors]
    in_ascii = (anyascii(name) for name in names if not name.isascii())
    return searchable([paper.own_title, *names, *in_ascii])
