"""The clock. What is due is in the database, so a job only has to look often."""

import logging
from collections.abc import Callable
from datetime import UTC

from apscheduler.schedulers.background import BackgroundScheduler

from recommender.errors import BibscoutError
from server.services.editions import publish_due_editions
from server.services.instance import Instance, now
from server.services.sources import refresh_due_sources
from server.services.watching import reread_changed_files

_log = logging.getLogger(__name__)

# Short waits, because a wait does not count the time that a laptop sleeps.
_SECONDS_BETWEEN_RUNS: dict[Callable[[Instance], object], int] = {
    refresh_due_sources: 15,
    reread_changed_files: 2,
    publish_due_editions: 3,
    Instance.embed_new_papers: 2,
}


def start_scheduler(instance: Instance) -> BackgroundScheduler:
    # It warns of each run that is skipped while a slow one goes on, which is as intended.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    scheduler = BackgroundScheduler(
        timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True}
    )
    for job, seconds in _SECONDS_BETWEEN_RUNS.items():
        scheduler.add_job(
            _run,
            "interval",
            [job, instance],
            name=job.__name__,
            seconds=seconds,
            next_run_time=now(),
        )
    scheduler.start()
    return scheduler


def _run(job: Callable[[Instance], object], instance: Instance) -> None:
    try:
        job(instance)
    except BibscoutError as error:
        _log.warning("%s", error)
