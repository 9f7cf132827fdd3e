"""Choosing the posters and talks that one person should see."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from recommender.conference.timetable import Conference, Session, overlapping, simultaneous, span
from recommender.conference.venues import day_text, session_zone, venue_zone
from recommender.hit import Hit, Strength
from recommender.paper import Paper, Slot
from recommender.ranking.cutoff import reach
from recommender.ranking.ranking import LITTLE_FITS, Ranking
from recommender.ranking.strength import strength_label

DEFAULT_POSTERS = 10
MAX_POSTERS = 100


@dataclass(frozen=True)
class PlanChoices:
    city: str = ""  # only for a conference that meets in several
    zone: str = ""  # empty for the venue's
    top: int = DEFAULT_POSTERS  # for each poster session; saved posters are never left out


@dataclass(eq=False)
class Visit:
    paper: Paper
    slot: Slot | None
    state: str  # "saved" or "read", or empty for a suggestion
    # A marked paper is not ranked, so it has none of these three.
    strength: Strength | None = None
    interest: str = ""  # the nearest, for a fair or strong match
    hit: Hit | None = None  # only in a plan with reasons
    clashes: list["Visit"] = field(default_factory=list)  # the saved talks at the same time


@dataclass(frozen=True)
class PlannedSession:
    session: Session
    visits: list[Visit]  # by board, or by time
    is_best: bool = True  # False for a room that is only here for its saved talks
    alternatives: list[Session] = field(default_factory=list)  # parallel rooms, the best first


@dataclass(frozen=True)
class Plan:
    conference: Conference
    choices: PlanChoices
    sessions: list[PlannedSession]  # in time order
    unscheduled: list[Visit]
    little_fits: bool = False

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

    def days(self) -> list[tuple[str, list[PlannedSession]]]:
        by_day = groupby(self.sessions, lambda one: one.session.start.astimezone(self.zone).date())
        return [(day_text(day), list(sessions)) for day, sessions in by_day]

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
            "name": session.name,
            "kind": session.kind,
            **self._times_json(session),
            "zone": self.zone.key,
            "room": ", ".join(session.rooms) or None,
            "best_room": planned.is_best if session.kind == "oral" else None,
            "other_rooms": [other.name for other in planned.alternatives],
        }

    def slot_json(self, visit: Visit) -> dict[str, Any]:
        slot = visit.slot
        if slot is None:
            return {}
        return {"board": slot.board or None, "room": slot.room or None, **self._times_json(slot)}

    def _times_json(self, event: Session | Slot) -> dict[str, str]:
        start, end = (time.astimezone(self.zone).isoformat() for time in span(event))
        return {"start": start, "end": end}


def make_plan(
    ranking: Ranking,
    conference: Conference,
    choices: PlanChoices,
    states: Mapping[str, str],
    *,
    with_reasons: bool = True,
) -> Plan:
    """`states` has the marks by paper id. Without a city where there are several, it is empty.

    Reasons take longer than all the rest.
    """
    plan = Plan(conference, choices, [], [])
    if plan.needs_city:
        return plan
    planner, sessions = _Planner(ranking, states, choices.top), conference.sessions_in(choices.city)
    planned = [planner.posters(session) for session in sessions if session.kind == "poster"]
    for rooms in overlapping(session for session in sessions if session.kind == "oral"):
        planned += planner.talks(rooms)
    planned.sort(key=attrgetter("session.start"))
    unscheduled = planner.unscheduled(conference.venue, sessions)
    planner.add_strengths()
    if with_reasons:
        planner.add_hits()
    return replace(plan, sessions=planned, unscheduled=unscheduled, little_fits=ranking.little_fits)


class _Planner:
    """Chooses by row, so that only the chosen papers are loaded."""

    def __init__(self, ranking: Ranking, states: Mapping[str, str], top: int) -> None:
        self._ranking, self._papers, self._top = ranking, ranking.corpus.papers, top
        self._order, self._scores = ranking.order()
        self._position = np.full(len(self._papers), -1)
        self._position[self._order] = np.arange(len(self._order))
        row_of = self._papers.row_of
        marked = {row_of[id_]: state for id_, state in states.items() if id_ in row_of}
        self._saved = {row: state for row, state in marked.items() if state != "dismissed"}
        self._position[[row for row in marked if row not in self._saved]] = -1
        self._ranked: list[tuple[Visit, int]] = []

    def posters(self, session: Session) -> PlannedSession:
        visits = [self._visit(row, session) for row in self._choose(_rows(session), self._top)]
        return PlannedSession(session, sorted(visits, key=_board_order))

    def talks(self, rooms: list[Session]) -> list[PlannedSession]:
        """Every saved talk, and the other talks of the best room that clash with none of them."""
        rooms = sorted(rooms, key=self._fit, reverse=True)
        saved = {
            room: [self._visit(row, room) for row in _rows(room) if row in self._saved]
            for room in rooms
        }

        def clashes(visit: Visit, room: Session) -> list[Visit]:
            elsewhere = (talk for other in rooms if other is not room for talk in saved[other])
            return [talk for talk in elsewhere if _clash(talk, visit)]

        attended: list[Session] = []
        planned = []
        for room in rooms:
            # A long session can overlap two others that follow one another.
            is_best = not any(simultaneous(room, other) for other in attended)
            visits = list(saved[room])
            for visit in visits:
                visit.clashes = clashes(visit, room)
            if is_best:
                rows = (row for row in self._choose(_rows(room), None) if row not in self._saved)
                others = [self._visit(row, room) for row in rows]
                visits += [visit for visit in others if not clashes(visit, room)]
            if visits:
                attended += [room] * is_best
                parallel = [one for one in rooms if one is not room and simultaneous(one, room)]
                visits.sort(key=attrgetter("slot.start"))
                planned.append(PlannedSession(room, visits, is_best, parallel if is_best else []))
        return planned

    def unscheduled(self, venue: str, sessions: list[Session]) -> list[Visit]:
        left = self._ranking.corpus.search.where("venue", venue.__eq__)
        for session in sessions:
            left[_rows(session)] = False
        rows = np.flatnonzero(left)
        wanted = reach(self._ranking.candidates, rows) | np.isin(rows, list(self._saved))
        return [self._visit(row, None) for row in self._choose(rows[wanted].tolist(), self._top)]

    def add_strengths(self) -> None:
        candidates, target = self._ranking.candidates, self._ranking.candidates.target
        rows = self._order[[position for _, position in self._ranked]]
        details = zip(candidates.strengths(rows), target.match.nearest[rows], strict=True)
        for (visit, _), (strength, nearest) in zip(self._ranked, details, strict=True):
            visit.strength = strength_label(strength)
            visit.interest = target.interests[nearest].name if visit.strength != "weak" else ""

    def add_hits(self) -> None:
        """Reasons are quicker to make for all the visits at once."""
        hits = self._ranking.hits_at([position for _, position in self._ranked])
        for (visit, _), hit in zip(self._ranked, hits, strict=True):
            visit.hit = hit

    def _choose(self, rows: list[int], count: int | None) -> list[int]:
        """All the saved rows, then the best others up to `count` in all."""
        saved = [row for row in rows if row in self._saved]
        positions = zip(self._position[rows].tolist(), rows, strict=True)
        others = [row for at, row in sorted(positions) if at >= 0 and row not in self._saved]
        return saved + others[: None if count is None else max(count - len(saved), 0)]

    def _fit(self, room: Session) -> tuple[int, float]:
        """The number of saved talks decides, and then the mean score."""
        rows = _rows(room)
        positions = self._position[[row for row in rows if row not in self._saved]]
        score = self._scores[positions[positions >= 0]].sum() / len(rows)
        return len(rows) - len(positions), float(score)

    def _visit(self, row: int, session: Session | None) -> Visit:
        paper = self._papers[row]
        slots = (one for one in paper.slots if session and one.without_board() in session.rows)
        visit = Visit(paper, next(slots, None), self._saved.get(row, ""))
        if self._position[row] >= 0:
            self._ranked.append((visit, int(self._position[row])))
        return visit


def _rows(session: Session) -> list[int]:
    rows: list[int] = np.unique(np.concatenate(list(session.rows.values()))).tolist()
    return rows


def _clash(first: Visit, second: Visit) -> bool:
    if first.paper == second.paper or not (first.slot and second.slot):
        return False
    return simultaneous(first.slot, second.slot)


def _board_order(visit: Visit) -> tuple[bool, str, str]:
    """By room, then #99 before #100. Posters without a board come last."""
    assert visit.slot
    board = visit.slot.board.lstrip("# ").casefold()
    return not board, visit.slot.room, re.sub(r"\d+", lambda digits: digits[0].zfill(9), board)
