from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from unittest import mock

import pytest

from feeds.editions import RAN_DRY
from recommender.export.entries import NotedPaper
from recommender.export.formats import export
from recommender.reading.library import File
from server.services.delivery import editions as service
from server.services.libraries import from_files, replace_library
from server.services.lists.lists import get_list
from server.services.lists.recommendations import recommendations
from server.services.refreshing import refresh_due_sources
from server.services.sources import register_sources
from server.store import editions
from tests.server.owner import Owner, import_library
from tests.support import OTHER_LIBRARY, WIDE_LIBRARY, bibscout, eventually, invented_papers

pytestmark = pytest.mark.on_both_databases


@pytest.fixture
def travel(monkeypatch):
    def travel(days):
        monkeypatch.setattr(service, "now", lambda: datetime.now(UTC) + timedelta(days=days))

    return travel


def subscribe(instance, data=WIDE_LIBRARY):
    library, _ = import_library(instance, [File("mine.bib", data)])
    list_id = get_list(instance, library.id).stored.id

    def feed():
        with instance.database.read() as db:
            return editions.feed_items(db, list_id, 1000)

    return library, feed


def test_an_edition_comes_when_due_with_the_next_best_papers(instance, travel):
    _, feed = subscribe(instance)
    assert service.publish_due_editions(instance) == 0
    travel(1)
    assert service.publish_due_editions(instance) == 1
    ranks = [item.content.rank for item in feed()]
    assert len(ranks) == 25
    assert ranks[5:] + ranks[:5] == sorted(ranks)
    assert "weak" not in {item.content.strength for item in feed()}


def test_missed_slots_collapse_into_one(instance, start, travel):
    _, feed = subscribe(instance)
    travel(30)
    assert [service.publish_due_editions(start()) for _ in range(3)] == [1, 0, 0]
    assert len(feed()) == 25


def test_racing_processes_publish_once(instance, start, travel):
    _, feed = subscribe(instance)
    travel(1)
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(service.publish_due_editions, [start() for _ in range(4)])) == 1
    assert len(feed()) == 25


def test_guids_are_unique_to_their_list(instance):
    guids = [item.guid for _ in range(2) for item in subscribe(instance)[1]()]
    assert len(set(guids)) == 40


def test_a_dry_feed_says_so_once_and_resumes(instance, travel):
    library, feed = subscribe(instance, OTHER_LIBRARY)
    for day in range(1, 4):
        travel(day)
        service.publish_due_editions(instance)
    assert [item.content for item in feed()].count(RAN_DRY) == 1
    assert feed()[0].content == RAN_DRY
    replace_library(instance, library.id, from_files([File("more.bib", WIDE_LIBRARY)]))
    travel(5)
    assert service.publish_due_editions(instance) == 1


def test_refresh_follows_a_changed_schedule(instance, monkeypatch):
    _, feed = subscribe(instance)
    assert "No edition is due" in bibscout("refresh").stderr
    monkeypatch.setenv("BIBSCOUT_SCHEDULE", "every 1s")
    eventually(lambda: bibscout("refresh").returncode == 0 and len(feed()) == 25)


def test_sample_papers_leave_the_feed_when_real_ones_arrive(site, start):
    instance = start()
    _, feed = subscribe(instance)
    assert {item.content.paper.title[:17] for item in feed()} == {"[Invented sample]"}
    site.list_on_site(invented_papers())
    register_sources(instance, [])
    refresh_due_sources(instance)
    service.publish_due_editions(instance)
    assert len(feed()) == 20
    assert not any("[Invented" in item.content.paper.title for item in feed())


@pytest.mark.sqlite_only
def test_a_new_paper_that_fits_well_goes_ahead_of_the_backlog(site, start, monkeypatch, travel):
    monkeypatch.setenv("BIBSCOUT_EDITION_SIZE", "1")
    monkeypatch.setattr(service, "FIRST_EDITION_SIZE", 1)
    site.list_on_site(invented_papers())
    instance = start()
    register_sources(instance, [])
    refresh_due_sources(instance)
    library, _ = import_library(instance, [File("mine.bib", WIDE_LIBRARY)])
    strong = [
        hit
        for hit in recommendations(instance, library).ranking.hits(0, 60)
        if hit.strength == "strong"
    ]
    [late] = [one for one in invented_papers() if one.title == strong[-1].paper.title]

    monkeypatch.setenv("BIBSCOUT_DATA_DIR", str(instance.settings.data_dir / "second"))
    site.list_on_site([one for one in invented_papers() if one.title != late.title])
    instance = start()
    register_sources(instance, [])
    refresh_due_sources(instance)
    _, feed = subscribe(instance)
    extra = instance.settings.data_dir / "late.json"
    extra.write_bytes(export([NotedPaper(late)], "csl-json"))
    register_sources(instance, [str(extra)])
    travel(1)
    service.publish_due_editions(instance)
    assert feed()[0].content.paper.title == late.title
    assert feed()[0].content.rank > 3


def test_a_list_that_fails_holds_up_no_other(instance, travel, monkeypatch):
    broken, _ = subscribe(instance)
    _, feed = subscribe(instance)
    rank = instance.rankings.get

    def failing(snapshot, library, options, **how):
        return 1 / 0 if library == broken else rank(snapshot, library, options, **how)

    monkeypatch.setattr(instance.rankings, "get", failing)
    travel(1)
    assert service.publish_due_editions(instance) == 1
    assert len(feed()) == 25
    assert service.due_list_ids(instance) == []


def test_polling_a_feed_ranks_nothing_and_sees_each_new_edition(instance, client, travel):
    owner = Owner(client)
    with mock.patch.object(instance.rankings, "get", side_effect=AssertionError):
        assert [len(owner.feed()) for _ in range(2)] == [20, 20]
    travel(1)
    service.publish_due_editions(instance)
    assert len(owner.feed()) == 25
