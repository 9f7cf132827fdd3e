"""Choosing the posters and talks that one person should see."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple, Self
from zoneinfo import ZoneInfo

import numpy as np

from recommender.arrays import Integers, Mask
from recommender.conference.timetable import Conference, Session, overlapping, simultaneous, span
from recommender.conference.venues import day_text, session_zone, venue_zone
from recommender.hit import Hit, Strength
from recommender.paper import Paper, Slot
from recommender.ranking import LITTLE_FITS, Ranking

DEFAULT_POSTERS = 10
MAX_POSTERS = 100


@dataclass(frozen=True)
class PlanChoices:
    city: str = ""  # only for a conference that meets in several
    zone: str = ""  # empty for the venue's
    top: int = DEFAULT_POSTERS  # for each poster session; saved posters are never left out
    rooms: tuple[str, ...] = ()  # the ids of the sessions of talks that the user chose


@dataclass(eq=False)
class Visit:
    paper: Paper
    slot: Slot | None
    state: str  # the paper's mark, or empty
    is_owned: bool
    # A marked or owned paper is not ranked, so it has none of these three.
    strength: Strength | None = None
    interest: str = ""  # the nearest, for a fair or strong match
    hit: Hit | None = None  # only in a plan with reasons
    clashes: list["Visit"] = field(default_factory=list)  # the saved talks at the same time

    @property
    def is_weak(self) -> bool:
        return self.strength == "weak" and self.state in ("", "dismissed")


@dataclass(frozen=True)
class PlannedSession:
    session: Session
    visits: list[Visit]  # by board, or by time
    is_best: bool = True  # False for a room that is not the one to sit in
    alternatives: list[Session] = field(default_factory=list)  # parallel rooms, the best first


@dataclass(frozen=True)
class Period:
    """A poster session, or sessions of talks that overlap."""

    span: Session  # the first of them, ending when the last does
    sessions: list[PlannedSession]  # empty if no room has a talk that is worth attending
    other_rooms: list[PlannedSession] = field(default_factory=list)  # with all their talks


@dataclass(frozen=True)
class Plan:
    conference: Conference
    choices: PlanChoices
    periods: list[Period]  # in time order
    unscheduled: list[Visit]
    little_fits: bool = False

    @property
    def sessions(self) -> list[PlannedSession]:
        planned = [one for period in self.periods for one in period.sessions]
        return sorted(planned, key=attrgetter("session.start"))

    def worth_attending(self, kind: str) -> int:
        """How many posters or talks are saved, owned or a good match."""
        visits = (v for one in self.sessions if one.session.kind == kind for v in one.visits)
        return sum(not visit.is_weak for visit in visits)

    def without_dismissed(self) -> Self:
        """A page keeps the papers that were dismissed on it, and its files do not."""

        def kept(visits: list[Visit]) -> list[Visit]:
            return [visit for visit in visits if visit.state != "dismissed"]

        periods = [
            replace(period, sessions=[replace(s, visits=kept(s.visits)) for s in period.sessions])
            for period in self.periods
        ]
        return replace(self, periods=periods, unscheduled=kept(self.unscheduled))

    @property
    def needs_city(self) -> bool:
        return bool(self.conference.cities) and not self.choices.city

    @property
    def title(self) -> str:
        return " in ".join(filter(None, [self.conference.venue, self.choices.city]))

    @property
    def venue_zone(self) -> ZoneInfo | None:
        if self.choices.city:
            return venue_zone(self.conference.venue, self.choices.city)
        return session_zone(self.conference.venue, self.conference.sessions[0].name)

    @property
    def zone(self) -> ZoneInfo:
        if self.choices.zone:
            return ZoneInfo(self.choices.zone)
        return self.venue_zone or ZoneInfo("UTC")

    @property
    def zone_text(self) -> str:
        if self.zone == self.venue_zone:
            return f"Times are the venue's: {self.zone.key}."
        if self.venue_zone:
            return f"Times are in {self.zone.key}. The venue is in {self.venue_zone.key}."
        unknown = "" if self.choices.zone else ", as the venue's time zone is not known"
        return f"Times are in {self.zone.key}{unknown}."

    def ended_text(self, now: datetime) -> str:
        """Empty until the last session has ended."""
        end = max(one.end for one in self.conference.sessions_in(self.choices.city))
        last = end.astimezone(self.zone)
        text = f"{self.title} is over. Its last session was on {day_text(last)} {last.year}."
        return text if end <= now else ""

    def warnings(self, now: datetime) -> list[str]:
        return list(filter(None, [self.ended_text(now), LITTLE_FITS if self.little_fits else ""]))

    def days(self) -> list[tuple[str, list[Period]]]:
        by_day = groupby(self.periods, lambda one: one.span.start.astimezone(self.zone).date())
        return [(day_text(day), list(periods)) for day, periods in by_day]

    def hours(self, event: Session | Slot) -> str:
        return "–".join(f"{time.astimezone(self.zone):%H:%M}" for time in span(event))

    def overlap_text(self, planned: PlannedSession) -> str:
        """For talks: the poster sessions at the same time, which one cannot also attend."""
        talks, parts = planned.session, []
        for posters in (other.session for other in self.sessions if talks.kind == "oral"):
            if posters.kind == "poster" and simultaneous(talks, posters):
                start, end = max(talks.start, posters.start), min(talks.end, posters.end)
                hours = self.hours(replace(talks, start=start, end=end))
                parts.append(f"Overlaps {posters.name}, {hours}.")
        return " ".join(parts)

    def place(self, planned: PlannedSession, visit: Visit) -> str:
        """A talk's time; a poster's board, with its room if the session has several."""
        slot = visit.slot
        if slot is None or slot.kind == "oral":
            return self.hours(slot) if slot else ""
        room = slot.room if len(planned.session.rooms) > 1 else ""
        return " ".join(filter(None, [room, slot.board]))

    def session_json(self, planned: PlannedSession) -> dict[str, Any]:
        """Without its papers."""
        session = planned.session
        return {
            "id": session.id,
            "name": session.name,
            "kind": session.kind,
            **self._times_json(session),
            "zone": self.zone.key,
            "room": ", ".join(session.rooms) or None,
            "best_room": planned.is_best if session.kind == "oral" else None,
            "other_rooms": [other.id for other in planned.alternatives],
        }

    def slot_json(self, visit: Visit) -> dict[str, Any]:
        slot = visit.slot
        if slot is None:
            return {}
        return {"board": slot.board or None, "room": slot.room or None, **self._times_json(slot)}

    def _times_json(self, event: Session | Slot) -> dict[str, str]:
        start, end = (time.astimezone(self.zone).isoformat() for time in span(event))
        return {"start": start, "end": end}


@dataclass(frozen=True)
class PlanMarks:
    """The states of marked papers, by id.

    Rooms go by the `earlier` ones, so that a page and its files hold still while the user marks.
    """

    current: Mapping[str, str] = field(default_factory=dict)
    earlier: Mapping[str, str] = field(default_factory=dict)


def make_plan(
    ranking: Ranking,
    owned: Mask,
    conference: Conference,
    choices: PlanChoices,
    marks: PlanMarks,
    *,
    with_reasons: bool = True,
) -> Plan:
    """Without a city where there are several, it is empty. Reasons take longer than the rest."""
    plan = Plan(conference, choices, [], [])
    if plan.needs_city:
        return plan
    planner, sessions = (
        _Planner(ranking, owned, marks, choices),
        conference.sessions_in(choices.city),
    )
    periods = [planner.posters(session) for session in sessions if session.kind == "poster"]
    periods += map(planner.talks, overlapping(one for one in sessions if one.kind == "oral"))
    periods.sort(key=attrgetter("span.start"))
    unscheduled = planner.unscheduled(conference.venue, sessions)
    planner.add_strengths()
    if with_reasons:
        planner.add_hits()
    return replace(plan, periods=periods, unscheduled=unscheduled, little_fits=ranking.little_fits)


class _RoomFit(NamedTuple):
    """The greatest is the best room."""

    is_chosen: bool
    saved: int
    good: int  # talks that are good matches or in the library
    reciprocal_ranks: float

    @property
    def is_worth_attending(self) -> bool:
        return bool(self.is_chosen or self.saved or self.good)


class _Planner:
    """Chooses by row, so that only the chosen papers are loaded."""

    def __init__(
        self, ranking: Ranking, owned: Mask, marks: PlanMarks, choices: PlanChoices
    ) -> None:
        self._ranking, self._papers, self._choices = ranking, ranking.index.papers, choices
        self._order, self._owned, self._states = ranking.order, owned, marks.current
        self._saved = self._marked(marks.current, "saved")
        self._saved_earlier = self._marked(marks.earlier, "saved")
        self._read = self._marked(marks.current, "read") | self._marked(marks.earlier, "read")
        dismissed = self._marked(marks.earlier, "dismissed")
        self._own = owned & ~dismissed
        self._kept = self._saved | self._saved_earlier | self._own  # never left out
        self._position = np.full(len(self._papers), -1)
        self._position[self._order] = np.arange(len(self._order))
        self._position[dismissed | owned] = -1
        self._good = np.zeros_like(owned)
        self._good[self._order] = ranking.is_good[self._order]
        self._good &= self._position >= 0
        self._ranked: list[tuple[Visit, int]] = []

    def posters(self, session: Session) -> Period:
        visits = [self._visit(row, session) for row in self._best(_rows(session))]
        return Period(session, [PlannedSession(session, sorted(visits, key=_board_order))])

    def talks(self, rooms: list[Session]) -> Period:
        """The talks of the best room, and the saved and owned talks of the others."""
        whole = replace(rooms[0], end=max(room.end for room in rooms))
        rooms = sorted(rooms, key=self._fit, reverse=True)
        attended: list[Session] = []
        for room in rooms:
            # A long session can overlap two others that follow one another.
            is_free = not any(simultaneous(room, other) for other in attended)
            if is_free and self._fit(room).is_worth_attending:
                attended.append(room)

        talks = {room: self._talks_in(room) for room in rooms}
        saved = [(room, v) for room in rooms for v in talks[room].values() if v.state == "saved"]
        period = Period(whole, [])
        for room in rooms:
            visits = []
            for row, visit in talks[room].items():
                clashes = [
                    talk for there, talk in saved if there is not room and _clash(talk, visit)
                ]
                visit.clashes = clashes if visit.state == "saved" else []
                is_suggested = (self._position[row] >= 0 or self._read[row]) and not clashes
                if self._kept[row] or (room in attended and is_suggested):
                    visits.append(visit)
            if room in attended:
                parallel = [one for one in rooms if one is not room and simultaneous(one, room)]
                period.sessions.append(PlannedSession(room, visits, True, parallel))
                continue
            period.other_rooms.append(PlannedSession(room, list(talks[room].values()), False))
            if visits:
                period.sessions.append(PlannedSession(room, visits, False))
        return period

    def unscheduled(self, venue: str, sessions: list[Session]) -> list[Visit]:
        left = self._ranking.index.search.where("venue", venue.__eq__)
        for session in sessions:
            left[_rows(session)] = False
        wanted = np.flatnonzero(left & (self._good | self._kept | self._read))
        return [self._visit(row, None) for row in self._best(wanted)]

    def add_strengths(self) -> None:
        ranking = self._ranking
        for visit, position in self._ranked:
            row = self._order[position]
            visit.strength = ranking.strength(row)
            visit.interest = ranking.interests[ranking.nearest[row]].name if self._good[row] else ""

    def add_hits(self) -> None:
        """Reasons are quicker to make for all the visits at once."""
        hits = self._ranking.hits_at([position for _, position in self._ranked])
        for (visit, _), hit in zip(self._ranked, hits, strict=True):
            visit.hit = hit

    def _marked(self, states: Mapping[str, str], state: str) -> Mask:
        row_of, found = self._ranking.index.row_of, np.zeros(len(self._papers), bool)
        found[[row_of[id_] for id_ in states if states[id_] == state and id_ in row_of]] = True
        return found

    def _best(self, rows: Integers) -> list[int]:
        """All that are saved, read or owned, then the best others up to the chosen number."""
        is_kept = (self._kept | self._read)[rows]
        others = rows[~is_kept & (self._position[rows] >= 0)]
        places = max(self._choices.top - int(is_kept.sum()), 0)
        best = others[np.argsort(self._position[others])][:places]
        return [*rows[is_kept].tolist(), *best.tolist()]

    def _fit(self, room: Session) -> _RoomFit:
        rows = _rows(room)
        positions = self._position[rows]
        return _RoomFit(
            is_chosen=room.id in self._choices.rooms,
            saved=int(self._saved_earlier[rows].sum()),
            good=int((self._good | self._own)[rows].sum()),
            reciprocal_ranks=float((1 / (1 + positions[positions >= 0])).sum()),
        )

    def _talks_in(self, room: Session) -> dict[int, Visit]:
        """By row, in time order."""
        talks = [(row, self._visit(row, room)) for row in _rows(room).tolist()]
        return dict(sorted(talks, key=lambda talk: span(talk[1].slot or room)))

    def _visit(self, row: int, session: Session | None) -> Visit:
        paper = self._papers[row]
        slots = (one for one in paper.slots if session and one.without_board() in session.rows)
        state = self._states.get(paper.id, "")
        visit = Visit(paper, next(slots, None), state, bool(self._owned[row]))
        if self._position[row] >= 0:
            self._ranked.append((visit, int(self._position[row])))
        return visit


def _rows(session: Session) -> Integers:
    return np.unique(np.concatenate(list(session.rows.values())))


def _clash(first: Visit, second: Visit) -> bool:
    if first.paper == second.paper or not (first.slot and second.slot):
        return False
    return simultaneous(first.slot, second.slot)


def _board_order(visit: Visit) -> tuple[bool, str, str]:
    """By room, then #99 before #100. Posters without a board come last."""
    assert visit.slot
    board = visit.slot.board.lstrip("# ").casefold()
    return not board, visit.slot.room, re.sub(r"\d+", lambda digits: digits[0].zfill(9), board)
