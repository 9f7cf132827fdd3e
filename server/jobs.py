"""Scheduled work. Each job does what the database says is due, and is safe to run twice."""

import logging
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.schedulers.base import BaseScheduler

from recommender.errors import BibscoutError
from server.instance import Instance
from server.services.editions import publish_due_editions
from server.services.recipients import send_due_messages
from server.services.refreshing import refresh_due_sources
from server.services.versions import delete_old_versions
from server.services.watching import reread_changed_files
from server.zotero.sync import sync_due_accounts, sync_due_desktop

_log = logging.getLogger(__name__)


class Scope(Enum):
    SHARED = auto()  # any one worker runs it for everyone
    PROCESS = auto()  # it fills memory, so every process runs it
    MACHINE = auto()  # it reads files or Zotero on the machine of `bibscout serve`


@dataclass(frozen=True)
class Job:
    run: Callable[[Instance], object]
    seconds: int  # between runs; short, because the wait does not count a laptop's sleep
    scope: Scope = Scope.SHARED
    in_refresh: bool = True  # whether `bibscout refresh` runs it
    seconds_after_error: int = 0

    @property
    def name(self) -> str:
        return self.run.__name__


# On a full disk, each try would download a source again.
SOURCES = Job(refresh_due_sources, 2, seconds_after_error=15)
EDITIONS = Job(publish_due_editions, 3)
# `bibscout refresh` runs them in this order.
JOBS = (
    SOURCES,
    Job(reread_changed_files, 2, Scope.MACHINE),
    Job(sync_due_desktop, 2, Scope.MACHINE),
    Job(sync_due_accounts, 2),
    Job(delete_old_versions, 3600),
    Job(Instance.follow_catalog, 2, Scope.PROCESS, in_refresh=False),
    Job(Instance.embed_new_papers, 2, Scope.PROCESS),
    Job(Instance.make_maps, 2, Scope.PROCESS, in_refresh=False),
    Job(Instance.remove_old_backups, 600, Scope.PROCESS, in_refresh=False),
    EDITIONS,
    Job(send_due_messages, 5),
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
            scheduler.add_executor(ThreadPoolExecutor(1), job.name)
            repeat(scheduler, job.seconds, _LoggedJob(job, instance), executor=job.name)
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
        next_run_time=datetime.now(UTC),
        misfire_grace_time=None,
        executor=executor,
    )


class _LoggedJob:
    """Runs a job, and logs an error only if it differs from the last one."""

    def __init__(self, job: Job, instance: Instance) -> None:
        self._job = job
        self._instance = instance
        self._problem = ""
        self._paused_until = 0.0

    def __call__(self) -> None:
        if time.monotonic() < self._paused_until:
            return
        try:
            self._job.run(self._instance)
        except BibscoutError as error:
            if str(error) != self._problem:
                _log.warning("%s", error)
            self._problem = str(error)
            self._paused_until = time.monotonic() + self._job.seconds_after_error
        else:
            self._problem = ""
