"""What a list sends and when, as its feed shows it."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import feedparser
import pytest

from feeds.editions import ALL_SENT, LITTLE_FITS, NOTHING_PASSES
from server.services.editions import due_list_ids, publish_due_editions
from server.services.refreshing import refresh_due_sources
from server.services.source_choice import choose_sources
from server.services.sources import register_sources, remove_sources
from server.web.app import create_app
from tests.server.owner import Owner
from tests.support import OTHER_LIBRARY, WIDE_LIBRARY, invented_papers

UNRELATED_LIBRARY = b"""
@misc{a, title = {Spectra of Distant Quasars}, abstract = {Redshifts of quasars from a survey.}}
@misc{b, title = {Dust in Spiral Galaxies}, abstract = {Infrared maps of galactic dust lanes.}}
"""


@pytest.mark.on_both_databases
def test_missed_editions_become_one_whatever_the_number_of_processes(owner, instance, start, clock):
    assert publish_due_editions(instance) == 0
    clock.advance(days=30)
    with ThreadPoolExecutor(3) as pool:
        assert sum(pool.map(publish_due_editions, [start() for _ in range(3)])) == 1
    assert owner.sent() == owner.good()[20:22] + owner.good()[:20]


def test_a_changed_schedule_setting_applies_at_the_next_start(owner, start, clock, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_SCHEDULE", "every 1m")
    clock.advance(minutes=2)
    assert publish_due_editions(start()) == 1


def test_a_feed_stops_at_the_good_matches_and_says_so_once(owner, instance, clock):
    owner.edit(edition_size=100)
    for _ in range(3):
        clock.advance(days=1)
        publish_due_editions(instance)
    notice, *papers = owner.feed()
    assert notice.title == ALL_SENT == owner.get(owner.list)["quiet"]["title"]
    assert f"All {len(owner.good())} good matches" in notice.summary
    assert sorted(paper.title for paper in papers) == sorted(owner.good())


def test_sample_papers_leave_the_feed_when_real_ones_arrive(site, start):
    instance = start()
    owner = Owner(create_app(instance).test_client())
    assert {entry.title[:17] for entry in owner.feed()} == {"[Invented sample]"}
    site.list_on_site(invented_papers())
    register_sources(instance, [])
    refresh_due_sources(instance)
    publish_due_editions(instance)
    assert len(owner.feed()) == 20
    assert not any("[Invented" in entry.title for entry in owner.feed())


def test_a_list_that_fails_holds_up_no_other(subscribe, instance, clock, monkeypatch):
    broken, sound = subscribe(), subscribe()
    rank = instance.rankings.get

    def failing(catalog, library, *rest):
        return 1 / 0 if library.id == broken.id else rank(catalog, library, *rest)

    monkeypatch.setattr(instance.rankings, "get", failing)
    clock.advance(days=1)
    assert publish_due_editions(instance) == 1
    assert (len(broken.sent()), len(sound.sent())) == (20, 22)
    assert due_list_ids(instance) == []


def test_lists_take_nothing_from_each_other_unless_one_is_told_to_skip(owner):
    side = owner.new_list(edition_size=2)
    assert owner.sent(side) == owner.sent()
    assert {entry.id for entry in owner.feed(side)}.isdisjoint(entry.id for entry in owner.feed())
    assert owner.send_more(side) == owner.send_more() == owner.good()[20:22]

    skipping = owner.new_list(repeats=False)
    assert owner.sent(skipping) == owner.good()[22:42]
    owner.ok("PATCH", skipping["links"]["list"], json={"repeats": True})
    assert owner.sent(skipping)[:20] == owner.good()[:20]


@pytest.mark.on_both_databases
def test_narrowing_a_list_and_undoing_that_forgets_nothing(owner):
    owner.send_more()
    due, before = owner.get(owner.list)["next_edition_at"], {e.title: e.id for e in owner.feed()}

    assert owner.edit(require=["graph"])["next_edition_at"] == due
    narrow = owner.sent()
    assert narrow == owner.new() == owner.good()[:20]
    assert set(before) - set(narrow)

    owner.edit(require=[])
    after = {entry.title: entry.id for entry in owner.feed()}
    assert before.items() <= after.items()
    assert owner.new()[:20] == list(after)[:20] == owner.good()[:20]
    more = owner.send_more()
    assert len(more) == 2
    assert set(more).isdisjoint([*before, *narrow])


def test_an_edit_that_changes_no_paper_leaves_the_feed_alone(owner):
    owner.send_more()
    before = owner.feed()
    owner.edit(name="Mine", edition_size=3, exclude=["kettle"])
    assert owner.feed() == before


def test_a_notice_leaves_with_the_filter_that_caused_it(owner):
    owner.edit(require=["kettle"])
    [notice] = owner.feed()
    assert notice.title == NOTHING_PASSES.title
    owner.edit(require=[])
    assert owner.sent() == owner.good()[:20]
    owner.edit(require=["kettle"])
    assert owner.feed()[0].id == notice.id  # so a reader does not show it as new


def test_a_notice_that_little_fits_leaves_with_the_library_that_caused_it(subscribe):
    owner = subscribe(UNRELATED_LIBRARY)
    owner.send_more()
    [notice] = owner.feed()
    assert notice.title == LITTLE_FITS.title
    assert f'href="http://localhost/sources?library={owner.id}"' in notice.summary
    owner.upload(WIDE_LIBRARY)
    assert owner.sent() == owner.good()[:20]


def test_a_few_strong_matches_come_before_the_notice_that_little_fits(subscribe):
    owner = subscribe(OTHER_LIBRARY)
    *papers, notice = owner.sent()
    assert (papers, notice) == (owner.good(), LITTLE_FITS.title)
    assert owner.papers()[0]["strength"] == "strong"


def test_an_interests_list_has_its_best_papers_though_the_main_list_sent_them(owner):
    made = owner.new_list(interest=owner.interest("graph")["name"])
    papers = [entry.title for entry in owner.feed(made) if "notice" not in entry.id]
    assert papers == owner.good(made)[:20]
    assert papers[0] in owner.sent()


def test_a_list_whose_only_source_is_removed_goes_on_with_the_others(owner, instance, tmp_path):
    (tmp_path / "few.bib").write_text("@misc{a, title = {Graph Networks for Kettles}}")
    register_sources(instance, [str(tmp_path / "few.bib")])
    before = owner.sent()
    choose_sources(instance, owner.id, ["few.bib"])
    assert owner.titles() == ["Graph Networks for Kettles"]

    remove_sources(instance, [str(tmp_path / "few.bib")])
    publish_due_editions(instance)
    assert owner.sent()[:20] == owner.new()[:20] == before


def test_undoing_a_wrong_upload_takes_its_papers_out_of_new(subscribe):
    owner = subscribe(b"".join(WIDE_LIBRARY.splitlines(keepends=True)[:7]))
    before = owner.new()
    owner.upload(b"".join(WIDE_LIBRARY.splitlines(keepends=True)[14:]))
    assert set(owner.new()) - set(owner.good())
    assert set(owner.new()) - set(before)
    owner.ok("POST", "/undo")
    assert owner.new() == before


def test_one_more_entry_in_the_library_sends_nothing(owner):
    before = owner.sent()
    owner.upload(WIDE_LIBRARY + UNRELATED_LIBRARY)
    assert owner.sent() == before


def test_quick_editions_keep_their_order_and_their_dates_in_a_reader(owner):
    first = owner.feed()
    for _ in range(3):
        owner.send_more()
    dates = [entry.published_parsed for entry in owner.feed()]
    assert len(dates) == 26
    assert dates == sorted(set(dates), reverse=True)
    assert dates[6:] == [entry.published_parsed for entry in first]


@pytest.mark.on_both_databases
def test_feeds_go_on_after_the_clock_was_a_year_ahead(subscribe, client, instance, clock):
    today = datetime.now(UTC)
    clock.advance(days=365)
    owner = subscribe()
    held = client.get(owner.links["rss"]).headers
    clock.advance(days=-365)
    owner.new_list()
    assert publish_due_editions(instance) == 1
    assert owner.list.endswith(owner.get("/lists")["items"][0]["id"])
    for headers in ({"If-None-Match": held["ETag"]}, {"If-Modified-Since": held["Last-Modified"]}):
        reply = client.get(owner.links["rss"], headers=headers)
        assert reply.status_code == 200
        assert reply.last_modified <= datetime.now(UTC)
    dates = [entry.published_parsed for entry in feedparser.parse(reply.data).entries]
    assert len(set(dates)) == 22
    assert datetime(*max(dates)[:6], tzinfo=UTC) < today + timedelta(minutes=5)
    clock.advance(days=1)
    assert publish_due_editions(instance) == 2


def test_a_long_interval_is_not_taken_for_a_wrong_clock(owner, instance):
    owner.new_list(schedule="every 90d")
    assert publish_due_editions(instance) == 0


def test_a_title_link_lets_the_owner_save_and_shows_others_only_the_paper(owner, instance):
    entry = owner.feed()[0]
    page = owner.client.get(entry.link, follow_redirects=True)
    action = re.search(rf'action="{owner.page}(/papers/[^"]+)"', page.text)[1]
    owner.submit(action, state="saved", note="PRIVATE")
    assert owner.titles("/reading-list") == [entry.title]

    page = create_app(instance).test_client().get(entry.link, follow_redirects=True)
    assert f'name="citation_title" content="{entry.title}"' in page.text
    assert "PRIVATE" not in page.text
