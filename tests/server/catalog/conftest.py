from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from server import instance as instance_module
from server.services import refreshing
from tests.arxiv_stand_in import SOURCE, Arxiv, items
from tests.server.catalog.preprints import KETTLES, PAPERS


@pytest.fixture
def monday(clock, monkeypatch):
    clock.set(datetime(2026, 10, 12, 12, tzinfo=UTC))
    monkeypatch.setattr(instance_module, "datetime", SimpleNamespace(now=lambda _: clock()))


@pytest.fixture
def arxiv(monkeypatch):
    monkeypatch.setattr("seeds.arxiv._SECONDS_BETWEEN_REQUESTS", 0.001)
    with Arxiv() as stand_in:
        monkeypatch.setenv("BIBSCOUT_ARXIV_RSS_URL", stand_in.url)
        monkeypatch.setenv("BIBSCOUT_ARXIV_API_URL", stand_in.url)
        yield stand_in


@pytest.fixture
def preprints(arxiv, site, start, clock, monday):
    """An instance whose one source is arXiv, with the kettles as number 1."""
    arxiv.announce(clock().date(), items([KETTLES, *PAPERS[:20]]))
    instance = start()
    refreshing.load_source(instance, SOURCE)
    return instance
