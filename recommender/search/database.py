"""The papers' words and facets in SQLite's FTS5, held in memory and cached in one file."""

import json
import sqlite3
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from recommender.caching import write_cache
from recommender.identity import words
from recommender.paper import Author, Paper
from recommender.progress import tracked
from recommender.search.people import name_keys
from recommender.search.spelling import Phrase, Spelling, searchable

Rows = NDArray[np.int64]
Column = Literal["title", "text", "authors"]  # the text is the title, abstract and keywords

# The values that papers can be filtered by.
_FACETS: dict[str, Callable[[Paper], Iterable[str]]] = {
    "distinction": lambda paper: paper.distinctions,
    "topic": lambda paper: [paper.topic],
    "venue": lambda paper: [paper.venue or paper.container],
    "year": lambda paper: [str(paper.year or "")],
}
_CHECKSUM_BYTES = 4
_KEY_WORDS = 5
# Words are normalised before they are stored. "." ends a phrase; the other signs end "C++" or "A*".
_SCHEMA = """
CREATE VIRTUAL TABLE words USING fts5(
    title, text, authors, content='', columnsize=0, tokenize="ascii tokenchars '.+#~'"
);
INSERT INTO words(words, rank) VALUES ('hashsize', 16000000);
CREATE TABLE facets(
    kind TEXT, value TEXT, first INTEGER, documents BLOB, PRIMARY KEY (kind, value, first)
) WITHOUT ROWID;
CREATE TABLE batches(first INTEGER PRIMARY KEY, paper_keys TEXT);
"""


class SearchDatabase:
    """Answers with rows of `papers`. It is built when first asked, and threads can share it.

    A paper's key changes whenever its record does, so only papers that the file lacks are read.
    Those that have left stay in the file, with no row, until they are half of it.
    """

    def __init__(
        self, papers: Sequence[Paper], keys: Sequence[str | int], path: Path | None
    ) -> None:
        self._papers, self._keys, self._path = papers, keys, path
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None
        self._row_of_document: Rows = np.zeros(0, np.int64)

    def __del__(self) -> None:
        if self._db:
            self._db.close()

    def prepare(self) -> None:
        self._query("SELECT 1")

    def matching(self, phrase: Phrase, column: Column) -> Rows:
        # Joined in SQLite, since Python takes longer to fetch each row than SQLite to find it.
        found = [text for spelling in phrase.spellings for text in self._matching(spelling, column)]
        return self._rows(np.fromstring(",".join(found), np.int32, sep=","))

    def facet(self, kind: str, accepts: Callable[[str], bool]) -> Iterator[tuple[str, Rows]]:
        """The accepted values that some paper has, with rows. A value may come more than once."""
        query = "SELECT value, documents FROM facets WHERE kind = ?"
        for value, documents in self._query(query, kind):
            if accepts(value) and len(rows := self._rows(np.frombuffer(documents, "<i4"))):
                yield value, rows

    def titled(self, title: str) -> Rows:
        query = "SELECT documents FROM facets WHERE kind = 'title' AND value = ?"
        found = b"".join(documents for (documents,) in self._query(query, _plain(title)))
        return self._rows(np.frombuffer(found, "<i4"))

    def _rows(self, documents: NDArray[np.int32]) -> Rows:
        rows = self._row_of_document[documents]
        return rows[rows >= 0]

    def _matching(self, spelling: Spelling, column: Column) -> list[str]:
        """A phrase in FTS5 has no alternatives, so each wording is a phrase of its own.

        Wordings multiply with each word, so those that occur nowhere are dropped on the way.
        """
        choices = [list(map(_as_term, forms)) for forms in spelling]
        first, last = 0, np.iinfo(np.int32).max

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
        return [documents for (documents,) in found if documents]

    def _query(self, statement: str, *values: str | int) -> list[Any]:
        with self._lock:
            self._db = self._db or self._open()
            return self._db.execute(statement, values).fetchall()

    def _open(self) -> sqlite3.Connection:
        row_of = _rows_by_key(self._keys)
        db = _load(self._path)
        batches = db.execute("SELECT paper_keys FROM batches ORDER BY first")
        stored = [key for (batch,) in batches for key in json.loads(batch)]
        if 2 * sum(key in row_of for key in stored) < len(stored):
            db.close()
            db, stored = _load(None), []

        known = set(stored)
        if new := [key for key in row_of if key not in known]:
            rows = tracked([row_of[key] for key in new], "Indexing papers for search")
            _add(db, (self._papers[row] for row in rows), len(stored))
            db.execute("INSERT INTO batches VALUES (?, ?)", (len(stored), json.dumps(new)))
            db.commit()
            if self._path:
                data = db.serialize()
                write_cache(self._path, data + _checksum(data))
        self._row_of_document = np.array([row_of.get(key, -1) for key in stored + new], np.int64)
        return db


def _rows_by_key(keys: Iterable[str | int]) -> dict[str, int]:
    """Repeats are numbered, since a catalogue may have one record twice."""
    row_of: dict[str, int] = {}
    for row, key in enumerate(map(str, keys)):
        row_of[f"{key} {row}" if key in row_of else key] = row
    return row_of


def _load(path: Path | None) -> sqlite3.Connection:
    """A copy of the file in memory, or an empty database if it is missing or damaged."""
    try:
        content = memoryview(path.read_bytes() if path else b"")
    except OSError:
        content = memoryview(b"")
    data, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
    db = sqlite3.connect(":memory:", check_same_thread=False)
    if data and checksum == _checksum(data):
        db.deserialize(data)
    else:
        db.executescript(_SCHEMA)
    return db


def _checksum(data: bytes | memoryview) -> bytes:
    """SQLite has none of its own, and would answer wrongly from a damaged page."""
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)


def _add(db: sqlite3.Connection, papers: Iterable[Paper], first: int) -> None:
    """Store the papers as the documents from number `first` on."""
    by_value: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    by_author: defaultdict[Author, list[int]] = defaultdict(list)
    for document, paper in enumerate(papers, first):
        text = searchable([paper.own_title, paper.abstract, *paper.keywords])
        db.execute(
            "INSERT INTO words(rowid, title, text, authors) VALUES (?, ?, ?, ?)",
            (document, searchable([paper.own_title]), text, _authors(paper)),
        )
        by_value["title", _plain(paper.own_title)].append(document)
        for kind, values_of in _FACETS.items():
            for value in filter(None, values_of(paper)):
                by_value[kind, value].append(document)
        for author in paper.authors:
            by_author[author].append(document)
    for author, documents in by_author.items():
        for key in name_keys(author):
            by_value[key] += documents
    db.executemany(
        "INSERT INTO facets VALUES (?, ?, ?, ?)",
        ((*key, first, np.array(by_value[key], "<i4").tobytes()) for key in sorted(by_value)),
    )


def _authors(paper: Paper) -> str:
    names = [author.name for author in paper.authors]
    return searchable([*names, *(anyascii(name) for name in names if not name.isascii())])


def _plain(title: str) -> str:
    return " ".join(words(title))


def _as_term(form: str) -> str:
    """A form has no quote in it, since punctuation separates words."""
    return f'"{form[:-1]}"*' if form.endswith("*") else f'"{form}"'
