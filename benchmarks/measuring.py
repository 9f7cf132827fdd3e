"""Timing, and printing tables as Markdown."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence


def median_seconds(*jobs: Callable[[], object], rounds: int) -> list[float]:
    """Each job's median time. The jobs take turns, so that a busy spell slows them all."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, record in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            record.append(time.perf_counter() - start)
    return list(map(statistics.median, times))


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
