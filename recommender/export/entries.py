"""The entries of an export, which are ranked papers or papers with a note, and their keys."""

import base64
import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from anyascii import anyascii

from recommender.hit import Hit
from recommender.identifiers import identifier_of
from recommender.identity import title_key
from recommender.paper import Paper


@dataclass(frozen=True)
class NotedPaper:
    """A paper outside a ranking, with the user's note if there is one."""

    paper: Paper
    note: str = ""


Entry = Hit | NotedPaper


def annotation(entry: Entry) -> str:
    """The user's note as typed, or a ranked paper's rank and reasons."""
    if isinstance(entry, NotedPaper):
        return entry.note
    return " ".join([f"bibscout rank {entry.rank}.", *entry.sentences()])


def outlet(paper: Paper) -> str:
    """The preprint server or blog of a paper that is in no journal, proceedings or book."""
    if paper.kind != "other" or paper.container:
        return ""
    return paper.venue or ("arXiv" if identifier_of("arxiv", paper.identifiers) else "")


def is_on_server(paper: Paper) -> bool:
    return outlet(paper).lower().endswith("rxiv")


def archive_id(paper: Paper) -> str:
    """Such as "arXiv:2105.01234", for a preprint."""
    number = identifier_of("arxiv", paper.identifiers)
    return f"arXiv:{number}" if number and is_on_server(paper) else ""


def event(paper: Paper) -> str:
    return paper.venue if paper.kind == "conference" else ""


_SKIPPED_WORDS = {"a", "an", "the", "on", "of", "in", "to", "we", "is", "are", "position"}


def citation_key(paper: Paper) -> str:
    """Such as `tarnwick2026counting-k3f9`.

    The ending comes from the title. It makes the key depend on nothing but the paper, and keeps it
    apart from the same author's other papers and from keys in Google Scholar's style.
    """
    family = "".join(_ascii_words(paper.authors[0].family)) if paper.authors else ""
    title_words = _ascii_words(paper.own_title) or ["untitled"]
    word = next((word for word in title_words if word not in _SKIPPED_WORDS), title_words[0])
    digest = hashlib.sha256(title_key(paper).encode()).digest()
    ending = base64.b32encode(digest)[:4].decode().lower()
    return f"{family[:20]}{paper.year or ''}{word[:20]}-{ending}"


def unused_key(key: str, taken: set[str]) -> str:
    """The key, numbered if need be. Adds it to `taken`, in lower case as BibTeX ignores case."""
    numbered = (key if number == 1 else f"{key}-{number}" for number in count(1))
    free = next(candidate for candidate in numbered if candidate.lower() not in taken)
    taken.add(free.lower())
    return free


def with_unique_keys(entries: Sequence[Entry], library_keys: Iterable[str]) -> list[Entry]:
    taken = {key.lower() for key in library_keys}
    keys = (
        unused_key(entry.paper.citation_key or citation_key(entry.paper), taken)
        for entry in entries
    )
    return [
        replace(entry, paper=replace(entry.paper, citation_key=key))
        for entry, key in zip(entries, keys, strict=True)
    ]


def _ascii_words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", anyascii(text).lower())
