"""The conferences that have a schedule, and their sessions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from operator import attrgetter

from recommender.arrays import Integers
from recommender.conference.venues import city_in
from recommender.errors import BibscoutError
from recommender.paper import Slot

NO_SCHEDULE = "No source has a schedule"

_LONGEST_BREAK = timedelta(hours=1)  # after a longer one, the same name is another session


@dataclass(frozen=True, eq=False)
class Session:
    kind: str
    name: str
    start: datetime
    end: datetime
    rows: dict[Slot, Integers]  # the papers of each slot; these slots have no boards
    occurrence: int = 0  # among the sessions of this name

    @property
    def id(self) -> str:
        return f"{self.name} ({self.occurrence + 1})" if self.occurrence else self.name

    @property
    def rooms(self) -> list[str]:
        return sorted({slot.room for slot in self.rows if slot.room})


@dataclass(frozen=True)
class Conference:
    venue: str
    sessions: list[Session]  # in time order

    @property
    def slug(self) -> str:
        return slug(self.venue)

    @property
    def end(self) -> datetime:
        return max(session.end for session in self.sessions)

    @property
    def cities(self) -> list[str]:
        """Empty unless the sessions' names tell several apart."""
        cities = sorted({city_in(session.name) for session in self.sessions} - {""})
        return cities if len(cities) > 1 else []

    def find_city(self, name: str) -> str:
        for city in self.cities:
            if slug(city) == slug(name):
                return city
        raise BibscoutError(
            f"{self.venue} has no sessions named for “{name}”",
            f"choose {' or '.join(self.cities)}" if self.cities else "leave the city out",
        )

    def find_talks(self, session_id: str) -> Session:
        for session in self.sessions:
            if session.kind == "oral" and session.id == session_id:
                return session
        raise BibscoutError(
            f"{self.venue} has no session of talks named “{session_id}”", "choose one of the plan's"
        )

    def sessions_in(self, city: str) -> list[Session]:
        """A session that names no city counts for all of them."""
        return [one for one in self.sessions if not city or city_in(one.name) in ("", city)]


def conferences(slots: Mapping[Slot, Integers]) -> list[Conference]:
    """The latest first."""
    by_venue = defaultdict(list)
    for slot, rows in slots.items():
        if slot.start and slot.end:
            part = Session(slot.kind, slot.session, slot.start, slot.end, {slot: rows})
            by_venue[slot.venue].append(part)
    found = [Conference(venue, _sessions(parts)) for venue, parts in by_venue.items()]
    return sorted(found, key=attrgetter("end", "venue"), reverse=True)


def choose_conference(among: list[Conference], name: str | None, now: datetime) -> Conference:
    """The one that is named, or else the next that is not over, or else the last."""
    if not among:
        raise BibscoutError(
            NO_SCHEDULE, "add a conference such as icml-2026, once its site lists the sessions"
        )
    if not name:
        return next((one for one in reversed(among) if one.end > now), among[0])
    for conference in among:
        if conference.slug == slug(name):
            return conference
    names = " or ".join(conference.slug for conference in among)
    raise BibscoutError(f"There is no schedule of “{name}”", f"choose {names}")


def span(event: Session | Slot) -> tuple[datetime, datetime]:
    """The times of a session, or of a slot in one."""
    assert event.start
    assert event.end
    return event.start, event.end


def simultaneous(first: Session | Slot, second: Session | Slot) -> bool:
    (start, end), (other_start, other_end) = span(first), span(second)
    return start == other_start or (start < other_end and other_start < end)


def overlapping(
    sessions: Iterable[Session], gap: timedelta = timedelta()
) -> Iterator[list[Session]]:
    """Runs in which each session starts less than `gap` after an earlier one has ended."""
    run: list[Session] = []
    for session in sorted(sessions, key=attrgetter("start", "name")):
        if run and session.start >= max(earlier.end for earlier in run) + gap:
            yield run
            run = []
        run.append(session)
    if run:
        yield run


def _sessions(parts: list[Session]) -> list[Session]:
    """Join the parts, which have one slot each, by name."""
    names = defaultdict(set)
    for part in parts:
        if part.name and part.kind == "poster":
            names[part.start, part.end].add(part.name)
    by_name = defaultdict(list)
    for part in parts:
        by_name[part.kind, part.name or _name_for(part, names[part.start, part.end])].append(part)
    sessions = [
        replace(
            run[0],
            name=name,
            end=max(part.end for part in run),
            rows={slot: rows for part in run for slot, rows in part.rows.items()},
            occurrence=occurrence,
        )
        for (kind, name), named in by_name.items()
        for occurrence, run in enumerate(
            overlapping(named, _LONGEST_BREAK if kind == "oral" else timedelta())
        )
    ]
    return sorted(sessions, key=attrgetter("start", "name"))


def _name_for(part: Session, names: set[str]) -> str:
    """A poster with a time but no session joins the one poster session of that time."""
    if part.kind == "oral":
        return " in ".join(["Talks", *part.rooms])
    return min(names) if len(names) == 1 else "Posters"


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))
