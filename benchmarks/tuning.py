"""Choosing the ranker's constants by cross-validation over libraries."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.hidden_papers import index_of, load, ndcg_at_50
from benchmarks.measuring import print_table
from benchmarks.quality import replay
from recommender.ranking.constants import Constants
from recommender.ranking.scoring import Query, Scorers

_FOLDS = 5
_SHUFFLES = 20
_GRIDS: dict[str, dict[str, Sequence[float]]] = {
    "Default": {
        "rarity_power": (0, 0.75, 1.5),
        "generality_power": (0, 0.3, 0.6),
        "author_boost": (1.5, 2, 3),
    },
    "Semantic": {"semantic_weight": (2, 4, 8), "semantic_author_boost": (0.7, 1, 1.4)},
    "Five likes": {"like_weight": (1, 2, 4)},
}


def run(data: Path) -> None:
    print_table(
        f"Constants, by {_FOLDS}-fold cross-validation over libraries ({_SHUFFLES} shuffles)",
        ("Ranker", "Chosen most often", "Shipped", "Held-out nDCG@50"),
        (_tune(data, name, grid) for name, grid in _GRIDS.items()),
    )


def _tune(data: Path, name: str, grid: dict[str, Sequence[float]]) -> tuple[str, ...]:
    index = index_of(data, semantic=name == "Semantic")
    catalog, cases = load(data)
    replays = [replay(case, catalog, 5 * (name == "Five likes"), draw=0) for case in cases]
    tastes = [index.taste(case.library, recency=True) for case in cases]
    candidates = list(product(*grid.values()))
    shipped = index.scorers

    def measure(values: Sequence[float]) -> list[float]:
        constants = replace(Constants(), **dict(zip(grid, values, strict=True)))
        index.scorers = Scorers(index.papers, shipped.vocabulary, shipped.matrix, constants)
        return [
            ndcg_at_50(
                [hit.paper.id for hit in index.ranking(taste, query).hits(0, 50)], rest.hidden
            )
            for taste, (liked, rest) in zip(tastes, replays, strict=True)
            for query in [Query(liked=tuple(liked), semantic=index.semantic)]
        ]

    table = np.array(list(map(measure, candidates)))  # candidates × libraries
    index.scorers = shipped
    winners, held_out = [], []
    for shuffle in range(_SHUFFLES):
        folds = np.random.default_rng(shuffle).permutation(len(cases)) % _FOLDS
        for fold in range(_FOLDS):
            winners.append(int(table[:, folds != fold].mean(axis=1).argmax()))
            held_out += table[winners[-1], folds == fold].tolist()
    chosen = candidates[np.bincount(winners).argmax()]
    return (
        name,
        ", ".join(f"`{key}` {value:g}" for key, value in zip(grid, chosen, strict=True)),
        ", ".join(f"{getattr(Constants(), key):g}" for key in grid),
        f"{np.mean(held_out):.3f}",
    )
