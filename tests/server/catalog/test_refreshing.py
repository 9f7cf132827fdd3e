"""Refreshing sources: unchanged and short replies, failures, races and kills."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from seeds import files as local
from server.runtime import catalog_cache
from server.services import refreshing
from server.services import sources as service
from server.store import catalog, sources
from tests.arxiv_stand_in import FEED_PATH, QUERY_PATH, SOURCE, item, items, reply, with_etag
from tests.server.catalog.preprints import (
    KETTLES,
    PAPERS,
    RETITLED,
    TEAPOTS,
    Clock,
    Reader,
    announce,
    later,
    listed,
)
from tests.server.stored import stored_parts
from tests.support import (
    ABSTRACTS_PATH,
    LIST_PATH,
    PMLR_PATH,
    eventually,
)

pytestmark = pytest.mark.usefixtures("clock")
both = pytest.mark.on_both_databases


def state_of(instance):
    with instance.database.read() as db:
        states = sources.all_sources(db)[0].fetch_states
        return catalog.get_state(db), stored_parts(db), states


@both
def test_a_sources_id_is_never_given_to_another(instance):
    ids = dict(service.source_names(instance))
    service.remove_sources(instance, ["icml-2026"])
    service.queue_sources(instance, ["iclr-2026"])
    assert not service.source_names(instance).keys() & ids.keys()
    refreshing.load_source(instance, "icml-2026")
    assert ids.items() < service.source_names(instance).items()
    assert len(listed(instance)) == 60


def test_only_a_changed_file_makes_a_download_or_a_new_catalogue(site, start):
    def publish(papers):
        site.list_on_site(papers)
        site.publish_in_pmlr(PAPERS[:10])
        site.files = {path: with_etag(body, sent) for path, body in site.files.items()}
        sent.clear()

    sent, instance = [], start()
    publish(PAPERS[:10])
    refreshing.load_source(instance, "icml-2026")
    before = state_of(instance)
    publish(PAPERS[:10])
    assert later(instance, days=8) == []
    assert (sent, state_of(instance)) == ([], before)

    publish([replace(PAPERS[0], abstract="Revised."), *PAPERS[1:10]])
    later(instance, days=8)
    assert sorted(sent) == [ABSTRACTS_PATH, LIST_PATH]
    assert state_of(instance)[1][1, "site"][0].abstract == "Revised."


@pytest.mark.parametrize("how", ["fewer", "repeated", "no abstracts"])
def test_a_much_shorter_reply_is_refused_until_it_is_accepted(instance, site, how):
    before = listed(instance)
    site.list_on_site({"fewer": PAPERS[:40], "repeated": PAPERS[:30] * 2}.get(how, PAPERS))
    if how == "no abstracts":
        site.files[ABSTRACTS_PATH] = b"{}"
    site.files = {path: with_etag(body, []) for path, body in site.files.items()}
    for _ in range(2):
        assert later(instance, days=8) == ["icml-2026"]
        assert listed(instance) == before
        assert "in place of 60" in service.catalog_status(instance).problems[0]
    refreshing.load_source(instance, "icml-2026", accept_shorter=True)
    assert listed(instance) != before


def test_a_few_withdrawn_papers_simply_leave(instance, site):
    site.list_on_site(PAPERS[:55])
    later(instance, days=8)
    assert len(listed(instance)) == 55


def test_a_cut_off_volume_keeps_the_stored_papers(site, start):
    site.publish_in_pmlr(PAPERS)
    instance = start()
    refreshing.load_source(instance, "pmlr-306")
    site.files[PMLR_PATH] = site.files[PMLR_PATH][:-2000]
    assert later(instance, days=8) == ["pmlr-306"]
    assert len(listed(instance)) == 60
    assert "middle of an entry" in service.catalog_status(instance).problems[0]


def test_a_failing_source_backs_off_and_stops_no_other(preprints, arxiv, site):
    def waits():
        failing = refreshing.stored_sources(preprints)[0]
        return round((failing.next_due_at - Clock.moment) / timedelta(minutes=1))

    site.list_on_site(PAPERS[30:])
    service.queue_sources(preprints, ["icml-2026"])
    arxiv.files[FEED_PATH] = reply(status=503)
    assert (later(preprints, days=1), len(listed(preprints)), waits()) == ([SOURCE], 51, 1)
    assert (later(preprints, seconds=61), waits()) == ([SOURCE], 2)
    arxiv.files[FEED_PATH] = reply(status=429, Retry_After=7200)
    assert (later(preprints, minutes=3), waits()) == ([SOURCE], 120)
    assert later(preprints, minutes=100) == []

    announce(preprints, arxiv, items(PAPERS[20:21], 30))
    mended = refreshing.stored_sources(preprints)[0]
    assert (mended.problem, mended.failures) == ("", 0)
    assert "answered 429" in mended.last_error


def test_missed_days_are_reported_and_then_filled(preprints, arxiv):
    arxiv.submit(Clock.moment.date() + timedelta(days=1), PAPERS[20:25], start=30)
    arxiv.files[QUERY_PATH] = reply(status=429)
    announce(preprints, arxiv, items(PAPERS[25:26], 40), days=3)
    assert len(listed(preprints)) == 22
    assert "are missing" in service.catalog_status(preprints).problems[0]
    arxiv.files[QUERY_PATH] = arxiv.search
    later(preprints, minutes=2)
    assert (len(listed(preprints)), service.catalog_status(preprints).problems) == (27, [])


@both
def test_of_several_processes_only_one_asks_arxiv(preprints, arxiv, start):
    arxiv.announce(Clock.pass_(days=1).date(), items(PAPERS[20:22], 30))
    arxiv.requests.clear()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(refreshing.refresh_due_sources, [start() for _ in range(3)]))
    assert (arxiv.requests, len(listed(preprints))) == ([FEED_PATH], 23)


@both
@pytest.mark.parametrize(
    ("meanwhile", "papers"), [("refreshed", 51), ("removed", 60), ("another added", 70)]
)
def test_a_refresh_that_is_overtaken_undoes_nothing(
    instance, site, start, monkeypatch, tmp_path, meanwhile, papers
):
    def overtaken(*arguments):
        monkeypatch.setattr(refreshing, "plan_update", plan_update)
        update = plan_update(*arguments)
        site.list_on_site(PAPERS[:51])
        if meanwhile == "removed":
            service.remove_sources(start(), ["icml-2026"])
        else:
            refreshing.load_source(start(), "icml-2026" if meanwhile == "refreshed" else str(file))
        return update

    file, plan_update = tmp_path / "more.json", refreshing.plan_update
    file.write_text(json.dumps([{"title": f"Teapots, Part {n}"} for n in range(15)]))
    site.list_on_site(PAPERS[:55])
    monkeypatch.setattr(refreshing, "plan_update", overtaken)
    later(instance, days=8)
    assert len(listed(instance)) == papers
    assert instance.snapshots.latest().is_sample == (meanwhile == "removed")


DIES_BEFORE_COMMIT = """
import os
from server.cli import main
from server.services.merging import CatalogUpdate
apply = CatalogUpdate.apply
CatalogUpdate.apply = lambda *arguments: (apply(*arguments), os._exit(9))
main(["sources", "add", "icml-2026"])
"""


@both
def test_a_killed_refresh_leaves_the_old_papers_with_their_own_validators(instance, site):
    before = state_of(instance)
    site.list_on_site([*PAPERS, KETTLES])
    site.files = {path: with_etag(body, []) for path, body in site.files.items()}
    assert subprocess.run([sys.executable, "-c", DIES_BEFORE_COMMIT], timeout=120).returncode == 9
    assert state_of(instance) == before
    later(instance, days=8)
    assert KETTLES.title in listed(instance)


def test_only_the_rows_that_changed_are_written(preprints, arxiv, monkeypatch):
    def watched(*arguments):
        updates.append(plan_update(*arguments))
        return updates[-1]

    updates, plan_update = [], refreshing.plan_update
    monkeypatch.setattr(refreshing, "plan_update", watched)
    announce(preprints, arxiv, [item(1, RETITLED, "replace", 2), item(30, PAPERS[20])])
    [update] = updates
    changes = update.papers
    assert list(map(len, [update.added, update.moved, changes.new, changes.changed])) == [
        2,
        0,
        1,
        1,
    ]
    assert (len(changes.aliases), changes.unlisted) == (3, [])


def test_requests_use_the_old_index_until_the_new_one_is_built(instance, site, start, monkeypatch):
    def build_slowly(*arguments, **options):
        assert may_finish.wait(60)
        return build(*arguments, **options)

    def papers():
        assert reader.client.get(reader.feed_url).status_code == 200
        assert reader.client.get("/sources").status_code == 200
        return reader.client.get("/healthz").json["papers"]

    reader, may_finish, build = (
        Reader(instance),
        threading.Event(),
        catalog_cache.SegmentStore.update,
    )
    monkeypatch.setattr(catalog_cache, "_WAIT_SECONDS", 0)
    monkeypatch.setattr(catalog_cache.SegmentStore, "update", build_slowly)
    site.list_on_site([*PAPERS, KETTLES])
    refreshing.load_source(start(), "icml-2026")
    assert [papers() for _ in range(3)] == [60] * 3
    may_finish.set()
    assert eventually(lambda: papers() == 61)


def test_a_source_that_hangs_holds_up_no_other(instance, site, monkeypatch):
    def hang(request):
        asked.set()
        assert may_answer.wait(60)
        return reply(status=503)(request)

    asked, may_answer = threading.Event(), threading.Event()
    monkeypatch.setattr(refreshing, "_POLL_SECONDS", 0.01)
    site.files["/slow.json"] = hang
    site.files["/quick.json"] = json.dumps([{"title": KETTLES.title}]).encode()
    service.queue_sources(instance, [f"{site.url}/slow.json"])
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(refreshing.refresh_due_sources, instance)
        try:
            assert asked.wait(60)
            service.queue_sources(instance, [f"{site.url}/quick.json"])
            assert eventually(lambda: KETTLES.title in listed(instance))
            assert not run.done()
        finally:
            may_answer.set()
        assert run.result() == [f"{site.url}/slow.json"]


def test_a_restart_parses_only_a_file_that_changed(start, tmp_path, monkeypatch):
    def restart():
        instance = start()
        service.register_sources(instance, [str(file)])
        refreshing.refresh_due_sources(instance)
        return instance

    file, parsed, fetch = tmp_path / "papers.json", [], local._fetch_path
    monkeypatch.setattr(local, "_fetch_path", lambda *given: parsed.append(1) or fetch(*given))
    file.write_text(json.dumps([{"title": KETTLES.title}]))
    before = state_of(restart())
    assert (state_of(restart()), len(parsed)) == (before, 1)
    file.write_text(json.dumps([{"title": TEAPOTS}]))
    assert listed(restart()).keys() == {TEAPOTS}


def test_a_feed_changes_only_with_one_of_its_own_papers(preprints, arxiv):
    def etag_after(*announced):
        arxiv.announce(Clock.pass_(days=1).date(), list(announced))
        refreshing.refresh_due_sources(preprints)
        return reader.client.get(reader.feed_url).headers["ETag"]

    reader = Reader(preprints)
    before = etag_after()
    assert etag_after(item(30, PAPERS[20])) == before
    assert PAPERS[20].title in listed(preprints)
    assert etag_after(item(1, RETITLED, "replace", 2)) != before
