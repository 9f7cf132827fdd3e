"""bioRxiv, medRxiv, PubMed and ISSNs, which are asked for ranges of days."""

import json
from datetime import UTC, date, datetime, time, timedelta
from itertools import cycle

import pytest

from recommender.errors import BibscoutError
from seeds import protocol
from seeds.sources import Fetcher, canonical_name
from server.settings import Settings
from tests import journal_stand_in as api
from tests.arxiv_stand_in import reply
from tests.support import invented_papers, titles

PAPERS = invented_papers()[:7]
TODAY = date(2026, 10, 12)
BIORXIV, PUBMED, ISSN = "biorxiv:neuroscience", "pubmed:tea", f"issn:{api.ISSN}"
SERVICES = {BIORXIV: "biorxiv", PUBMED: "europe_pmc", ISSN: "crossref"}
ROUTES = {BIORXIV: "details", PUBMED: "search", ISSN: "journals"}
each_source = pytest.mark.parametrize("name", SERVICES)


def publish(journals, name, number, day=0, **changes):
    make_row = getattr(api, f"{SERVICES[name]}_row")
    row = make_row(number, PAPERS[number], TODAY + timedelta(day), **changes)
    getattr(journals, SERVICES[name]).append(row)


def fetch(name, day=0, after=None):
    states = {part: result.state for part, result in after.results.items()} if after else {}
    now = datetime.combine(TODAY + timedelta(day), time(12), UTC)
    return Fetcher(Settings().base_urls, offline=True).fetch(name, states, now)


def papers_of(report):
    return [paper for result in report.results.values() for paper in result.papers]


def fail_after(journals, name, count):
    """Answer `count` requests, and refuse the rest. Returns the function that repairs it."""
    answer, left = journals.files[ROUTES[name]], iter(range(count, -100, -1))
    refuse = reply(status=429, Retry_After=600)
    journals.files[ROUTES[name]] = lambda request: (answer if next(left) > 0 else refuse)(request)
    return lambda: journals.files.update({ROUTES[name]: answer})


@each_source
def test_every_page_is_read_with_pauses_between(journals, name, waits):
    journals.page_size = 2
    for number in range(7):
        publish(journals, name, number)
    report = fetch(name)
    assert (report.errors, report.needs_retry) == ([], False)
    assert [(p.title, p.abstract) for p in papers_of(report)] == [
        (p.title, p.abstract) for p in PAPERS
    ]
    assert min(waits[1:]) == pytest.approx({BIORXIV: 0.5, PUBMED: 0.2, ISSN: 1}[name])


@each_source
def test_missed_days_are_caught_up_and_those_past_the_limit_reported(journals, name):
    first = fetch(name)
    for number, day in enumerate([1, 20, 41, 60]):
        publish(journals, name, number, day)
    caught_up = fetch(name, 60, first)
    assert (titles(papers_of(caught_up)), caught_up.warnings) == (titles(PAPERS[:4]), [])
    late = fetch(name, 120, first)
    assert titles(papers_of(late)) == titles(PAPERS[2:4])
    assert "were missed" in late.warnings[0]


@each_source
def test_a_paper_that_is_listed_a_day_late_still_arrives(journals, name):
    first = fetch(name)
    publish(journals, name, 0, day=-1)
    assert titles(papers_of(fetch(name, 1, first))) == titles(PAPERS[:1])


