"""Real gunicorn and worker processes that share PostgreSQL and no folder."""

import asyncio
import contextlib
import os
import signal
import socket
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import httpx
import psycopg
import pytest
from procrastinate import App, PsycopgConnector
from procrastinate.jobs import Status

from recommender.reading.library import File
from server.errors import StorageError
from server.services.libraries import delete_library
from server.services.watching import watch_files
from server.store.engine.postgresql import prepare_queue
from server.store.tables.lists import lists
from server.worker import _RetryingJobManager
from tests.postgres import outage
from tests.server.kill_cases import make_due
from tests.server.owner import import_library
from tests.server.stored import contents
from tests.support import LIBRARY, WIDE_LIBRARY, bibscout, command, eventually, invented_papers

pytestmark = pytest.mark.skipif(os.name != "posix", reason="gunicorn does not run on Windows")

GUNICORN = [sys.executable, "-m", "gunicorn", "--no-control-socket", "--threads", "4"]


@dataclass
class Machine:
    process: subprocess.Popen
    log: Path
    url: str = ""

    def get(self, path, **options):
        return httpx.get(self.url + httpx.URL(path).path, timeout=90, **options)


class Machines:
    def __init__(self, folder):
        self.folder = folder
        self.running = []

    def web(self, *options):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            arguments = [*GUNICORN, *options, f"--bind=fd://{listener.fileno()}", "server.wsgi:app"]
            machine = self._start(arguments, pass_fds=[listener.fileno()])
            machine.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        return machine

    def worker(self):
        return self._start(command("worker"))

    def _start(self, arguments, **options):
        home = self.folder / f"machine-{len(self.running)}"
        log = home.with_suffix(".log")
        with log.open("w") as errors:
            environment = os.environ | {"BIBSCOUT_DATA_DIR": str(home)}
            process = subprocess.Popen(
                arguments, stderr=errors, env=environment, start_new_session=True, **options
            )
        self.running.append(Machine(process, log))
        return self.running[-1]


@pytest.fixture
def machines(postgresql, tmp_path):
    machines = Machines(tmp_path)
    yield machines
    for machine in machines.running:
        if machine.process.poll() is None:
            os.killpg(machine.process.pid, signal.SIGKILL)  # gunicorn's children too
            machine.process.wait()
    for machine in machines.running:
        assert "Traceback" not in machine.log.read_text()


def queued_editions(parameters):
    with psycopg.connect(**parameters) as connection:
        query = "SELECT worker_id FROM procrastinate_jobs WHERE task_name = 'publish_list'"
        return [worker for (worker,) in connection.execute(query)]


def editions_of_each_list(instance):
    return set(Counter(row["list_id"] for row in contents(instance)["editions"]).values())


