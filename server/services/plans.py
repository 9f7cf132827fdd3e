"""A library's plan for a conference, its choices and its calendar's address."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from recommender.conference.plan import MAX_POSTERS, Plan, PlanMarks, make_plan
from recommender.conference.timetable import (
    Conference,
    choose_conference,
    conferences,
    simultaneous,
)
from recommender.conference.venues import find_zone
from recommender.errors import BibscoutError
from server.cache import LoadedCatalog, Recommendations
from server.errors import NotFoundError
from server.instance import Instance
from server.services.recommendations import recommendations
from server.store import plans
from server.store.libraries import StoredLibrary, require_library
from server.store.marks import Mark, marks_of, past_marks_of


@dataclass(frozen=True)
class LibraryPlan:
    plan: Plan
    ranked: Recommendations
    conferences: list[Conference]  # all that have a schedule
    feed_token: str | None


def has_coming_conference(instance: Instance) -> bool:
    """Whether a session is still to end. Never waits for the index, since every page asks."""
    loaded, moment = instance.catalog.loaded, instance.now()
    slots = loaded.index.slots if loaded else {}
    return any(slot.end and slot.end > moment for slot in slots)


def get_plan(
    instance: Instance,
    library: StoredLibrary,
    name: str | None,
    as_of: datetime | None = None,
    *,
    with_reasons: bool = True,
) -> LibraryPlan:
    """Marks made after `as_of` are shown, but change no room and remove no paper."""
    ranked = recommendations(instance, library, as_of=as_of)
    conference, all_conferences = _choose(ranked.catalog, name, instance.now())
    with instance.database.read() as db:
        stored = plans.get_plan(db, library.id, conference.venue)
    choices = stored.choices
    if choices.city not in conference.cities:  # the schedule has changed since
        choices = replace(choices, city="")
    marks = PlanMarks(_states(ranked.marks), _states(ranked.counted))
    plan = make_plan(
        ranked.ranking, ranked.owned, conference, choices, marks, with_reasons=with_reasons
    )
    return LibraryPlan(plan, ranked, all_conferences, stored.feed_token)


def saved_before(instance: Instance, library_id: str) -> set[str]:
    """The papers whose previous mark was Saved, which taking back Seen returns to."""
    with instance.database.read() as db:
        past = past_marks_of(db, library_id)
        current = marks_of(db, library_id)
    # Reading a saved paper keeps the time of the save.
    return {
        mark.paper_id
        for mark in past
        if mark.state == "saved"
        and mark.paper_id in current
        and current[mark.paper_id].marked_at == mark.marked_at
    }


def plan_of_token(instance: Instance, feed_token: str) -> Plan:
    with instance.database.read() as db:
        found = plans.find_by_token(db, feed_token)
        if found is None:
            raise NotFoundError("There is no such calendar", "copy its address from the Plan page")
        library = require_library(db, found[0])
    return get_plan(instance, library, found[1], with_reasons=False).plan


def change_choices(instance: Instance, library_id: str, name: str | None, **changes: Any) -> None:
    """Change any of `city`, `zone`, `top` and `rooms`, or add a `room` or `leave` one."""
    conference, _ = _choose(instance.catalog.latest_ready(), name, instance.now())
    if changes.get("city"):
        changes["city"] = conference.find_city(changes["city"])
    if changes.get("zone"):
        changes["zone"] = find_zone(changes["zone"])
    for room in filter(None, [*changes.get("rooms", ()), changes.get("room")]):
        conference.find_talks(room)
    if not 1 <= changes.get("top", 1) <= MAX_POSTERS:
        raise BibscoutError("That is no number of posters", f"choose 1 to {MAX_POSTERS}")
    with instance.database.write(library_id) as db:
        require_library(db, library_id)
        stored = plans.get_plan(db, library_id, conference.venue)
        rooms = [*changes.pop("rooms", stored.choices.rooms), changes.pop("room", "")]
        left = {changes.pop("leave", ""), ""}
        changes["rooms"] = _without_overlaps(conference, (one for one in rooms if one not in left))
        changed = replace(stored, choices=replace(stored.choices, **changes))
        plans.save_plan(db, library_id, conference.venue, changed)


def new_calendar_token(
    instance: Instance, library_id: str, name: str | None, *, replaces: bool = True
) -> None:
    """If it `replaces`, an earlier address stops working. Otherwise that one is kept."""
    conference, _ = _choose(instance.catalog.latest_ready(), name, instance.now())
    with instance.database.write(library_id) as db:
        require_library(db, library_id)
        stored = plans.get_plan(db, library_id, conference.venue)
        if replaces or not stored.feed_token:
            changed = replace(stored, feed_token=secrets.token_urlsafe(24))
            plans.save_plan(db, library_id, conference.venue, changed)


def _states(marks: dict[str, Mark]) -> dict[str, str]:
    return {paper_id: mark.state for paper_id, mark in marks.items() if mark.state}


def _without_overlaps(conference: Conference, rooms: Iterable[str]) -> tuple[str, ...]:
    """A later choice replaces the earlier ones at its time."""
    sessions = {one.id: one for one in conference.sessions if one.kind == "oral"}
    chosen: list[str] = []
    for room in filter(sessions.__contains__, rooms):
        chosen = [one for one in chosen if not simultaneous(sessions[one], sessions[room])] + [room]
    return tuple(chosen)


def _choose(
    loaded: LoadedCatalog, name: str | None, now: datetime
) -> tuple[Conference, list[Conference]]:
    found = conferences(loaded.index.slots)
    try:
        return choose_conference(found, name, now), found
    except BibscoutError as error:
        raise NotFoundError(error.cause, error.remedy) from None
