from datetime import UTC, date, datetime, time, timedelta
from types import SimpleNamespace

import pytest

from seeds import arxiv as module
from seeds.download import Downloader, SourceError
from tests.arxiv_stand_in import (
    FEED_PATH,
    QUERY_PATH,
    Arxiv,
    answer,
    entry,
    feed,
    item,
    items,
    reply,
    with_etag,
)
from tests.support import invented_papers, paper, titles

PAPERS = invented_papers()[:8]
MONDAY = date(2026, 10, 12)
THREE = feed(MONDAY, items(PAPERS[:3]))


def day(number):
    return MONDAY + timedelta(days=number)


@pytest.fixture
def waits(monkeypatch):
    """In place of the clock, which moves only by waiting."""
    waits = []
    clock = SimpleNamespace(sleep=waits.append, monotonic=lambda: sum(waits))
    monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr(module, "_pace", module._Pace())
    return waits


@pytest.fixture
def arxiv(waits):
    with Arxiv() as stand_in:
        yield stand_in


def news(arxiv, on=MONDAY, after=None):
    source = module.Arxiv("cs.LG+stat.ML", arxiv.url, arxiv.url, Downloader(True, lambda *_: None))
    return source.news(datetime.combine(on, time(12), UTC), after.memory if after else {})


def read_day(arxiv, number, announced=(), after=None):
    arxiv.announce(day(number), announced)
    arxiv.requests.clear()
    return news(arxiv, day(number), after)


def test_a_preprint_comes_out_clean_and_keeps_its_markup(arxiv):
    one = paper("Fast $\\tau$-Kettles", "We boil $2\\times$ \\emph{faster} & more.")
    names = 'J\\"org van der Ark (Tea Lab (North), Leeds), Pim Harlowen, Jr., Ida Velmont and Solo'
    [found] = read_day(arxiv, 0, [item(7, one, version=3, names=names)]).papers
    assert (found.title, found.abstract) == ("Fast τ-Kettles", "We boil 2× faster & more.")
    assert found.markup == one.abstract
    assert [a.family for a in found.authors] == ["van der Ark", "Harlowen", "Velmont", "Solo"]
    assert (found.authors[0].given, found.authors[1].suffix) == ("Jörg", "Jr.")
    assert (found.venue, found.year, found.topic) == ("arXiv", 2026, "cs.LG")
    assert found.identifiers == ("arxiv:2610.00007",)
    assert found.url == "https://arxiv.org/abs/2610.00007"


def test_the_feed_and_the_api_give_the_same_record(arxiv):
    arxiv.submit(MONDAY, PAPERS[:1], start=1)
    first, second = read_day(arxiv, 0, items(PAPERS[:1])).papers
    assert first == second


def test_a_revision_changes_a_held_preprint_and_brings_no_other(arxiv):
    monday = read_day(arxiv, 0, items(PAPERS[:2]))
    announced = [
        item(1, paper("A New Name"), "replace", 2),
        item(3, PAPERS[2], "replace-cross", 5),
        item(4, PAPERS[3], "cross"),
    ]
    held = read_day(arxiv, 1, announced, monday).applied_to(monday.applied_to({}))
    assert titles(held.values()) == ["A New Name", PAPERS[1].title, PAPERS[3].title]
    assert held[0].date_added == str(MONDAY)


def test_bad_items_cost_only_themselves(arxiv):
    first, stray, control, unclosed, last = items(PAPERS[:5])
    bad = [
        stray.replace("<title>", "<title>R&D "),
        control.replace("<title>", "<title>\x0b"),
        unclosed.replace("</item>", ""),
        item(9, paper("")),
        "<item><title>No id</title></item>",
    ]
    harvest = read_day(arxiv, 0, [first, *bad, last])
    assert titles(harvest.papers) == [PAPERS[0].title, PAPERS[4].title]
    assert harvest.warnings == ["5 of arXiv's records could not be read."]


@pytest.mark.parametrize(
    ("served", "cause"),
    [
        (b"", "is empty"),
        (THREE[:-300], "cut off"),
        (THREE[: THREE.rindex(b"<item>")], "cut off"),
        (reply(THREE[:500], Content_Length=len(THREE)), "could not be fetched"),
        (b"<html><body>Rate exceeded.</body></html>", "a web page"),
        (b"<!DOCTYPE html><p>Sign in<br>", "a web page"),
        (feed(MONDAY, ["<item/>", "<item></item>"]), "none of the 1 items"),
        (feed(MONDAY, []).replace(b"<title>", b"<title>Feed error for "), "refused"),
        (reply(status=406), "answered 406"),
    ],
    ids=range(9),
)
def test_a_bad_feed_is_refused_with_its_cause(arxiv, served, cause):
    arxiv.files[FEED_PATH] = served
    with pytest.raises(SourceError, match=cause):
        news(arxiv)


