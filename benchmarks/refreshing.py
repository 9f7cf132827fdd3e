"""What a day's work costs: new preprints, and editions.

Published papers stand in for preprints.
"""

import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

import numpy as np

from benchmarks.measuring import print_table
from benchmarks.running import more_papers
from recommender import read_library
from recommender.paper import Paper
from recommender.reading.library import File, Library, parse_library
from seeds.protocol import FetchResult
from seeds.sources import FetchReport
from server.errors import StorageError
from server.instance import Instance, now
from server.services.editions import publish_due_editions
from server.services.libraries import create_with_list
from server.services.refreshing import load_source, store_fetch
from server.settings import Settings
from server.store import lists, sources

_DAILY, _DAYS = 300, 5
_LIBRARIES, _ENTRIES = 50, 300  # more than the cache for editions holds
_QUIET_DAYS = 11  # the last of them ranks again, as the shortlists are used up
_POOLS = ("language-models.bib", "continual-learning.bib", "deepfakes-review.ris", "robot-rl.bib")


def run(data: Path) -> None:
    preprints = _preprints(data)
    _measure_preprints(data, preprints)
    _measure_editions(data, preprints[:_DAILY])


def _measure_preprints(data: Path, preprints: list[Paper]) -> None:
    step = len(preprints) // (_DAILY * _DAYS)
    arrivals = preprints[::step][: _DAILY * _DAYS]
    held_back = set(arrivals)
    others = [paper for paper in preprints if paper not in held_back]
    with _icml(data) as small, _icml(data) as large:
        wait = _longest_wait(large, others)
        instances = small, large
        sizes = [len(instance.catalog.latest().index.papers) for instance in instances]
        for instance in instances:
            instance.follow_catalog()
        # In turns, so that a busy spell slows both.
        days = [[_add(each, arrivals[day::_DAYS]) for each in instances] for day in range(_DAYS)]
    costs = np.median(days, axis=0)
    print_table(
        f"{_DAILY} new preprints (processor seconds, median of {_DAYS} days)",
        ("Papers", "Merging and storing", "Indexing", "Both", "Times ICML's"),
        (
            (f"{size:,}", *(f"{took:.2f} s" for took in cost), f"{cost[-1] / costs[0, -1]:.1f}")
            for size, cost in zip(sizes, costs, strict=True)
        ),
    )
    print(f"\nWhile {len(others):,} papers were stored, a write waited {wait:.0f} s at most.")


def _preprints(data: Path) -> list[Paper]:
    return [
        replace(
            paper,
            venue="arXiv",
            container="",
            identifiers=(f"arxiv:2601.{number:05}",),
            date_added=str(now().date()),
        )
        for number, paper in enumerate(parse_library([File("", more_papers(data))]).papers)
    ]


def _add(instance: Instance, papers: list[Paper]) -> tuple[float, float, float]:
    """The processor seconds of merging and storing, of indexing, and of both."""
    start = time.process_time()
    _announce(instance, papers)
    merged = time.process_time()
    instance.follow_catalog()
    indexed = time.process_time()
    return merged - start, indexed - merged, indexed - start


def _longest_wait(instance: Instance, papers: list[Paper]) -> float:
    """Store the papers. Gives the longest wall time that another write waited meanwhile."""
    longest = 0.0
    with ThreadPoolExecutor(1) as pool:
        storing = pool.submit(_announce, instance, papers)
        while not storing.done():
            start = time.perf_counter()
            with suppress(StorageError), instance.database.write():
                pass
            longest = max(longest, time.perf_counter() - start)
            time.sleep(0.2)
        storing.result()
    return longest


def _announce(instance: Instance, papers: list[Paper]) -> None:
    with instance.database.write() as db:
        source = sources.add_source(db, "arxiv:cs.LG", now())
    result = FetchResult(papers, incremental=True)
    store_fetch(instance, source, FetchReport(source.name, {"main": result}))


def _measure_editions(data: Path, preprints: list[Paper]) -> None:
    print_table(
        f"Editions of {_LIBRARIES} libraries of {_ENTRIES} entries, in one process (ICML 2026)",
        ("Editions", "Processor time for each"),
        _editions(data, preprints),
    )


def _editions(data: Path, preprints: list[Paper]) -> Iterator[tuple[str, ...]]:
    entries = read_library(*(data / "exports" / name for name in _POOLS)).papers
    with _icml(data) as instance:
        list_ids = []
        for seed in range(_LIBRARIES):
            sample = random.Random(seed).sample(entries, _ENTRIES)
            content = Library(sample, [], [], [], frozenset(), cut_off=False)
            with instance.database.write() as db:
                list_ids.append(create_with_list(instance, db, "a.bib", content)[1].id)
        yield "The first", f"{_publish_all(instance, list_ids):.0f} ms"
        days = [_publish_all(instance, list_ids) for _ in range(_QUIET_DAYS)]
        summary = f"{median(days):.0f} ms; {mean(days):.0f} ms; {max(days):.0f} ms"
        yield f"{_QUIET_DAYS} days with no change: median; mean; slowest", summary
        _announce(instance, preprints)
        yield "After new preprints", f"{_publish_all(instance, list_ids):.0f} ms"


def _publish_all(instance: Instance, list_ids: list[str]) -> float:
    """The processor milliseconds of one edition."""
    instance.follow_catalog()
    with instance.database.write() as db:
        for paper_list in filter(None, (lists.get_list(db, id_) for id_ in list_ids)):
            lists.save_list(db, replace(paper_list, next_due_at=now()))
    start = time.process_time()
    published = publish_due_editions(instance)
    assert published == len(list_ids)
    return 1000 * (time.process_time() - start) / published


@contextmanager
def _icml(data: Path) -> Iterator[Instance]:
    with tempfile.TemporaryDirectory() as folder:
        instance = Instance(Settings(data_dir=Path(folder), offline=True))
        with closing(instance.database):
            load_source(instance, str(data / "icml-site"))
            yield instance
