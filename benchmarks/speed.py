"""The `rank` command, beside a plain script on the same libraries. Not for Windows."""

import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import command_cost, print_table
from benchmarks.running import offline_in
from server.instance import Instance
from server.services.sources import queue_sources
from server.settings import Settings

_ROUNDS = 3


def run(data: Path) -> None:
    baseline, first, again = map(
        statistics.median, zip(*(_round(data) for _ in range(_ROUNDS)), strict=True)
    )
    print_table(
        f"`bibscout rank` with ICML 2026 and 660 entries (processor time, median of {_ROUNDS})",
        ("Run", "The plain script", "bibscout", "Times as fast"),
        (
            (name, f"{baseline:.1f} s", f"{seconds:.1f} s", f"{baseline / seconds:.1f}")
            for name, seconds in (("The first: store, index and rank", first), ("Again", again))
        ),
    )


def _round(data: Path) -> list[float]:
    library = data / "exports/language-models.bib"
    abstracts, listing = sorted((data / "icml-site").rglob("*.json"))
    script = (sys.executable, "-m", "benchmarks.plain_script", library, listing, abstracts)
    rank = (sys.executable, "-m", "server", "rank", library)
    with tempfile.TemporaryDirectory() as name:
        instance = Instance(Settings(data_dir=Path(name), offline=True))
        queue_sources(instance, [str(listing)])  # in place of the default, which is remote
        instance.database.close()
        return [command_cost(*one, **offline_in(Path(name)))[0] for one in (script, rank, rank)]
