"""A library as weighted vectors, with its interests and the papers that it already has."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.sparse.linalg import norm

from recommender.arrays import Floats, Integers, Mask, largest_in_rows
from recommender.index import CatalogIndex
from recommender.interests import Interest, find_interests, with_typed
from recommender.paper import Paper

_OLDEST_WEIGHT = 0.25
_HALF_LIFE_YEARS = 1.5
_JUST_ADDED_BONUS = 2
_HALF_LIFE_DAYS = 180

_REFERENCE_WEIGHT = 0.6
_REFERENCE_TITLE = re.compile(
    r"\b(introduction to|an introduction$|handbook|textbook|lecture notes|a primer|manual$"
    r"|user'?s'? (guide|manual)|documentation$|tool(box|kit)|software (for|package)"
    r"|(package|library) (for|in|to)|(an?|the) ([\w-]+ ){1,3}(package|library|repository)"
    r"|i?python|numpy|scipy|scikit|matplotlib|pytorch|tensorflow|keras|jax|matlab|jupyter"
    r"|(in|with|using) (r|julia)$|(statistical|scientific) computing)\b",
    re.IGNORECASE,
)
_REFERENCE_PLACE = re.compile(
    r"open source software|statistical software|softwarex|^(the )?r (journal|news)"
    r"|computing in science|source code library|cran\.r-project\.org",
    re.IGNORECASE,
)
_MAX_REFERENCE_SHARE = 1 / 3

_MIN_GROUP = 3  # entries
_MAX_GROUPS = 24  # that papers are labelled with; any group can be ranked alone
_CENTROID_TERMS = 500
_NOISE_ENTRIES = 5  # the mean of n entries is partly noise, which shortens cosines by √(1 + 5 / n)
_MEAN_DISCOUNT = 0.4  # so that a broad interest does not match the whole catalogue
_BEST_TERM_DISCOUNT = 0.85
_MAX_MEAN = 0.1  # above this, the whole catalogue is on the subject


@dataclass(frozen=True, eq=False)
class Profile:
    index: CatalogIndex
    entries: list[Paper]
    vectors: csr_array  # an entry far from the catalogue has a short row
    weights: Floats  # 0 for an entry that does not count
    interests: list[Interest]
    owned: Mask  # for each paper of the catalogue
    is_chosen: Mask  # for each entry: it is in the chosen collections, or none are chosen
    is_reference: Mask  # for each entry: it is a textbook or a tool

    @property
    def on_topic(self) -> Mask:
        """The entries in which topics are found."""
        return self.is_chosen & ~self.is_reference

    def within_collections(self) -> Self:
        """The profile of the chosen collections alone."""
        inside = [
            one for one in self.interests if not one.rows or self.is_chosen[[*one.rows]].any()
        ]
        return replace(self, weights=self.weights * self.is_chosen, interests=inside)

    def only(self, interest: Interest) -> Self:
        """The profile of one interest alone, whichever collections are chosen."""
        return replace(self, weights=self.weights_of(interest), interests=[interest])

    def weights_of(self, interest: Interest) -> Floats:
        weights = np.zeros(len(self.entries))
        weights[list(interest.rows)] = self.weights[list(interest.rows)]
        return weights

    def known_share(self, weights: Floats) -> float:
        """The entries' mean length, which is 1 if the catalogue has all their terms."""
        return float(weights @ self._lengths / (weights.sum() or 1))

    @cached_property
    def _lengths(self) -> Floats:
        return np.asarray(norm(self.vectors, axis=1))

    @cached_property
    def closeness(self) -> "Closeness":
        return Closeness(self)


class Closeness:
    """Each paper's nearest interest, and its cosine to the centroid of that interest's entries."""

    def __init__(self, profile: Profile) -> None:
        self._matrix = profile.index.matrix
        self.interests = _labels(profile.interests)
        self._centroids = vstack([centroid(profile, one) for one in self.interests], "csr")
        cosines = profile.index.cosines(self._centroids)
        self._baselines = _MEAN_DISCOUNT * np.minimum(cosines.mean(axis=1), _MAX_MEAN)
        # For each paper, a position in `interests`.
        self.nearest: Integers = (cosines - self._baselines[:, None]).argmax(axis=0)
        self.cosines: Floats = cosines.max(axis=0)

    def of(self, vectors: csr_array) -> Floats:
        """The cosines of other papers to their nearest interests."""
        return np.asarray((vectors @ self._centroids.T).toarray().max(axis=1))

    def fits(self, rows: Integers) -> Floats:
        """The cosine, less part of the catalogue's mean and most of what the best term adds.

        So a method called IA does not fit an interest in type Ia supernovae.
        """
        nearest = self.nearest[rows]
        shared = self._matrix[rows].multiply(self._centroids[nearest])
        discounts = self._baselines[nearest] + _BEST_TERM_DISCOUNT * shared.max(axis=1).toarray()
        return np.asarray(shared.sum(axis=1) - discounts)


