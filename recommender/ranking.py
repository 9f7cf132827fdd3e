"""From a profile, marks and filters to the catalogue in order, with strengths and reasons."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recommender.arrays import Floats, Integers, Mask, best_few, best_first
from recommender.embeddings import Embeddings
from recommender.hit import Hit, Reasons, Strength
from recommender.index import CatalogIndex
from recommender.interests import Interest
from recommender.paper import Paper
from recommender.profile import Profile
from recommender.scoring.authors import AuthorScorer
from recommender.scoring.embeddings import EmbeddingScorer
from recommender.scoring.feedback import FeedbackScorer
from recommender.scoring.levels import LevelScorer
from recommender.scoring.reasons import WordReasons, subject_reasons
from recommender.scoring.scorer import Marks, Scorer
from recommender.scoring.words import WordScorer
from recommender.search.filters import Filters

LITTLE_FITS = (
    "Little here fits your library: even the best matches are mostly weak. "
    "A catalogue from your own field would serve you better."
)
LITTLE_FITS_SELECTION = "Little fits this selection: even the best matches are mostly weak."

_NO_FILTERS = Filters()
_SHORTLIST = 300  # papers that embeddings rerank
_SEMANTIC_FLOOR = 0.02  # so that they can raise a paper that shares no word with the library
_LIKE_WEIGHT = 2  # in entries
_FEW_LIKES = 10
_RELATED_LIKE = 0.06  # the cosine from which a like counts for one interest's list

_FAIR, _STRONG = 0.065, 0.09  # fits
_TYPICAL_FIT = 0.11  # of a paper that is typical of a wanted interest
_GOOD_PER_ROOT = 1.25  # at most this × √papers are good matches: 100 of a large conference
_MIN_GOOD_LIMIT = 40
_STRONG_SHARE = 0.25  # of that limit
_TOP = 20  # the papers that `little_fits` looks at

_QUOTA_OFFSET = 19  # no quota for a minor interest or for likes applies to these first places
_QUOTA_SPACING = 7  # which gives a full quota about four of the first fifty places
_QUOTA_TOP = 50
_QUOTA_PAPERS = 25
_QUOTA_FIT = 0.15
_NOT_SUNK = 0.9  # of its score
_ENTRIES_FOR_FULL_QUOTA = 25
_LIKES_FOR_FULL_QUOTA = 3
_LATEST_LIKES, _LIKE_NEIGHBOURS = 20, 10
_LIKE_PRODUCT = 0.08  # of a like's main terms with a paper on its subject
_IN_SIGHT = 0.05  # a like gets no quota if half its neighbours are in this part of the list


@dataclass(frozen=True)
class Quota:
    """Moves `rows` up to just before the positions `offset`, `offset` + `spacing`, and so on."""

    rows: Integers
    offset: float
    spacing: float


class Ranker:
    """Ranks for a profile, or for one of its interests. Threads can share it.

    Making one does all the work that marks and filters do not change.
    """

    def __init__(
        self,
        profile: Profile,
        interest: Interest | None = None,
        embeddings: Embeddings | None = None,
    ) -> None:
        self.profile, self.index, self.selected_interest = profile, profile.index, interest
        profile = profile.only(interest) if interest else profile.within_collections()
        self.levels = LevelScorer(self.profile if interest else profile, interest)
        self.closeness = profile.closeness
        self._ranked = profile = profile if interest else _without_muted(profile)

        floor = _SEMANTIC_FLOOR if embeddings else 0
        self._words = WordScorer(profile, floor, self.levels.wanted.values())
        self.authors = AuthorScorer(profile)
        self._feedback = FeedbackScorer(profile)
        self._scorers: list[Scorer] = [self._words, self.authors, self._feedback, self.levels]
        if embeddings and profile.weights.any() and len(self.shortlist):
            self._scorers.append(EmbeddingScorer(profile, embeddings, self.shortlist))

    @cached_property
    def interests(self) -> list[Interest]:
        """Those that papers are labelled with."""
        return list(dict.fromkeys([*self.closeness.interests, *self.levels.wanted]))

    @cached_property
    def nearest(self) -> Integers:
        """For every paper of the catalogue, the position of its interest in `interests`."""
        wanted = np.array([*map(self.interests.index, self.levels.wanted), 0])
        brought_by = self.levels.brought_by
        return np.where(brought_by >= 0, wanted[brought_by], self.closeness.nearest)

    @cached_property
    def shortlist(self) -> Integers:
        """The best rows that the library lacks, by words and authors. Only they are embedded."""
        marks, rows = self._marks((), ()), np.flatnonzero(~self.profile.owned)
        scores = self._words.score(marks) * self.authors.score(marks)
        return rows[best_few(scores[rows], _SHORTLIST)]

    def rank(
        self,
        liked: Sequence[Paper] = (),
        dismissed: Sequence[Paper] = (),
        filters: Filters = _NO_FILTERS,
        among: Mask | None = None,
    ) -> "Ranking":
        """Order the papers `among` these that pass the filters and that the library lacks.

        The caller leaves the marked papers out of `among`.
        """
        marks = self._marks(liked, dismissed)
        scorers = (one for one in self._scorers if filters.uses_authors or one is not self.authors)
        factors = {scorer: scorer.score(marks) for scorer in scorers}
        scores = np.prod(list(factors.values()), axis=0, dtype=np.float32)
        scores /= scores.max() or 1

        followed = self.index.search.by_authors(filters.follow)
        shown = self.index.search.passing(filters) & ~self.profile.owned
        shown &= followed | ~self.levels.hidden
        if among is not None:
            shown &= among
        if filters.hides_known_authors:
            shown &= followed | ~self.authors.by_known_authors

        order = _by_score(shown, scores)
        # Or a quota would bring back the very subject that was dismissed.
        may_rise = shown & (factors[self.levels] * factors[self._feedback] >= _NOT_SUNK)
        quotas = [
            *self._interest_quotas(order, may_rise),
            *self._like_quota(marks, order, may_rise),
        ]
        order = _promote(order, quotas)
        limit = max(round(_GOOD_PER_ROOT * math.sqrt(len(order))), _MIN_GOOD_LIMIT)
        good = self._count_good(order[:limit], quotas)
        order, good = _mix_in(order, good, self.levels.wanted_rows(shown, scores), limit)
        strong = _best_split(self._fits(order[: min(good, int(_STRONG_SHARE * limit))]) >= _STRONG)
        # A paper that was moved takes the score of its place, so that scores never rise.
        scores[order] = np.sort(scores[order])[::-1]

        labels = _head(order, strong, scores), _head(order, good, scores)
        pinned = followed[order]
        order = np.concatenate([order[pinned], order[~pinned]])
        return Ranking(self, marks, filters.uses_authors, scores, *labels, order, int(pinned.sum()))

    def reasons(
        self, papers: list[Paper], rows: Integers, marks: Marks, *, with_authors: bool
    ) -> list[Reasons]:
        reasons = list(self._word_reasons.of(rows, self._words.term_weights(marks), marks))
        for position, (interest, subject) in enumerate(self.levels.wanted.items()):
            places = np.flatnonzero(self.levels.brought_by[rows] == position)
            if interest.kind == "typed" and len(places):
                typed = subject_reasons(self.index, rows[places], interest.source, subject.vector)
                for place, one in zip(places.tolist(), typed, strict=True):
                    reasons[place] = one
        if not with_authors:
            return reasons
        authors = self.authors.reasons(marks, papers)
        return [replace(one, authors=names) for one, names in zip(reasons, authors, strict=True)]

    @cached_property
    def _word_reasons(self) -> WordReasons:
        return WordReasons(self._ranked)

    def _marks(self, liked: Sequence[Paper], dismissed: Sequence[Paper]) -> Marks:
        vectors = self.index.vectors_of(liked)
        if self.selected_interest:  # a like on another subject says nothing about this one
            cosines = self.closeness.of(vectors)
            for subject in self.levels.wanted.values():
                cosines = (vectors @ subject.vector.T).toarray().ravel()
            related = np.flatnonzero(cosines >= _RELATED_LIKE)
            liked, vectors = [liked[row] for row in related.tolist()], vectors[related]
        # In a large library a few likes need more weight to be felt, while many must not drown it.
        entries = np.count_nonzero(self._ranked.weights)
        weight = _LIKE_WEIGHT * max(entries / (len(liked) + _FEW_LIKES), 1) ** 0.5
        return Marks(
            list(liked), list(dismissed), vectors, self.index.vectors_of(dismissed), weight
        )

    def _interest_quotas(self, order: Integers, shown: Mask) -> list[Quota]:
        """For each interest that has less than its share of the top, its best papers."""
        closeness, quotas = self.closeness, []
        first = order[:_QUOTA_TOP]
        top = closeness.nearest[first[closeness.fits(first) >= _FAIR]]
        for position, interest in enumerate(closeness.interests):
            share = min(interest.size / _ENTRIES_FOR_FULL_QUOTA, 1)
            if len(closeness.interests) > 1 and (top == position).sum() < 4 * share:
                rows = np.flatnonzero(
                    shown & (closeness.nearest == position) & ~self.index.is_short
                )
                rows = rows[best_few(closeness.cosines[rows], _QUOTA_PAPERS)]
                rows = rows[closeness.fits(rows) >= _QUOTA_FIT]
                quotas.append(Quota(rows, _QUOTA_OFFSET, _QUOTA_SPACING / share))
        return quotas

    def _like_quota(self, marks: Marks, order: Integers, shown: Mask) -> list[Quota]:
        """For likes that are too far from the library to move it, the papers nearest to them."""
        if not marks.liked:
            return []
        near = self.index.neighbours(marks.liked_vectors[-_LATEST_LIKES:], _LIKE_NEIGHBOURS)
        near.data *= shown[near.indices] & (near.data >= _LIKE_PRODUCT)
        in_sight = np.zeros(len(shown))
        in_sight[order[: int(_IN_SIGHT * len(order))]] = 1
        distant = np.flatnonzero(2 * (near.sign() @ in_sight) < near.sign().sum(axis=1))
        if not len(distant):
            return []
        totals = near[distant].sum(axis=0)
        rows = best_few(totals, min(int(np.count_nonzero(totals)), _QUOTA_PAPERS))
        share = min(len(distant) / _LIKES_FOR_FULL_QUOTA, 1)
        return [Quota(rows, _QUOTA_OFFSET, _QUOTA_SPACING / share)]

    def _count_good(self, rows: Integers, quotas: list[Quota]) -> int:
        """How many of these first papers are strong or fair matches."""
        is_fair = self._fits(rows) >= _FAIR
        for quota in quotas:
            is_fair |= np.isin(rows, quota.rows)
        return _best_split(is_fair) if self._ranked.weights.any() else 0

    def _fits(self, rows: Integers) -> Floats:
        """Unlike scores, these mean the same for every library."""
        of_library = (self._words.fits(rows) + self.closeness.fits(rows)) / 2
        of_wanted = _TYPICAL_FIT * self.levels.match[rows]
        return np.asarray(np.maximum(of_library, of_wanted) * self.levels.factors[rows])


@dataclass(frozen=True, eq=False)
class Ranking:
    """Some of the catalogue's papers in order. Reasons are made only for those that are shown."""

    ranker: Ranker
    marks: Marks
    uses_authors: bool
    # These three have a value for every paper of the catalogue.
    scores: Floats
    is_strong: Mask
    is_good: Mask  # strong or fair
    order: Integers  # rows, best first
    pinned: int  # how many come first whatever their scores

    def __len__(self) -> int:
        return len(self.order)

    @property
    def index(self) -> CatalogIndex:
        return self.ranker.index

    @property
    def profile(self) -> Profile:
        return self.ranker.profile

    @property
    def selected_interest(self) -> Interest | None:
        return self.ranker.selected_interest

    @property
    def interests(self) -> list[Interest]:
        """Those that papers are labelled with."""
        return self.ranker.interests

    @property
    def nearest(self) -> Integers:
        """For every paper of the catalogue, the position of its interest in `interests`."""
        return self.ranker.nearest

    @property
    def by_known_authors(self) -> Mask:
        return self.ranker.authors.by_known_authors

    @property
    def owned(self) -> int:
        """How many papers are left out because the library has them."""
        return int(self.profile.owned.sum())

    @property
    def strong(self) -> int:
        return int(self.is_strong[self.order].sum())

    @property
    def good(self) -> int:
        return int(self.is_good[self.order].sum())

    @property
    def cutoff(self) -> int:
        """How many papers are pinned or good matches. They come first, and a feed stops there."""
        return self.pinned + int(self.is_good[self.order[self.pinned :]].sum())

    @property
    def little_fits(self) -> bool:
        """Whether the top of the list is nearly all weak."""
        return self.good < min(len(self), _TOP) / 4

    def strength(self, row: int) -> Strength:
        return "strong" if self.is_strong[row] else "fair" if self.is_good[row] else "weak"

    def refilter(self, shown: Mask, pinned: Mask, scores: Floats | None = None) -> "Ranking":
        """Other papers with the same strengths and reasons, by these scores or else the same."""
        scores = self.scores if scores is None else scores
        first, rest = _by_score(shown & pinned, scores), _by_score(shown & ~pinned, scores)
        return replace(self, scores=scores, order=np.concatenate([first, rest]), pinned=len(first))

    def hits(self, start: int, stop: int | None) -> list[Hit]:
        return self.hits_at(range(len(self))[start:stop])

    def hits_at(self, positions: Sequence[int]) -> list[Hit]:
        rows = self.order[list(positions)]
        papers = [self.index.papers[row] for row in rows.tolist()]
        reasons = self.ranker.reasons(papers, rows, self.marks, with_authors=self.uses_authors)
        # Scores never rise down a list, so a pinned paper takes the best score below it.
        scores = np.maximum.accumulate(self.scores[self.order][::-1])[::-1]
        return [
            Hit(
                rank=position + 1,
                score=float(scores[position]),
                paper=paper,
                reasons=reason,
                strength=self.strength(row),
                interest=self.interests[self.nearest[row]].name if reason.phrases else "",
            )
            for position, row, paper, reason in zip(positions, rows, papers, reasons, strict=True)
        ]


