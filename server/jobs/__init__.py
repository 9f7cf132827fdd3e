"""The jobs and their clock. What is due is in the database, so a job only has to look often."""

import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC
from enum import Enum, auto

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.schedulers.base import BaseScheduler

from recommender.errors import BibscoutError
from server.jobs.backlog import publish_with_help
from server.services.instance import Instance, now
from server.services.sources import refresh_due_sources
from server.services.watching import reread_changed_files
from server.services.zotero_sync import sync_due_accounts, sync_due_desktop

_log = logging.getLogger(__name__)


class Scope(Enum):
    SHARED = auto()  # any one worker does it for everyone
    PROCESS = auto()  # it fills memory, so every process does it for itself
    MACHINE = auto()  # it reads what only the machine of `bibscout serve` has


@dataclass(frozen=True)
class Job:
    run: Callable[[Instance], object]
    seconds: int  # between runs; few, because a wait does not count the time that a laptop sleeps
    scope: Scope = Scope.SHARED


JOBS = (
    Job(refresh_due_sources, 15),
    Job(reread_changed_files, 2, Scope.MACHINE),
    Job(sync_due_desktop, 2, Scope.MACHINE),
    Job(sync_due_accounts, 2),
    Job(publish_with_help, 3),
    Job(Instance.follow_catalog, 2, Scope.PROCESS),
    Job(Instance.embed_new_papers, 2, Scope.PROCESS),
)


def start_scheduler(
    instance: Instance, scopes: Collection[Scope] = tuple(Scope)
) -> BackgroundScheduler:
    """Runs each job in a thread of its own in this process.

    malloc keeps freed memory by thread, so a shared pool would grow by 50 MB with each thread that
    the editions happened to run in.
    """
    scheduler = BackgroundScheduler(timezone=UTC)
    for job in JOBS:
        if job.scope in scopes:
            scheduler.add_executor(ThreadPoolExecutor(1), job.run.__name__)
            repeat(scheduler, job.seconds, _Runner(job, instance), executor=job.run.__name__)
    scheduler.start()
    return scheduler


def repeat(
    scheduler: BaseScheduler,
    seconds: int,
    action: Callable[..., object],
    *arguments: object,
    executor: str = "default",
) -> None:
    # It warns of each run that is skipped while a slow one goes on, which is as intended.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    scheduler.add_job(
        action,
        "interval",
        arguments,
        seconds=seconds,
        next_run_time=now(),
        misfire_grace_time=None,
        executor=executor,
    )


class _Runner:
    """Logs a lasting problem once."""

    def __init__(self, job: Job, instance: Instance) -> None:
        self._job = job
        self._instance = instance
        self._problem = ""

    def __call__(self) -> None:
        try:
            self._job.run(self._instance)
        except BibscoutError as error:
            if str(error) != self._problem:
                _log.warning("%s", error)
            self._problem = str(error)
        else:
            self._problem = ""
