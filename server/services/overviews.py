"""A library's overview of one conference or of the catalogue, with its map."""

from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import Literal

import numpy as np

from recommender.arrays import Integers, Mask
from recommender.conference.map import MAX_PAPERS, MIN_PAPERS, PaperMap, Region
from recommender.conference.overview import Group, Matches
from recommender.conference.timetable import slug
from recommender.paper import Paper
from server.cache import Recommendations
from server.errors import NotFoundError
from server.instance import Instance
from server.maps import papers_of
from server.services.paging import Card, Page, Paging, cards_of, page_of
from server.services.recommendations import recommendations
from server.store.libraries import StoredLibrary
from server.store.marks import READING

Status = Literal["ready", "pending", "unavailable"]

_PER_INTEREST = 3
_PER_SECTION = 5


@dataclass(frozen=True, eq=False)
class RegionSummary:
    region: Region
    members: Integers  # rows
    strong: int
    fair: int
    saved: int


@dataclass(frozen=True, eq=False)
class Points:
    """The papers of the map that the conference still has."""

    rows: Integers
    positions: Integers  # x and y
    strong: Mask
    fair: Mask
    saved: Mask


@dataclass(frozen=True)
class LibraryMap:
    status: Status
    message: str = ""  # why it is not ready
    regions: tuple[RegionSummary, ...] = ()  # the most strong and saved papers first
    points: Points | None = None


def _library_map(
    instance: Instance,
    ranked: Recommendations,
    venue: str,
    among: Mask,
    matches: Matches,
    saved: Mask,
) -> LibraryMap:
    if among.sum() < MIN_PAPERS:
        return LibraryMap("unavailable", f"A map needs at least {MIN_PAPERS} papers.")
    if among.sum() > MAX_PAPERS:
        limit = f"A map takes up to {MAX_PAPERS:,} papers."
        return LibraryMap("unavailable", limit if venue else f"{limit} Choose one conference.")
    stored = instance.maps.read(venue)
    found = stored and _marked(stored, ranked, among, matches, saved)
    if found and found.status == "ready":
        return found
    if not instance.maps.request(ranked.catalog, venue):
        return LibraryMap("unavailable", "The map could not be made; the server's log says why.")
    return found or LibraryMap("pending", "The map is being made, which takes about a minute.")


def _marked(
    paper_map: PaperMap, ranked: Recommendations, among: Mask, matches: Matches, saved: Mask
) -> LibraryMap | None:
    """None if the map is an earlier one that lacks most of the papers."""
    row_of = ranked.catalog.index.row_of
    rows = np.array([row_of.get(paper_id, -1) for paper_id in paper_map.ids])
    kept = (rows >= 0) & among[rows]
    if kept.sum() < among.sum() / 2:
        return None
    rows, region_of = rows[kept], paper_map.region_of[kept]
    strong, fair = matches.strong[rows], matches.good[rows] & ~matches.strong[rows]
    points = Points(rows, paper_map.points[kept], strong, fair, saved[rows])
    regions = []
    for position, region in enumerate(paper_map.regions):
        inside = region_of == position
        counts = (int(kind[inside].sum()) for kind in (strong, fair, points.saved))
        regions.append(RegionSummary(region, rows[inside], *counts))
    regions.sort(key=lambda summary: (-summary.strong - summary.saved, -summary.fair))
    missing = among.sum() - len(rows)
    message = (
        f"A new map is being made, for the {missing:,} that this one lacks." if missing else ""
    )
    return LibraryMap("pending" if missing else "ready", message, tuple(regions), points)


@dataclass(frozen=True)
class Section:
    name: str
    total: int
    cards: list[Card]  # the best few


@dataclass(frozen=True)
class Sections:
    interests: list[Section]
    orals: Section | None  # None if the papers include no oral or spotlight
    authors: Section | None  # None for typed topics, which have no authors


