"""A library's topics: those found by clustering, and its own groups or collections."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array

from recommender.errors import UnknownInterestError
from recommender.paper import Paper
from recommender.ranking.clustering import cluster
from recommender.ranking.naming import Namer
from recommender.ranking.terms import Description

_PHRASES_IN_NAME = 2


@dataclass(frozen=True)
class Interest:
    name: str  # unique in its library
    kind: Literal["topic", "group"]
    phrases: tuple[str, ...]
    rows: tuple[int, ...] = field(repr=False)
    group_name: str = field(default="", repr=False)  # the library's own, whatever `name` is
    id: str = field(default="", repr=False)  # only a kept one has an id
    muted: bool = field(default=False, repr=False)

    @property
    def size(self) -> int:
        return len(self.rows)

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "kind": self.kind, "size": self.size, "phrases": self.phrases}


def find_interests(
    entries: Sequence[Paper], vectors: csr_array, description: Description
) -> list[Interest]:
    """Groups, then topics; the largest of each first."""
    by_group: defaultdict[str, list[int]] = defaultdict(list)
    for row, entry in enumerate(entries):
        for group in entry.groups:
            by_group[group].append(row)
    labels = cluster(vectors)
    clusters = [np.flatnonzero(labels == label) for label in np.unique(labels[labels >= 0])]
    namer = Namer(entries, vectors, description)

    found = [
        Interest(name, "group", namer.phrases(np.array(rows)), tuple(rows), name)
        for name, rows in sorted(by_group.items(), key=lambda group: (-len(group[1]), group[0]))
    ]
    for rows in sorted(clusters, key=len, reverse=True):
        phrases = namer.phrases(rows)
        taken = {interest.name.lower() for interest in found}
        name = next(name for name in _names(phrases) if name.lower() not in taken)
        found.append(Interest(name, "topic", phrases, tuple(rows.tolist())))
    return found


def choose_interest(interests: Sequence[Interest], wanted: str) -> Interest:
    """The interest with this name, or else the only one with this in its name."""
    exact = [one for one in interests if one.name == wanted]
    renamed = [one for one in interests if wanted and one.group_name == wanted]
    alike = [one for one in interests if one.name.lower() == wanted.lower()]
    partly = [one for one in interests if wanted.lower() in one.name.lower()]
    if len(chosen := exact or renamed or alike or partly) == 1:
        return chosen[0]
    problem = "Several interests match" if chosen else "The library has no interest named"
    names = ", ".join(f"“{one.name}”" for one in chosen or interests)
    raise UnknownInterestError(f"{problem} “{wanted}”; choose one of {names}.")


def _names(phrases: tuple[str, ...]) -> Iterator[str]:
    """Ever longer names, until one is free."""
    for length in range(_PHRASES_IN_NAME, max(len(phrases), _PHRASES_IN_NAME) + 1):
        yield (name := ", ".join(phrases[:length]) or "other entries")
    for number in count(2):
        yield f"{name} {number}"
