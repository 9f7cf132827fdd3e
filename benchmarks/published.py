"""Finding the published versions of real libraries' preprints among 66,000 papers."""

import lzma
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from anyascii import anyascii

from benchmarks.measuring import print_table
from recommender import Index, Paper, read_library
from recommender.reading.library import File, parse_library
from recommender.writing.published import find_published

_MOST_PREPRINTS = "exports/language-models.bib"


def run(data: Path) -> None:
    content = lzma.decompress((data / "scale/papers.json.xz").read_bytes())
    measure(data, Index.build(parse_library([File("", content)]).papers))


def measure(data: Path, index: Index) -> None:
    names: defaultdict[str, set[str]] = defaultdict(set)
    for paper in index.papers:
        names[_letters(paper.title)].update(_last_names(paper))
    exports = [path for path in sorted((data / "exports").iterdir()) if path.name != "counts.json"]
    real = [read_library(path).papers for path in exports]
    # These have titles, authors and years as their owners typed them, but no outlets.
    relabelled = [
        [replace(entry, container="arXiv") for entry in read_library(path).papers]
        for path in sorted((data / "hidden-papers/libraries").iterdir())
    ]
    others = [
        [replace(entry, authors=other.authors) for entry, other in zip(own, far, strict=False)]
        for own, far in zip(relabelled, relabelled[::-1], strict=True)
        if own is not far
    ]
    print_table(
        f"Published versions among {len(index.papers):,} papers",
        ("Libraries", "Preprints", "Same title and author", "Of those, applied", "Doubtful",
         "Other matches applied", "Other doubtful"),
        [
            _row(f"{len(real)} exports", index, names, real),
            _row(f"{len(relabelled)} with every entry as a preprint", index, names, relabelled),
            _row("Those with another library's authors", index, names, others),
        ],
    )  # fmt: skip
    entries = read_library(data / _MOST_PREPRINTS).papers
    costs = []
    for job in (lambda: find_published(index, entries), lambda: index.rank(entries)):
        start = time.process_time()
        job()
        costs.append(f"{time.process_time() - start:.2f}")
    print_table(f"Processor seconds for {_MOST_PREPRINTS}", ("Matching", "Ranking"), [costs])


def _row(
    name: str, index: Index, names: Mapping[str, set[str]], libraries: Iterable[list[Paper]]
) -> list[object]:
    totals = [0] * 6
    for entries in libraries:
        found = find_published(index, entries)
        wanted = {position for position, entry in enumerate(entries) if _is_wanted(entry, names)}
        sure, doubtful = ({m.position for m in part} for part in (found.sure, found.doubtful))
        parts = wanted, sure & wanted, doubtful & wanted, sure - wanted, doubtful - wanted
        counts = found.preprints, *map(len, parts)
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
    cells: list[object] = [f"{total:,}" for total in totals]
    if totals[1]:
        cells[2] = f"{cells[2]} ({totals[2] / totals[1]:.1%})"
    return [name, *cells]


def _is_wanted(entry: Paper, names: Mapping[str, set[str]]) -> bool:
    """A plain rule of its own: it cites arXiv, and a paper has its title and its first author."""
    outlet = entry.container or f"{entry.identifiers} {entry.url} {entry.publisher}"
    known = names.get(_letters(entry.title), set())
    return bool(re.search("arxiv|^corr$", outlet.lower()) and known & set(_last_names(entry)[:1]))


def _last_names(paper: Paper) -> list[str]:
    return [_letters(author.family.rpartition(" ")[2]) for author in paper.authors]


def _letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", anyascii(text).lower())
