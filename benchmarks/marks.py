"""Does marking help? Replays a reader who saves the wanted papers and dismisses the others."""

from pathlib import Path

import numpy as np

from benchmarks.hidden_papers import gain, recall_at_100
from benchmarks.measuring import print_table
from benchmarks.next_year import Task, by_owner, index_of, load_tasks
from recommender.profile import build_profile
from recommender.ranking import Ranker

_PAGE = 10
_PAGES = 10


def run(data: Path) -> None:
    tasks = load_tasks(data)
    readers = ("Marks nothing", "Saves, and skips the rest", "Saves, and dismisses the rest")
    recalls = [by_owner(tasks, column) for column in zip(*map(_recalls, tasks), strict=True)]
    print_table(
        f"Marks: {_PAGES} pages of {_PAGE} of next year's papers, ranked again after each page",
        ("The reader", "Recall@100", "Gain (95% interval)"),
        [
            (reader, f"{recall.mean():.3f}", gain(recall, recalls[0]))
            for reader, recall in zip(readers, recalls, strict=True)
        ],
    )


def _recalls(task: Task) -> list[float]:
    """The steps of `Index.rank`, with those that marks do not change done once."""
    index = index_of(task.catalog)
    ranker, ids = Ranker(build_profile(index, task.library)), index.ids

    def next_rows(seen: list[int], count: int, *, dismiss: bool) -> list[int]:
        liked = [index.papers[row] for row in seen if ids[row] in task.wanted]
        dismissed = [index.papers[row] for row in seen if dismiss and ids[row] not in task.wanted]
        shown = np.ones(len(ids), bool)
        shown[seen] = False
        return list(map(int, ranker.rank(liked, dismissed, among=shown).order[:count]))

    def replay(*, dismiss: bool) -> list[int]:
        seen: list[int] = []
        for _ in range(_PAGES):
            seen += next_rows(seen, _PAGE, dismiss=dismiss)
        return seen

    read = next_rows([], _PAGE * _PAGES, dismiss=False), replay(dismiss=False), replay(dismiss=True)
    return [recall_at_100([ids[row] for row in rows], task.wanted) for rows in read]
