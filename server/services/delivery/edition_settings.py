"""How much a list sends and when: its own choice, or else the instance's settings."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo

from tzlocal import get_localzone

from feeds.schedule import Schedule
from recommender.conference.venues import zone_names
from server.settings import Settings
from server.store.lists import ListOptions


@dataclass(frozen=True)
class EditionSettings:
    size: int
    schedule: Schedule
    zone: ZoneInfo

    @classmethod
    def of(cls, options: ListOptions, settings: Settings) -> Self:
        return cls(
            options.edition_size or settings.edition_size,
            Schedule.parse(options.schedule) if options.schedule else settings.schedule,
            ZoneInfo(options.zone) if options.zone in zone_names() else get_localzone(),
        )

    def after(self, moment: datetime) -> datetime:
        return self.schedule.after(moment, self.zone)
