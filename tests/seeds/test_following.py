"""Feeds as sources: what is new, and the look-up of abstracts."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from seeds.sources import Fetcher
from server.settings import Settings
from tests.arxiv_stand_in import reply, with_etag
from tests.journal_stand_in import (
    JOURNAL,
    article_doi,
    crossref_row,
    europe_pmc_row,
    feed_item,
    journal_feed,
)
from tests.support import invented_papers, titles

PAPERS = invented_papers()
NOW = datetime(2026, 10, 12, 12, tzinfo=UTC)


class Follower:
    """Fetches a feed again and again, and keeps its records as the store does."""

    def __init__(self, name, write):
        self.name, self.write = name, write
        self.records, self.states = {}, {}

    def show(self, *numbers):
        self.write(journal_feed(feed_item(number, PAPERS[number]) for number in numbers))

    def fetch(self, day=0):
        report = Fetcher(Settings().base_urls, offline=True).fetch(
            self.name, self.states, NOW + timedelta(day)
        )
        for part, result in report.results.items():
            self.records, self.states[part] = result.apply_to(self.records), result.state
        return report

    @property
    def papers(self):
        return list(self.records.values())


@pytest.fixture
def feed(request, journals, tmp_path):
    if getattr(request, "param", "URL") == "path":
        return Follower(str(tmp_path / "feed.xml"), (tmp_path / "feed.xml").write_bytes)
    return Follower(
        journals.feed_url, lambda data: journals.files.update({"feed.xml": with_etag(data, [])})
    )


by_url_and_path = pytest.mark.parametrize("feed", ["URL", "path"], indirect=True)


@by_url_and_path
def test_items_accumulate_and_keep_the_day_they_arrived(feed):
    for day, numbers in enumerate([(0, 1), (1, 2), (), (2,)]):
        feed.show(*numbers)
        assert not feed.fetch(day).warnings
    assert titles(feed.papers) == titles(PAPERS[:3])
    assert [paper.date_added for paper in feed.papers] == ["2026-10-12", "2026-10-12", "2026-10-13"]
    assert {(paper.kind, paper.container) for paper in feed.papers} == {("article", JOURNAL)}


@by_url_and_path
def test_another_kind_of_file_cannot_replace_a_feeds_items(feed):
    feed.show(0)
    feed.fetch()
    feed.write(b"This feed has moved to another address. " * 10)
    assert "not the RSS or Atom" in feed.fetch(1).cause


@by_url_and_path
def test_abstracts_are_looked_up_in_batches_and_once(feed, journals):
    journals.europe_pmc = [europe_pmc_row(n, PAPERS[n], NOW.date()) for n in range(25)]
    journals.crossref = [crossref_row(n, PAPERS[n], NOW.date()) for n in range(20, 30)]
    feed.show(*range(30))
    feed.fetch()
    assert [paper.abstract for paper in feed.papers] == [paper.abstract for paper in PAPERS[:30]]
    feed.show(*range(1, 30))
    feed.fetch(10)
    assert all(paper.abstract for paper in feed.papers)
    assert (len(journals.asked("works")), len(journals.asked("search"))) == (1, 1)


def test_an_article_that_is_not_indexed_yet_gets_one_more_try(feed, journals):
    feed.show(0, 1)
    feed.fetch()
    journals.europe_pmc = [europe_pmc_row(0, PAPERS[0], NOW.date())]
    for day in (1, 5, 20):
        feed.fetch(day)
    assert [paper.abstract for paper in feed.papers] == [PAPERS[0].abstract, ""]
    assert len(journals.asked("search")) == 2


def test_papers_are_usable_while_look_ups_fail_and_completed_after_leaving_the_feed(feed, journals):
    journals.files["search"] = reply(status=503, Retry_After=120)
    feed.show(0)
    report = feed.fetch()
    assert titles(feed.papers) == titles(PAPERS[:1])
    assert "503 Service Unavailable" in report.warnings[0]
    assert report.retry_after == timedelta(minutes=2)
    journals.files["search"] = journals.search
    journals.europe_pmc = [europe_pmc_row(0, PAPERS[0], NOW.date())]
    feed.show(1)
    assert not feed.fetch().warnings
    assert feed.papers[0].abstract == PAPERS[0].abstract


def test_the_registered_record_wins_over_the_feeds_text(feed, journals):
    journals.crossref = [crossref_row(0, PAPERS[0], NOW.date())]
    garbled = replace(PAPERS[1], title=f"Issue 7 / {PAPERS[0].title}")
    feed.write(journal_feed([feed_item(0, garbled, "Tea is brewed. " * 50)], "Latest Results"))
    [result] = feed.fetch().results.values()
    [found], right = feed.papers, PAPERS[0]
    assert (found.title, found.authors, found.abstract) == (
        right.title,
        right.authors,
        right.abstract,
    )
    assert (found.container, found.pages, found.url) == (JOURNAL, "10–19", "https://example.org/0")
    assert result.state["title"] == JOURNAL


@pytest.mark.parametrize(("title", "doi"), [(PAPERS[0].title, article_doi(0)), ("My Week", "")])
def test_a_doi_in_running_text_counts_only_if_it_is_the_items_own(feed, journals, title, doi):
    journals.crossref = [crossref_row(0, PAPERS[0], NOW.date())]
    text = f"Read about tea (https://doi.org/{article_doi(0)}), which is brewed."
    feed.write(
        journal_feed([f"<item><title>{title}</title><description>{text}</description></item>"])
    )
    feed.fetch()
    assert [(one.title, one.doi) for one in feed.papers] == [(title, doi)]


def test_a_failed_look_up_is_no_warning_where_the_feed_has_the_abstract(feed, journals):
    journals.files["search"] = journals.files["works"] = reply(status=503)
    feed.write(journal_feed([feed_item(0, PAPERS[0], "Tea is brewed with care. " * 25)]))
    report = feed.fetch()
    assert (len(feed.papers), report.warnings, report.needs_retry) == (1, [], False)


def test_no_message_shows_the_key_of_a_private_feed(journals):
    journals.files["private"] = b""
    for path in ("private/KEY/feed.xml", "private/KEY.xml", "missing/KEY?token=KEY"):
        cause = Fetcher(Settings().base_urls, offline=True).fetch(f"{journals.url}/{path}").cause
        assert journals.url in cause
        assert "KEY" not in cause
        assert ("/…/feed.xml" in cause) == path.endswith("feed.xml")
