"""Does a typed interest help? A phrase from half the wanted papers should find the other half."""

import random
from collections import Counter
from pathlib import Path

from benchmarks.hidden_papers import gain, ndcg_at_50
from benchmarks.measuring import print_table
from benchmarks.next_year import Task, by_owner, index_of, load_tasks
from recommender.text.terms import analyze

_MIN_WANTED = 4


def run(data: Path) -> None:
    tasks = [task for task in load_tasks(data) if len(task.wanted) >= _MIN_WANTED]
    columns = [by_owner(tasks, column) for column in zip(*map(_ndcgs, tasks), strict=True)]
    names = ("Nothing", "A phrase of the known half", "A phrase of random papers")
    print_table(
        f"Typed interests: {len(tasks)} next-year tasks, measured on half of the wanted papers",
        ("More of", "nDCG@50", "Gain (95% interval)"),
        [
            (name, f"{ndcg.mean():.3f}", gain(ndcg, columns[0]))
            for name, ndcg in zip(names, columns, strict=True)
        ],
    )


def _ndcgs(task: Task) -> list[float]:
    index, chance = index_of(task.catalog), random.Random(min(task.wanted))
    known = chance.sample(sorted(task.wanted & index.row_of.keys()), len(task.wanted) // 2)
    others = chance.sample(sorted(set(index.ids) - task.wanted), len(known))

    def phrase(ids: list[str]) -> str:
        """The pair of words that most of these titles have, weighted by its rarity."""
        titles = (index.papers[index.row_of[id_]].title for id_ in ids)
        counts = Counter(term for title in titles for term in set(analyze(title)))
        terms = sorted(counts)
        columns = dict(zip(terms, index.columns(terms), strict=True))
        usable = [term for term in terms if columns[term] >= 0]
        return max(usable, key=lambda term: (" " in term, counts[term] * index.idf[columns[term]]))

    def ndcg(more: list[str]) -> float:
        hits = index.rank(task.library, 50 + len(known), more=more)
        ranked = [hit.paper.id for hit in hits if hit.paper.id not in known]
        return ndcg_at_50(ranked, task.wanted - set(known))

    return [ndcg([]), ndcg([phrase(known)]), ndcg([phrase(others)])]
