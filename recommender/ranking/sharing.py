"""Giving minor interests, and likes far from the library, their share of the list."""

import math
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np

from recommender.ranking.arrays import Floats, Integers, best_first
from recommender.ranking.fit import FAIR
from recommender.ranking.scoring import Scored

# An interest whose matches correlate this much with the overall scores needs no help.
_SERVED = 0.45
_MOST_HELPED = 3
_PAPERS_HELPED = 25  # of each interest
_FREE_PLACES = 10  # at the top, the scores alone decide
_PLACES_BETWEEN = 7.6  # which makes five of the first fifty
_ENTRIES_FOR_FULL_SHARE = 25
_IN_VIEW = 0.1  # a like needs no help if half its neighbours are in this part of the list
_LIKES_FOR_FULL_SHARE = 3


@dataclass(frozen=True)
class _Claim:
    rows: list[int]  # the interest's papers that fit, best first
    free_places: int
    places_between: float

    def next_due(self, placed: dict[int, None]) -> float:
        served = sum(row in placed for row in self.rows)
        owed = served < len(self.rows)
        return self.free_places + (served + 1) * self.places_between if owed else math.inf


def with_shares(order: Integers, scored: Scored) -> Integers:
    """`order`, with a drowned interest's next paper brought forward whenever it falls behind."""
    claims = [_claim(number, order, scored) for number in _drowned(scored)]
    claims += _claim_of_likes(order, scored)
    by_score = iter(order.tolist())
    placed: dict[int, None] = {}
    while claims and len(placed) < len(order):
        due, claim = min(((one.next_due(placed), one) for one in claims), key=lambda pair: pair[0])
        if due == math.inf:
            break
        if due <= len(placed) + 1:
            placed[next(row for row in claim.rows if row not in placed)] = None
        else:
            unplaced = (row for row in by_score if row not in placed)
            placed.update(dict.fromkeys(islice(unplaced, math.ceil(due) - len(placed) - 1)))
    head = np.array(list(placed), dtype=order.dtype)
    return np.concatenate([head, order[~np.isin(order, head)]])


def _drowned(scored: Scored) -> list[int]:
    """The interests that the overall scores say least about, large ones first."""
    if len(scored.interests) < 2:
        return []
    sizes = np.array([0 if scored.taste.is_muted(one) else one.size for one in scored.interests])
    # An interest that the user pushed down with dismissals is not owed a way back up.
    need = (_SERVED - _correlations(scored.undismissed_scores, scored.fit.cosines)) * sizes
    return [number for number in best_first(need)[:_MOST_HELPED].tolist() if need[number] > 0]


def _correlations(scores: Floats, columns: Floats) -> Floats:
    apart, centred = columns - columns.mean(axis=0), scores - scores.mean()
    spread = apart.std(axis=0) * centred.std()
    correlations: Floats = (apart * centred[:, None]).mean(axis=0) / np.where(spread > 0, spread, 1)
    return correlations


def _claim(number: int, order: Integers, scored: Scored) -> _Claim:
    interest = scored.interests[number]
    rows = order[(scored.fit.nearest[order] == number) & (scored.fit_values[order] >= FAIR)]
    best = rows[best_first(scored.scores_for(interest)[rows])[:_PAPERS_HELPED]]
    return _Claim(
        best.tolist(),
        _FREE_PLACES,
        _PLACES_BETWEEN * max(_ENTRIES_FOR_FULL_SHARE / interest.size, 1),
    )


def _claim_of_likes(order: Integers, scored: Scored) -> list[_Claim]:
    """One claim for all the likes that the scores would not show, whose neighbours take turns."""
    if not scored.near_likes:
        return []
    candidates = order[scored.fit_values[order] >= FAIR]
    in_view = order[: int(_IN_VIEW * len(order))]
    unseen = [
        rows[np.isin(rows, candidates)].tolist()
        for rows in scored.near_likes
        if np.isin(rows, in_view).sum() < len(rows) / 2
    ]
    in_turns = dict.fromkeys(
        row for turn in zip_longest(*unseen) for row in turn if row is not None
    )
    if not in_turns:
        return []
    # One stray like earns little; several that are most of all the likes earn a full share.
    share = min(len(unseen) / _LIKES_FOR_FULL_SHARE, 1) * len(unseen) / len(scored.near_likes)
    return [_Claim(list(in_turns)[:_PAPERS_HELPED], 0, _PLACES_BETWEEN / share)]
