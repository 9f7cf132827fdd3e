"""Shares the jobs among workers: each one's scheduler puts them on Procrastinate's queue."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from datetime import UTC

import psycopg
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from procrastinate import App, PsycopgConnector
from procrastinate.exceptions import AlreadyEnqueued, ConnectorException
from procrastinate.jobs import JobDeferrer, Status
from procrastinate.manager import JobManager

from recommender.errors import BibscoutError
from server.errors import StorageError
from server.instance import Instance
from server.jobs import EDITIONS, JOBS, Job, Scope, repeat, start_scheduler
from server.services.editions import due_list_ids, publish_lists
from server.store.engine.postgresql import PostgresDatabase, prepare_queue

_log = logging.getLogger(__name__)

_SHARED = [job for job in JOBS if job.scope is Scope.SHARED]
_HEARTBEAT_SECONDS = 2
# A busy worker may be treated as dead. That only costs time, as every job is safe to run twice.
_DEAD_AFTER_SECONDS = 10
_RETRY_SECONDS = 2
_PRIORITY_OVER_EDITIONS = 1


def publish_list(instance: Instance, list_id: str) -> None:
    publish_lists(instance, [list_id])


# Editions are queued list by list, so that workers share them.
_TASKS: list[Callable[..., object]] = [
    publish_list if job is EDITIONS else job.run for job in _SHARED
]


def work(instance: Instance) -> None:
    """Runs queued jobs until the process is ended."""
    assert isinstance(instance.database, PostgresDatabase)
    parameters = prepare_queue(instance.database)
    for name in ("procrastinate", "psycopg"):  # they log a trace for each second of an outage
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # By default its tries to reconnect come minutes apart after a long outage.
    connector = PsycopgConnector(
        kwargs=parameters, min_size=1, max_size=3, timeout=5, reconnect_timeout=10
    )
    start_scheduler(instance, [Scope.PROCESS])
    try:
        asyncio.run(_Worker(instance, connector).run())
    except psycopg.OperationalError:
        raise StorageError(
            "The queue in PostgreSQL cannot be opened",
            "check that the server has connections to spare, and that BIBSCOUT_DATABASE_URL names "
            "the server itself and not a pooler",
        ) from None


class _Worker:
    def __init__(self, instance: Instance, connector: PsycopgConnector) -> None:
        self._instance = instance
        self._app = App(connector=connector)
        self._queue = self._app.job_manager = _RetryingJobManager(connector)
        for action in _TASKS:
            self._add_task(action.__name__, action)

    async def run(self) -> None:
        scheduler = AsyncIOScheduler(timezone=UTC)
        for job in _SHARED:
            repeat(scheduler, job.seconds, self._defer, job)
        repeat(scheduler, _HEARTBEAT_SECONDS, self._drop_stalled_jobs)
        async with self._app.open_async():
            scheduler.start()
            _log.info("The worker is running (Ctrl+C stops it).")
            while True:
                with contextlib.suppress(ConnectorException):
                    await self._app.run_worker_async(
                        concurrency=len(_SHARED),  # so that no slow job holds up the editions
                        delete_jobs="always",
                        install_signal_handlers=False,
                        update_heartbeat_interval=_HEARTBEAT_SECONDS,
                        stalled_worker_timeout=_DEAD_AFTER_SECONDS,
                    )
                _log.warning("The queue in PostgreSQL cannot be reached; trying again.")
                await asyncio.sleep(_RETRY_SECONDS)

    def _add_task(self, name: str, action: Callable[..., object]) -> None:
        @self._app.task(name=name)
        def run(**arguments: str) -> None:
            """It is not retried: what is still due is deferred again."""
            try:
                action(self._instance, **arguments)
            except BibscoutError as error:
                _log.warning("%s", error)
            except Exception:
                _log.exception("The job %s failed.", name)

    async def _defer(self, job: Job) -> None:
        """Nothing is queued twice, so the queue is never longer than the jobs and the lists."""
        try:
            queued = {waiting.lock for waiting in await self._queue.list_jobs_async()}
            if job is EDITIONS:
                for list_id in await asyncio.to_thread(due_list_ids, self._instance):
                    if list_id not in queued:
                        task = self._task(publish_list.__name__, list_id, 0)
                        await task.defer_async(list_id=list_id)
            elif job.name not in queued:
                await self._task(job.name, job.name, _PRIORITY_OVER_EDITIONS).defer_async()
        except BibscoutError as error:
            _log.warning("%s", error)
        except (AlreadyEnqueued, ConnectorException):
            pass  # another worker has queued it, or there is an outage, which `run` reports

    def _task(self, name: str, lock: str, priority: int) -> JobDeferrer:
        return self._app.configure_task(name, lock=lock, queueing_lock=lock, priority=priority)

    async def _drop_stalled_jobs(self) -> None:
        with contextlib.suppress(ConnectorException):
            stalled = await self._queue.get_stalled_jobs(
                seconds_since_heartbeat=_DEAD_AFTER_SECONDS
            )
            for job in stalled:
                _log.warning("A worker stopped during %s, which will run again.", job.task_name)
                await self._queue.finish_job(job, Status.ABORTED, delete_job=True)


class _RetryingJobManager(JobManager):
    """Retries marking a job as finished. After an outage it would otherwise keep its lock."""

    async def finish_job_by_id_async(self, job_id: int, status: Status, delete_job: bool) -> None:
        while True:
            try:
                return await super().finish_job_by_id_async(job_id, status, delete_job)
            except ConnectorException as error:
                if isinstance(error.__cause__, psycopg.ProgrammingError):
                    return None  # another worker has dropped it
                await asyncio.sleep(_RETRY_SECONDS)
