"""Counting papers' terms. No count depends on another paper, so only new papers are counted."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.utils import murmurhash3_32

from recommender.arrays import Integers
from recommender.caching import load_arrays, save_arrays
from recommender.identity import lookup_keys, name_key, title_cores, title_key
from recommender.paper import Author, Paper
from recommender.text.terms import analyze, subject_title

_HASHES = 2**24
_TITLE_WEIGHT = 2
_PAPERS_AT_ONCE = 2000
_MATRICES = ("terms", "keys")
_TEXTS = ("digests", "ids", "teams", "slots")
_CSR_PARTS = ("data", "indices", "indptr")


def _hashed(documents: Sequence[Any], analyzer: Any) -> csr_array:
    """How often each document has each of the analyzer's strings, in the column of its hash."""
    if not documents:
        return csr_array((0, _HASHES), dtype=np.float32)
    vectorizer = HashingVectorizer(
        analyzer=analyzer, n_features=_HASHES, alternate_sign=False, norm=None, dtype=np.float32
    )
    return csr_array(vectorizer.transform(documents))


def term_hashes(terms: Sequence[str]) -> Integers:
    """The column in which each term is counted."""
    return np.array([abs(murmurhash3_32(term)) % _HASHES for term in terms], np.int32)


def count_texts(texts: Sequence[str]) -> csr_array:
    return _hashed(texts, analyze)


def count_terms(papers: Sequence[Paper]) -> tuple[csr_array, csr_array]:
    """The counts of whole papers, in which titles count twice, and those of titles alone."""
    titles = _TITLE_WEIGHT * count_texts(list(map(subject_title, papers)))
    return titles + count_texts([paper.abstract for paper in papers]), titles


def count_keys(papers: Sequence[Paper]) -> csr_array:
    """Two versions of a paper share a key, unless only their abstracts are alike."""
    return _hashed(papers, _keys)


def _keys(paper: Paper) -> list[str]:
    # Two letters of each word, so that a typo later in a word still gives the same key.
    cores = (" ".join(word[:2] for word in core) for core in title_cores(paper.own_title))
    return [*lookup_keys(paper), *cores]


def author_name(author: Author) -> str:
    """As "family given", or "" if either is missing."""
    given, family = name_key(author)
    return f"{family} {given}" if given and family else ""


@dataclass(frozen=True)
class Counts:
    """All that an index needs of some papers. Each field has a row for each paper."""

    terms: csr_array
    keys: csr_array
    records: list[bytes]  # compressed JSON, which takes a sixth of the memory of a `Paper`
    digests: list[str]  # of the records
    ids: list[str]
    teams: list[str]  # an `author_name` on each line
    slots: list[str]  # JSON, without the boards, so that a session's papers have the same text

    @classmethod
    def of(cls, papers: Iterable[Paper], counted: Self | None = None) -> Self:
        """The counts of these papers together with those that are `counted` already.

        Rows are sorted by digest, so that the order in which papers come decides no tie.
        """
        parts, remaining = [counted or cls._count([])], iter(papers)
        while batch := list(islice(remaining, _PAPERS_AT_ONCE)):
            parts.append(cls._count(batch))
        joined: dict[str, Any] = {}
        for field in fields(cls):
            values = [getattr(part, field.name) for part in parts]
            is_matrix = field.name in _MATRICES
            joined[field.name] = vstack(values, "csr") if is_matrix else list(chain(*values))
        del parts, values  # or the counts would be in memory three times
        return cls(**joined).take(np.argsort(joined["digests"]).tolist())

    @classmethod
    def _count(cls, papers: Sequence[Paper]) -> Self:
        records = [json.dumps(paper.to_record()).encode() for paper in papers]
        return cls(
            terms=count_terms(papers)[0],
            keys=count_keys(papers),
            records=[zlib.compress(record, 1) for record in records],
            digests=list(map(_digest, papers, records)),
            ids=[paper.id for paper in papers],
            teams=["\n".join(filter(None, map(author_name, paper.authors))) for paper in papers],
            slots=list(map(_slots_text, papers)),
        )

    def take(self, rows: list[int]) -> Self:
        taken = {name: getattr(self, name)[rows] for name in _MATRICES}
        for name in ("records", *_TEXTS):
            values = getattr(self, name)
            taken[name] = [values[row] for row in rows]
        return type(self)(**taken)

    def save(self, path: Path, version: object = None) -> None:
        """`version` is any JSON value that says which catalogue this is."""
        texts = {name: getattr(self, name) for name in _TEXTS}
        arrays = {
            "texts": np.frombuffer(json.dumps([version, texts]).encode(), np.uint8),
            "records": np.frombuffer(b"".join(self.records), np.uint8),
            "record_ends": np.cumsum([0, *map(len, self.records)]),
        }
        for name in _MATRICES:
            arrays |= {f"{name}_{part}": getattr(getattr(self, name), part) for part in _CSR_PARTS}
        save_arrays(path, arrays)

    @classmethod
    def load(cls, path: Path) -> tuple[Self, Any] | None:
        """The counts and the version that were saved, or None if the file is missing or damaged."""
        if (arrays := load_arrays(path)) is None:
            return None
        version, values = json.loads(arrays["texts"].tobytes())
        packed, ends = arrays["records"].data, arrays["record_ends"].tolist()
        records = [bytes(packed[start:end]) for start, end in pairwise(ends)]
        for name in _MATRICES:
            parts = tuple(arrays[f"{name}_{part}"] for part in _CSR_PARTS)
            values[name] = csr_array(parts, shape=(len(records), _HASHES))
        return cls(records=records, **values), version


@lru_cache(maxsize=1024)  # each page asks again for the marked papers
def unpack(record: bytes) -> Paper:
    return Paper.from_record({"title": ""} | json.loads(zlib.decompress(record)))


def _digest(paper: Paper, record: bytes) -> str:
    """It starts with the title, so that papers with equal scores are in alphabetical order."""
    return f"{title_key(paper)[:16]} {hashlib.sha256(record).hexdigest()[:16]}"


def _slots_text(paper: Paper) -> str:
    slots = [slot.without_board().to_record() for slot in paper.slots]
    return json.dumps(slots) if slots else ""
