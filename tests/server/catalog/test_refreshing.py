"""Refreshing sources: unchanged and short replies, failures, races and kills."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from server.services import refreshing
from server.services import sources as service
from server.store import catalog, sources
from tests.arxiv_stand_in import FEED_PATH, QUERY_PATH, SOURCE, item, items, reply, with_etag
from tests.server.catalog.preprints import (
    KETTLES,
    PAPERS,
    RETITLED,
    TEAPOTS,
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
    titles,
)

pytestmark = pytest.mark.usefixtures("monday")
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
    assert "Revised." in {one.abstract for one in state_of(instance)[1][1, "site"].values()}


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


def test_a_paper_leaves_only_when_a_second_reply_lacks_it_too(instance, site):
    def titles_after(papers, **time):
        site.list_on_site(papers)
        site.files = {path: with_etag(body, []) for path, body in site.files.items()}
        later(instance, **time)
        return listed(instance).keys()

    assert len(titles_after(PAPERS[:55], days=8)) == 60
    assert titles_after(PAPERS[:50], hours=7) == set(titles(PAPERS[:55]))
    assert titles_after(PAPERS[:53], hours=7) == set(titles(PAPERS[:53]))


def test_an_abstract_leaves_only_when_a_second_reply_lacks_it_too(instance, site):
    site.list_on_site([replace(PAPERS[0], abstract=""), *PAPERS[1:]])
    later(instance, days=8)
    assert listed(instance)[PAPERS[0].title].abstract == PAPERS[0].abstract
    later(instance, hours=7)
    assert listed(instance)[PAPERS[0].title].abstract == ""


def test_a_withdrawn_preprint_leaves_the_lists_and_stays_saved(preprints, arxiv):
    reader = Reader(preprints)
    reader.save(listed(preprints)[KETTLES.title])
    withdrawn = replace(KETTLES, abstract="This paper has been withdrawn by the authors.")
    announce(preprints, arxiv, [item(1, withdrawn, "replace", 2)])
    assert listed(preprints).keys() == set(titles(PAPERS[:20]))
    assert [title for _, _, title, _ in reader.saved()] == [KETTLES.title]


def test_a_cut_off_volume_keeps_the_stored_papers(site, start):
    site.publish_in_pmlr(PAPERS)
    instance = start()
    refreshing.load_source(instance, "pmlr-306")
    site.files[PMLR_PATH] = site.files[PMLR_PATH][:-2000]
    assert later(instance, days=8) == ["pmlr-306"]
    assert len(listed(instance)) == 60
    assert "middle of an entry" in service.catalog_status(instance).problems[0]


def test_a_failing_source_backs_off_and_stops_no_other(preprints, arxiv, site, clock):
    def waits():
        failing = refreshing.stored_sources(preprints)[0]
        return round((failing.next_due_at - clock()) / timedelta(minutes=1))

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


def test_missed_days_are_reported_and_then_filled(preprints, arxiv, clock):
    arxiv.submit(clock().date() + timedelta(days=1), PAPERS[20:25], start=30)
    arxiv.files[QUERY_PATH] = reply(status=429)
    announce(preprints, arxiv, items(PAPERS[25:26], 40), days=3)
    assert len(listed(preprints)) == 22
    assert "are missing" in service.catalog_status(preprints).problems[0]
    arxiv.files[QUERY_PATH] = arxiv.search
    later(preprints, minutes=2)
    assert (len(listed(preprints)), service.catalog_status(preprints).problems) == (27, [])


@both
def test_of_several_processes_only_one_asks_arxiv(preprints, arxiv, start, clock):
    clock.advance(days=1)
    arxiv.announce(clock().date(), items(PAPERS[20:22], 30))
    arxiv.requests.clear()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(refreshing.refresh_due_sources, [start() for _ in range(3)]))
    assert (arxiv.requests, len(listed(preprints))) == ([FEED_PATH], 23)


def test_requests_are_answered_while_another_process_brings_papers(instance, site, start):
    def papers():
        assert reader.client.get(reader.feed_url).status_code == 200
        assert reader.client.get("/sources").status_code == 200
        return reader.client.get("/healthz").json["papers"]

    reader = Reader(instance)
    assert papers() == 60
    site.list_on_site([*PAPERS, KETTLES])
    refreshing.load_source(start(), "icml-2026")
    assert eventually(lambda: papers() == 61)


def test_a_source_that_hangs_holds_up_no_other(instance, site):
    def hang(request):
        asked.set()
        assert may_answer.wait(60)
        return reply(status=503)(request)

    asked, may_answer = threading.Event(), threading.Event()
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


def test_a_restart_reads_a_file_that_changed(start, tmp_path):
    def restart():
        instance = start()
        service.register_sources(instance, [str(file)])
        refreshing.refresh_due_sources(instance)
        return instance

    file = tmp_path / "papers.json"
    file.write_text(json.dumps([{"title": KETTLES.title}]))
    before = state_of(restart())
    assert state_of(restart()) == before
    file.write_text(json.dumps([{"title": TEAPOTS}]))
    assert listed(restart()).keys() == {TEAPOTS}


def test_a_feed_changes_only_with_one_of_its_own_papers(preprints, arxiv, clock):
    def etag_after(*announced):
        clock.advance(days=1)
        arxiv.announce(clock().date(), list(announced))
        refreshing.refresh_due_sources(preprints)
        return reader.client.get(reader.feed_url).headers["ETag"]

    reader = Reader(preprints)
    before = etag_after()
    assert etag_after(item(30, PAPERS[20])) == before
    assert PAPERS[20].title in listed(preprints)
    assert etag_after(item(1, RETITLED, "replace", 2)) != before
