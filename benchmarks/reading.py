"""How fast libraries are read, and how that grows with their size."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from bibtexparser.entrypoint import parse_string

from benchmarks.bibliographies import ABSTRACT, TEXT_WRITERS, xlsx, zipped
from benchmarks.measuring import median_seconds, print_table
from recommender import read_library
from recommender.errors import TooLargeError
from recommender.reading.library import File, parse_library
from recommender.text.names import _parse_bibtex_name

_SIZES = (4_000, 40_000)
_FORMAT_SIZES = (500, 5_000)
_ABSTRACT = r"We boil 5\% more {W}ater in a caf{\'e} at $\alpha^2$ degrees. " + "Plain words. " * 50


def _entry(number: int, abstract: str = _ABSTRACT) -> str:
    return (
        f"@article{{key{number},\n  title = {{Kettle {number}}},\n"
        f"  author = {{Vel{number}, Ida and Ash, Tove}},\n  abstract = {{{abstract}}}\n}}\n"
    )


_SHAPES: dict[str, Callable[[int], str]] = {
    "Well-formed entries": _entry,
    "An unclosed brace in every entry": lambda n: _entry(n, "{" + _ABSTRACT),
    "Entries that never close, on one line": lambda n: f"@misc{{k, title={{K {n}}}, note={{a{{b ",
    "`@comment{` that never closes": lambda n: "@comment{\n" + _entry(n),
    "Each `@string` twice the one before (refused)": lambda n: (
        f"@string{{s{n + 1} = s{n} # s{n}}}\n@misc{{k, title={{K {n}}}, abstract=s{n % 9}}}\n"
    ),
    "One title, all by different authors": lambda n: f"@misc{{k, title={{K}}, author={{V{n}}}}}\n",
}


def run(data: Path) -> None:
    paths = sorted((data / "exports").glob("*.bib"))

    def bare() -> None:
        for path in paths:
            parse_string(path.read_text(encoding="utf-8", errors="replace"))

    def ours() -> None:
        _parse_bibtex_name.cache_clear()  # as in a new process
        for path in paths:
            read_library(path)

    baseline, seconds = median_seconds(bare, ours, rounds=5)
    print_table(
        f"Reading the {len(paths)} real .bib files",
        ("bibtexparser's bare parse", "bibscout", "Ratio (target: at most 2)"),
        [(f"{baseline:.2f} s", f"{seconds:.2f} s", f"{seconds / baseline:.1f}")],
    )
    print_table(
        "Growth with ten times the entries",
        ("Input", *(f"{size:,} entries" for size in _SIZES), "Time", "Memory"),
        _growth(),
    )
    print_table(
        "Growth of each format, in processor seconds",
        ("Format", *(f"{size:,} entries" for size in _FORMAT_SIZES), "Time", "Memory"),
        _growth_by_format(),
    )


def _growth() -> Iterator[tuple[str, ...]]:
    for name, shape in _SHAPES.items():
        jobs = [partial(_read, "".join(map(shape, range(size))).encode()) for size in _SIZES]
        yield name, *_costs(jobs)


def _growth_by_format() -> Iterator[tuple[str, ...]]:
    header = ["Title", "Author", "Year", "Abstract"]
    writers: dict[str, Callable[[list[str]], str | bytes]] = {
        **TEXT_WRITERS,
        "Workbook (.xlsx)": lambda titles: xlsx(
            Papers=[header, *([title, "Vel, Ida", 2020, ABSTRACT] for title in titles)]
        ),
        "Zip, one file for each entry": lambda titles: zipped(
            {f"{title}.ris": TEXT_WRITERS["RIS"]([title]) for title in titles}
        ),
        "Titles": "\n".join,
    }
    for name, write in writers.items():
        files = [write([f"Kettle number {n}" for n in range(size)]) for size in _FORMAT_SIZES]
        jobs = [partial(_read, file.encode() if isinstance(file, str) else file) for file in files]
        jobs[0]()  # imports the format's library
        yield name, *_costs(jobs)


def _costs(jobs: list[partial[None]]) -> tuple[str, ...]:
    times, peaks = list(map(_processor_seconds, jobs)), list(map(_peak_megabytes, jobs))
    costs = (f"{seconds:.2f} s, {peak:.0f} MB" for seconds, peak in zip(times, peaks, strict=True))
    return *costs, f"×{times[1] / times[0]:.1f}", f"×{peaks[1] / peaks[0]:.1f}"


def _processor_seconds(job: Callable[[], None]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def _read(data: bytes) -> None:
    _parse_bibtex_name.cache_clear()  # as in a new process
    with suppress(TooLargeError):
        parse_library([File("made.bib", data)])


def _peak_megabytes(job: Callable[[], None]) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
