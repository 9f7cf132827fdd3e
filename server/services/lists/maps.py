"""A conference's map, with a library's matches and saved papers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from recommender.index.arrays import Integers, Mask
from recommender.overview.matches import Matches
from recommender.overview.paper_map import MAX_PAPERS, MIN_PAPERS, PaperMap, Region
from server.instance import Instance
from server.runtime.ranking_cache import Recommendations

Status = Literal["ready", "pending", "unavailable"]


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


def library_map(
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
    state = instance.maps.get(ranked.snapshot, venue)
    if state.has_failed:
        return LibraryMap("unavailable", "The map could not be made; the server's log says why.")
    found = state.map and _marked(state.map, ranked, among, matches, saved)
    return found or LibraryMap("pending", "The map is being made, which takes about a minute.")


def _marked(
    paper_map: PaperMap, ranked: Recommendations, among: Mask, matches: Matches, saved: Mask
) -> LibraryMap | None:
    """None if the map is an earlier one that lacks most of the papers."""
    row_of = ranked.snapshot.index.row_of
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
