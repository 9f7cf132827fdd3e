"""The running service, with ICML 2026 and then with 66,000 papers more. Not for Windows."""

import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil

from benchmarks.measuring import command_cost, print_table
from benchmarks.running import (
    ICML,
    Browser,
    as_bibliography,
    more_papers,
    offline_in,
    paper_ids,
    pooled_entries,
    served,
)
from recommender import Paper

_BIBSCOUT = (sys.executable, "-m", "server")
_PEOPLE, _ENTRIES = 20, 1000
_MARKS = 20
_SECONDS = 30
_IDLE_PERCENT = 2
_SEARCHES = (
    "diffusion models", "Yang Liu", "Y. Wang", "the", '"state of the art"', "GP or kernel",
    "large language models for code generation -python", "Attention Is All You Need",
)  # fmt: skip

Row = tuple[str, str]


def run(data: Path) -> None:
    entries = pooled_entries(data)
    with tempfile.TemporaryDirectory() as name:
        (more := Path(name) / "more.json").write_bytes(more_papers(data))
        for title, source in (("ICML 2026", data / ICML), ("The large catalogue", more)):
            rows = _measure(data, offline_in(Path(name) / "data"), source, entries)
            print_table(f"{title} (processor time unless marked)", ("Work", "Cost"), rows)


def _measure(
    data: Path, variables: dict[str, str], source: Path, entries: list[Paper]
) -> Iterator[Row]:
    rank = ("rank", data / "exports/language-models.bib")
    commands: dict[str, tuple[str | Path, ...]] = {
        "Storing the source": ("sources", "add", source),
        "`rank`, which indexes it": rank,
        "`rank` again": rank,
    }
    for name, command in commands.items():
        seconds, megabytes = command_cost(*_BIBSCOUT, *command, **variables)
        yield name, f"{seconds:.1f} s, {megabytes:,} MB"

    for name in ("with the search file just made", "after a restart"):
        with served(*_BIBSCOUT[1:], "serve", "--port", "0", **variables) as (pid, address):
            server = psutil.Process(pid)
            while server.cpu_percent(5) > _IDLE_PERCENT:
                pass
            yield f"Memory at rest, {name}", _memory(server)
            if name == "after a restart":
                yield from _visits(server, address, entries)


def _visits(server: psutil.Process, address: str, entries: list[Paper]) -> Iterator[Row]:
    def cost(request: Callable[[], object]) -> float:
        before = sum(server.cpu_times()[:2])
        request()
        return sum(server.cpu_times()[:2]) - before

    chance, people = random.Random(0), [Browser(address) for _ in range(_PEOPLE)]
    files = [as_bibliography(chance.sample(entries, _ENTRIES)) for _ in people]
    uploads = [cost(partial(one.upload, file)) for one, file in zip(people, files, strict=True)]
    yield f"Upload {_ENTRIES:,} entries, to the first page", f"{statistics.median(uploads):.2f} s"

    person, pages = people[0], []
    for number, paper_id in enumerate(paper_ids(person.ranking())[:_MARKS]):
        person.mark(paper_id, ("saved", "dismissed")[number % 2])
        pages.append(cost(person.ranking))
    yield "A page of All after a mark", f"{statistics.mean(pages):.3f} s"
    searches = [cost(partial(person.search, text)) for text in _SEARCHES]
    yield "A search", f"{statistics.mean(searches):.2f} s"

    with ThreadPoolExecutor(_PEOPLE) as pool:
        visits = pool.map(_page_and_mark, people, range(_PEOPLE))
        waits = [wait for visit in visits for wait in visit]
    slow = statistics.quantiles(waits, n=20)[-1]
    yield f"{_PEOPLE} people: 95th percentile of a page (wall)", f"{slow:.2f} s of {len(waits)}"
    yield "Memory after that", _memory(server)


def _memory(server: psutil.Process) -> str:
    return f"{server.memory_info().rss // 10**6:,} MB"


def _page_and_mark(person: Browser, seed: int) -> list[float]:
    """A mark before every page, and a second between steps. Gives the wall time of each page."""
    chance, deadline = random.Random(seed), time.monotonic() + _SECONDS
    waits: list[float] = []
    while time.monotonic() < deadline:
        time.sleep(chance.uniform(0, 2))
        asked = time.perf_counter()
        page = person.ranking(1 + len(waits) % 5)
        waits.append(time.perf_counter() - asked)
        time.sleep(chance.uniform(0, 2))
        person.mark(chance.choice(paper_ids(page)), chance.choice(("saved", "dismissed")))
    return waits
