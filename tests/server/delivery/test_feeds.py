"""A list's feed, as a reader fetches it, agrees with the list's page."""

import contextlib
import json
import re
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest import mock

import feedparser
import pytest

from server.errors import StorageError
from server.services.delivery.editions import publish_due_editions
from server.services.refreshing import refresh_due_sources, stored_sources
from server.services.sources import register_sources
from server.web.app import create_app
from tests.server.owner import Owner
from tests.support import OTHER_LIBRARY

UNRELATED_LIBRARY = b"""
@misc{a, title = {Spectra of Distant Quasars}, abstract = {Redshifts of quasars from a survey.}}
@misc{b, title = {Dust in Spiral Galaxies}, abstract = {Infrared maps of galactic dust lanes.}}
"""


@pytest.fixture
def owner(client):
    return Owner(client)


def clock_ahead(**time):
    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(**time)

    return mock.patch("server.instance.datetime", Clock)


def main_list(owner):
    return owner.get("/lists")["items"][0]


def sent(owner, paper_list=None):
    return [entry.title for entry in owner.feed(paper_list)]


def fitting(owner, paper_list):
    papers = owner.papers(paper_list["links"]["recommendations"])
    return [paper["title"] for paper in papers if paper["strength"] != "weak"]


def send_more(owner, paper_list):
    items = owner.ok("POST", paper_list["links"]["list"] + "/editions")["items"]
    return [paper["title"] for paper in items]


def edit(owner, paper_list, **choices):
    return owner.ok("PATCH", paper_list["links"]["list"], json=choices)


def make_feed(owner, interest):
    list_id = owner.submit("/lists", interest=interest).location.rpartition("/")[2]
    return owner.get(f"/lists/{list_id}")


def test_an_interests_feed_has_its_best_papers_though_the_main_feed_sent_them(owner):
    made = make_feed(owner, owner.interest("graph")["name"])
    assert sent(owner, made) == fitting(owner, made)[:20]
    assert sent(owner, made)[0] in sent(owner)


def test_a_side_list_takes_nothing_from_the_main_feed(owner):
    main = main_list(owner)
    assert (
        send_more(owner, owner.new_list()) == send_more(owner, main) == fitting(owner, main)[20:25]
    )


@pytest.mark.parametrize("has_options", [True, False])
def test_a_stored_list_goes_on_skipping_but_loses_nothing_to_a_new_list(
    start, data_dir, monkeypatch, has_options
):
    folder = Path(__file__).parents[1] / "released" / "0004"
    released = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    monkeypatch.setenv("BIBSCOUT_SECRET_KEY", released["secret_key"])
    data_dir.mkdir()
    with contextlib.closing(sqlite3.connect(data_dir / "bibscout.sqlite")) as connection:
        connection.executescript((folder / "database.sql").read_text(encoding="utf-8"))
        if not has_options:
            connection.executescript("UPDATE lists SET options = '{}' WHERE rowid = 1")
    owner = Owner.__new__(Owner)
    owner.client, owner.token = create_app(start()).test_client(), released["token"]
    owner.links = {"library": f"http://localhost/api/v1/libraries/{released['library_id']}"}
    main, *_ = stored = owner.get("/lists")["items"]
    assert main["repeats"] is False
    before = {title for paper_list in stored for title in sent(owner, paper_list)}
    expected = [title for title in fitting(owner, main) if title not in before][:5]
    assert expected
    assert set(expected) <= set(sent(owner, owner.new_list(edition_size=100)))
    assert send_more(owner, main) == expected


def test_a_list_that_stops_skipping_gets_the_papers_of_its_page(owner):
    made = owner.new_list(repeats=False)
    assert sent(owner, edit(owner, made, repeats=True))[:20] == fitting(owner, made)[:20]


@pytest.mark.on_both_databases
def test_an_edited_filter_takes_effect_in_the_feed_at_once(owner):
    main, before = main_list(owner), {entry.title: entry.id for entry in owner.feed()}
    edited = edit(owner, main, exclude=["graph"])
    assert sent(owner) == fitting(owner, main)[:20]
    assert set(before) - set(sent(owner))
    kept = [entry for entry in owner.feed() if entry.title in before]
    assert kept
    assert all(entry.id == before[entry.title] for entry in kept)
    assert edited["next_edition_at"] == main["next_edition_at"]
    edit(owner, main, exclude=[])
    assert sent(owner)[:20] == list(before)


def test_an_edit_does_not_send_older_papers_again(owner):
    main = main_list(owner)
    more = send_more(owner, main)
    edit(owner, main, exclude=["kettle"])
    assert sent(owner)[20:] == more
    assert set(send_more(owner, main)).isdisjoint(more)


def test_a_notice_leaves_with_the_filter_that_caused_it(owner):
    main = main_list(owner)
    edit(owner, main, require=["kettle"])
    assert sent(owner) == ["No paper passes this list's filters"]
    edit(owner, main, require=[])
    assert sent(owner) == fitting(owner, main)[:20]


def test_a_new_name_or_pace_leaves_the_items_alone(owner):
    send_more(owner, main_list(owner))
    before = owner.feed()
    edit(owner, main_list(owner), name="Mine", edition_size=50)
    assert owner.feed() == before


def test_the_scheduler_finishes_a_refill_that_failed(owner, instance, monkeypatch):
    def fail(*_, **__):
        raise StorageError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr("server.store.editions.add_edition", fail)
        main = edit(owner, main_list(owner), exclude=["graph"])
    assert publish_due_editions(instance) == 1
    assert sent(owner) == fitting(owner, main)[:20]


