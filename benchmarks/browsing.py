"""Searches, filters and twenty people at once, with ICML 2026 alone and with 66,000 papers more."""

import json
import random
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil

from benchmarks.measuring import print_table
from benchmarks.running import Browser, as_bibliography, more_papers, paper_ids, service
from recommender import Paper, read_library
from server.instance import Instance
from server.services.sources import queue_sources
from server.settings import Settings

_PEOPLE = 20
_ENTRIES = 1000
_SECONDS = 15
_PRESSES = 8
_TERMS = 50
_LONG_TERM = 14  # words
_POOLS = ("language-models.bib", "continual-learning.bib", "robot-rl.bib")
_SEARCHES = (
    "diffusion models", "Yang Liu", "Y. Wang", "the", '"state of the art"', "GP or kernel",
    "large language models for code generation -python", "Attention Is All You Need",
)  # fmt: skip

Row = tuple[str, str, str]


def run(data: Path) -> None:
    entries = read_library(*(data / "exports" / name for name in _POOLS)).papers
    headings = ("Measure", "Result", "Target")
    with tempfile.TemporaryDirectory() as name, service(data, Path(name)) as (pid, address):
        browse = partial(rows, psutil.Process(pid), address, entries)
        print_table(f"Browsing ICML 2026, with {_ENTRIES:,} entries each", headings, browse())
        (more := Path(name) / "more.json").write_bytes(more_papers(data))
        loading = _while_loading(address, more, entries)
        print_table("While the service loads 66,000 papers (wall time)", headings, loading)
        print_table("Browsing the large catalogue", headings, browse())


def _while_loading(address: str, source: Path, entries: list[Paper]) -> Iterator[Row]:
    """Read all the while. Once the papers are being indexed, also press “Send more” eight times."""
    person = Browser(address)
    person.upload(as_bibliography(entries[:_ENTRIES]))
    person.add_list("More", {})
    feed = re.findall(r"/feeds/[^/]+/rss\.xml", person.open(person.list_url))[0]
    person.open(feed)
    before = json.loads(person.open("/healthz"))["papers"]
    instance = Instance(Settings(data_dir=source.parent, offline=True))
    with closing(instance.database):
        queue_sources(instance, [str(source)])

    def wait_for(request: Callable[[], object]) -> float:
        asked = time.perf_counter()
        request()
        return time.perf_counter() - asked

    urls = {"/healthz": "/healthz", "A feed": feed, "A list page": person.list_url}
    waits: dict[str, list[float]] = {name: [] for name in urls}
    steps: list[str] = []
    presses: list[Future[float]] = []
    with ThreadPoolExecutor(_PRESSES) as pool:
        while json.loads(person.open("/healthz"))["papers"] == before:
            shown = re.findall(r'role="status">([^<:]+): [\d,]+ of', person.open("/"))
            steps += [step for step in shown if step not in steps]
            if "Indexing papers" in steps and not presses:
                presses = [pool.submit(wait_for, person.send_more) for _ in range(_PRESSES)]
            for name, url in urls.items():
                waits[name].append(wait_for(partial(person.open, url)))
            time.sleep(1)
    waits["“Send more”"] = [press.result() for press in presses]
    for name, seconds in waits.items():
        result = f"{statistics.median(seconds):.2f} s; {max(seconds):.2f} s"
        yield f"{name}: median; slowest", result, ""
    yield "Steps whose progress the start page showed", "; ".join(steps), ""


def rows(server: psutil.Process, address: str, entries: list[Paper]) -> Iterator[Row]:
    def cost(*requests: Callable[[], object]) -> str:
        """The server's processor time, which other work on the machine changes least."""
        before = sum(server.cpu_times()[:2])
        for request in requests:
            request()
        return f"{(sum(server.cpu_times()[:2]) - before) / len(requests):.2f} processor s"

    chance, people = random.Random(0), [Browser(address) for _ in range(_PEOPLE)]
    files = [as_bibliography(chance.sample(entries, _ENTRIES)) for _ in people]
    uploads = [partial(person.upload, file) for person, file in zip(people, files, strict=True)]
    yield "Upload to first page", cost(*uploads), "1"

    person = people[0]
    searches = [partial(person.search, text) for text in _SEARCHES]
    yield "A search not made before", cost(*searches), "0.1"
    abstracts = [entry.abstract.split() for entry in entries if len(entry.abstract) > 500]
    texts = chance.sample(abstracts, _TERMS)
    long_terms = (" ".join(text[:_LONG_TERM]).replace('"', "") for text in texts)
    for label, filters in {
        "no filter": {},
        "fifty excluded words": {"exclude": "\n".join(max(text, key=len) for text in texts)},
        "fifty long OR terms": {"require": " OR ".join(f'"{term}"' for term in long_terms)},
    }.items():
        made = cost(partial(person.add_list, label, filters))
        shown = cost(*[partial(person.open, person.list_url)] * 10)
        yield f"A list with {label}: making it; a page", f"{made}; {shown}", ""

    for label, pause in {"a second between steps": 1, "no pause": 0}.items():
        before = sum(server.cpu_times()[:2])
        with ThreadPoolExecutor(_PEOPLE) as pool:
            visits = pool.map(partial(_page_and_mark, pause=pause), people, range(_PEOPLE))
            waits = [wait for visit in visits for wait in visit]
        each = (sum(server.cpu_times()[:2]) - before) / len(waits)
        yield (
            f"{_PEOPLE} people paging and marking, {label}: 95th percentile of a page",
            f"{statistics.quantiles(waits, n=20)[-1]:.2f} s, of {len(waits):,} pages "
            f"that took {each:.2f} processor s with their mark",
            "0.5",
        )
    yield "Memory after that", f"{server.memory_info().rss // 10**6:,} MB", ""


def _page_and_mark(person: Browser, seed: int, pause: float) -> list[float]:
    """Each page follows a mark, so each is ranked again. Gives the wall time of every page."""
    chance, deadline = random.Random(seed), time.monotonic() + _SECONDS
    waits: list[float] = []
    while time.monotonic() < deadline:
        time.sleep(chance.uniform(0, 2 * pause))
        asked = time.perf_counter()
        page = person.open(f"{person.library_url}?page={1 + len(waits) % 5}")
        waits.append(time.perf_counter() - asked)
        time.sleep(chance.uniform(0, 2 * pause))
        person.mark(chance.choice(paper_ids(page)), chance.choice(("saved", "dismissed")))
    return waits
