"""Some of the catalogue's papers, indexed once and never changed.

A segment holds nothing that depends on other papers, so adding or removing those leaves it valid.
"""

import json
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.caching import Arrays, from_json_array, json_array
from recommender.identity import lookup_keys, title_cores
from recommender.index.arrays import Integers, Mask, from_arrays, hash_codes, spans, to_arrays
from recommender.index.authors import team_of
from recommender.index.matrix import Postings
from recommender.index.terms import TermCounter, sublinear
from recommender.paper import Paper, Slot

# Raise it when a segment would come out otherwise: its layout, terms, names or `match_keys`.
FORMAT = 7

Labelled = tuple[Paper, str]  # a paper, and a short text that many share, such as its origin

_BATCH = 2048
_SORTED_BYTES = 48  # of a title; hashes order the titles that start alike


def match_keys(paper: Paper) -> list[str]:
    """The keys under which a library's entry may find this paper."""
    cores = (f"core:{' '.join(core)}" for core in title_cores(paper.own_title))
    return [*lookup_keys(paper), *cores]


class LazyPapers(Sequence[Paper]):
    """Makes a `Paper` only when one is asked for."""

    def _load(self, position: int) -> Paper:
        raise NotImplementedError

    @overload
    def __getitem__(self, position: int) -> Paper: ...
    @overload
    def __getitem__(self, position: slice) -> list[Paper]: ...
    def __getitem__(self, position: int | slice) -> Paper | list[Paper]:
        chosen = range(len(self))[position]
        return list(map(self._load, chosen)) if isinstance(chosen, range) else self._load(chosen)


class _Records(LazyPapers):
    def __init__(self, text: NDArray[np.uint8], offsets: Integers) -> None:
        self._text, self._offsets = text, offsets

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def _load(self, position: int) -> Paper:
        start, stop = self._offsets[position : position + 2].tolist()
        return _unpack(self._text[start:stop].tobytes())


@lru_cache(maxsize=1024)  # each page asks several times for its own papers and the marked ones
def _unpack(packed: bytes) -> Paper:
    return Paper.from_record({"title": ""} | json.loads(zlib.decompress(packed)))


class Segment:
    def __init__(self, arrays: Arrays, path: Path | None = None) -> None:
        self.arrays, self.path = arrays, path
        self.papers = _Records(arrays["records"], arrays["offsets"])
        self.terms = replace(self._postings("terms"), values=sublinear)
        self.authors = self._postings("authors")

    def __len__(self) -> int:
        return len(self.papers)

    def _postings(self, name: str) -> Postings:
        codes = self.arrays[f"{name}.codes"]
        by_paper = from_arrays(self.arrays, f"{name}.by_paper", (len(self), len(codes)))
        by_code = from_arrays(self.arrays, f"{name}.by_code", (len(codes), len(self)))
        return Postings(codes, by_paper, by_code)

    @property
    def text_codes(self) -> Integers:
        """A hash of each paper's title, abstract and URL. It is part of the paper's sort key."""
        codes = np.empty(len(self), np.int64)
        step = self.arrays["sort_keys"].itemsize // codes.itemsize
        codes[self.arrays["order"]] = self.arrays["sort_keys"].view("<i8")[step - 2 :: step]
        return codes

    def texts(self, name: str) -> list[str]:
        """The "ids", the distinct "words" or "labels", or the "ignored" words."""
        texts: list[str] = from_json_array(self.arrays[name])
        return texts

    @cached_property
    def ids(self) -> list[str]:
        return self.texts("ids")

    @cached_property
    def slots(self) -> dict[Slot, Integers]:
        """The positions of the papers of each slot. These slots have no boards."""
        stored = from_json_array(self.arrays["slots"])
        return {Slot.from_record(slot): np.array(positions, int) for slot, positions in stored}

    def with_keys(self, codes: Integers) -> tuple[Integers, Integers]:
        """Pairs of the position of a key's code and the position of a paper that has the key."""
        keys = self.arrays["keys"]
        asked, found = spans(np.searchsorted(keys, codes), np.searchsorted(keys, codes, "right"))
        return asked, self.arrays["key_papers"][found]


