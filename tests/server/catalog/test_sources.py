from dataclasses import replace

import pytest

from recommender import BibscoutError
from recommender.reading.library import File
from server.services import refreshing
from server.services import sources as service
from server.store import editions, lists, sources
from tests.arxiv_stand_in import reply
from tests.server.owner import import_library
from tests.support import (
    ABSTRACTS_PATH,
    LIST_PATH,
    OTHER_LIBRARY,
    PMLR_PATH,
    invented_papers,
    paper,
)

pytestmark = pytest.mark.on_both_databases


@pytest.fixture
def refresh_later(clock):
    def refresh_later(instance, **wait):
        clock.advance(**wait or {"days": 8})
        return refreshing.refresh_due_sources(instance)

    return refresh_later


def by_id(instance):
    return {one.id: one for one in instance.catalog.latest().index.papers}


def test_the_sample_stands_in_until_a_retry_succeeds(site, start, refresh_later):
    instance = start()
    service.register_sources(instance, [])
    assert refreshing.refresh_due_sources(instance) == ["icml-2026"]
    status = service.catalog_status(instance)
    assert (status.is_sample, status.papers) == (True, 60)
    assert "404" in status.problems[0]

    site.publish_in_pmlr(invented_papers()[:10])
    refresh_later(instance, seconds=5)
    assert service.catalog_status(instance).is_sample
    refresh_later(instance, minutes=1)
    status = service.catalog_status(instance)
    assert (status.is_sample, status.papers) == (False, 10)


def test_a_stored_catalogue_is_not_downloaded_again(instance, site, start):
    site.requests.clear()
    restarted = start()
    service.register_sources(restarted, [])
    refreshing.refresh_due_sources(restarted)
    assert not site.requests
    assert by_id(restarted) == by_id(instance)


def test_ids_and_keys_outlive_a_new_title_and_a_second_source(instance, site, refresh_later):
    before = by_id(instance)
    papers = invented_papers()
    site.list_on_site([replace(papers[0], title="Quite Another Name"), *papers[1:]])
    site.publish_in_pmlr(papers[1:])
    refresh_later(instance)
    after = by_id(instance)
    assert {i: one.citation_key for i, one in after.items()} == {
        i: one.citation_key for i, one in before.items()
    }
    assert "Quite Another Name" in {one.title for one in after.values()}
    assert sum(one.publisher == "PMLR" for one in after.values()) == 59


def test_a_paper_merged_late_is_not_sent_again(instance, site, refresh_later):
    published = paper("Censoring in Survival Analysis", "Hazards.", "Ida Velmont")
    listed = paper("A Working Name", "Kettles.", "Osa Tarnwick")
    site.list_on_site([*invented_papers(), listed])
    refresh_later(instance)
    site.publish_in_pmlr([published])
    refresh_later(instance)
    library, _ = import_library(instance, [File("mine.bib", OTHER_LIBRARY)])
    senior = next(i for i, one in by_id(instance).items() if one.title == listed.title)

    site.list_on_site([*invented_papers(), published])
    refresh_later(instance)
    assert len(by_id(instance)) == 61
    assert by_id(instance)[senior].title == published.title
    with instance.database.read() as db:
        assert senior in editions.sent_papers(db, lists.lists_of(db, library.id)[0].id)


@pytest.mark.parametrize("path", [LIST_PATH, ABSTRACTS_PATH])
@pytest.mark.parametrize("served", [None, b"", b"<html>Sign in</html>", b'{"count": 60, "resu'])
def test_a_failed_refresh_keeps_the_last_good_papers(instance, site, refresh_later, path, served):
    before = by_id(instance)
    site.files[path] = served
    refresh_later(instance)
    assert by_id(instance) == before
    assert "tried again" in service.catalog_status(instance).problems[0]


def test_the_default_is_added_only_when_there_are_no_sources(site, start, tmp_path):
    site.publish_in_pmlr(invented_papers())
    (tmp_path / "volume.bib").write_bytes(site.files[PMLR_PATH])
    instance = start()
    service.register_sources(instance, [str(tmp_path / "volume.bib")])
    service.register_sources(instance, [])
    with instance.database.read() as db:
        assert [one.name for one in sources.all_sources(db)] == [str(tmp_path / "volume.bib")]


def test_a_wrong_file_is_not_stored_as_a_source(start, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.7")
    instance = start()
    with pytest.raises(BibscoutError, match="is a PDF"):
        service.register_sources(instance, [str(tmp_path / "paper.pdf")])
    with instance.database.read() as db:
        assert not sources.all_sources(db)


def test_a_url_that_never_loaded_does_not_keep_the_default_out(site, start):
    instance = start()
    service.register_sources(instance, [f"{site.url}/typo.bib"])
    refreshing.refresh_due_sources(instance)
    service.register_sources(instance, [])
    assert refreshing.refresh_due_sources(instance) == ["icml-2026"]


def test_a_restart_keeps_a_url_that_is_still_to_load(site, start):
    site.files["/busy.bib"] = reply(status=503)
    instance = start()
    service.queue_sources(instance, [f"{site.url}/busy.bib"])
    refreshing.refresh_due_sources(instance)
    service.queue_sources(instance, [f"{site.url}/new.bib"])
    service.register_sources(start(), [])
    assert list(service.source_names(instance).values()) == [
        f"{site.url}/busy.bib",
        f"{site.url}/new.bib",
    ]


def test_a_start_keeps_a_source_that_a_command_is_adding(start, tmp_path, monkeypatch):
    (tmp_path / "mine.bib").write_bytes(OTHER_LIBRARY)
    instance, store = start(), refreshing.store_fetch

    def start_and_store(*arguments, **options):
        service.register_sources(start(), [])
        return store(*arguments, **options)

    monkeypatch.setattr(refreshing, "store_fetch", start_and_store)
    refreshing.load_source(instance, str(tmp_path / "mine.bib"))
    [source] = refreshing.stored_sources(instance)
    assert source.papers


def test_a_list_that_never_had_abstracts_can_still_grow(site, start, refresh_later):
    instance = start()
    service.register_sources(instance, [])
    for size in (10, 30):
        site.list_on_site(invented_papers()[:size])
        del site.files[ABSTRACTS_PATH]
        refresh_later(instance)
        assert len(by_id(instance)) == size


def test_visitors_see_neither_folders_nor_credentials_in_names(site, start, tmp_path):
    (tmp_path / "mine.bib").write_bytes(OTHER_LIBRARY)
    instance = start()
    url = site.url.replace("//", "//ida:hush@") + "/a.bib?key=hush"
    service.register_sources(instance, ["icml-2026", str(tmp_path / "mine.bib"), url])
    assert service.source_names(instance) == {1: "icml-2026", 2: "mine.bib", 3: f"{site.url}/a.bib"}