def test_make_a_feed_finds_its_own_list_again_but_never_a_filtered_one(owner):
    name = owner.interest("graph")["name"]
    filtered = owner.new_list(interest=name, require=["kettle"])
    made = make_feed(owner, name)
    assert (filtered["filtered"], made["filtered"], made["interest"]) == (True, False, name)
    assert make_feed(owner, name)["id"] == made["id"]


@pytest.mark.parametrize("length", [0, -2])
def test_make_a_feed_takes_no_part_of_a_name(owner, length):
    reply = owner.submit("/lists", interest=owner.interest("graph")["name"][:length])
    assert "is not among the library" in owner.client.get(reply.location).text
    assert len(owner.get("/lists")["items"]) == 1


def test_a_double_click_on_delete_says_that_the_list_is_deleted(owner):
    made = owner.new_list()
    _, second = (owner.submit(f"/lists/{made['id']}/delete") for _ in range(2))
    assert "are deleted" in owner.client.get(second.location).text
    assert owner.call("DELETE", made["links"]["list"]).status_code == 404


@pytest.mark.on_both_databases
def test_page_and_feed_both_say_that_little_fits_and_link_to_the_sources(client):
    owner = Owner(client, UNRELATED_LIBRARY)
    author = owner.papers()[0]["authors"][0]
    following = owner.new_list(follow=[author])
    assert re.search(
        rf'Little here fits[^<]*<a href="/sources\?library={owner.id}"', client.get(owner.page).text
    )
    for paper_list in (main_list(owner), following):
        notice, *papers = owner.feed(paper_list)
        assert notice.title.startswith("Little")
        assert f'href="http://localhost/sources?library={owner.id}"' in notice.summary
        send_more(owner, paper_list)
        assert sent(owner, paper_list).count(notice.title) == 1
    assert papers


def test_a_few_strong_matches_come_before_the_notice_that_little_fits(client):
    owner = Owner(client, OTHER_LIBRARY)
    *papers, notice = sent(owner)
    assert papers == fitting(owner, main_list(owner))
    assert owner.papers()[0]["strength"] == "strong"
    assert notice.startswith("Little")


def test_quick_editions_keep_their_order_and_their_dates_in_a_reader(owner):
    main = edit(owner, main_list(owner), edition_size=2)
    first = owner.feed()
    for _ in range(3):
        send_more(owner, main)
    dates = [entry.published_parsed for entry in owner.feed()]
    assert len(dates) == 26
    assert dates == sorted(set(dates), reverse=True)
    assert dates[6:] == [entry.published_parsed for entry in first]


@pytest.mark.on_both_databases
def test_feeds_and_sources_go_on_after_the_clock_was_a_year_ahead(client, instance):
    today = datetime.now(UTC)
    with clock_ahead(days=365):
        refresh_due_sources(instance)
        owner = Owner(client)
        held = client.get(owner.links["rss"]).headers
    main = main_list(owner)
    owner.new_list()
    assert publish_due_editions(instance) == 1
    assert main_list(owner)["id"] == main["id"]
    for headers in ({"If-None-Match": held["ETag"]}, {"If-Modified-Since": held["Last-Modified"]}):
        reply = client.get(owner.links["rss"], headers=headers)
        assert reply.status_code == 200
        assert reply.last_modified <= datetime.now(UTC)
    dates = [entry.published_parsed for entry in feedparser.parse(reply.data).entries]
    assert len(set(dates)) == 25
    assert datetime(*max(dates)[:6], tzinfo=UTC) < today + timedelta(minutes=5)
    with clock_ahead(days=1):
        assert publish_due_editions(instance) == 2
    refresh_due_sources(instance)
    assert stored_sources(instance)[0].next_due_at < today + timedelta(days=8)


def test_a_long_interval_is_not_taken_for_a_wrong_clock(owner, instance):
    owner.new_list(schedule="every 90d")
    assert publish_due_editions(instance) == 0


def test_a_title_link_lets_the_owner_save_and_shows_others_only_the_paper(owner, instance):
    entry = owner.feed()[0]
    page = owner.client.get(entry.link, follow_redirects=True)
    action = re.search(rf'action="{owner.page}(/papers/[^"]+)"', page.text)[1]
    owner.submit(action, state="saved", note="PRIVATE")
    assert owner.titles("/reading-list") == [entry.title]

    app = create_app(instance)
    public = app.test_client().get(entry.link.partition("?")[0]).text
    assert f'name="citation_title" content="{entry.title}"' in public
    for other in (app.test_client(), Owner(app.test_client()).client):
        page = other.get(entry.link, follow_redirects=True)
        assert page.text == public
        assert owner.id not in page.text + page.request.url
    assert owner.client.get(entry.link.partition("?")[0]).text == public


def test_a_default_source_that_never_loaded_stops_warning_once_a_file_is_given(start, tmp_path):
    instance = start()
    register_sources(instance, [])
    refresh_due_sources(instance)
    client = create_app(instance).test_client()
    assert "icml-2026" in client.get("/").text
    (tmp_path / "papers.bib").write_text("@misc{a, title = {Graph Networks for Kettles}}")
    register_sources(instance, [str(tmp_path / "papers.bib")])
    refresh_due_sources(instance)
    assert "icml-2026" not in client.get("/").text + client.get(Owner(client).page).text


def test_a_typed_topic_is_not_also_named_as_an_entry_of_the_library(client):
    text = Owner(client, topics="graph neural networks").feed()[0].summary
    assert "match for “graph neural networks”" in text
    assert "Closest in your library" not in text
