"""One process with ICML 2026 and 1,000 libraries of 300 entries. Needs wrk."""

import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import httpx
import psutil

from benchmarks.measuring import print_table
from benchmarks.running import Browser, as_bibliography, paper_ids, service
from recommender import Paper, read_library
from recommender.reading.library import Library
from server.instance import Instance, now
from server.services.editions import due_list_ids
from server.services.libraries import create_with_list
from server.settings import Settings
from server.store import lists

_LIBRARIES = 1000
_ENTRIES = 300
_CLIENTS = 50
_SECONDS = 60
_POLLING_SECONDS = 3
_POOLS = ("language-models.bib", "continual-learning.bib", "deepfakes-review.ris", "robot-rl.bib")
_EVERY_FEED_IN_TURN = """
local feeds, next = {%s}, 0
request = function()
  next = next %% #feeds + 1
  return wrk.format("GET", feeds[next][1], {["If-None-Match"] = feeds[next][2]})
end
response = function(status) if status ~= 304 then print("Not 304") end end
"""

Row = tuple[str, str, str]


def run(data: Path) -> None:
    if not shutil.which("wrk"):
        sys.exit("The load benchmark needs wrk; install it.")
    entries = read_library(*(data / "exports" / name for name in _POOLS)).papers
    with (
        tempfile.TemporaryDirectory() as name,
        service(data, Path(name)) as (pid, address),
        _memory_of(pid) as samples,
    ):
        instance = Instance(Settings(data_dir=Path(name)))
        print_table(
            f"Load, with ICML 2026 and {_LIBRARIES:,} libraries of {_ENTRIES} entries",
            ("Measure", "Result", "Target"),
            _rows(instance, samples, address, entries),
        )


@contextmanager
def _memory_of(pid: int) -> Iterator[list[float]]:
    """The megabytes of a process and its children, five times a second."""
    samples: list[float] = []
    process, ended = psutil.Process(pid), threading.Event()

    def watch() -> None:
        while not ended.wait(0.2):
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children()]
                samples.append(sum(member.memory_info().rss for member in family) / 1e6)

    threading.Thread(target=watch, daemon=True).start()
    yield samples
    ended.set()


def _rows(
    instance: Instance, samples: list[float], address: str, entries: list[Paper]
) -> Iterator[Row]:
    def sample(seed: int) -> list[Paper]:
        return random.Random(seed).sample(entries, _ENTRIES)

    made, memory = [], []
    for number in range(1, _LIBRARIES + 1):
        content = Library(sample(number), [], [], [], frozenset(), cut_off=False)
        with instance.database.write() as db:
            made.append(create_with_list(instance, db, "a.bib", content)[1])
        if number in {_LIBRARIES // 10, _LIBRARIES // 2, _LIBRARIES}:
            while due_list_ids(instance):
                time.sleep(0.5)
            time.sleep(2)
            memory.append(f"{samples[-1]:,.0f} MB at {number:,}")
    yield "Memory after the first editions, by libraries", ", ".join(memory), "no growth"
    yield from _daily_editions(instance, address, [created.id for created in made], sample(0))
    yield _polling(instance.settings.data_dir, address, [created.feed_token for created in made])
    yield from _crowd(address, [as_bibliography(sample(-seed)) for seed in range(_CLIENTS)])
    yield "Peak memory of the whole run", f"{max(samples):,.0f} MB", "1,000 MB"


def _daily_editions(
    instance: Instance, address: str, list_ids: list[str], library: list[Paper]
) -> Iterator[Row]:
    reader = Browser(address)
    waits: list[float] = []
    reader.upload(as_bibliography(library))
    with instance.database.write() as db:
        for paper_list in filter(None, (lists.get_list(db, list_id) for list_id in list_ids)):
            lists.save_list(db, replace(paper_list, next_due_at=now()))
    start = time.perf_counter()
    while due_list_ids(instance):
        asked = time.perf_counter()
        reader.open(f"{reader.library_url}?page={1 + len(waits) % 10}")
        waits.append(time.perf_counter() - asked)
        time.sleep(1)
    yield "The daily editions of all", f"{time.perf_counter() - start:.0f} s", "60 s"
    yield "A list page meanwhile", _spread(waits), "responsive"


def _polling(folder: Path, address: str, tokens: list[str]) -> Row:
    paths = [f"/feeds/{token}/rss.xml" for token in tokens]
    with httpx.Client(base_url=address) as client:
        etags = {path: client.get(path).raise_for_status().headers["ETag"] for path in paths}
    script = folder / "feeds.lua"
    feeds = (f"{{{path!r}, {etag!r}}}" for path, etag in etags.items())
    script.write_text(_EVERY_FEED_IN_TURN % ",".join(feeds))

    def rate() -> float:
        report = subprocess.check_output(
            ["wrk", "-t1", "-c8", f"-d{_POLLING_SECONDS}", "-s", script, address], text=True
        )
        if "Not 304" in report:
            sys.exit("A feed that had not changed was not answered with 304.")
        return float(re.findall(r"Requests/sec:\s*([\d.]+)", report)[0])

    median = statistics.median(rate() for _ in range(3))
    return "Conditional polls of every feed in turn", f"{median:,.0f} a second", "300"


def _crowd(address: str, bibliographies: list[bytes]) -> Iterator[Row]:
    """Each client uploads, reads five pages and marks three papers on each, with no pause."""
    deadline = time.monotonic() + _SECONDS

    def steps(browser: Browser, bibliography: bytes) -> Iterator[str]:
        while True:
            browser.upload(bibliography)
            yield "uploads"
            for number in range(1, 6):
                page = browser.open(f"{browser.library_url}?page={number}")
                yield "pages"
                for paper_id, state in zip(
                    paper_ids(page), ("saved", "read", "dismissed"), strict=False
                ):
                    browser.mark(paper_id, state)
                    yield "marks"

    def client(bibliography: bytes) -> Counter[str]:
        done: Counter[str] = Counter()
        while time.monotonic() < deadline:
            try:
                for step in steps(Browser(address), bibliography):
                    done[step] += 1
                    if time.monotonic() > deadline:
                        break
            except httpx.HTTPError:
                done["failures"] += 1
        return done

    with ThreadPoolExecutor(len(bibliographies)) as pool:
        done = sum(pool.map(client, bibliographies), Counter[str]())
    summary = ", ".join(
        f"{done[step]:,} {step}" for step in ("uploads", "pages", "marks", "failures")
    )
    yield f"{_CLIENTS} clients for {_SECONDS} s", summary, "no 5xx"


def _spread(seconds: list[float]) -> str:
    return (
        f"median {1000 * statistics.median(seconds):,.0f} ms, slowest {1000 * max(seconds):,.0f} ms"
    )
