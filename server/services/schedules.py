"""How much a list sends and when, and correcting that after a setting or the clock has changed."""

import logging
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from tzlocal import get_localzone

from feeds.schedule import Schedule
from recommender.conference.venues import zone_names
from server.instance import Instance
from server.settings import Settings
from server.store import editions, lists
from server.store.engine.database import Transaction
from server.store.lists import ListOptions, PaperList

_log = logging.getLogger(__name__)

CLOCK_SKEW = timedelta(minutes=10)  # allowed between machines that share a database
_PAST_WEEKLY_SLOTS = timedelta(days=8)


@dataclass(frozen=True)
class EditionSettings:
    """A list's own choices, or else the instance's settings."""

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


def correct_due_times(instance: Instance) -> None:
    _apply_schedule_setting(instance, instance.now())
    _pull_back_future_times(instance, instance.now())


def _apply_schedule_setting(instance: Instance, now: datetime) -> None:
    schedule = instance.settings.schedule.text
    with instance.database.read() as db:
        if not lists.lists_on_other_schedule(db, schedule):
            return
    with instance.database.write() as db:
        for paper_list in lists.lists_on_other_schedule(db, schedule):
            edition = EditionSettings.of(paper_list.options, instance.settings)
            due = edition.after(paper_list.last_run_at) if paper_list.last_run_at else now
            lists.save_list(db, replace(paper_list, schedule=schedule, next_due_at=due))


def _pull_back_future_times(instance: Instance, now: datetime) -> None:
    """Correct times stored while the clock was ahead, which would delay editions until then."""
    with instance.database.read() as db:
        if not _libraries_ahead(instance, db, now):
            return
    with instance.database.write() as db:
        for library_id in _libraries_ahead(instance, db, now):
            # A library's lists keep their order of creation, which says which is the main one.
            for steps, paper_list in enumerate(reversed(lists.lists_of(db, library_id))):
                pulled = paper_list
                if _is_ahead(instance, paper_list, now):
                    editions.pull_back_dates(db, paper_list.id, now)
                    last_run_at = pulled.last_run_at and min(pulled.last_run_at, now)
                    pulled = replace(
                        pulled, last_run_at=last_run_at, next_due_at=now, changed_at=now
                    )
                created_at = min(pulled.created_at, now - steps * timedelta.resolution)
                lists.save_list(db, replace(pulled, created_at=created_at))
    _log.warning("The clock has gone back, so the times of some feeds were reset.")


def _libraries_ahead(instance: Instance, db: Transaction, now: datetime) -> set[str]:
    candidates = lists.lists_dated_after(db, now + CLOCK_SKEW, now + _PAST_WEEKLY_SLOTS)
    return {
        paper_list.library_id for paper_list in candidates if _is_ahead(instance, paper_list, now)
    }


def _is_ahead(instance: Instance, paper_list: PaperList, now: datetime) -> bool:
    latest = now + CLOCK_SKEW
    dates = filter(None, (paper_list.changed_at, paper_list.last_run_at))
    next_slot = EditionSettings.of(paper_list.options, instance.settings).after(latest)
    return any(date > latest for date in dates) or paper_list.next_due_at > next_slot
