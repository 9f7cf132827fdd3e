from datetime import UTC, date, datetime, time, timedelta

import pytest

from seeds import arxiv as module
from seeds.arxiv import read_page
from seeds.sources import Fetcher
from tests.arxiv_stand_in import (
    FEED_PATH,
    QUERY_PATH,
    SOURCE,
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
def arxiv(waits):
    with Arxiv() as stand_in:
        stand_in.fetcher = Fetcher(
            dict.fromkeys(module.ArxivSource.base_urls, stand_in.url), offline=True
        )
        yield stand_in


def fetch(arxiv, on=MONDAY, after=None):
    states = {"main": after.state if after else {}}
    return arxiv.fetcher.fetch(SOURCE, states, datetime.combine(on, time(12), UTC))


def news(arxiv, on=MONDAY, after=None):
    return fetch(arxiv, on, after).results["main"]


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


def test_a_malformed_item_does_not_change_how_the_others_are_read(arxiv):
    tricky = paper("Q&A for $a<b$ & <Tea>", "If $x<y$ and $z>1$ & <b>more</b>.", "Kay O'Dell")
    good = item(1, tricky, names="Kay O'Dell (R&D), Jörg Ark")
    [clean] = read_day(arxiv, 0, [good]).papers
    assert read_day(arxiv, 0, [good, "<item><title>R&D</item>"]).papers == [clean]


def test_a_bare_ampersand_stays_as_it_was_typed(arxiv):
    typed = paper("R&D at AT&T", "Q&A on R&D & tea.")
    [found] = read_day(arxiv, 0, [item(1, typed).replace("&amp;", "&")]).papers
    assert (found.title, found.abstract) == (typed.title, typed.abstract)


def test_a_revision_changes_a_held_preprint_and_brings_no_other(arxiv):
    monday = read_day(arxiv, 0, items(PAPERS[:2]))
    announced = [
        item(1, paper("A New Name"), "replace", 2),
        item(3, PAPERS[2], "replace-cross", 5),
        item(4, PAPERS[3], "cross"),
    ]
    held = read_day(arxiv, 1, announced, monday).apply_to(monday.apply_to({}))
    assert titles(held.values()) == ["A New Name", PAPERS[1].title, PAPERS[3].title]
    assert held[0].date_added == str(MONDAY)


def test_malformed_items_are_recovered_and_unusable_ones_counted(arxiv):
    first, stray, control, unclosed, last = items(PAPERS[:5])
    bad = [
        stray.replace("<title>", "<title>Tea & "),
        control.replace("<title>", "<title>\x0b"),
        unclosed.replace("</item>", ""),
        item(9, paper("")),
        "<item><title>No id</title></item>",
    ]
    result = read_day(arxiv, 0, [first, *bad, last])
    assert titles(result.papers) == [
        PAPERS[0].title,
        f"Tea & {PAPERS[1].title}",
        *titles(PAPERS[2:5]),
    ]
    assert result.warnings == ["2 of arXiv's records could not be read."]


@pytest.mark.parametrize(
    ("served", "cause"),
    [
        (b"", "is empty"),
        (THREE[:-300], "cut off"),
        (THREE[: THREE.rindex(b"<item>")], "cut off"),
        (reply(THREE[:500], Content_Length=len(THREE)), "could not be fetched"),
        (b"<html><body>Rate exceeded.</body></html>", "a web page"),
        (b"<!DOCTYPE html><p>Sign in<br>", "a web page"),
        (feed(MONDAY, ["<item/>", "<item></item>"]), "none of the 2 items"),
        (feed(MONDAY, []).replace(b"<title>", b"<title>Feed error for "), "refused"),
        (reply(status=406), "answered 406"),
    ],
    ids=range(9),
)
def test_a_bad_feed_is_refused_with_its_cause(arxiv, served, cause):
    arxiv.files[FEED_PATH] = served
    assert cause in fetch(arxiv).cause


def test_an_unchanged_feed_is_not_sent_again(arxiv):
    sent = []
    arxiv.files[FEED_PATH] = with_etag(THREE, sent)
    first = news(arxiv)
    again = news(arxiv, after=first)
    assert (len(sent), again.papers, again.state) == (1, [], first.state)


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
    result = read_day(arxiv, 10, items(PAPERS[7:], 8), before)
    assert titles(result.papers) == titles(PAPERS[1:])
    assert (result.complete, result.warnings) == (True, [])
    assert waits == [0] + [3] * (1 + len(arxiv.requests))


def test_an_empty_weekday_is_asked_for_again(arxiv):
    tuesday = read_day(arxiv, 1, [], read_day(arxiv, 0, items(PAPERS[:1])))
    arxiv.submit(day(0), PAPERS[1:2], start=2)
    assert titles(read_day(arxiv, 2, items(PAPERS[2:3], 3), tuesday).papers) == titles(PAPERS[1:3])


def test_what_a_full_feed_left_out_is_asked_for(arxiv, monkeypatch):
    monkeypatch.setattr(module, "_MAX_FEED_ITEMS", 2)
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
        (b"Rate exceeded.", "arXiv is limiting requests"),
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
    result = read_day(arxiv, 70, [], read_day(arxiv, 0, items(PAPERS[:1])))
    assert result.warnings == ["Preprints from 2026-10-08 to 2026-11-16 were missed, and stay out."]
    assert len(arxiv.queries) == 6


def test_a_real_page_of_the_api_is_read_whole(real_data):
    page = read_page((real_data / "captures/arxiv-api-100.xml").read_bytes(), MONDAY)
    assert (len(page.papers), page.total) == (100, 214881)
    assert all(found.abstract and found.authors and found.topic for found in page.papers)


def test_the_feed_is_looked_at_soon_after_midnight_in_new_york():
    evening, morning = (datetime(2026, 10, 13, hour, tzinfo=UTC) for hour in (2, 5))
    assert module.ArxivSource().next_refresh(evening) == evening.replace(hour=4, minute=15)
    assert module.ArxivSource().next_refresh(morning) == morning.replace(hour=11)
