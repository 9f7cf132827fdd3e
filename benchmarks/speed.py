"""How fast ranking is, beside the SVM recipe. This one does not run on Windows."""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import peers
from benchmarks.interests import icml_index
from benchmarks.measuring import command_cost, median_seconds, print_table
from recommender import read_library
from recommender.arrays import best_first
from recommender.identity import name_words, title_cores
from server.instance import Instance
from server.services.sources import register_sources
from server.settings import Settings

_BIBSCOUT = (sys.executable, "-m", "server")


def run(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            "ICML 2026 with language-models.bib (medians; commands in processor seconds)",
            ("Step", "Baseline", "bibscout", "Times as fast", "Target"),
            _against_baselines(data, Path(folder)),
        )


def _against_baselines(data: Path, folder: Path) -> Iterator[tuple[str, ...]]:
    def row(step: str, times: list[float], target: str) -> tuple[str, ...]:
        return step, *(f"{took:.2f} s" for took in times), f"{times[0] / times[1]:.1f}", target

    path = data / "exports/language-models.bib"
    index, library = icml_index(data), read_library(path).papers
    svm = peers.svm(index.papers, names=True)

    def rank_afresh() -> None:
        for memo in (name_words, title_cores):  # so that later rounds do the same work
            memo.cache_clear()
        index.rank(library)

    times = median_seconds(lambda: best_first(svm(library)), rank_afresh, rounds=11)
    yield row("Ranking with a loaded index, with reasons", times, "1")

    abstracts, listing = sorted((data / "icml-site").rglob("*.json"))
    script = (sys.executable, "-m", "benchmarks.plain_script", path, listing, abstracts)
    stored = (*_BIBSCOUT, "rank", path)
    given = (*stored, "--catalog", listing)
    variables = {"BIBSCOUT_DATA_DIR": str(folder), "BIBSCOUT_OFFLINE": "1"}

    def seconds(command: tuple[str | Path, ...]) -> float:
        return command_cost(*command, **variables)[0]

    def with_new_library() -> float:
        for name in ("last-library", "last-profile"):
            (folder / "cache" / name).unlink()
        return seconds(stored)

    _store_catalog(folder, listing)
    seconds(given), seconds(stored)
    rounds = [[*map(seconds, (script, given, stored)), with_new_library()] for _ in range(3)]
    baseline, *ours = map(statistics.median, zip(*rounds, strict=True))
    yield row("`bibscout rank --catalog FILE`, warm cache", [baseline, ours[0]], "14")
    yield row("`bibscout rank`, stored catalogue", [baseline, ours[1]], "14")
    yield row("The same, with a library that it has not seen", [baseline, ours[2]], "14")


def _store_catalog(data_dir: Path, listing: Path) -> None:
    instance = Instance(Settings(data_dir=data_dir, offline=True))
    register_sources(instance, [str(listing)])
    instance.database.close()
