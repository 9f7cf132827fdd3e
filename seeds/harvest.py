"""What one fetch of one part of a source gives."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from recommender.paper import Paper

# What a part wants to be told at its next fetch, as JSON values. It holds only while the papers
# that came with it are stored.
Memory = dict[str, Any]


@dataclass(frozen=True)
class Harvest:
    papers: list[Paper]
    warnings: list[str] = field(default_factory=list)  # what is missing, as whole sentences
    complete: bool = True  # False if a file of the source failed, so it is worth trying again
    retry_after: timedelta = timedelta()  # but no sooner than this
    memory: Memory = field(default_factory=dict)
    is_news: bool = False  # the papers are only what is new, so the earlier ones stay
    revisions: list[Paper] = field(default_factory=list)  # of use only if their papers are held

    def applied_to(self, held: dict[int, Paper]) -> dict[int, Paper]:
        """The part's records by position. News leaves every earlier record in its place."""
        if not self.is_news:
            return dict(enumerate(self.papers))
        records = dict(held)
        place_of = {paper.identifiers: place for place, paper in held.items()}
        end = max(held, default=-1) + 1
        for number, paper in enumerate(self.papers):
            records.setdefault(place_of.setdefault(paper.identifiers, end + number), paper)
        for paper in (*self.papers, *self.revisions):
            if (place := place_of.get(paper.identifiers)) is not None:
                records[place] = replace(paper, date_added=records[place].date_added)
        return records