def _by_score(chosen: Mask, scores: Floats) -> Integers:
    rows = np.flatnonzero(chosen)
    return rows[best_first(scores[rows])]


def _promote(order: Integers, quotas: list[Quota]) -> Integers:
    places = np.arange(len(order), dtype=float)
    place_of = np.zeros(order.max(initial=0) + 1, int)
    place_of[order] = places
    for quota in quotas:
        due = quota.offset + quota.spacing * np.arange(len(quota.rows)) - 0.5
        np.minimum.at(places, place_of[quota.rows], due)
    return order[np.argsort(places, kind="stable")]


def _mix_in(order: Integers, good: int, wanted: Integers, limit: int) -> tuple[Integers, int]:
    """Give every third place to the `wanted` rows, and any room that the good matches leave.

    Returns the new order, and how many at its start are good matches.
    """
    wanted = wanted[: max(limit - good, good // 2)]
    head = np.concatenate([order[:good], wanted[~np.isin(wanted, order[:good])]])
    head = _promote(head, [Quota(wanted, offset=2, spacing=2)])
    return np.concatenate([head, order[~np.isin(order, head)]]), len(head)


def _without_muted(profile: Profile) -> Profile:
    weights = profile.weights.copy()
    weights[[row for one in profile.interests if one.level == "off" for row in one.rows]] = 0
    return profile if (weights == profile.weights).all() else replace(profile, weights=weights)


def _best_split(passes: Mask) -> int:
    """The length of the start in which those that pass outnumber the others by the most.

    Fit does not fall evenly down a list, so the first poor fit is no place to stop.
    """
    return int(np.cumsum(np.concatenate([[0], np.where(passes, 1, -1)])).argmax())


def _head(order: Integers, length: int, scores: Floats) -> Mask:
    """The first of the order, and any paper outside the order that scores as well."""
    head = scores >= (scores[order[length - 1]] if length else np.inf)
    head[order[length:]] = False
    return head
