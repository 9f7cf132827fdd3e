"""bibscout plan"""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from feeds.calendar import write_calendar
from recommender.conference.plan import (
    DEFAULT_POSTERS,
    Plan,
    PlanChoices,
    PlanMarks,
    Visit,
    make_plan,
)
from recommender.conference.timetable import choose_conference, conferences
from recommender.conference.venues import find_zone, slot_text
from recommender.errors import BibscoutError
from recommender.export.choices import parse_top
from recommender.hit import Reasons
from server.cli.options import catalog_option, libraries_argument, recency_option, semantic_option
from server.cli.output import as_json, as_table, choose_format, emit
from server.cli.ranking import (
    interest_option,
    less_option,
    more_option,
    output_option,
    rank_library,
    refuse_to_overwrite,
)
from server.settings import load_settings
from server.web.plan_files import write_page

_BY_EXTENSION = {".txt": "table", ".json": "json", ".ics": "ics", ".html": "html", ".htm": "html"}
_UNRANKED: dict[str, Any] = dict.fromkeys(["rank", "score", "strength", "interest"]) | {
    "reasons": Reasons().to_record()
}


@click.command()
@libraries_argument
@catalog_option
@click.option("--conference", metavar="NAME", help="Such as icml-2026.  [default: the next]")
@click.option("--city", metavar="NAME", help="Yours, if the conference meets in several.")
@click.option("--zone", metavar="NAME", help="Such as Asia/Seoul.  [default: the venue's]")
@interest_option
@more_option
@less_option
@semantic_option
@recency_option
@click.option(
    "--top", metavar="N|all", type=parse_top, default=str(DEFAULT_POSTERS), show_default=True,
    help="How many posters in each session.",
)  # fmt: skip
@click.option(
    "--format", "format_", type=click.Choice(["table", "json", "ics", "html"]),
    help="By default, what the output file's extension implies, or else a table.",
)  # fmt: skip
@output_option
def plan(
    libraries: tuple[str, ...],
    sources: tuple[str, ...],
    conference: str | None,
    city: str | None,
    zone: str | None,
    interest: str | None,
    more: tuple[str, ...],
    less: tuple[str, ...],
    semantic: bool | None,
    recency: bool | None,
    top: int | None,
    format_: str | None,
    output: Path | None,
) -> None:
    """Print the posters and talks to see at a conference."""

    settings, now = load_settings(semantic=semantic, recency=recency), datetime.now(UTC)
    format_ = choose_format(format_, output, _BY_EXTENSION)
    refuse_to_overwrite(output, list(map(Path, [*libraries, *sources])))
    zone = find_zone(zone) if zone else ""
    _, ranking = rank_library(settings, libraries, sources, interest, {}, more=more, less=less)
    scheduled = conferences(ranking.index.slots)
    chosen = choose_conference(scheduled, conference, now)
    choices = PlanChoices(chosen.find_city(city) if city else "", zone, top or len(ranking))
    made = make_plan(ranking, ranking.profile.owned, chosen, choices, PlanMarks())
    if made.needs_city:
        raise BibscoutError(
            f"{chosen.venue} meets in several cities",
            f"choose {' or '.join(chosen.cities)} with --city",
        )
    notes = [made.ended_text(now), "" if made.venue_zone or zone else "Name its zone with --zone."]
    click.echo(" ".join(filter(None, [f"{made.title}.", made.zone_text, *notes[::-1]])), err=True)
    if not conference and (others := [one.slug for one in scheduled if one is not chosen]):
        click.echo(f"--conference also takes {', '.join(others)}.", err=True)
    emit(_write(made, format_, now, for_terminal=not output), output)


def _write(plan: Plan, format_: str, now: datetime, *, for_terminal: bool) -> bytes:
    if format_ == "ics":
        return write_calendar(plan, now)
    if format_ == "html":
        return write_page(plan)
    if format_ == "json":
        return as_json(
            [
                plan.session_json(planned)
                | {"papers": [_paper_json(plan, visit) for visit in planned.visits]}
                for planned in plan.sessions
            ]
        )
    parts = [f"{plan.title}. {plan.zone_text}\n".encode()]
    for heading, place, rows in _tables(plan):
        table = as_table((place, "Match", "Paper"), rows, for_terminal=for_terminal)
        parts.append(f"{heading}\n".encode() + table)
    return b"\n".join(parts)


def _paper_json(plan: Plan, visit: Visit) -> dict[str, Any]:
    fields = visit.hit.as_json() if visit.hit else _UNRANKED | visit.paper.as_json()
    return fields | plan.slot_json(visit) | {"owned": visit.is_owned}


def _tables(plan: Plan) -> Iterator[tuple[str, str, list[tuple[str, str, str]]]]:
    def row(place: str, visit: Visit, *more: str) -> tuple[str, str, str]:
        return place, visit.strength or "yours", "\n".join([visit.paper.title, *more])

    for day, periods in plan.days():
        for planned in (one for period in periods for one in period.sessions):
            session, rooms = planned.session, len(planned.alternatives) + 1
            heading = " · ".join([f"{day}, {plan.hours(session)}", session.name, *session.rooms])
            heading += f" (your best of {rooms} rooms)" if rooms > 1 else ""
            yield (
                f"{heading}\n{plan.overlap_text(planned)}".strip(),
                "Time" if session.kind == "oral" else "Board",
                [row(plan.place(planned, visit), visit) for visit in planned.visits],
            )
    if plan.unscheduled:
        rows = [row("", visit, *map(slot_text, visit.paper.slots)) for visit in plan.unscheduled]
        yield "Good papers with no slot here", "", rows
