"""Interests that a user has renamed, muted or made a list of.

Topics are found anew whenever the library or the catalogue changes, so a kept one is known again
by its entries and not by its name.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from recommender.identity import title_key
from recommender.paper import Paper
from recommender.ranking.interests import Interest
from recommender.ranking.taste import Taste

_OF_THE_KEPT = 0.5  # the share of its entries that a topic must have, to be it
_OF_THE_TOPIC = 0.25  # and their share of that topic, which may have grown


@dataclass(frozen=True)
class KeptInterest:
    id: str
    name: str
    group_name: str  # empty for a topic
    members: frozenset[str]  # of a topic: its entries' fingerprints
    muted: bool = False


def keep(interest: Interest, taste: Taste, id_: str) -> KeptInterest:
    if interest.kind == "group":
        return KeptInterest(id_, interest.name, interest.group_name, frozenset())
    members = frozenset(_fingerprint(taste.entries[row]) for row in interest.rows)
    return KeptInterest(id_, interest.name, "", members)


def with_kept(taste: Taste, kept: Sequence[KeptInterest]) -> Taste:
    """The taste under the user's names. A kept interest whose entries are all gone is left out."""
    if not kept:
        return taste
    fingerprints = list(map(_fingerprint, taste.entries))
    interests = list(taste.interests)
    for one in kept:
        rows = {row for row, fingerprint in enumerate(fingerprints) if fingerprint in one.members}
        unclaimed = [found for found in interests if not found.id]
        same = _same_group(one, unclaimed) if one.group_name else _same_topic(rows, unclaimed)
        if same:
            interests[interests.index(same)] = replace(
                same, id=one.id, name=one.name, muted=one.muted
            )
        elif rows:  # it has dissolved into other topics, and lives on as the entries that it had
            interests.append(
                Interest(one.name, "topic", (), tuple(sorted(rows)), id=one.id, muted=one.muted)
            )
    return replace(taste, interests=_with_unique_names(interests))


def _fingerprint(entry: Paper) -> str:
    return hashlib.sha256(title_key(entry).encode()).hexdigest()[:10]


def _same_group(kept: KeptInterest, interests: list[Interest]) -> Interest | None:
    return next((one for one in interests if one.group_name == kept.group_name), None)


def _same_topic(rows: set[int], interests: list[Interest]) -> Interest | None:
    def shared(topic: Interest) -> int:
        return len(rows.intersection(topic.rows))

    best = max((one for one in interests if one.kind == "topic"), key=shared, default=None)
    if best and shared(best) >= max(_OF_THE_KEPT * len(rows), _OF_THE_TOPIC * best.size):
        return best
    return None


def _with_unique_names(interests: list[Interest]) -> list[Interest]:
    """Kept names come first."""
    taken: set[str] = set()
    named = list(interests)
    for place, one in sorted(enumerate(interests), key=lambda pair: not pair[1].id):
        names = (one.name if number == 1 else f"{one.name} {number}" for number in count(1))
        named[place] = replace(one, name=next(name for name in names if name not in taken))
        taken.add(named[place].name)
    return named
