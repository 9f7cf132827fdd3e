import itertools
import threading
from contextlib import contextmanager
from unittest import mock

from recommender import progress
from recommender.counts import Counts
from recommender.export.entries import NotedPaper
from recommender.export.formats import export
from server.services import editions
from server.services.sources import register_sources
from tests.server.owner import Owner
from tests.support import paper


@contextmanager
def while_indexing(instance, tmp_path):
    """The catalogue has changed, and its index is not ready until the block ends."""
    started, may_end, load = threading.Event(), threading.Event(), Counts.load

    def slow_load(*arguments):
        started.set()
        assert may_end.wait(20), "a request waited for the index"
        return load(*arguments)

    source = tmp_path / "more.json"
    source.write_bytes(export([NotedPaper(paper("Kettles that Boil"))], "csl-json"))
    with mock.patch.object(Counts, "load", slow_load):
        job = threading.Thread(target=register_sources, args=(instance, [str(source)]))
        job.start()
        assert started.wait(20)
        yield
        assert job.is_alive()
        may_end.set()
        job.join()


def test_no_request_waits_for_the_index(instance, client, tmp_path):
    owner = Owner(client)
    more = f"/lists/{owner.get('/lists')['items'][0]['id']}/editions"
    with while_indexing(instance, tmp_path):
        refused = owner.call("POST", more)
        assert refused.status_code == 503
        assert "try again" in refused.json["error"]["message"]
        assert owner.submit(more).status_code == 303
        assert "are being updated" in client.get(owner.page).text
        assert client.get("/healthz").json["papers"] == 60
        assert len(owner.feed()) == 20
        assert owner.find(owner.titles()[0])["title"] == owner.titles()[0]
        newcomer = Owner(client)
        assert newcomer.titles()
    assert editions.publish_due_editions(instance) == 1
    assert len(newcomer.feed()) == 20
    assert owner.ok("POST", more)["items"]


def test_a_first_edition_that_fails_still_gives_the_owner_a_token(instance, client):
    with mock.patch.object(editions, "choose_edition", side_effect=MemoryError):
        assert Owner(client).titles()


def test_long_work_shows_its_progress_in_the_log_and_on_pages(client, caplog, monkeypatch):
    caplog.set_level("INFO", "recommender")
    monkeypatch.setattr(progress, "time", mock.Mock(monotonic=itertools.count().__next__))
    work = progress.tracked(range(1000), "Indexing papers")
    next(work)
    assert "Indexing" not in client.get("/").text
    next(work)
    assert "Indexing papers: 1 of 1,000" in client.get("/").text
    assert "Indexing papers: 1 of 1,000" in caplog.text
    work.close()
    assert "Indexing" not in client.get("/").text


def test_each_step_of_loading_a_source_reports(instance, tmp_path, caplog, monkeypatch):
    caplog.set_level("INFO", "recommender")
    monkeypatch.setattr(progress, "time", mock.Mock(monotonic=itertools.count(step=9).__next__))
    source = tmp_path / "more.json"
    source.write_bytes(export([NotedPaper(paper("Kettles that Boil"))], "csl-json") + b" " * 10**7)
    register_sources(instance, [str(source)])
    instance.follow_catalog()
    steps = {message.split()[0] for message in caplog.messages}
    assert steps >= {"Reading", "Preparing", "Combining", "Storing", "Indexing"}