class Overview:
    def __init__(
        self,
        instance: Instance,
        library: StoredLibrary,
        conference: str | None,
        as_of: datetime | None = None,
    ) -> None:
        self.ranked = ranked = recommendations(instance, library, as_of=as_of)
        index = ranked.catalog.index
        self.venues = sorted(index.search.values("venue"))
        self.venue = _find_venue(self.venues, conference) if conference else ""
        if len(self.venues) == 1 and papers_of(ranked.catalog, self.venues[0]).all():
            self.venue = self.venues.pop()  # there is no choice
        among = papers_of(ranked.catalog, self.venue)
        scheduled = {slot.venue for slot in index.slots if slot.start and slot.end}
        self.has_schedule = self.venue in scheduled if self.venue else bool(scheduled)
        self._is_typed, self._matches = library.is_typed, Matches(ranked.ranking, among)
        liked = (id_ for id_, mark in ranked.marks.items() if mark.state in READING)
        self._saved = np.zeros_like(among)
        self._saved[[index.row_of[id_] for id_ in liked if id_ in index.row_of]] = True
        self.papers, self.owned = int(among.sum()), int((ranked.owned & among).sum())
        self.saved, self.strong = int((self._saved & among).sum()), int(self._matches.strong.sum())
        self.fair = int(self._matches.good.sum()) - self.strong
        self.map = _library_map(instance, ranked, self.venue, among, self._matches, self._saved)

    def sections(self) -> Sections:
        interests = self._matches.by_interest()
        others = [self._matches.distinguished(), self._by_known_authors()]
        shown = {group: group.positions[:_PER_INTEREST] for group in interests}
        shown |= {group: group.positions[:_PER_SECTION] for group in others if group}
        # Reasons are quicker to make for all the cards at once.
        cards = iter(self._cards([at for positions in shown.values() for at in positions.tolist()]))
        made = {
            group: Section(group.name, len(group.positions), list(islice(cards, len(positions))))
            for group, positions in shown.items()
        }
        orals, authors = (made[group] if group else None for group in others)
        return Sections([made[group] for group in interests], orals, authors)

    def group(self, region: str = "", interest: str = "", section: str = "") -> Group:
        """The papers of a region, an interest, "orals" or "authors"; or else every good match."""
        if region:
            summary, members = self._region(region), np.zeros_like(self._saved)
            members[summary.members] = True
            return self._matches.group(summary.region.name, members)
        if interest:
            found = next((one for one in self._matches.by_interest() if one.name == interest), None)
        elif section == "orals":
            found = self._matches.distinguished()
        elif section == "authors":
            found = self._by_known_authors()
        else:
            found = self._matches.group("Your good matches", self._matches.good)
        if found is None:
            raise NotFoundError(f"The overview has no “{interest or section}”", "choose again")
        return found

    def page(self, group: Group, paging: Paging) -> Page:
        positions = group.positions.tolist()
        page = page_of(len(positions), paging, lambda *span: self._cards(positions[slice(*span)]))
        return replace(page, cutoff=int(self._matches.are_good(group).sum()))

    def saved_in(self, region: str) -> list[Paper]:
        rows = self._region(region).members
        return [self.ranked.catalog.index.papers[row] for row in rows[self._saved[rows]].tolist()]

    def _region(self, region_id: str) -> RegionSummary:
        for summary in self.map.regions:
            if summary.region.id == region_id:
                return summary
        raise NotFoundError(
            "The map has no such region", "it changes with the papers, so choose one again"
        )

    def _by_known_authors(self) -> Group | None:
        return None if self._is_typed else self._matches.by_known_authors()

    def _cards(self, positions: list[int]) -> list[Card]:
        return cards_of(self.ranked, self.ranked.ranking.hits_at(positions))


def _find_venue(venues: list[str], name: str) -> str:
    """By its name, or as a source is written: "icml-2026"."""
    if name in venues:
        return name
    for venue in venues:
        if slug(venue) == slug(name):
            return venue
    raise NotFoundError(
        f"The catalogue has no papers of “{name}”", "add it as a source, or choose another"
    )
