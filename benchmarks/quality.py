"""The shipped ranker, through its public interface, beside the peers' recipes."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.hidden_papers import Case, gain, index_of, load, ndcg_at_50, recall_at_100
from benchmarks.measuring import print_table
from recommender import Index, Paper
from recommender.arrays import Floats, best_first

Ranker = Callable[[Sequence[Paper]], list[str]]  # a library to the best 100 ids

_BEST_PEER = "SVM on TF-IDF with author names (arxiv-sanity-lite)"
_DRAWS = 3


def run(data: Path) -> None:
    catalog, cases = load(data)
    index, semantic = index_of(data, semantic=False), index_of(data, semantic=True)
    nameless = _shipped(Index.build(_without_authors(catalog)))
    rankers = {
        **_peers(catalog, semantic),
        "bibscout, author names removed": lambda library: nameless(_without_authors(library)),
        "bibscout": _shipped(index),
        "bibscout, `--semantic`": _shipped(semantic),
    }
    results = {name: _measure(ranker, cases) for name, ranker in rankers.items()}
    print_table(
        f"Finding hidden papers: {len(cases)} libraries, {len(catalog):,} papers",
        ("Ranker", "nDCG@50", "Recall@100", "nDCG@50 against the best peer (95% interval)"),
        [
            (name, f"{ndcg.mean():.3f}", f"{recall.mean():.3f}", gain(ndcg, results[_BEST_PEER][0]))
            for name, (ndcg, recall) in results.items()
        ],
    )
    print_table(
        f"Small libraries: nDCG@50 over {_DRAWS} random draws from each",
        ("Entries", "Best peer", "bibscout", "Against the best peer"),
        _small_libraries(rankers, cases),
    )


def _without_authors(papers: Sequence[Paper]) -> list[Paper]:
    return [replace(paper, authors=()) for paper in papers]


def _shipped(index: Index) -> Ranker:
    return lambda library: [hit.paper.id for hit in index.rank(library, 100)]


def _peers(catalog: list[Paper], semantic: Index) -> dict[str, Ranker]:
    assert semantic.embeddings
    embed = semantic.embeddings.catalog.embed
    scorers = {
        "TF-IDF, median cosine (refy)": peers.unigram_cosine(catalog, np.median),
        "MiniLM, nearest entry (ZotWatch)": peers.embedding_cosine(catalog, embed, np.max),
        "MiniLM, mean cosine (zotero-arxiv-daily)": peers.embedding_cosine(catalog, embed, np.mean),
        "TF-IDF, mean cosine": peers.unigram_cosine(catalog, np.mean),
        "SVM on TF-IDF, author names removed": peers.svm(catalog, names=False),
        _BEST_PEER: peers.svm(catalog, names=True),
    }

    def ranker(scorer: peers.Scorer) -> Ranker:
        def rank(library: Sequence[Paper]) -> list[str]:
            # bibscout leaves out what a library has, so leave those papers out for the peers too.
            owned = {paper.id for paper in semantic.papers_among(list(library))}
            ids = (catalog[row].id for row in best_first(scorer(library)))
            return [paper_id for paper_id in ids if paper_id not in owned][:100]

        return rank

    return {name: ranker(scorer) for name, scorer in scorers.items()}


def _measure(ranker: Ranker, cases: Sequence[Case]) -> tuple[Floats, Floats]:
    rankings = [(ranker(case.library), case.hidden) for case in cases]
    return (
        np.array([ndcg_at_50(ids, hidden) for ids, hidden in rankings]),
        np.array([recall_at_100(ids, hidden) for ids, hidden in rankings]),
    )


def _small_libraries(rankers: dict[str, Ranker], cases: list[Case]) -> Iterator[Sequence[object]]:
    for size in (5, 20):
        draws = [
            Case(random.Random(draw).sample(case.library, size), case.hidden)
            for case in cases
            for draw in range(_DRAWS)
        ]
        peer, ours = (
            _measure(rankers[name], draws)[0].reshape(len(cases), _DRAWS).mean(axis=1)
            for name in (_BEST_PEER, "bibscout")
        )
        yield size, *(f"{ndcg.mean():.3f}" for ndcg in (peer, ours)), gain(ours, peer)
