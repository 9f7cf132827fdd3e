import contextlib
import shutil
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import psutil
import pytest

from server.instance import Instance
from server.services.refreshing import refresh_due_sources
from server.services.sources import register_sources
from server.settings import Settings, load_settings
from server.web.app import create_app
from tests.commands import command, start_command
from tests.postgres import SECRET_KEY, name_of, new_database
from tests.support import eventually, invented_papers, program
from tests.zotero_stand_in import Zotero


def pytest_generate_tests(metafunc):
    marker = metafunc.definition.get_closest_marker
    if marker("on_both_databases") and not marker("sqlite_only"):
        metafunc.parametrize("database_kind", ["sqlite", "postgresql"], indirect=True)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The store's tests each run a case on PostgreSQL, and so does each other module.

    `make acceptance` runs the other cases.
    """
    sampled = set()
    for item in items:
        if hasattr(item, "callspec") and item.callspec.params.get("database_kind") == "postgresql":
            unit = item.function if item.path.parent.name == "store" else item.path
            if unit in sampled:
                item.add_marker("acceptance")
            sampled.add(unit)


@pytest.fixture(autouse=True)
def database_kind(request, data_dir):
    kind = getattr(request, "param", "sqlite")
    if kind == "postgresql":
        request.getfixturevalue("postgresql")
    return kind


@pytest.fixture(scope="session")
def migrated_postgresql(tmp_path_factory):
    with new_database() as url:
        folder = tmp_path_factory.mktemp("migrated")
        Instance(
            Settings(data_dir=folder, database_url=url, secret_key=SECRET_KEY)
        ).database.close()
        yield name_of(url)


@pytest.fixture
def postgresql(request, data_dir, monkeypatch):
    """The URL of a new database, which the settings then name. For `instance` it has tables."""
    template = "instance" in request.fixturenames and request.getfixturevalue("migrated_postgresql")
    with new_database(f"TEMPLATE {template}" if template else "") as url:
        monkeypatch.setenv("BIBSCOUT_DATABASE_URL", url)
        monkeypatch.setenv("BIBSCOUT_SECRET_KEY", SECRET_KEY)
        yield url


@pytest.fixture
def zotero(data_dir, monkeypatch):
    with Zotero() as stand_in:
        for name, value in stand_in.environment().items():
            monkeypatch.setenv(name, value)
        yield stand_in


class Clock:
    """Runs at the real pace, from wherever a test has moved it."""

    offset = timedelta()

    def __call__(self):
        return datetime.now(UTC) + self.offset

    def advance(self, **time):
        self.offset += timedelta(**time)

    def set(self, moment):
        self.offset = moment - datetime.now(UTC)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def start(clock):
    """Opens the data folder, as a process does when it starts."""
    opened = []

    def start():
        opened.append(Instance(load_settings(), clock))
        return opened[-1]

    yield start
    for instance in opened:
        instance.database.close()


@pytest.fixture
def instance(site, start, data_dir, migrated_sqlite):
    """With sixty papers from the stand-in site."""
    if not data_dir.exists() and not load_settings().database_url:
        data_dir.mkdir(mode=0o700)
        shutil.copy(migrated_sqlite, data_dir)  # quicker than migrating again
    site.list_on_site(invented_papers())
    instance = start()
    register_sources(instance, [])
    refresh_due_sources(instance)
    return instance


@pytest.fixture
def client(instance):
    return create_app(instance).test_client()


@dataclass
class Service:
    process: psutil.Process
    link: str
    log: Path

    @property
    def url(self):
        return self.link.partition("/open/")[0]

    def health(self):
        return httpx.get(f"{self.url}/healthz", timeout=60).json()

    def upload(self, data):
        reply = httpx.post(f"{self.url}/api/v1/libraries", files={"file": data}, timeout=60)
        assert reply.status_code == 201
        return reply.json()

    def stop(self):
        with contextlib.suppress(psutil.NoSuchProcess):
            self.process.kill()
        eventually(lambda: _has_ended(self.process))


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def serve(tmp_path):
    """Runs `bibscout serve` as a process of its own; with `cwd`, in a new interpreter there."""
    running = []

    def serve(*arguments, port=0, cwd=None):
        arguments = ("serve", "--port", port, *arguments)
        link, log = (tmp_path / f"serve-{len(running)}.{name}" for name in ("link", "log"))
        if cwd:
            with link.open("w") as stdout, log.open("w") as stderr:
                process = psutil.Popen(command(*arguments), stdout=stdout, stderr=stderr, cwd=cwd)
        else:
            process = psutil.Process(start_command(arguments, link, log).pid)
        eventually(lambda: link.read_text().endswith("\n") or _has_ended(process))
        running.append(Service(process, link.read_text().strip(), log))
        assert running[-1].link, log.read_text()
        return running[-1]

    yield serve
    for service in running:
        service.stop()
    for service in running:
        assert "Traceback" not in service.log.read_text()


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # the default of five seconds would time the server
    path = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path,
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )


@pytest.fixture
def browser(chromium):
    yield chromium
    for context in chromium.contexts:
        context.close()