@pytest.mark.acceptance
def test_each_edition_is_published_once_despite_a_killed_worker_and_an_outage(
    machines, site, start, postgresql, tmp_path
):
    site.list_on_site(invented_papers())
    webs = [machines.web(), machines.web("--preload")]
    assert all(web.get("/healthz").json()["sample"] for web in webs)
    workers = [machines.worker(), machines.worker()]
    for web in webs:
        eventually(lambda web=web: not web.get("/healthz").raise_for_status().json()["sample"])
    eventually(lambda: all("is running" in worker.log.read_text() for worker in workers))

    uploaded = httpx.post(
        f"{webs[0].url}/api/v1/libraries", files={"file": WIDE_LIBRARY}, timeout=90
    ).json()
    bearer = {"Authorization": f"Bearer {uploaded['token']}"}
    assert webs[1].get(uploaded["links"]["recommendations"], headers=bearer).json()["items"]
    instance = start()
    queue = prepare_queue(instance.database)
    for _ in range(10):
        import_library(instance, [File("mine.bib", WIDE_LIBRARY)])
    (tmp_path / "laptop.bib").write_bytes(WIDE_LIBRARY)
    watch_files(instance, [tmp_path / "laptop.bib"])
    (tmp_path / "laptop.bib").unlink()  # as it is for another machine
    eventually(lambda: not queued_editions(queue))
    earlier = sum(worker.log.read_text().count("Published") for worker in workers)

    # With the write lock held, each worker ranks its share and is stuck half way.
    make_due(instance, lists)
    with instance.database.write():
        eventually(lambda: len(set(queued_editions(queue)) - {None}) == 2, seconds=25)
        assert len(queued_editions(queue)) <= 12
        workers[0].process.kill()
        workers[0].process.wait()
    eventually(lambda: not queued_editions(queue))
    eventually(lambda: editions_of_each_list(instance) == {2})
    assert "A worker stopped during publish_list" in workers[1].log.read_text()

    def published():
        return sum(worker.log.read_text().count("Published") for worker in workers) - earlier

    eventually(lambda: published() == 12)
    assert [web.get(uploaded["links"]["rss"]).text.count("<item>") for web in webs] == [25, 25]

    make_due(instance, lists)
    with contextlib.suppress(StorageError), instance.database.write():
        eventually(lambda: any(queued_editions(queue)), seconds=25)
        with outage(postgresql):
            assert webs[0].get(uploaded["links"]["rss"]).status_code == 503
            eventually(lambda: "cannot be used" in workers[1].log.read_text())
    assert [web.get(uploaded["links"]["rss"]).status_code for web in webs] == [200, 200]
    eventually(lambda: editions_of_each_list(instance) == {3} and not queued_editions(queue))
    eventually(lambda: published() == 24)
    assert [row["problem"] for row in contents(instance)["watches"]] == [""]


@pytest.mark.acceptance
def test_a_wrong_setting_stops_gunicorn_and_a_worker_with_one_sentence(machines, monkeypatch):
    monkeypatch.delenv("BIBSCOUT_SECRET_KEY")
    web = machines.web()
    assert web.process.wait(90)
    assert web.log.read_text().count("needs the same BIBSCOUT_SECRET_KEY") == 1
    monkeypatch.delenv("BIBSCOUT_DATABASE_URL")
    assert "A worker needs PostgreSQL" in bibscout("worker").stderr


@pytest.mark.acceptance
def test_a_job_that_ends_during_an_outage_does_not_keep_its_lock(postgresql, start):
    queue = prepare_queue(start().database)
    connector = PsycopgConnector(kwargs=queue, min_size=1, timeout=0.3)
    manager = _RetryingJobManager(connector)

    async def finish_during_an_outage():
        async with App(connector=connector).open_async() as app:
            await app.configure_task("publish_list", lock="one").defer_async()
            job = await manager.fetch_job(None, await manager.register_worker())
            with outage(postgresql):
                finishing = asyncio.create_task(manager.finish_job(job, Status.SUCCEEDED, True))
                await asyncio.wait([finishing], timeout=1)
            await finishing
            await manager.finish_job(job, Status.ABORTED, True)  # as a second worker may

    with ThreadPoolExecutor() as pool:  # Playwright may be running a loop in this thread
        pool.submit(asyncio.run, asyncio.wait_for(finish_during_an_outage(), 90)).result()
    assert queued_editions(queue) == []


def test_a_queue_of_another_layout_is_replaced(postgresql, start):
    database = start().database
    with database.write() as db:
        db.exec_driver_sql("CREATE SCHEMA bibscout_queue_old")
    assert queued_editions(prepare_queue(database)) == []
    with database.write() as db:
        db.exec_driver_sql("CREATE SCHEMA bibscout_queue_old")  # so it was gone


def test_each_machine_embeds_for_itself_and_forgets_what_another_deleted(
    model_folder, postgresql, instance, start, monkeypatch, tmp_path
):
    library, _ = import_library(instance, [File("mine.bib", LIBRARY)])
    monkeypatch.setenv("BIBSCOUT_SEMANTIC", "1")
    monkeypatch.setenv("BIBSCOUT_DATA_DIR", str(tmp_path / "other"))
    other = start()
    other.embed_new_papers()
    assert other.embeddings.is_ready(other.catalog.latest().version, library)
    delete_library(instance, library.id)
    assert list(tmp_path.rglob(library.id))
    other.embed_new_papers()
    assert not list(tmp_path.rglob(library.id))
