"""What an export is made of: ranked papers, or papers that were picked one by one."""

from dataclasses import dataclass

from recommender.hit import Hit
from recommender.paper import Paper
from recommender.text.cleaning import tidy


@dataclass(frozen=True)
class Picked:
    paper: Paper
    note: str = ""


Entry = Hit | Picked


def annotation(entry: Entry) -> str:
    """The note that travels with a paper into another program."""
    if isinstance(entry, Picked):
        return tidy(entry.note)
    return " ".join([f"bibscout rank {entry.rank}.", *entry.sentences()])