def _labels(interests: list[Interest]) -> list[Interest]:
    """The interests that papers can be labelled with, or an unnamed one if there are none."""
    interests = [interest for interest in interests if interest.kind != "typed"]
    if len(interests) == 1:
        return interests
    groups = [group for group in interests if group.kind == "group" and group.size >= _MIN_GROUP]
    others = [interest for interest in interests if interest.kind != "group"]
    return [*groups[:_MAX_GROUPS], *others] or [Interest("", "topic")]


def centroid(profile: Profile, interest: Interest) -> csr_array:
    weights = profile.weights_of(interest)
    total = csr_array(weights[None].astype(np.float32)) @ profile.vectors
    noise = (1 + _NOISE_ENTRIES / max(interest.size, _MIN_GROUP)) ** 0.5
    length = profile.known_share(weights) * noise
    return largest_in_rows(total, _CENTROID_TERMS) * float(length / (norm(total) or 1))


def build_profile(
    index: CatalogIndex,
    library: Iterable[Paper],
    *,
    recency: bool = True,
    collections: Collection[str] = (),
    interests: list[Interest] | None = None,
    more: Iterable[str] = (),
    less: Iterable[str] = (),
) -> Profile:
    """With `collections`, only their entries are ranked for, but the whole library is owned."""
    # Sorted, so that the order of a file decides no tie.
    entries = sorted(library, key=lambda entry: (entry.title, entry.abstract, entry.url))
    vectors = index.vectorize_entries(entries)
    owned = index.rows_of(entries, vectors)
    is_chosen = np.array([any(one in collections for one in e.groups) for e in entries], bool)
    is_chosen |= not is_chosen.any()

    is_reference = reference_works(entries)
    weights = recency_weights(entries) if recency else np.ones(len(entries))
    weights[is_reference] *= _REFERENCE_WEIGHT
    profile = Profile(index, entries, vectors, weights, [], owned, is_chosen, is_reference)
    if interests is None:
        interests = find_interests(index, entries, vectors, profile.on_topic)
    return replace(profile, interests=with_typed(with_typed(interests, more, "more"), less, "less"))


def recency_weights(entries: Sequence[Paper]) -> Floats:
    """Weights with a mean of 1, from the year of publication and the date added.

    Ages count from the library's own latest dates, so an unchanged library keeps its order.
    """
    if not entries:
        return np.ones(0)
    weights = _by_year(entries) + _by_date_added(entries)
    weights /= weights.mean()
    return weights


def _by_year(entries: Sequence[Paper]) -> Floats:
    known = [entry.year for entry in entries if entry.year] or [0]
    typical, latest = np.percentile(known, [50, 98])  # the very latest may be a typo
    ages = np.maximum(latest - np.array([entry.year or typical for entry in entries]), 0)
    weights: Floats = _OLDEST_WEIGHT + (1 - _OLDEST_WEIGHT) * 0.5 ** (ages / _HALF_LIFE_YEARS)
    return weights


def _by_date_added(entries: Sequence[Paper]) -> Floats:
    """An entry with no date counts as old. If all came on one day, none gains."""
    days = np.array([_day_number(entry.date_added) for entry in entries])
    freshness: Floats = 0.5 ** ((days.max() - days) / _HALF_LIFE_DAYS)
    bonus: Floats = _JUST_ADDED_BONUS * (freshness - freshness.min())
    return bonus


def _day_number(text: str) -> int:
    """The day's ordinal, or 0 for no date or a typo far in the future."""
    try:
        day = date.fromisoformat(text[:10])
    except ValueError:
        return 0
    return day.toordinal() if day.year <= datetime.now(UTC).year + 1 else 0


def reference_works(entries: Sequence[Paper]) -> Mask:
    """Textbooks and software, which a library cites without being about them.

    None are if they are over a third of the library: books or software are then its subject.
    """
    found = np.array(list(map(_is_reference_work, entries)), bool)
    return found if found.sum() <= _MAX_REFERENCE_SHARE * len(found) else np.zeros_like(found)


def _is_reference_work(entry: Paper) -> bool:
    return bool(
        entry.kind == "book"
        or _REFERENCE_TITLE.search(entry.title)
        or _REFERENCE_PLACE.search(f"{entry.container} {entry.url}")
    )
