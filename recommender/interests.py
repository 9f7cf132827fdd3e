"""A library's interests: its groups, the topics found in it, and those that its owner typed."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, Literal, Self

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Integers, Mask
from recommender.clustering import MIN_SIZE, centroids, cluster, join_nearest, library_vectors
from recommender.errors import BibscoutError, UnknownInterestError
from recommender.identity import overlap, title_key
from recommender.index import CatalogIndex
from recommender.naming import TitlePhrases
from recommender.paper import Paper
from recommender.subjects import content_words
from recommender.text.cleaning import tidy

Kind = Literal["group", "topic", "typed"]
Level = Literal["more", "normal", "less", "off"]

LONGEST_TEXT = 300
MOST_TYPED = 30

_NAMED_SHARE = 0.25  # of a topic's titles; a phrase in fewer gets a second beside it
_JOINING_COSINE = 0.1  # below this, a new entry is on none of the topics
_SAME_TOPIC = 0.5  # the cosine from which a new cluster is a topic that was kept
_SAME_GROUP = 0.5  # the Jaccard index of a group's entries before and after it is renamed
_MUCH_CHANGED = 0.25  # of the entries that were clustered
_NEW_SUBJECT = 15  # new entries that are on none of the topics


@dataclass(frozen=True)
class Interest:
    name: str  # unique in its library
    kind: Kind
    phrases: tuple[str, ...] = ()
    level: Level = "normal"
    source: str = field(default="", repr=False)  # the group's name, or the text as it was typed
    # Its entries as `fingerprint`s, which outlast a new upload, and as rows of today's profile.
    members: frozenset[str] = field(default=frozenset(), repr=False)
    rows: tuple[int, ...] = field(default=(), repr=False, compare=False)
    id: str = field(default="", repr=False)  # once it is stored
    # Whether the owner has named it, set its level or made a list of it. If so, it outlasts
    # clustering, and waits for its entries to come back when they leave.
    is_kept: bool = field(default=False, repr=False)

    @property
    def size(self) -> int:
        return len(self.rows)

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "kind": self.kind, "size": self.size, "phrases": self.phrases}


@dataclass(frozen=True)
class LibraryInterests:
    """What is stored between uploads."""

    interests: tuple[Interest, ...] = ()
    clustered: frozenset[str] = frozenset()  # the entries at the last clustering
    topics: tuple[str, ...] = ()  # what was typed in place of entries, if anything

    def with_topics(self, topics: Sequence[str]) -> Self:
        """Each topic that is typed in place of entries is an interest until it is replaced."""
        typed = {one.source for one in self.interests if one.kind == "typed"}
        gone, new = set(self.topics) - set(topics), set(topics) - set(self.topics) - typed
        staying = [one for one in self.interests if one.kind != "typed" or one.source not in gone]
        added = [
            Interest(text, "typed", source=text, is_kept=True) for text in topics if text in new
        ]
        return replace(self, interests=(*staying, *added), topics=tuple(topics))


def fingerprint(entry: Paper) -> str:
    """Stored with each interest, so a change to it needs a migration."""
    return hashlib.sha256(title_key(entry).encode()).hexdigest()[:10]


def typed_interest(text: str, level: Level) -> Interest:
    text = tidy(text)
    if len(text) > LONGEST_TEXT:
        raise BibscoutError("That is too long for an interest", f"use up to {LONGEST_TEXT} letters")
    if not content_words(text):
        raise BibscoutError(f"“{text}” names no subject", "type a few words or a sentence")
    return Interest(text, "typed", level=level, source=text, is_kept=True)


def with_typed(interests: Iterable[Interest], texts: Iterable[str], level: Level) -> list[Interest]:
    """Add typed interests. A text that is already an interest's name sets that one's level."""
    result = list(interests)
    for typed in (
        typed_interest(one, level) for one in ([texts] if isinstance(texts, str) else texts)
    ):
        names = [interest.name.lower() for interest in result]
        if typed.name.lower() in names:
            place = names.index(typed.name.lower())
            result[place] = replace(result[place], level=level, is_kept=True)
        else:
            result.append(typed)
    if sum(interest.kind == "typed" for interest in result) > MOST_TYPED:
        raise BibscoutError(f"That is over {MOST_TYPED} typed interests", "remove some first")
    return result


def choose_interest(interests: Sequence[Interest], wanted: str) -> Interest:
    """The interest with this name, or else the only one whose name contains it."""
    exact = [interest for interest in interests if interest.name == wanted]
    renamed = [interest for interest in interests if wanted and interest.source == wanted]
    any_case = [interest for interest in interests if interest.name.lower() == wanted.lower()]
    partial = [interest for interest in interests if wanted.lower() in interest.name.lower()]
    if len(chosen := exact or renamed or any_case or partial) == 1:
        return chosen[0]
    problem = "Several interests match" if chosen else "The library has no interest named"
    names = ", ".join(f"“{interest.name}”" for interest in chosen or interests)
    raise UnknownInterestError(f"{problem} “{wanted}”", f"choose one of {names}")


def with_rows(interests: Iterable[Interest], entries: Sequence[Paper]) -> list[Interest]:
    """Those that have entries or were typed: groups, topics, then typed, the largest first."""
    rows_of, groups = _rows_by_fingerprint(entries), _rows_by_group(entries)

    def rows(interest: Interest) -> Iterable[int]:
        if interest.kind == "group":
            return groups.get(interest.source, ())
        return (row for member in interest.members for row in rows_of.get(member, ()))

    placed = (replace(interest, rows=tuple(sorted(rows(interest)))) for interest in interests)
    present = [interest for interest in placed if interest.rows or interest.kind == "typed"]
    return sorted(present, key=lambda interest: (interest.kind, -interest.size))


def find_interests(
    index: CatalogIndex, entries: Sequence[Paper], vectors: csr_array, on_topic: Mask
) -> list[Interest]:
    """The groups and topics of a library of which nothing is stored."""
    found = update_interests(index, entries, vectors, on_topic, LibraryInterests())
    return with_rows(found.interests, entries)


def update_interests(
    index: CatalogIndex,
    entries: Sequence[Paper],
    vectors: csr_array,
    on_topic: Mask,
    before: LibraryInterests,
) -> LibraryInterests:
    """The interests of a library's present entries. Only those `on_topic` make its topics.

    New entries join the nearest topic. When much has changed, those that are in no kept topic are
    clustered again.
    """
    library = _Library(index, entries, vectors, np.flatnonzero(on_topic))
    typed, topics, groups = (
        [interest for interest in before.interests if interest.kind == kind]
        for kind in ("typed", "topic", "group")
    )
    groups, clustered = library.follow_groups(groups), before.clustered
    present = library.members(library.rows)

    has_changed = len(present ^ clustered) > _MUCH_CHANGED * len(clustered)
    if not has_changed:
        topics = library.join(topics, present - clustered)
        unplaced = present.difference(clustered, *(topic.members for topic in topics))
        has_changed = len(unplaced) >= _NEW_SUBJECT
    if has_changed:
        kept = [topic for topic in topics if topic.is_kept]
        is_new = present - clustered if clustered else frozenset()
        taken = [interest.name for interest in (*groups, *typed, *kept)]
        topics, clustered = library.find_topics(kept, is_new, taken), present
    named = _with_unique_names([*groups, *topics, *typed])
    return replace(before, interests=named, clustered=clustered)


class _Library:
    """The steps of `update_interests`. What they share is worked out only if one needs it."""

    def __init__(
        self, index: CatalogIndex, entries: Sequence[Paper], vectors: csr_array, rows: Integers
    ) -> None:
        self._index, self._entries, self._vectors, self.rows = index, entries, vectors, rows
        self._fingerprints = list(map(fingerprint, entries))

    @cached_property
    def _own_vectors(self) -> csr_array:
        return library_vectors(self._entries)

    @cached_property
    def _titles(self) -> TitlePhrases:
        return TitlePhrases(self._index, self._entries)

    def members(self, rows: Iterable[int]) -> frozenset[str]:
        return frozenset(self._fingerprints[row] for row in rows)

    def _rows_of(self, members: frozenset[str]) -> Integers:
        return np.flatnonzero([member in members for member in self._fingerprints])

    def follow_groups(self, before: list[Interest]) -> list[Interest]:
        """Today's groups, each as it was stored under its name, or under an earlier one."""
        rows_of = _rows_by_group(self._entries)
        members_of = {name: self.members(rows) for name, rows in rows_of.items()}
        known = {
            group.source: group for group in before if group.is_kept or group.source in rows_of
        }
        new = sorted(members_of.keys() - known.keys())

        # Entries that came or went with the same upload say nothing about which group is which.
        staying = frozenset().union(*(group.members for group in before)) & {*self._fingerprints}
        renamings = [
            (overlap(known[old].members & staying, members_of[name] & staying), old, name)
            for old in known.keys() - rows_of.keys()
            for name in new
        ]
        for share, old, name in sorted(renamings, reverse=True):
            if share >= _SAME_GROUP and old in known and name not in known:
                group = known.pop(old)
                shown = name if group.name == old else group.name
                known[name] = replace(group, name=shown, source=name)

        for name in sorted(rows_of):
            group = known.get(name, Interest(name, "group", source=name))
            if group.members != members_of[name] or not group.phrases:
                phrases = tuple(self._titles.distinctive(rows_of[name]))
                known[name] = replace(group, members=members_of[name], phrases=phrases)
        return list(known.values())

    def join(self, topics: list[Interest], new: frozenset[str]) -> list[Interest]:
        """The topics, each with those of the `new` entries that are nearest to it."""
        rows = self._rows_of(new.difference(*(topic.members for topic in topics)))
        if not len(rows):
            return topics
        clusters = [self._rows_of(topic.members) for topic in topics]
        joining = join_nearest(self._own_vectors, clusters, rows, _JOINING_COSINE)
        return [
            replace(topic, members=topic.members | self.members(added))
            for topic, added in zip(topics, joining, strict=True)
        ]

    def find_topics(
        self, kept: list[Interest], new: frozenset[str], taken: list[str]
    ) -> list[Interest]:
        """The `kept` topics with the new entries on them, and a topic for each other cluster."""
        kept_rows = [self._rows_of(topic.members) for topic in kept]
        free = np.setdiff1d(self.rows, np.concatenate([self.rows[:0], *kept_rows]))
        clusters = cluster(self._index, self._own_vectors, self._vectors, free)
        if kept:
            kept_rows, clusters = self._grow(kept_rows, clusters, self._rows_of(new))

        topics = []
        for topic, rows in zip(kept, kept_rows, strict=True):
            phrases = tuple(self._titles.distinctive(rows.tolist())) or topic.phrases
            members = topic.members | self.members(rows)
            topics.append(replace(topic, members=members, phrases=phrases))
        used = {name.lower() for name in taken}
        for rows in sorted(clusters, key=len, reverse=True):
            shares = self._titles.distinctive(rows.tolist())
            name = _name(shares, used)
            used |= {name.lower(), *name.lower().split(", ")}
            topics.append(Interest(name, "topic", tuple(shares), members=self.members(rows)))
        return topics

    def _grow(
        self, kept: list[Integers], clusters: list[Integers], new: Integers
    ) -> tuple[list[Integers], list[Integers]]:
        """Move to the kept topics the clusters that are like them, and single new entries."""
        vectors, kept, others = self._own_vectors, list(kept), []
        means = centroids(vectors, kept)
        for rows in clusters:
            cosines = (centroids(vectors, [rows]) @ means.T).toarray()[0]
            if cosines.max() >= _SAME_TOPIC:
                kept[cosines.argmax()] = np.union1d(kept[cosines.argmax()], rows)
            else:
                others.append(rows)

        new = np.setdiff1d(new, np.concatenate(kept))
        joining = join_nearest(vectors, [*kept, *others], new, _JOINING_COSINE)[: len(kept)]
        left = (np.setdiff1d(rows, np.concatenate(joining)) for rows in others)
        return list(map(np.union1d, kept, joining)), [
            rows for rows in left if len(rows) >= MIN_SIZE
        ]


