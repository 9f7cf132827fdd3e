"""The overview of a conference, and its map."""

from typing import get_args

from apiflask import Schema
from apiflask.fields import Boolean, Integer, List, Nested, String
from apiflask.validators import OneOf

from server.services.overviews import Overview as LibraryOverview
from server.services.overviews import Section as OverviewSection
from server.services.overviews import Status
from server.store.libraries import StoredLibrary
from server.web.api import replies, requests
from server.web.api.common import Json, blueprint, card_json, owner_route, page_json, paging_of
from server.web.api.requests import about
from server.web.context import instance


class OverviewQuery(Schema):
    conference = String(
        load_default=None, metadata=about("A venue, such as icml-2026. By default, all papers.")
    )


class OverviewPapersQuery(OverviewQuery, requests.HeldPageQuery):
    region = String(load_default="", metadata=about("The `id` of one of the map's regions."))
    interest = String(load_default="", metadata=about("The whole name of one of `interests`."))
    section = String(load_default="good", validate=OneOf(["good", "orals", "authors"]))


class Section(Schema):
    name = String()
    total = Integer()
    items = List(Nested(replies.Item), metadata=about("The best few."))


class Overview(Schema):
    conference = String(allow_none=True, metadata=about("Null for the whole catalogue."))
    papers = Integer()
    strong = Integer()
    fair = Integer()
    saved = Integer(metadata=about("Saved or read."))
    owned = Integer()
    interests = List(Nested(Section))
    orals = Nested(Section, allow_none=True, metadata=about("With the spotlights."))
    authors = Nested(Section, allow_none=True, metadata=about("By the library's authors."))


class MapPoint(Schema):
    id = String()
    x = Integer()
    y = Integer()
    strength = String(allow_none=True, metadata=about("Null unless it is strong or fair."))
    saved = Boolean()


class MapRegion(Schema):
    id = String()
    name = String()
    x = Integer()
    y = Integer()
    outline = List(List(Integer()))
    strong = Integer()
    fair = Integer()
    saved = Integer()
    points = List(Nested(MapPoint))


class Map(Schema):
    status = String(metadata={"enum": list(get_args(Status))})
    message = String(metadata=about("Why it is not ready."))
    regions = List(Nested(MapRegion), metadata=about("The best for this library first."))


@owner_route("GET", "/overview")
@blueprint.input(OverviewQuery, location="query", arg_name="query")
@blueprint.output(Overview)
def get_overview(library: StoredLibrary, query: Json) -> Json:
    """How much of a conference is worth reading, and the best of it"""
    found = LibraryOverview(instance(), library, query["conference"])
    sections = found.sections()
    return {
        "conference": found.venue or None,
        **{name: getattr(found, name) for name in ("papers", "strong", "fair", "saved", "owned")},
        "interests": list(map(_section_json, sections.interests)),
        "orals": sections.orals and _section_json(sections.orals),
        "authors": sections.authors and _section_json(sections.authors),
    }


@owner_route("GET", "/overview/papers")
@blueprint.input(OverviewPapersQuery, location="query", arg_name="query")
@blueprint.output(replies.CardPage)
def get_overview_papers(library: StoredLibrary, query: Json) -> Json:
    """All the papers of a region, an interest or a section, best first"""
    found = LibraryOverview(instance(), library, query["conference"], query["as_of"])
    group = found.group(query["region"], query["interest"], query["section"])
    return page_json(found.page(group, paging_of(query)), as_of=found.ranked.as_of.isoformat())


@owner_route("GET", "/overview/map")
@blueprint.input(OverviewQuery, location="query", arg_name="query")
@blueprint.output(Map)
def get_map(library: StoredLibrary, query: Json) -> Json:
    """A conference's papers by similarity. The first request starts making it"""
    found = LibraryOverview(instance(), library, query["conference"])
    ids, points, by_row = found.ranked.catalog.index.ids, found.map.points, {}
    if points:
        columns = (points.rows, points.positions, points.strong, points.fair, points.saved)
        for row, (x, y), strong, fair, saved in zip(*(c.tolist() for c in columns), strict=True):
            strength = "strong" if strong else "fair" if fair else None
            by_row[row] = {"id": ids[row], "x": x, "y": y, "strength": strength, "saved": saved}
    regions = [
        vars(summary.region) | vars(summary) | {"points": [by_row[row] for row in summary.members]}
        for summary in found.map.regions
    ]
    return {"status": found.map.status, "message": found.map.message, "regions": regions}


def _section_json(section: OverviewSection) -> Json:
    return vars(section) | {"items": list(map(card_json, section.cards))}
