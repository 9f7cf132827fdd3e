"""The plan for attending a conference."""

from apiflask import Schema
from apiflask.fields import Boolean, Integer, List, Nested, String
from apiflask.validators import OneOf
from flask import Response

from recommender.conference.plan import MAX_POSTERS, Visit
from recommender.conference.plan import PlannedSession as PlannedVisits
from server.services import plans
from server.services.paging import Card
from server.store.libraries import StoredLibrary
from server.web.api import replies
from server.web.api.common import Json, blueprint, card_json, exports, owner_route
from server.web.api.requests import about
from server.web.context import instance, links
from server.web.plan_files import MEDIA_TYPES, plan_download


class PlanQuery(Schema):
    conference = String(
        load_default=None, metadata=about("Such as icml-2026. By default the next, or the last.")
    )


class PlanExportQuery(PlanQuery):
    format = String(load_default="ics", validate=OneOf(list(MEDIA_TYPES)))


class PlanChange(Schema):
    city = String(metadata=about("One of the plan's `cities`."))
    zone = String(metadata=about("Such as “Asia/Seoul”. Empty for the venue's."))
    top = Integer(metadata=about(f"Posters for each session, from 1 to {MAX_POSTERS}."))
    rooms = List(String(), metadata=about("The ids of the sessions of talks that you choose."))


class PlannedPaper(replies.Card):
    board = String(allow_none=True)
    room = String(allow_none=True)
    start = String()
    end = String()
    clashes = List(String(), metadata=about("The ids of the saved talks at the same time."))


class PlannedSession(Schema):
    id = String()
    name = String()
    kind = String(metadata={"enum": ["poster", "oral"]})
    start = String()
    end = String()
    room = String(allow_none=True)
    best_room = Boolean(allow_none=True, metadata=about("False if it is not the room to sit in."))
    other_rooms = List(String(), metadata=about("The parallel sessions, the best first."))
    papers = List(Nested(PlannedPaper))


class Plan(Schema):
    conference = String()
    conferences = List(String(), metadata=about("All that have a schedule."))
    city = String(allow_none=True)
    cities = List(String(), metadata=about("If there are any, choose one to get the sessions."))
    zone = String(metadata=about("That of all the times."))
    venue_zone = String(allow_none=True)
    top = Integer()
    rooms = List(String(), metadata=about("The sessions of talks that you chose."))
    warnings = List(String())
    sessions = List(Nested(PlannedSession))
    other_sessions = List(Nested(PlannedSession), metadata=about("The talks of other rooms."))
    unscheduled = List(Nested(PlannedPaper), metadata=about("Good papers with no slot here."))
    calendar_url = String(allow_none=True, metadata=about("To subscribe to, once it is made."))


@owner_route("GET", "/plan")
@blueprint.input(PlanQuery, location="query", arg_name="query")
@blueprint.output(Plan)
def get_plan(library: StoredLibrary, query: Json) -> Json:
    """The posters and talks to see at a conference"""
    return _plan_json(library, query["conference"])


@owner_route("PATCH", "/plan")
@blueprint.input(PlanQuery, location="query", arg_name="query")
@blueprint.input(PlanChange, arg_name="change")
@blueprint.output(Plan)
def change_plan(library: StoredLibrary, query: Json, change: Json) -> Json:
    """Choose the city, the time zone, the number of posters or rooms"""
    plans.change_choices(instance(), library.id, query["conference"], **change)
    return _plan_json(library, query["conference"])


@owner_route("POST", "/plan/calendar")
@blueprint.input(PlanQuery, location="query", arg_name="query")
@blueprint.output(Plan)
def new_calendar_address(library: StoredLibrary, query: Json) -> Json:
    """Make an address to subscribe to, in place of any earlier one"""
    plans.new_calendar_token(instance(), library.id, query["conference"])
    return _plan_json(library, query["conference"])


@owner_route("GET", "/plan/export")
@blueprint.input(PlanExportQuery, location="query", arg_name="query")
@exports
def get_plan_export(library: StoredLibrary, query: Json) -> Response:
    """The plan as a calendar, or as one HTML file"""
    found = plans.get_plan(instance(), library, query["conference"])
    return plan_download(found.plan, query["format"])


def _plan_json(library: StoredLibrary, name: str | None) -> Json:
    found = plans.get_plan(instance(), library, name)
    plan = found.plan

    def paper_json(visit: Visit) -> Json:
        card = Card(visit.paper, found.ranked.marks.get(visit.paper.id), visit.hit)
        clashes = [other.paper.id for other in visit.clashes]
        return (
            card_json(card) | plan.slot_json(visit) | {"clashes": clashes, "owned": visit.is_owned}
        )

    def session_json(planned: PlannedVisits) -> Json:
        return plan.session_json(planned) | {"papers": list(map(paper_json, planned.visits))}

    return {
        "conference": plan.conference.slug,
        "conferences": [conference.slug for conference in found.conferences],
        "city": plan.choices.city or None,
        "cities": plan.conference.cities,
        "zone": plan.zone.key,
        "venue_zone": plan.venue_zone.key if plan.venue_zone and not plan.needs_city else None,
        "top": plan.choices.top,
        "warnings": plan.warnings(instance().now()),
        "rooms": list(plan.choices.rooms),
        "sessions": list(map(session_json, plan.sessions)),
        "other_sessions": [
            session_json(one) for period in plan.periods for one in period.other_rooms
        ],
        "unscheduled": list(map(paper_json, plan.unscheduled)),
        "calendar_url": found.feed_token and links().calendar(found.feed_token),
    }
