"""Where preprints appeared: Semantic Scholar says where to look, and Crossref gives the details."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

from recommender.identity import is_workshop, words
from recommender.paper import Paper
from recommender.preprints import (
    arxiv_id,
    is_preprint,
    is_preprint_doi,
    is_published,
    outside_id,
    preprint_doi,
    year_posted,
)
from seeds import crossref, semantic_scholar
from seeds.download import SourceError
from seeds.protocol import FetchContext
from seeds.semantic_scholar import Publication
from seeds.sources import known_name
from seeds.suggestions import conference_of, latest_edition

_DBLP_CONFERENCE = re.compile(r"conf/([\w-]+)/\D*(\d\d)[a-z]?")
_ARXIV_MONTH = re.compile(r"\d\d(0[1-9]|1[0-2])\.")
_DOIS_BETWEEN_REPORTS = 40


@dataclass
class LookUp:
    # By `outside_id`: Crossref's record, or else a paper with only a `venue`, which is never cited.
    found: dict[str, Paper] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)  # sentences


@dataclass(frozen=True)
class Venue:
    """Where some preprints are said to have appeared."""

    name: str
    preprints: int
    source: str  # the one that lists its papers, if there is one

    def __str__(self) -> str:
        return f"{self.preprints:,} appeared at {self.name}."


def look_up(
    preprints: Sequence[Paper], context: FetchContext, show: Callable[[str], None]
) -> LookUp:
    """What one service gave is kept if the other fails."""
    by_id = {outside_id(preprint): preprint for preprint in preprints if outside_id(preprint)}
    dois = {id_: one.doi for id_, one in by_id.items() if one.doi and not preprint_doi(one)}
    result = LookUp()
    if not by_id:
        return result
    try:
        show(f"Asking Semantic Scholar about {len(by_id):,} preprints")
        for id_, publication in semantic_scholar.publications(list(by_id), context):
            if publication.doi and not is_preprint_doi(publication.doi):
                dois.setdefault(id_, publication.doi)
            if venue := _venue_name(by_id[id_], publication):
                result.found[id_] = Paper(title="", venue=venue)
    except SourceError as error:
        result.failures.append(f"Semantic Scholar could not be asked: {error.cause}.")

    wanted = list(dict.fromkeys(doi.lower() for doi in dois.values()))
    records: dict[str, Paper] = {}
    try:
        for start in range(0, len(wanted), _DOIS_BETWEEN_REPORTS):
            show(f"Asking Crossref: {start:,} of {len(wanted):,} done")
            for paper in crossref.look_up(wanted[start : start + _DOIS_BETWEEN_REPORTS], context):
                records[paper.doi.lower()] = paper
    except SourceError as error:
        result.failures.append(f"Crossref could not be asked: {error.cause}.")
    for id_, doi in dois.items():
        if (record := records.get(doi.lower())) and is_published(record):
            result.found[id_] = record
    return result


def venues_of(found: Iterable[Paper]) -> list[Venue]:
    """The venues of those that have no record. Those with a source come first, commonest first."""
    counts = Counter(paper.venue for paper in found if not paper.title)
    venues = (Venue(name, count, _source_of(name)) for name, count in counts.most_common())
    return sorted(venues, key=lambda venue: not venue.source)


def _source_of(venue: str) -> str:
    is_edition = re.fullmatch(r"[A-Za-z]+ \d{4}", venue)
    return (is_edition and known_name(venue.lower().replace(" ", "-"))) or ""


def _venue_name(preprint: Paper, publication: Publication) -> str:
    """Such as "ICML 2024", for a conference that can be a source. Empty for a preprint server."""
    named = Paper(title="", container=publication.venue)
    venue = "" if is_preprint(named) else publication.venue
    dblp = _DBLP_CONFERENCE.fullmatch(publication.dblp)
    conference = conference_of(" ".join(words(dblp[1] if dblp else venue)))
    if not conference or is_workshop(named):
        return venue
    year = 2000 + int(dblp[2]) if dblp else _year_of(conference, preprint, publication.year)
    return f"{conference} {year}" if year else venue


def _year_of(conference: str, preprint: Paper, stated: int | None) -> int | None:
    """The stated year may be the preprint's. One posted after the meeting is in the next one."""
    month = _ARXIV_MONTH.match(arxiv_id(preprint))
    if not (stated and month and stated == year_posted(preprint)):
        return stated
    last_held = latest_edition(conference, date(stated, int(month[1]), 1))
    return int(last_held.rpartition("-")[2]) + 1
