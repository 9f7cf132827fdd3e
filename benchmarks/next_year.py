"""The next-year task: from a library as it was before a year, find what it took from that year."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.hidden_papers import CACHE, gain, ndcg_at_50, recall_at_100
from benchmarks.measuring import print_table
from recommender import Index, Paper, read_library
from recommender.arrays import Floats, best_first

_BEST_PEER = "SVM on TF-IDF with author names (arxiv-sanity-lite)"


@dataclass(frozen=True)
class Task:
    owner: str
    catalog: Path
    library: list[Paper]
    wanted: frozenset[str]  # ids


@cache
def load_tasks(data: Path) -> list[Task]:
    folder = data / "next-year"
    return [
        Task(
            task["owner"],
            folder / task["catalog"],
            read_library(folder / "libraries" / task["library"]).papers,
            frozenset(task["wanted"]),
        )
        for task in json.loads((folder / "tasks.json").read_text(encoding="utf-8"))
    ]


@cache
def index_of(catalog: Path, *, semantic: bool = False) -> Index:
    return Index.build(read_library(catalog).papers, semantic=semantic, cache_dir=CACHE)


def by_owner(tasks: Sequence[Task], values: Sequence[float]) -> Floats:
    """Each owner's mean, so that an owner with five tasks counts no more than one with one."""
    _, owners = np.unique([task.owner for task in tasks], return_inverse=True)
    means: Floats = np.bincount(owners, values) / np.bincount(owners)
    return means


def run(data: Path) -> None:
    tasks = load_tasks(data)
    rankers: dict[str, Callable[[Task], list[str]]] = {
        "TF-IDF, median cosine (refy)": _peer(partial(peers.unigram_cosine, summary=np.median)),
        "TF-IDF, mean cosine": _peer(partial(peers.unigram_cosine, summary=np.mean)),
        _BEST_PEER: _peer(partial(peers.svm, names=True)),
        "bibscout, `--no-recency`": lambda task: _shipped(task, recency=False),
        "bibscout": _shipped,
        "bibscout, `--semantic`": lambda task: _shipped(task, semantic=True),
    }
    results = {name: _measure(ranker, tasks) for name, ranker in rankers.items()}
    print_table(
        f"Next year's papers: {len(tasks)} tasks of {len({task.owner for task in tasks})} owners",
        ("Ranker", "nDCG@50", "Recall@100", "nDCG@50 against the best peer (95% interval)"),
        [
            (name, f"{ndcg.mean():.3f}", f"{recall.mean():.3f}", gain(ndcg, results[_BEST_PEER][0]))
            for name, (ndcg, recall) in results.items()
        ],
    )


def _measure(ranker: Callable[[Task], list[str]], tasks: Sequence[Task]) -> tuple[Floats, Floats]:
    rankings = [(ranker(task), task.wanted) for task in tasks]
    return (
        by_owner(tasks, [ndcg_at_50(ids, wanted) for ids, wanted in rankings]),
        by_owner(tasks, [recall_at_100(ids, wanted) for ids, wanted in rankings]),
    )


def _shipped(task: Task, *, recency: bool = True, semantic: bool = False) -> list[str]:
    index = index_of(task.catalog, semantic=semantic)
    return [hit.paper.id for hit in index.rank(task.library, 100, recency=recency)]


def _peer(fit: Callable[[Sequence[Paper]], peers.Scorer]) -> Callable[[Task], list[str]]:
    scorer_of = cache(lambda catalog: fit(index_of(catalog).papers))

    def rank(task: Task) -> list[str]:
        index = index_of(task.catalog)
        # bibscout leaves out what a library has, so leave those papers out for the peer too.
        owned = {paper.id for paper in index.papers_among(task.library)}
        rows = best_first(scorer_of(task.catalog)(task.library))[: 100 + len(owned)]
        return [paper_id for row in rows if (paper_id := index.papers[row].id) not in owned]

    return rank