def test_an_unchanged_feed_is_not_sent_again(arxiv):
    sent = []
    arxiv.files[FEED_PATH] = with_etag(THREE, sent)
    first = news(arxiv)
    again = news(arxiv, after=first)
    assert (len(sent), again.papers, again.memory) == (1, [], first.memory)


@pytest.mark.parametrize("days", [(5, 6, 7), (7,)])
def test_a_weekend_is_neither_a_fault_nor_a_gap(arxiv, days):
    last = read_day(arxiv, 4, items(PAPERS[:1]))
    for number in days:
        last = read_day(arxiv, number, items(PAPERS[1:2], 2) if number == 7 else [], last)
        assert (last.warnings, last.complete, arxiv.queries) == ([], True, [])


def test_missed_days_are_filled_page_by_page_at_arxivs_pace(arxiv, waits):
    before = read_day(arxiv, 0, items(PAPERS[:1]))
    arxiv.submit(day(-3), PAPERS[1:2], start=2)  # on Friday evening, so announced on Tuesday
    arxiv.submit(day(1), PAPERS[2:6], start=3)
    arxiv.submit(day(8), PAPERS[6:7], start=7)
    arxiv.page_size = 2
    harvest = read_day(arxiv, 10, items(PAPERS[7:], 8), before)
    assert titles(harvest.papers) == titles(PAPERS[1:])
    assert (harvest.complete, harvest.warnings) == (True, [])
    assert waits == [0] + [3] * (1 + len(arxiv.requests))


def test_an_empty_weekday_is_asked_for_again(arxiv):
    tuesday = read_day(arxiv, 1, [], read_day(arxiv, 0, items(PAPERS[:1])))
    arxiv.submit(day(0), PAPERS[1:2], start=2)
    assert titles(read_day(arxiv, 2, items(PAPERS[2:3], 3), tuesday).papers) == titles(PAPERS[1:3])


def test_what_a_full_feed_left_out_is_asked_for(arxiv, monkeypatch):
    monkeypatch.setattr(module, "_FULL_FEED", 2)
    monday = read_day(arxiv, 0, items(PAPERS[:1]))
    arxiv.submit(day(0), PAPERS[3:4], start=4)
    assert PAPERS[3].title in titles(read_day(arxiv, 1, items(PAPERS[1:3], 2), monday).papers)


def stops_early(request):
    first = "start=0" in request.path
    reply(answer(5, [entry(2, PAPERS[1], MONDAY)]) if first else answer(0, []))(request)


ERROR = "<entry><id>http://arxiv.org/api/errors#x</id><summary>bad date</summary></entry>"


@pytest.mark.parametrize(
    ("served", "cause"),
    [
        (reply(status=429), "answered 429"),
        (answer(1, [ERROR]), "refused the query (bad date)"),
        (stops_early, "stopped after 1 of 5"),
        (b"Rate exceeded.", "damaged"),
    ],
    ids=range(4),
)
def test_a_gap_is_reported_and_remembered_until_the_api_answers(arxiv, served, cause):
    monday = read_day(arxiv, 0, items(PAPERS[:1]))
    arxiv.submit(day(1), PAPERS[1:2], start=2)
    arxiv.files[QUERY_PATH] = served
    thursday = read_day(arxiv, 3, items(PAPERS[2:3], 3), monday)
    assert PAPERS[2].title in titles(thursday.papers)
    assert not thursday.complete
    assert cause in thursday.warnings[0]

    arxiv.files[QUERY_PATH] = arxiv.search
    friday = read_day(arxiv, 4, items(PAPERS[3:4], 4), thursday)
    assert (titles(friday.papers), friday.complete) == (titles([PAPERS[1], PAPERS[3]]), True)


def test_a_long_absence_is_filled_in_part_and_reported(arxiv):
    harvest = read_day(arxiv, 70, [], read_day(arxiv, 0, items(PAPERS[:1])))
    assert harvest.warnings == [
        "Preprints from 2026-10-08 to 2026-11-16 were missed, and stay out."
    ]
    assert len(arxiv.queries) == 6


def test_the_feed_is_looked_at_soon_after_midnight_in_new_york():
    evening, morning = (datetime(2026, 10, 13, hour, tzinfo=UTC) for hour in (2, 5))
    assert module.next_look(evening) == evening.replace(hour=4, minute=15)
    assert module.next_look(morning) == morning.replace(hour=11)
