"""What a day's new papers cost, and whether forty such days leave anything behind.

Published papers stand in for preprints.
"""

import json
import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import psutil

from benchmarks.measuring import print_table
from benchmarks.running import more_papers, pooled_entries
from recommender.paper import Paper
from recommender.reading.library import File, Library, parse_library
from seeds.protocol import FetchResult
from seeds.sources import FetchReport
from server.instance import Instance
from server.services.editions import publish_due_editions
from server.services.libraries import Upload, create_library
from server.services.refreshing import load_source, store_fetch
from server.settings import Settings
from server.store import sources

_DAILY, _DAYS, _SAMPLED_DAYS = 300, 40, 5
_LISTED_DAYS = 4  # for which a paper stays in its source
_LIBRARIES, _ENTRIES = 50, 300


class _Clock:
    def __init__(self) -> None:
        self.days = 0

    def __call__(self) -> datetime:
        return datetime.now(UTC) + timedelta(days=self.days)


def run(data: Path) -> None:
    preprints = [
        replace(paper, venue="arXiv", container="", identifiers=(f"arxiv:2601.{number:05}",))
        for number, paper in enumerate(parse_library([File("", more_papers(data))]).papers)
    ]
    random.Random(0).shuffle(preprints)
    days = [preprints[day * _DAILY : (day + 1) * _DAILY] for day in range(_DAYS)]
    print_table("A day's work (processor time)", ("Work", "Cost"), _costs(data, days, preprints))

    with (
        tempfile.TemporaryDirectory() as name,
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
    ):
        for day, papers in enumerate(days):
            records = json.dumps([paper.to_record() for paper in papers])
            (Path(name) / f"{day}.json").write_text(records, encoding="utf-8")
        rows = pool.submit(_forty_days, data, Path(name)).result()  # so that memory is its own
    headings = ("Day", "Memory", "Database", "Cache folder")
    print_table(f"ICML 2026 and a source that replaces {_DAILY} papers a day", headings, rows)


def _costs(
    data: Path, days: list[list[Paper]], preprints: list[Paper]
) -> Iterator[tuple[str, str]]:
    clock = _Clock()
    with _icml(data, clock) as instance:
        _add_libraries(data, instance, _LIBRARIES)
        _announce(instance, days[0])
        clock.days, start = 1, time.process_time()
        published = publish_due_editions(instance)
        each = 1000 * (time.process_time() - start) / published
        yield f"An edition after new papers, ICML, mean of {published}", f"{each:.0f} ms"

        _announce(instance, preprints[(1 + _SAMPLED_DAYS) * _DAILY :])
        costs = []
        for papers in days[1 : 1 + _SAMPLED_DAYS]:
            start = time.process_time()
            _announce(instance, papers)
            costs.append(time.process_time() - start)
        yield f"Storing and indexing {_DAILY} papers, large", f"{median(costs):.1f} s"


def _forty_days(data: Path, folder: Path) -> list[tuple[object, ...]]:
    clock, rows = _Clock(), []
    with _icml(data, clock) as instance:
        _add_libraries(data, instance, 1)
        for clock.days in range(1, _DAYS + 1):
            listed = range(max(clock.days - _LISTED_DAYS, 0), clock.days)
            files = ((folder / f"{day}.json").read_bytes() for day in listed)
            papers = [Paper.from_record(record) for file in files for record in json.loads(file)]
            _announce(instance, papers, incremental=False)
            publish_due_editions(instance)
            if clock.days in {5, 10, 20, 30, _DAYS}:
                sizes = (
                    psutil.Process().memory_info().rss,
                    (instance.settings.data_dir / "bibscout.sqlite").stat().st_size,
                    sum(file.stat().st_size for file in instance.settings.cache_dir.rglob("*")),
                )
                rows.append((clock.days, *(f"{size // 10**6} MB" for size in sizes)))
    return list(rows)


def _add_libraries(data: Path, instance: Instance, count: int) -> None:
    entries = pooled_entries(data)
    for seed in range(count):
        sample = random.Random(seed).sample(entries, _ENTRIES)
        content = Library(sample, [], [], [], frozenset(), cut_off=False)
        create_library(instance, Upload("a.bib", content))


def _announce(instance: Instance, papers: list[Paper], *, incremental: bool = True) -> None:
    with instance.database.write() as db:
        source = sources.add_source(db, "arxiv:cs.LG", instance.now())
    report = FetchReport(source.name, {"main": FetchResult(papers, incremental=incremental)})
    store_fetch(instance, source, report, accept_shorter=True)
    instance.follow_catalog()


@contextmanager
def _icml(data: Path, clock: _Clock) -> Iterator[Instance]:
    with tempfile.TemporaryDirectory() as folder:
        instance = Instance(Settings(data_dir=Path(folder), offline=True), clock)
        with closing(instance.database):
            load_source(instance, str(data / "icml-site"))
            yield instance
