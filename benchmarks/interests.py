"""Minor interests, match strength and reasons, with real libraries on ICML 2026."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.hidden_papers import CACHE
from benchmarks.measuring import print_table
from recommender import Index, Paper, read_library
from server.services.catalog import load_index
from server.settings import Settings

# A paper counts as on a subject if its title or abstract matches.
_SUBJECTS = {
    "continual-learning.bib": "continual|lifelong|class.incremental|catastrophic forgetting",
    "deepfakes-review.ris": "deepfake|forger|ai.generated|forensic",
    "robot-rl.bib": "robot|locomot|humanoid",
    "driving-rl.bib": "driving|vehicle|motion plan",
    "random-forests.bib": "forest|decision tree|tree ensemble|boosting",
    "neuroscience.bib": "brain|cortex|cortical|neurosci|neural (activity|population|record)",
    "language-models.bib": "llm|language model",
}
_HOSTS = ("language-models.bib", "continual-learning.bib", "robot-rl.bib")
_DRAWS = 10
_ADDED = 40


def icml_index(data: Path) -> Index:
    settings = Settings(data_dir=CACHE, offline=True)
    return Index.build(load_index(settings, [str(data / "icml-site")]).papers, cache_dir=CACHE)


def run(data: Path) -> None:
    index = icml_index(data)
    paths = sorted(path for path in (data / "exports").iterdir() if path.name != "counts.json")
    libraries = {path.name: read_library(path).papers for path in paths}
    print_table(
        f"Papers of the top 50 on the subject of {_ADDED} added entries: "
        f"without them → the least and the median of {_DRAWS} draws",
        ("Added from", *(f"To {host}" for host in _HOSTS)),
        ((name, *(_share(index, libraries, name, host) for host in _HOSTS)) for name in _SUBJECTS),
    )
    print_table(
        "Strength and reasons of the top 50",
        ("Library", "Strong", "Fair", "Weak", "Most with the same first entry"),
        _strengths(index, libraries),
    )


def _share(index: Index, libraries: dict[str, list[Paper]], minor: str, host: str) -> str:
    if minor == host:
        return ""
    subject = re.compile(_SUBJECTS[minor], re.IGNORECASE)

    def on_subject(added: list[Paper]) -> int:
        hits = index.rank(libraries[host] + added)
        return sum(bool(subject.search(f"{hit.paper.title} {hit.paper.abstract}")) for hit in hits)

    draws = (random.Random(draw).sample(libraries[minor], _ADDED) for draw in range(_DRAWS))
    counts = sorted(map(on_subject, draws))
    return f"{on_subject([])} → {counts[0]}, {counts[(_DRAWS - 1) // 2]}"


def _strengths(index: Index, libraries: dict[str, list[Paper]]) -> Iterator[tuple[object, ...]]:
    for name, library in libraries.items():
        hits = index.rank(library)
        counts = Counter(hit.strength for hit in hits)
        firsts = Counter(title for hit in hits for title in hit.reasons.similar_to[:1])
        yield name, counts["strong"], counts["fair"], counts["weak"], max(firsts.values())
