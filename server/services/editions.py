"""Publishing editions. Any number of processes may try; each slot is published once."""

import logging
from dataclasses import replace

from tzlocal import get_localzone

from feeds.editions import RAN_DRY, choose_edition
from server.services.instance import Instance, now
from server.store import catalog, editions, libraries, lists
from server.store.lists import PaperList

_log = logging.getLogger(__name__)


def publish_due_editions(instance: Instance) -> int:
    """Returns how many editions were published."""
    _follow_schedule_setting(instance)
    with instance.database.read() as db:
        due = lists.due_lists(db, now())
    published = sum(publish_edition(instance, paper_list) for paper_list in due)
    if published:
        _log.info("Published %s new %s.", published, "edition" if published == 1 else "editions")
    return published


def publish_edition(instance: Instance, due: PaperList) -> bool:
    """False if there was nothing to send, or another process was first."""
    snapshot = instance.snapshots.latest()
    with instance.database.read() as db:
        library = libraries.get_library(db, due.library_id)
        sent, last = editions.sent_paper_ids(db, due.id), editions.last_edition(db, due.id)
    if library is None:
        return False
    # Ranking is slow, so it comes before the write lock; `move_on` fails if `sent` is out of date.
    ranking = instance.rankings.of(snapshot, library)
    hits = choose_edition(ranking, sent, instance.settings.edition_size)
    schedule, moment = instance.settings.schedule, now()
    next_due = schedule.after(max(moment, due.next_due_at), get_localzone())
    done = replace(due, schedule=schedule.text, last_run_at=moment, next_due_at=next_due)
    with instance.database.write() as db:
        if catalog.get_state(db).version != snapshot.version or not lists.move_on(db, due, done):
            return False
        if not hits and last and last.notice:
            return False
        editions.add_edition(db, due.id, due.next_due_at, moment, hits or RAN_DRY)
    return True


def _follow_schedule_setting(instance: Instance) -> None:
    schedule = instance.settings.schedule
    with instance.database.read() as db:
        outdated = lists.lists_on_other_schedule(db, schedule.text)
    for seen in outdated:
        due = schedule.after(seen.last_run_at, get_localzone()) if seen.last_run_at else now()
        with instance.database.write() as db:
            lists.move_on(db, seen, replace(seen, schedule=schedule.text, next_due_at=due))
