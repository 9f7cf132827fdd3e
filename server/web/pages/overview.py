"""The overview of a conference, with its map."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from math import hypot

from flask import flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from recommender.arrays import Integers
from recommender.conference.map import HEIGHT, WIDTH, Region
from recommender.ranking import LITTLE_FITS
from server.errors import NotFoundError
from server.services.overviews import Overview
from server.services.sources import catalog_status
from server.store.libraries import StoredLibrary
from server.web.context import instance
from server.web.pages.common import OWNED, blueprint, from_query, paging, this_page, to_last_page

_CHOICES = ("region", "interest", "section")
_LINE_LENGTH = 17
_LINES = 4
_LETTER_WIDTH, _LINE_HEIGHT, _GAP = 8.6, 18, 10  # in the map's units, for a wide font
_SHIFTS = sorted(product(range(-90, 91, 6), repeat=2), key=lambda shift: hypot(*shift))


@dataclass(frozen=True)
class _Label:
    """A region's name, around a centre."""

    lines: list[str]
    x: int
    y: int

    def overlaps(self, other: "_Label") -> bool:
        letters = max(map(len, self.lines)) + max(map(len, other.lines))
        lines = len(self.lines) + len(other.lines)
        return (
            abs(self.x - other.x) < _LETTER_WIDTH * letters / 2 + _GAP
            and abs(self.y - other.y) < _LINE_HEIGHT * lines / 2 + _GAP
        )


@blueprint.get(f"{OWNED}/overview")
def overview(library: StoredLibrary) -> ResponseReturnValue:
    found = Overview(instance(), library, request.args.get("conference"), from_query("as_of"))
    shared = {
        "overview": found,
        "catalog": catalog_status(instance()),
        "dots": _dots,
        "labels_of": _labels,
        "view_box": f"0 0 {WIDTH} {HEIGHT}",
    }
    chosen = {name: request.args.get(name, "") for name in _CHOICES}
    if not any(chosen.values()):
        warning = LITTLE_FITS if found.ranked.ranking.little_fits else ""
        return render_template(
            "overview.html", sections=found.sections(), warning=warning, **shared
        )
    try:
        group = found.group(**chosen)
    except NotFoundError as error:
        flash(str(error), "warning")
        return redirect(this_page(page=None, **dict.fromkeys(_CHOICES)))
    page = found.page(group, paging())
    if moved := to_last_page(page):
        return moved
    return render_template(
        "overview_papers.html", name=group.name, page=page, region=chosen["region"], **shared
    )


def _dots(points: Integers) -> str:
    """An SVG path with a dot at each point, which round line caps draw."""
    return "M%d %dh0" * len(points) % tuple(points.ravel().tolist())


def _labels(regions: Iterable[Region]) -> dict[str, _Label]:
    """By region id. Each is as near to its region's centre as those before it allow."""
    placed: dict[str, _Label] = {}
    for region in sorted(regions, key=lambda region: region.id):
        lines = textwrap.wrap(
            region.name, _LINE_LENGTH, break_long_words=False, max_lines=_LINES, placeholder="…"
        )
        centred = _Label(lines, region.x, region.y)
        moved = (replace(centred, x=region.x + right, y=region.y + down) for right, down in _SHIFTS)
        free = (label for label in moved if not any(map(label.overlaps, placed.values())))
        placed[region.id] = next(free, centred)
    return placed