@each_source
def test_a_refusal_at_any_page_keeps_what_came_and_the_rest_follows(journals, name):
    first, journals.page_size = fetch(name), 2
    for number in range(5):
        publish(journals, name, number, day=1 + number // 3 * 8)
    journals.requests.clear()
    fetch(name, 9, first)
    for count in range(len(journals.requests)):
        repair = fail_after(journals, name, count)
        broken = fetch(name, 9, first)
        assert not broken.any_complete
        assert "429" in broken.warnings[0]
        assert broken.retry_after == timedelta(minutes=10)
        repair()
        rest = fetch(name, 10, broken if broken.results else first)
        assert set(titles(papers_of(broken) + papers_of(rest))) == set(titles(PAPERS[:5]))


@pytest.mark.parametrize(
    ("name", "page", "row"),
    [
        (BIORXIV, api.biorxiv_page, api.biorxiv_row),
        (PUBMED, api.europe_pmc_page, api.europe_pmc_row),
        (ISSN, api.crossref_page, api.crossref_row),
    ],
)
def test_a_page_that_repeats_ends_the_fetch_as_incomplete(journals, name, page, row):
    journals.files[ROUTES[name]] = page([row(0, PAPERS[0], TODAY)], 5)
    report = fetch(name)
    assert (len(papers_of(report)), report.any_complete) == (1, False)
    assert "stopped after 1 of 5" in report.warnings[0]


def test_biorxivs_total_may_be_too_high(journals):
    page = api.biorxiv_page([api.biorxiv_row(0, PAPERS[0], TODAY)], 60_000)
    pages = iter([page, api.biorxiv_page([], 0)])
    journals.files["details"] = lambda request: reply(next(pages))(request)
    report = fetch(BIORXIV)
    assert (len(papers_of(report)), report.errors, report.needs_retry) == (1, [], False)


def test_paging_stops_at_the_limit(journals, monkeypatch):
    monkeypatch.setattr(protocol, "MAX_ROWS", 2)
    journals.page_size = 1
    for number in range(4):
        publish(journals, BIORXIV, number)
    assert "lists over 2 papers" in fetch(BIORXIV).warnings[0]


def test_a_preprints_latest_version_counts_and_names_its_article(journals):
    publish(journals, BIORXIV, 0)
    publish(journals, BIORXIV, 0, version="2", title="Retitled", published="10.5555/Kettle.0")
    publish(journals, BIORXIV, 1, type="withdrawn")
    publish(journals, BIORXIV, 2, category="cell biology")
    publish(journals, BIORXIV, 3, category="ecology")
    other, found = papers_of(fetch("biorxiv:cell_biology+neuroscience"))
    assert (other.title, found.title, found.venue) == (PAPERS[2].title, "Retitled", "bioRxiv")
    assert found.url == "https://www.biorxiv.org/content/10.64898/2026.0v2"
    assert found.identifiers == ("doi:10.64898/2026.0", "doi:10.5555/kettle.0")


@pytest.mark.parametrize(
    ("name", "served", "cause"),
    [
        (PUBMED, json.dumps({"errCode": 404, "errMsg": "Bad field."}).encode(), "(Bad field)"),
        (PUBMED, api.europe_pmc_page([], 30_000), "30,000 papers in a week, and must be narrowed"),
        (BIORXIV, b'{"messages": [{"status": "down"}]}', "is an error (down)"),
        (ISSN, b'{"message": []}', "not the list of results"),
        ("issn:2167-8359", None, "Crossref knows no journal with the ISSN 2167-8359"),
    ],
)
def test_an_apis_own_error_is_named(journals, name, served, cause):
    if served:
        journals.files[ROUTES[name]] = served
    assert cause in fetch(name).cause


def test_an_article_that_is_indexed_months_after_its_publication_arrives(journals):
    publish(journals, PUBMED, 0, firstPublicationDate="2026-02-01")
    assert titles(papers_of(fetch(PUBMED))) == titles(PAPERS[:1])


def test_an_empty_answer_of_europe_pmc_is_asked_for_again(journals):
    publish(journals, PUBMED, 0)
    answers = cycle([reply(b'{"version":"6.9"}'), journals.search])
    journals.files["search"] = lambda request: next(answers)(request)
    report = fetch(PUBMED)
    assert (len(papers_of(report)), report.errors, report.needs_retry) == (1, [], False)


def test_a_journal_is_asked_under_all_its_issns_and_gets_its_abstracts(journals):
    publish(journals, ISSN, 0, ISSN=[api.ONLINE_ISSN], abstract="")
    publish(journals, PUBMED, 0)
    [found] = papers_of(fetch(ISSN))
    assert (found.title, found.abstract) == (PAPERS[0].title, PAPERS[0].abstract)


@pytest.mark.parametrize(
    "change",
    [
        {"type": "withdrawn"},
        {"title": f"WITHDRAWN: {PAPERS[0].title}"},
        {"abstract": "The authors have withdrawn this manuscript owing to an error."},
    ],
)
def test_a_withdrawn_preprint_leaves(journals, change):
    publish(journals, BIORXIV, 0)
    publish(journals, BIORXIV, 1, abstract="We withdraw tea from rats. Withdrawn rats sleep.")
    first = fetch(BIORXIV)
    publish(journals, BIORXIV, 0, day=5, version="2", **change)
    [result] = fetch(BIORXIV, 5, first).results.values()
    assert titles(result.apply_to(dict(enumerate(papers_of(first)))).values()) == [PAPERS[1].title]


def test_crossrefs_stated_rate_is_followed(journals, waits):
    page = api.crossref_page([], 0)
    journals.files["journals"] = reply(page, X_Rate_Limit_Limit=2, X_Rate_Limit_Interval="10s")
    fetch(ISSN)
    assert waits == [0, 5, 5, 5]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("bioRxiv:Neuroscience + Cell Biology", "biorxiv:cell_biology+neuroscience"),
        ("medrxiv:HIV/AIDS", "medrxiv:hiv_aids"),
        ("ISSN: 2050084x", "issn:2050-084X"),
        ("PubMed: “place  cells” AND PUB_YEAR:[2025 TO 2026]", None),
    ],
)
def test_a_name_is_accepted_as_people_type_it(typed, name):
    assert canonical_name(typed) == (name or 'pubmed:"place cells" AND PUB_YEAR:[2025 TO 2026]')


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("biorxiv:neurosceince", "try neuroscience"),
        ("medrxiv:neuro", "try neurology"),
        ("biorxiv:epidemiology", "medrxiv:epidemiology"),
        ("biorxiv:", "choose from animal_behavior"),
        ("issn:0896-6274", "not a valid ISSN"),
        ("pubmed:", "has no query"),
        ("pubmed:replay[tiab]", "PubMed's tag [tiab]"),
        ('pubmed:"place cells"[tiab:~2]', "PubMed's tag [tiab:~2]"),
        ("pubmed:Ash T[1au]", "PubMed's tag [1au]"),
        ("pubmed:2026[Date - Publication]", "PubMed's tag [Date - Publication]"),
        ("pubmed:2025:2026[dp]", "PubMed's tag [dp]"),
        ("pubmed:a) OR (b", "unmatched"),
        ("pubmed:" + "tea " * 101, "longer than 400"),
    ],
)
def test_a_wrong_name_is_refused_with_a_remedy(typed, message):
    with pytest.raises(BibscoutError) as error:
        canonical_name(typed)
    assert message in str(error.value)
