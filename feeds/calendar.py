"""A plan as iCalendar. It names papers, and nothing of the library: no reasons and no notes."""

import hashlib
from datetime import datetime, timedelta

from icalendar import Calendar, Event

from recommender.conference.plan import Plan, PlannedSession, Visit
from recommender.conference.timetable import Session, span
from recommender.identifiers import identifier_of
from recommender.paper import Slot

_REFRESH = timedelta(hours=1)
_MARGIN = timedelta(days=2)  # of the zone's rules, around the conference
_LABELS = {"saved": " (saved)", "read": " (seen)"}


def write_calendar(plan: Plan, now: datetime) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//bibscout//plan//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", plan.title)
    calendar.add("refresh-interval", _REFRESH, parameters={"VALUE": "DURATION"})
    for planned in plan.sessions:
        if planned.session.kind == "oral":
            events = [_talk(plan, planned.session, visit) for visit in planned.visits]
        else:
            events = [_posters(plan, planned)] if planned.visits else []
        for event in events:
            event.add("dtstamp", now)
            calendar.add_component(event)
    calendar.add_missing_timezones(
        first_date=(plan.conference.sessions[0].start - _MARGIN).date(),
        last_date=(plan.conference.end + _MARGIN).date(),
    )
    calendar.subcomponents.sort(key=lambda part: part.name != "VTIMEZONE")
    data: bytes = calendar.to_ical()
    return data


def _posters(plan: Plan, planned: PlannedSession) -> Event:
    session = planned.session
    lines = [
        f"{plan.place(planned, visit) or 'No board:'} {visit.paper.title}"
        + _LABELS.get(visit.state, "")
        for visit in planned.visits
    ]
    event = _event(plan, session, "", session, lines)
    event.add("summary", f"{plan.conference.venue}: {session.name}")
    if session.rooms:
        event.add("location", ", ".join(session.rooms))
    return event


def _talk(plan: Plan, session: Session, visit: Visit) -> Event:
    paper, slot = visit.paper, visit.slot
    assert slot
    lines = [
        ", ".join(author.name for author in paper.authors),
        session.name,
        *(f"Clashes with: {other.paper.title}" for other in visit.clashes),
        paper.url,
        paper.abstract,
    ]
    # The site's id is the same in the service and in a command, and outlasts a change of title.
    key = identifier_of("event", paper.identifiers) or paper.id or paper.title
    event = _event(plan, session, key, slot, lines)
    event.add("summary", paper.title)
    event.add("location", slot.room or session.name)
    return event


def _event(plan: Plan, session: Session, key: str, when: Session | Slot, lines: list[str]) -> Event:
    """Its UID depends on neither the time nor the posters chosen, so calendars update it."""
    start, end = (time.astimezone(plan.zone) for time in span(when))
    parts = plan.conference.venue, session.kind, session.name, str(session.occurrence), key
    digest = hashlib.sha256("\n".join(parts).encode()).hexdigest()
    event = Event()
    event.add("uid", f"{digest[:32]}@bibscout")
    event.add("dtstart", start)
    if end > start:
        event.add("dtend", end)
    hours = f"{plan.hours(when)} ({plan.zone.key})"
    event.add("description", "\n".join(filter(None, [*lines, hours])))
    return event
