"""The overview of a conference, with its map."""

import textwrap

from flask import flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from recommender.arrays import Integers
from recommender.conference.map import HEIGHT, WIDTH
from recommender.ranking import LITTLE_FITS
from server.errors import NotFoundError
from server.services.overviews import Overview
from server.services.sources import catalog_status
from server.store.libraries import StoredLibrary
from server.web.context import instance
from server.web.pages.common import OWNED, blueprint, from_query, paging, this_page, to_last_page

_CHOICES = ("region", "interest", "section")
_LINE_LENGTH = 17
_LINES = 3


@blueprint.get(f"{OWNED}/overview")
def overview(library: StoredLibrary) -> ResponseReturnValue:
    found = Overview(instance(), library, request.args.get("conference"), from_query("as_of"))
    shared = {
        "overview": found,
        "catalog": catalog_status(instance()),
        "dots": _dots,
        "lines": _lines,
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


def _lines(name: str) -> list[str]:
    return textwrap.wrap(
        name, _LINE_LENGTH, break_long_words=False, max_lines=_LINES, placeholder="…"
    )