def _name(shares: dict[str, float], used: set[str]) -> str:
    """The first phrase that no other interest has, with the next if few titles have the first."""
    free = [phrase for phrase in shares if phrase.lower() not in used] or list(shares)
    if not free:
        return "other entries"
    is_enough = shares[free[0]] >= _NAMED_SHARE and free[0].lower() not in used
    return ", ".join(free[: 1 if is_enough else 2])


def _with_unique_names(interests: list[Interest]) -> tuple[Interest, ...]:
    """Number repeated names. Kept interests have first choice."""
    taken: set[str] = set()
    named = list(interests)
    for place, interest in sorted(enumerate(interests), key=lambda pair: not pair[1].is_kept):
        name = next(name for name in _numbered(interest.name) if name not in taken)
        named[place] = replace(interest, name=name)
        taken.add(name)
    return tuple(named)


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} {number}" for number in count(2))


def _rows_by_fingerprint(entries: Sequence[Paper]) -> dict[str, list[int]]:
    rows_of = defaultdict(list)
    for row, entry in enumerate(entries):
        rows_of[fingerprint(entry)].append(row)
    return rows_of


def _rows_by_group(entries: Sequence[Paper]) -> dict[str, list[int]]:
    rows_of = defaultdict(list)
    for row, entry in enumerate(entries):
        for group in entry.groups:
            rows_of[group].append(row)
    return dict(rows_of)
