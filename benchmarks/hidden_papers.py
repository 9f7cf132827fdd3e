"""The hidden-papers task: are the papers taken out of a library found again in the catalogue?"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from recommender import Index, Paper, read_library
from recommender.arrays import Floats

CACHE = Path("build/bench-cache")  # embedding the data takes minutes, so it is done once

_DISCOUNTS = 1 / np.log2(np.arange(2, 52))
_RESAMPLES = 10_000


@dataclass(frozen=True)
class Case:
    library: list[Paper]
    hidden: frozenset[str]  # ids


@cache
def load(data: Path) -> tuple[list[Paper], list[Case]]:
    folder = data / "hidden-papers"
    hidden = json.loads((folder / "hidden.json").read_text(encoding="utf-8"))
    cases = [
        Case(
            read_library(folder / "libraries" / name).papers,
            frozenset(paper["id"] for paper in papers),
        )
        for name, papers in sorted(hidden.items())
    ]
    return read_library(folder / "catalog.json").papers, cases


@cache
def index_of(data: Path, *, semantic: bool) -> Index:
    return Index.build(load(data)[0], semantic=semantic, cache_dir=CACHE)


def ndcg_at_50(ranked: Sequence[str], hidden: frozenset[str]) -> float:
    gains = np.array([paper_id in hidden for paper_id in ranked[:50]])
    return float(gains @ _DISCOUNTS[: len(gains)] / _DISCOUNTS[: len(hidden)].sum())


def recall_at_100(ranked: Sequence[str], hidden: frozenset[str]) -> float:
    return len(hidden.intersection(ranked[:100])) / len(hidden)


def interval(values: Floats) -> tuple[float, float]:
    """The 95% bootstrap interval of a mean over libraries."""
    resamples = np.random.default_rng(0).choice(values, (_RESAMPLES, len(values)))
    low, high = np.percentile(resamples.mean(axis=1), [2.5, 97.5])
    return low, high


def gain(values: Floats, baseline: Floats) -> str:
    """The paired difference, with its interval."""
    low, high = interval(values - baseline)
    return f"{(values - baseline).mean():+.3f} ({low:+.3f} to {high:+.3f})"
