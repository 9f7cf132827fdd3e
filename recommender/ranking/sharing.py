"""Giving minor interests their share of the list."""

import heapq
from collections.abc import Sequence

import numpy as np

from recommender.ranking.arrays import Floats, Integers

_SHARED_PLACES = 500  # further down, the scores alone decide
_SHARE = 0.1
_ENTRIES_FOR_FULL_SHARE = 25
_ALL_SHARES = 0.3
# An interest whose matches correlate this much with the overall scores needs no help.
_SERVED, _DROWNED = 0.4, 0.3


def shares_of(scores: Floats, cosines: Floats, sizes: Integers) -> Floats:
    """The part of the list that each interest is owed. `cosines` has a column for each."""
    apart, centred = cosines - cosines.mean(axis=0), scores - scores.mean()
    spread = np.linalg.norm(apart, axis=0) * np.linalg.norm(centred)
    correlations = centred @ apart / np.where(spread > 0, spread, 1)
    drowned = np.clip((_SERVED - correlations) / (_SERVED - _DROWNED), 0, 1)
    shares: Floats = _SHARE * drowned * np.minimum(sizes / _ENTRIES_FOR_FULL_SHARE, 1)
    return shares * min(_ALL_SHARES / (shares.sum() or 1), 1)


def share_out(order: Integers, queues: Sequence[Integers], shares: Floats) -> Integers:
    """`order`, with an interest's next paper brought forward whenever it falls behind its share.

    Each queue holds the papers of one interest that deserve it, best first.
    """
    interest_of = {row: number for number, queue in enumerate(queues) for row in queue.tolist()}
    waiting = [iter(queue.tolist()) for queue in queues]
    served = [0] * len(queues)
    due = [(1 / share, number) for number, share in enumerate(shares) if share > 0]
    heapq.heapify(due)
    by_score = iter(order.tolist())
    placed: dict[int, None] = {}
    while len(placed) < min(_SHARED_PLACES, len(order)):
        source = by_score
        if due and due[0][0] <= len(placed) + 1:
            _, number = heapq.heappop(due)
            next_due = (served[number] + 1) / shares[number]
            if next_due > len(placed) + 1:
                heapq.heappush(due, (next_due, number))
                continue
            source = waiting[number]
        row = next((row for row in source if row not in placed), None)
        if row is None:
            continue  # this interest has nothing left, and is not due again
        if source is not by_score:
            heapq.heappush(due, (next_due, number))
        placed[row] = None
        if row in interest_of:
            served[interest_of[row]] += 1
    head = np.array(list(placed), dtype=order.dtype)
    return np.concatenate([head, order[~np.isin(order, head)]])
