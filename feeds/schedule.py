"""When editions are due."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo
from itertools import count
from typing import Self

DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY_SETS = {"daily": DAYS, "weekdays": DAYS[:5]}
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
_INTERVAL = re.compile(r"every ([1-9]\d{0,4}) ?([smhd])")
_WEEKLY = re.compile(r"([a-z,]+) ([01]?\d|2[0-3]):([0-5]\d)")


@dataclass(frozen=True)
class Schedule:
    """A time of day on some days of the week, or a fixed interval."""

    text: str
    days: frozenset[int] = frozenset()
    at: time = time()
    interval: timedelta | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        text = " ".join(text.lower().split()).replace(", ", ",")
        if every := _INTERVAL.fullmatch(text):
            return cls(text, interval=timedelta(**{_UNITS[every[2]]: int(every[1])}))
        if weekly := _WEEKLY.fullmatch(text):
            days = _DAY_SETS.get(weekly[1]) or weekly[1].split(",")
            if set(days) <= set(DAYS):
                at = time(int(weekly[2]), int(weekly[3]))
                return cls(text, frozenset(map(DAYS.index, days)), at)
        raise ValueError("write it like “daily 07:00”, “mon,thu 18:30” or “every 12h”")

    @staticmethod
    def text_for(days: Sequence[str], at: str) -> str:
        named = (name for name, some in _DAY_SETS.items() if set(some) == set(days))
        return f"{next(named, ','.join(days))} {at}"

    def after(self, moment: datetime, zone: tzinfo) -> datetime:
        """The first slot after a moment. Callers pass the present, so missed slots become one."""
        if self.interval:
            return moment + self.interval

        today = moment.astimezone(zone).date()
        days = (today + timedelta(days=ahead) for ahead in count(-1))
        slots = (
            datetime.combine(day, self.at, zone).astimezone(UTC)
            for day in days
            if day.weekday() in self.days
        )
        return next(slot for slot in slots if slot > moment)
