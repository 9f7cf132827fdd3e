"""What each signal of the ranking is worth: the two tasks again, with one switched off."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks import hidden_papers, next_year
from benchmarks.hidden_papers import gain, ndcg_at_50
from benchmarks.measuring import print_table
from recommender import Index, Paper
from recommender.arrays import Floats
from recommender.profile import build_profile
from recommender.ranking import Ranker

# The value of a constant at which its signal has no effect.
_SWITCHES = {
    "Authors": ("scoring.authors._BOOST", 0),
    "Authors count only on topic": ("scoring.authors._ON_TOPIC", 1e-9),
    "Common names count less": ("scoring.authors._NAMESAKE_DISCOUNT", 0),
    "Rare terms count more": ("scoring.words._RARITY_POWER", 0),
    "Neighbours": ("scoring.words._NEIGHBOUR_SHARE", 0),
    "Terms that the catalogue lacks": ("index._UNKNOWN_WEIGHT", 0),
    "Recent entries count more": ("profile._OLDEST_WEIGHT", 1),
    "Textbooks and tools count less": ("profile._REFERENCE_WEIGHT", 1),
    "Places for minor interests": ("ranking._QUOTA_FIT", np.inf),
}


def run(data: Path) -> None:
    shipped = _measure(data, nullcontext())
    print_table(
        "The change in nDCG@50 without each signal (95% interval)",
        ("Without", "Next year's papers", "Hidden papers"),
        (
            (name, *map(gain, _measure(data, patch(f"recommender.{constant}", off)), shipped))
            for name, (constant, off) in _SWITCHES.items()
        ),
    )


def _measure(data: Path, switch: AbstractContextManager[object]) -> tuple[Floats, Floats]:
    tasks, cases = next_year.load_tasks(data), hidden_papers.load(data)[1]
    index = hidden_papers.index_of(data, semantic=False)
    with switch:
        later = [
            _ndcg(next_year.index_of(task.catalog), task.library, task.wanted) for task in tasks
        ]
        hidden = [_ndcg(index, case.library, case.hidden) for case in cases]
    return next_year.by_owner(tasks, later), np.array(hidden)


def _ndcg(index: Index, library: list[Paper], wanted: frozenset[str]) -> float:
    order = Ranker(build_profile(index, library)).rank().order
    return ndcg_at_50([index.ids[row] for row in order[:50]], wanted)
