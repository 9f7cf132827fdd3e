"""Ranking a catalogue of several fields, in which some records have only a title."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import hidden_papers
from benchmarks.measuring import print_table
from recommender import Index, Paper, read_library
from seeds import biorxiv
from seeds.files import read_path

_TITLE_ONLY_SHARE = 0.2


def run(data: Path) -> None:
    print_table(
        "neuroscience.bib against ICML 2026, six feeds, bioRxiv and medRxiv",
        ("Papers", "In the catalogue", "In the top 50", "In the top 200"),
        _fields(data),
    )
    print_table(
        f"Hidden papers, with the abstracts of a random {_TITLE_ONLY_SHARE:.0%} removed",
        ("Those papers", "Their share of the top 50", "Of those, fair or strong", "Recall at 100"),
        _title_only(data),
    )


def _fields(data: Path) -> Iterator[tuple[object, ...]]:
    feeds = sorted(data.glob("captures/feed-*.xml"))
    preprints = [paper for server in biorxiv.SERVERS for paper in _preprints(data, server)]
    groups = {
        "ICML 2026": read_path(data / "icml-site").papers,
        "The feeds": [paper for path in feeds for paper in read_path(path).papers],
        "bioRxiv's neuroscience": [paper for paper in preprints if paper.topic == "neuroscience"],
        "Other preprints": [paper for paper in preprints if paper.topic != "neuroscience"],
    }
    index = Index.build([paper for papers in groups.values() for paper in papers])
    hits = index.rank(read_library(data / "exports/neuroscience.bib").papers, top=200)
    for name, papers in groups.items():
        titles = {paper.title for paper in papers}
        found = [hit.paper.title in titles for hit in hits]
        yield name, f"{len(papers):,}", sum(found[:50]), sum(found)


def _preprints(data: Path, server: str) -> list[Paper]:
    page = biorxiv.read_page((data / f"captures/{server}-search.json").read_bytes(), server)
    papers = (biorxiv.read_preprint(row, server) for row in page.rows)
    return list({paper.doi: paper for paper in papers if paper}.values())


def _title_only(data: Path) -> Iterator[tuple[str, ...]]:
    papers, cases = hidden_papers.load(data)
    ids = [paper.id for paper in papers]
    chosen = set(random.Random(0).sample(ids, int(_TITLE_ONLY_SHARE * len(ids))))
    stripped = [replace(paper, abstract="") if paper.id in chosen else paper for paper in papers]
    for name, catalog in (("With abstracts", papers), ("Titles only", stripped)):
        index = Index.build(catalog)
        shown = matching = found = 0
        for case in cases:
            hits = index.rank(case.library, top=100)
            ranked = [hit.paper.id for hit in hits]
            matching += sum(hit.paper.id in chosen and hit.strength != "weak" for hit in hits[:50])
            shown += len(chosen.intersection(ranked[:50]))
            found += len(chosen.intersection(ranked) & case.hidden)
        wanted = sum(len(chosen & case.hidden) for case in cases)
        share = shown / (50 * len(cases))
        yield name, f"{share:.1%}", f"{matching / shown:.1%}", f"{found / wanted:.1%} of {wanted}"
