"""Related work: with a paper of the large catalogue as the draft, are its related papers found?

The data has no reference lists, so two things stand in for them. The method was chosen on the
libraries and the papers at even positions, and is measured here on those at odd positions.
"""

import json
import lzma
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.hidden_papers import CACHE, gain
from benchmarks.measuring import print_table
from recommender import Index, Paper, read_library
from recommender.arrays import best_few
from recommender.reading.library import File, parse_library
from recommender.writing.document import Section
from recommender.writing.drafts import Draft
from recommender.writing.related import find_related
from seeds.files import read_path

_TOP = 20
_DRAFTS_PER_LIBRARY = 25
_TEAM_DRAFTS = 1000
_CITED = 20
_JOINED_DRAFTS = 100
_PER_THIRD = 10
_DISCOUNTS = 1 / np.log2(np.arange(2, _TOP + 2))


@dataclass(frozen=True)
class Task:
    group: str  # tasks of one group are averaged first
    paper: Paper
    related: set[str]  # ids
    cited: list[Paper]


def run(data: Path) -> None:
    _print_thirds(_index_of(read_path(data / "icml-site").papers))
    content = lzma.decompress((data / "scale/papers.json.xz").read_bytes())
    index = _index_of(parse_library([File("", content)]).papers)
    rankers = {"Plain cosine": _cosine, "related": _related}
    tasks = {
        "Two authors in common": list(_by_team(index)),
        "In the same bibliography": list(_by_bibliography(index, data, 0)),
        f"The same, citing {_CITED} of its entries": list(_by_bibliography(index, data, _CITED)),
    }
    rows = []
    for name, group in tasks.items():
        results = [_measure(index, ranker, group) for ranker in rankers.values()]
        means = (f"{values.mean():.3f}" for values in results)
        rows.append((name, len(group), *means, gain(results[-1], results[0])))
    headings = ("Related means", "Drafts", *rankers, "Gain on cosine (95% interval)")
    print_table(f"Related work, nDCG@{_TOP} among {len(index.papers):,} papers", headings, rows)


def _index_of(papers: list[Paper]) -> Index:
    numbered = (replace(paper, id=str(row)) for row, paper in enumerate(papers))
    return Index.build(numbered, cache_dir=CACHE)


def _print_thirds(index: Index) -> None:
    """A third's own papers are the first that it gets as a draft by itself."""
    generator = random.Random(0)
    rows = range(1, len(index.papers), 2)
    counts = defaultdict(list)
    for _ in range(_JOINED_DRAFTS):
        papers = (index.papers[row] for row in generator.sample(rows, 30))
        abstracts = [paper.abstract for paper in papers if len(paper.abstract.split()) > 50][:3]
        thirds = [Section(f"Part {number}", text) for number, text in enumerate(abstracts)]
        own = [_ids_for(index, [third], _PER_THIRD) for third in thirds]
        forms = {"As one text": [Section("", " ".join(abstracts))], "By section": thirds}
        for name, sections in forms.items():
            found = _ids_for(index, sections, 3 * _PER_THIRD)
            counts[name].append([len(found & ids) for ids in own])
    table = [
        (
            name,
            f"{np.mean(of):.1f}",
            f"{np.min(of, 1).mean():.1f}",
            f"{np.mean(np.min(of, 1) < 3):.0%}",
        )
        for name, of in counts.items()
    ]
    print_table(
        f"{_JOINED_DRAFTS} drafts of three ICML abstracts: a third's own papers in the top 30",
        ("Ranked", "Mean", "Worst third", "Drafts with a third under 3"),
        table,
    )


def _ids_for(index: Index, sections: list[Section], top: int) -> set[str]:
    return {hit.paper.id for hit in find_related(index, Draft("", "", "", sections), top).hits}


def _by_team(index: Index) -> Iterator[Task]:
    """A team mostly cites its own work on a subject. No ranker sees the draft's authors."""
    papers_by: defaultdict[str, set[str]] = defaultdict(set)
    for paper in index.papers:
        for author in paper.authors:
            papers_by[author.name].add(paper.id)
    for row in random.Random(0).sample(range(1, len(index.papers), 2), _TEAM_DRAFTS):
        paper = index.papers[row]
        names = {author.name for author in paper.authors}
        shared = Counter(other for name in names for other in papers_by[name] - {paper.id})
        related = {other for other, count in shared.items() if count >= 2}
        if related and paper.abstract:
            yield Task(paper.id, paper, related, [])


def _by_bibliography(index: Index, data: Path, citations: int) -> Iterator[Task]:
    folder, generator = data / "hidden-papers", random.Random(0)
    hidden = json.loads((folder / "hidden.json").read_text(encoding="utf-8"))
    for name in sorted(hidden)[1::2]:
        entries = read_library(folder / "libraries" / name).papers
        papers = index.papers_among([*entries, *(Paper(title=p["title"]) for p in hidden[name])])
        for paper in generator.sample(papers, min(_DRAFTS_PER_LIBRARY, len(papers))):
            cited = generator.sample(entries, citations)
            known = {other.id for other in [paper, *index.papers_among(cited)]}
            related = {other.id for other in papers} - known
            if related and paper.abstract:
                yield Task(name, paper, related, cited)


def _measure(
    index: Index, ranker: Callable[[Index, Task, int], list[str]], tasks: Sequence[Task]
) -> np.ndarray:
    """The draft itself and what it cites are left out for every ranker."""
    by_group = defaultdict(list)
    for task in tasks:
        known = {paper.id for paper in [task.paper, *index.papers_among(task.cited)]}
        ranked = [id_ for id_ in ranker(index, task, _TOP + len(known)) if id_ not in known]
        gains = np.array([id_ in task.related for id_ in ranked[:_TOP]])
        ideal = _DISCOUNTS[: len(task.related)].sum()
        by_group[task.group].append(gains @ _DISCOUNTS[: len(gains)] / ideal)
    return np.array(list(map(np.mean, by_group.values())))


def _text_of(task: Task) -> Paper:
    return Paper(title=task.paper.title, abstract=task.paper.abstract)


def _cosine(index: Index, task: Task, top: int) -> list[str]:
    cosines = index.cosines(index.vectorize([_text_of(task)]))[0]
    return [index.ids[row] for row in best_few(cosines, top)]


def _related(index: Index, task: Task, top: int) -> list[str]:
    draft = Draft("", task.paper.title, task.paper.abstract, cited=task.cited)
    return [hit.paper.id for hit in find_related(index, draft, top).hits]
