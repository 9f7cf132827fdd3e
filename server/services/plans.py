"""A library's plan for a conference, its choices and its calendar's address."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from recommender.conference.plan import MAX_POSTERS, Plan, make_plan
from recommender.conference.timetable import Conference, choose_conference, conferences
from recommender.conference.venues import find_zone
from recommender.errors import BibscoutError
from server.errors import NotFoundError
from server.instance import Instance
from server.runtime.catalog_cache import Snapshot
from server.runtime.ranking_cache import Recommendations
from server.services.lists.recommendations import recommendations
from server.store import plans
from server.store.libraries import StoredLibrary, require_library


@dataclass(frozen=True)
class LibraryPlan:
    plan: Plan
    ranked: Recommendations
    conferences: list[Conference]  # all that have a schedule
    feed_token: str | None


def has_coming_conference(instance: Instance) -> bool:
    """Whether a session is still to end. Never waits for the index, since every page asks."""
    snapshot, moment = instance.snapshots.loaded, instance.now()
    slots = snapshot.index.papers.slots if snapshot else {}
    return any(slot.end and slot.end > moment for slot in slots)


def get_plan(
    instance: Instance,
    library: StoredLibrary,
    name: str | None,
    as_of: datetime | None = None,
    *,
    with_reasons: bool = True,
    is_held: bool = False,
) -> LibraryPlan:
    """Marks made after `as_of` add and remove papers, unless the plan `is_held`."""
    ranked = recommendations(instance, library, as_of=as_of)
    conference, all_conferences = _choose(ranked.snapshot, name)
    with instance.database.read() as db:
        stored = plans.get_plan(db, library.id, conference.venue)
    choices = stored.choices
    if choices.city not in conference.cities:  # the schedule has changed since
        choices = replace(choices, city="")
    marks = ranked.counted if is_held else ranked.marks
    states = {id_: mark.state for id_, mark in marks.items() if mark.state}
    plan = make_plan(ranked.ranking, conference, choices, states, with_reasons=with_reasons)
    return LibraryPlan(plan, ranked, all_conferences, stored.feed_token)


def plan_of_token(instance: Instance, feed_token: str) -> Plan:
    with instance.database.read() as db:
        found = plans.find_by_token(db, feed_token)
        if found is None:
            raise NotFoundError("There is no such calendar", "copy its address from the Plan page")
        library = require_library(db, found[0])
    return get_plan(instance, library, found[1], with_reasons=False).plan


def change_choices(instance: Instance, library_id: str, name: str | None, **changes: Any) -> None:
    """Change any of `city`, `zone` and `top`."""
    conference, _ = _choose(instance.snapshots.latest_ready(), name)
    if changes.get("city"):
        changes["city"] = conference.find_city(changes["city"])
    if changes.get("zone"):
        changes["zone"] = find_zone(changes["zone"])
    if not 1 <= changes.get("top", 1) <= MAX_POSTERS:
        raise BibscoutError("That is no number of posters", f"choose 1 to {MAX_POSTERS}")
    with instance.database.write(library_id) as db:
        require_library(db, library_id)
        stored = plans.get_plan(db, library_id, conference.venue)
        changed = replace(stored, choices=replace(stored.choices, **changes))
        plans.save_plan(db, library_id, conference.venue, changed)


def new_calendar_token(
    instance: Instance, library_id: str, name: str | None, *, replaces: bool = True
) -> None:
    """If it `replaces`, an earlier address stops working. Otherwise that one is kept."""
    conference, _ = _choose(instance.snapshots.latest_ready(), name)
    with instance.database.write(library_id) as db:
        require_library(db, library_id)
        stored = plans.get_plan(db, library_id, conference.venue)
        if replaces or not stored.feed_token:
            changed = replace(stored, feed_token=secrets.token_urlsafe(24))
            plans.save_plan(db, library_id, conference.venue, changed)


def _choose(snapshot: Snapshot, name: str | None) -> tuple[Conference, list[Conference]]:
    found = conferences(snapshot.index.papers.slots)
    try:
        return choose_conference(found, name, instance.now()), found
    except BibscoutError as error:
        raise NotFoundError(error.cause, error.remedy) from None