@dataclass(frozen=True)
class MaskedSegment:
    segment: Segment
    live: Mask  # False for a paper that has been removed

    def __len__(self) -> int:
        return int(self.live.sum())

    def labelled(self) -> Iterator[Labelled]:
        labels, label_of = self.segment.texts("labels"), self.segment.arrays["label_of"]
        for position in np.flatnonzero(self.live).tolist():
            yield self.segment.papers[position], labels[label_of[position]]


def index_papers(labelled: Iterable[Labelled], ignored: frozenset[str]) -> Arrays:
    """The arrays of a segment. Only a batch of the papers is held at a time."""
    builder, rest = _Builder(ignored), iter(labelled)
    while batch := list(islice(rest, _BATCH)):
        builder.add(batch)
    return builder.arrays()


class _Builder:
    def __init__(self, ignored: frozenset[str]) -> None:
        self._ignored, self._terms = ignored, TermCounter(ignored)
        self._records, self._offsets, self._sort_keys = bytearray(), array("q", [0]), bytearray()
        self._ids: list[str] = []
        self._title_lengths = array("i")
        self._slots: dict[Slot, list[int]] = {}
        self._labels: dict[str, int] = {}
        self._label_of, self._keys, self._key_papers = array("i"), array("q"), array("i")
        self._names, self._shares, self._team_ends = array("q"), array("f"), array("i", [0])

    def add(self, batch: list[Labelled]) -> None:
        self._terms.add([paper for paper, _ in batch])
        for paper, label in batch:
            record, keys, team = json.dumps(paper.to_record()), match_keys(paper), team_of(paper)
            self._keys.frombytes(hash_codes(keys).tobytes())
            self._key_papers.extend([len(self._ids)] * len(keys))
            for slot in paper.slots:
                self._slots.setdefault(slot.without_board(), []).append(len(self._ids))
            self._ids.append(paper.id)
            self._title_lengths.append(len(paper.title))
            self._label_of.append(self._labels.setdefault(label, len(self._labels)))
            self._records += zlib.compress(record.encode(), level=1)
            self._offsets.append(len(self._records))
            self._sort_keys += _sort_key(paper, record)
            self._names.extend(team)
            self._shares.extend(team.values())
            self._team_ends.append(len(self._names))

    def arrays(self) -> Arrays:
        counts, size = self._terms.counts(), len(self._ids)
        small_counts = counts.full.astype(np.min_scalar_type(int(counts.full.data.max(initial=0))))
        names, columns = np.unique(self._names, return_inverse=True)
        parts = np.array(self._shares), columns.astype(np.int32), np.array(self._team_ends)
        teams = csr_array(parts, shape=(size, len(names))).sorted_indices()
        sort_keys = np.frombuffer(self._sort_keys, f"S{_SORTED_BYTES + 16}")
        order, by_key = np.argsort(sort_keys), np.argsort(self._keys)
        return {
            **_both_ways("terms", counts.codes, small_counts, sublinear(counts.full)),
            **_both_ways("authors", names, teams, teams),
            "keys": np.array(self._keys)[by_key],
            "key_papers": np.array(self._key_papers)[by_key],
            "sort_keys": sort_keys[order],
            "order": order,
            "records": np.frombuffer(self._records, np.uint8),
            "offsets": np.array(self._offsets),
            "title_lengths": np.array(self._title_lengths),
            "label_of": np.array(self._label_of),
            "labels": json_array(list(self._labels)),
            "slots": json_array([[slot.to_record(), at] for slot, at in self._slots.items()]),
            "ids": json_array(self._ids),
            "words": json_array(counts.words),
            "ignored": json_array(sorted(self._ignored)),
        }


def _sort_key(paper: Paper, record: str) -> bytes:
    """Orders papers by content, so that neither a file's order nor a segment decides a tie."""
    start = paper.title.encode(errors="replace")[:_SORTED_BYTES].ljust(_SORTED_BYTES, b"\0")
    return start + hash_codes([f"{paper.title}\0{paper.abstract}\0{paper.url}", record]).tobytes()


def _both_ways(name: str, codes: Integers, by_paper: csr_array, values: csr_array) -> Arrays:
    by_code = to_arrays(f"{name}.by_code", values.T.tocsr())
    return {f"{name}.codes": codes} | by_code | to_arrays(f"{name}.by_paper", by_paper)
