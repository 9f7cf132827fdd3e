import gc
import os
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import hypothesis
import pytest

from tests.app_cache import cache_app_parts
from tests.support import StandIn, lacking

# Read once, before the fixture below clears the environment.
_TEST_DATA = os.environ.get("BIBSCOUT_TEST_DATA", "")

hypothesis.settings.register_profile("thorough", max_examples=1000)
cache_app_parts()


def pytest_configure(config):
    config.addinivalue_line("markers", "on_both_databases: runs on SQLite and on PostgreSQL")
    config.addinivalue_line("markers", "sqlite_only: an exception to a module's on_both_databases")


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all that was imported and collected


def pytest_terminal_summary(terminalreporter):
    """One line for each cause of skipped tests."""
    causes = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for cause, count in causes.most_common():
        terminalreporter.write_line(f"Skipped {count}: {cause.removeprefix('Skipped: ')}")


@pytest.fixture(autouse=True)
def data_dir(tmp_path, monkeypatch):
    """No test sees the user's own settings or data, and none leaves the machine."""
    for name in [name for name in os.environ if name.startswith("BIBSCOUT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("BIBSCOUT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("BIBSCOUT_OFFLINE", "1")
    return tmp_path / "data"


@pytest.fixture(scope="session")
def real_data():
    if not (Path(_TEST_DATA) / "icml-site").is_dir():
        lacking("BIBSCOUT_TEST_DATA does not name the folder of real data")
    return Path(_TEST_DATA).resolve()


@pytest.fixture(scope="session")
def icml_papers(real_data):
    from seeds.files import read_path

    return read_path(real_data / "icml-site").papers


@pytest.fixture(scope="session")
def icml_index(icml_papers):
    from recommender import Index

    return Index.build(icml_papers)


@pytest.fixture(scope="session")
def model_folder():
    """The real model, from the hub's cache on this machine."""
    from huggingface_hub import try_to_load_from_cache

    from recommender.embeddings import REPOSITORY

    tokenizer = try_to_load_from_cache(REPOSITORY, "tokenizer.json")
    if not isinstance(tokenizer, str):
        lacking(f"{REPOSITORY} is not downloaded; `make model` does that")
    return Path(tokenizer).parent


@pytest.fixture
def site(monkeypatch):
    """Stands in for both the conference site and PMLR."""
    with StandIn() as stand_in:
        monkeypatch.setenv("BIBSCOUT_ICML_URL", stand_in.url)
        monkeypatch.setenv("BIBSCOUT_PMLR_URL", stand_in.url)
        yield stand_in


@pytest.fixture
def waits(monkeypatch):
    """The pauses between downloads, on a clock that moves only by waiting."""
    from seeds import download

    waits = []
    clock = SimpleNamespace(sleep=waits.append, monotonic=lambda: sum(waits))
    monkeypatch.setattr(download, "time", clock)
    return waits


@pytest.fixture
def journals(monkeypatch, waits):
    from tests.journal_stand_in import SETTINGS, Journals

    with Journals() as stand_in:
        for setting in SETTINGS:
            monkeypatch.setenv(f"BIBSCOUT_{setting.upper()}", stand_in.url)
        yield stand_in


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    from server.instance import Instance
    from server.settings import Settings

    folder = tmp_path_factory.mktemp("migrated")
    Instance(Settings(data_dir=folder, database_url=None)).database.close()
    return folder / "bibscout.sqlite"
