"""Where conferences meet. Their sites give no time zone, and their offsets are not the venue's."""

import re
from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from recommender.errors import BibscoutError
from recommender.paper import Slot

_ZONES = {
    "Atlanta": "America/New_York",
    "Baltimore": "America/New_York",
    "Honolulu": "Pacific/Honolulu",
    "Kigali": "Africa/Kigali",
    "Mexico City": "America/Mexico_City",
    "New Orleans": "America/Chicago",
    "Paris": "Europe/Paris",
    "Rio de Janeiro": "America/Sao_Paulo",
    "San Diego": "America/Los_Angeles",
    "San Francisco": "America/Los_Angeles",
    "Seoul": "Asia/Seoul",
    "Singapore": "Asia/Singapore",
    "Sydney": "Australia/Sydney",
    "Vancouver": "America/Vancouver",
    "Vienna": "Europe/Vienna",
}
_MAIN_CITIES = {
    "ICLR 2023": "Kigali",
    "ICLR 2024": "Vienna",
    "ICLR 2025": "Singapore",
    "ICLR 2026": "Rio de Janeiro",
    "ICLR 2027": "San Francisco",
    "ICML 2022": "Baltimore",
    "ICML 2023": "Honolulu",
    "ICML 2024": "Vienna",
    "ICML 2025": "Vancouver",
    "ICML 2026": "Seoul",
    "NeurIPS 2019": "Vancouver",
    "NeurIPS 2022": "New Orleans",
    "NeurIPS 2023": "New Orleans",
    "NeurIPS 2024": "Vancouver",
    "NeurIPS 2025": "San Diego",
    "NeurIPS 2026": "Sydney",
}
_KNOWN_CITY = re.compile(rf"({'|'.join(_ZONES)})\b")
_BEFORE_KIND = re.compile(r"(\D+?)[\s:–-]+(?:Poster|Oral)s?\b")


def city_in(session: str) -> str:
    """The city that a session's name starts with, as in "San Diego Poster Session 6"."""
    match = _KNOWN_CITY.match(session) or _BEFORE_KIND.match(session)
    return match[1] if match else ""


def venue_zone(venue: str, city: str) -> ZoneInfo | None:
    """The city's zone or, without a city, that of the conference's main city. None if unknown."""
    name = _ZONES.get(city or _MAIN_CITIES.get(venue, ""))
    return ZoneInfo(name) if name else None


def session_zone(venue: str, session: str) -> ZoneInfo | None:
    known = _KNOWN_CITY.match(session)
    return venue_zone(venue, known[1] if known else "")


def zone_of(slot: Slot) -> ZoneInfo:
    """UTC if the venue's zone is unknown."""
    return session_zone(slot.venue, slot.session) or ZoneInfo("UTC")


@cache
def zone_names() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def find_zone(name: str) -> str:
    """The zone's name as the time zone database spells it."""
    wanted = name.strip().replace(" ", "_").casefold()
    for zone in zone_names():
        if zone.casefold() == wanted:
            return zone
    raise BibscoutError(f"“{name}” is not a time zone", "give a name such as Asia/Seoul")


def day_text(moment: datetime) -> str:
    return f"{moment:%a} {moment.day} {moment:%b}"


def slot_text(slot: Slot) -> str:
    """Such as "Poster Session 1 · Tue 7 Jul, 10:30–12:15 (Asia/Seoul) · board #12"."""
    zone, time = zone_of(slot), ""
    if slot.start and slot.end:
        start, end = slot.start.astimezone(zone), slot.end.astimezone(zone)
        time = f"{day_text(start)}, {start:%H:%M}–{end:%H:%M} ({zone.key})"
    parts = slot.session or slot.kind.title(), time, slot.room, slot.board and f"board {slot.board}"
    return " · ".join(filter(None, parts))


def slot_json(slot: Slot) -> dict[str, Any]:
    zone = zone_of(slot)
    start, end = (time and time.astimezone(zone).isoformat() for time in (slot.start, slot.end))
    return slot.to_record() | {"start": start, "end": end, "zone": zone.key}
