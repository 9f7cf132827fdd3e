"""Runs the jobs in threads of this process."""

import logging
import time
from collections.abc import Callable, Collection
from datetime import UTC

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.schedulers.base import BaseScheduler

from recommender.errors import BibscoutError
from server.instance import Instance, now
from server.jobs.table import JOBS, Job, Scope

_log = logging.getLogger(__name__)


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
        next_run_time=now(),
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
