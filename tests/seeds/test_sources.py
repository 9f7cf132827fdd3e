"""What every source in the table does. A new source needs only an entry in CASES."""

import json
import re
import shutil
import threading
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial

import pytest
from click.testing import CliRunner

from seeds import download
from seeds.anthology import AnthologySource
from seeds.arxiv import ArxivSource
from seeds.biorxiv import BiorxivSource
from seeds.conference import ConferenceSource
from seeds.europe_pmc import PubmedSource
from seeds.files import LocalSource, UrlSource
from seeds.journals import IssnSource
from seeds.pmlr import PmlrConferenceSource, PmlrSource
from seeds.sources import BASE_URLS, SOURCES, Fetcher, known_name, source_for
from server.cli import main
from server.instance import Instance
from server.services.refreshing import load_source, stored_sources
from server.services.sources import queue_sources
from server.settings import Settings
from server.store import catalog
from tests import journal_stand_in as journals
from tests.anthology_stand_in import collection, paper_element, volume
from tests.arxiv_stand_in import feed, items, reply
from tests.seeds.fetching import load_without_pauses
from tests.server import killing
from tests.support import StandIn, invented_papers, site_row, titles

PAPERS = invented_papers()[:4]
NOW = datetime.now(UTC)  # stored papers expire by the real clock
ROWS = [site_row(number, paper, abstract=paper.abstract) for number, paper in enumerate(PAPERS, 1)]
BIBTEX = "".join(
    f"@inproceedings{{key{number}, title = {{{paper.title}}}, abstract = {{{paper.abstract}}}}}\n"
    for number, paper in enumerate(PAPERS)
).encode()


WEB_PAGE = b"<!DOCTYPE html><html><body><p>%s</p></body></html>" % (b"Please sign in. " * 20)


@dataclass(frozen=True)
class Case:
    good: bytes  # a reply with all of PAPERS
    first_page: bytes = b""  # if its replies count their rows: one that promises more
    file: str = ""  # if it is a URL or a path


def api_case(page, row, **changes):
    rows = [row(number, one, NOW.date(), **changes) for number, one in enumerate(PAPERS)]
    return Case(page(rows, len(rows)), page(rows, len(rows) + 1))


def site_list(count):
    return json.dumps({"count": count, "results": ROWS}).encode()


FEED = journals.journal_feed(journals.feed_item(n, p, p.abstract) for n, p in enumerate(PAPERS))
FILES = [Case(BIBTEX, file="papers.bib"), Case(FEED, file="feed.xml")]
CASES = {
    AnthologySource: [Case(collection("2025.acl", volume("long", map(paper_element, PAPERS))))],
    # Its query API has the pages; test_arxiv.py covers them.
    ArxivSource: [Case(feed(NOW.date(), items(PAPERS)))],
    BiorxivSource: [api_case(journals.biorxiv_page, journals.biorxiv_row)],
    ConferenceSource: [Case(site_list(len(ROWS)), site_list(len(ROWS) + 1))],
    IssnSource: [api_case(journals.crossref_page, journals.crossref_row)],
    LocalSource: FILES,
    # Both the list of volumes and the volume, since BibTeX ignores text outside entries.
    PmlrConferenceSource: [
        Case(b"- volume: 258\n  description: Proceedings of AISTATS 2025\n" + BIBTEX)
    ],
    PmlrSource: [Case(BIBTEX)],
    PubmedSource: [api_case(journals.europe_pmc_page, journals.europe_pmc_row)],
    UrlSource: FILES,
}


def for_sources(condition=lambda _: True):
    chosen = list(filter(condition, SOURCES))
    return pytest.mark.parametrize("source", chosen, ids=lambda source: source.syntax)


def for_cases(condition=lambda *_: True):
    """Each case of each kind of source, through the kind's first entry in the table."""
    kinds = {type(source): source for source in reversed(SOURCES)}
    chosen = [
        pytest.param(source, case, id=f"{source.syntax} {case.file}".strip())
        for kind, source in kinds.items()
        for case in CASES[kind]
        if condition(source, case)
    ]
    return pytest.mark.parametrize(("source", "case"), chosen)


def is_remote(source, _):
    return not source.is_local


class EveryPath:
    def __init__(self, served):
        self.get = lambda _: served


@pytest.fixture
def serve(source, case, tmp_path, monkeypatch, waits):
    """Make every address, or the source's file, give the same reply. Returns the source's name."""

    def serve(served):
        if source.is_local:
            (tmp_path / case.file).write_bytes(served)
            return str(tmp_path / case.file)
        server.files = EveryPath(served)
        return source.example or f"{server.url}/{case.file}"

    with StandIn() as server:
        for setting in BASE_URLS:
            monkeypatch.setenv(f"BIBSCOUT_{setting.upper()}", server.url)
        yield serve


@pytest.fixture
def fetch(serve):
    def fetch(served):
        return Fetcher(Settings().base_urls, offline=True).fetch(serve(served), now=NOW)

    return fetch


@pytest.fixture
def instance(serve, data_dir, migrated_sqlite):
    data_dir.mkdir(mode=0o700)
    shutil.copy(migrated_sqlite, data_dir)
    instance = Instance(Settings())
    yield instance
    instance.database.close()


def listed(instance):
    with instance.database.read() as db:
        return sorted(catalog.listed_papers(db), key=lambda paper: paper.title)


@for_cases()
def test_a_good_reply_gives_its_papers_and_a_state_that_can_be_stored(case, fetch):
    [result] = fetch(case.good).results.values()
    assert titles(result.papers) == titles(PAPERS)
    assert [paper.abstract for paper in result.papers] == [paper.abstract for paper in PAPERS]
    assert json.loads(json.dumps(result.state)) == result.state


@for_cases()
@pytest.mark.parametrize(
    ("served", "cause"), [(b"", "is empty"), (WEB_PAGE, "a web page")], ids=["empty", "HTML"]
)
def test_a_wrong_reply_gives_no_papers_and_names_the_cause(fetch, served, cause):
    report = fetch(served)
    assert not report.results
    assert all(cause in error.cause and error.cause[-1] != "." for error in report.errors)


@for_cases()
def test_a_cut_off_reply_is_never_taken_as_complete(case, fetch):
    report = fetch(case.good[:-100])
    warnings = " ".join(report.warnings)
    assert not report.any_complete
    assert "cut off" in warnings or "ends in the middle" in warnings


@for_cases(lambda _, case: case.first_page)
def test_a_missing_page_is_never_taken_as_complete(case, fetch):
    report = fetch(case.first_page)
    assert not report.any_complete
    assert re.search("4 of (its )?5", " ".join(report.warnings))


@for_cases(is_remote)
def test_a_reply_that_stalls_is_given_up(case, fetch, monkeypatch):
    def stall(request):
        reply(case.good[:100], Content_Length=len(case.good))(request)
        given_up.wait(60)

    monkeypatch.setattr(download, "_READ_TIMEOUT_SECONDS", 0.02)
    given_up = threading.Event()
    report = fetch(stall)
    given_up.set()
    assert not report.results
    assert "did not answer in time" in report.cause


@for_cases(is_remote)
@pytest.mark.parametrize("as_date", [False, True], ids=["seconds", "date"])
def test_a_rate_limit_is_named_and_its_wait_passed_on(fetch, as_date):
    wait = timedelta(hours=2)
    header = format_datetime(datetime.now(UTC) + wait, usegmt=True) if as_date else wait.seconds
    report = fetch(reply(status=429, Retry_After=header))
    assert "429 Too Many Requests" in report.cause
    assert wait - timedelta(minutes=1) < report.retry_after <= wait


@for_cases()
def test_neither_a_kill_nor_a_bad_reply_loses_papers(source, case, serve, instance):
    name = serve(case.good)
    queue_sources(instance, [name])
    third_write = (3, 0, 0)
    killing.run(partial(load_without_pauses, name), third_write)
    [stored] = stored_sources(instance)
    assert (stored.papers, stored.fetch_states) == (0, {})

    load_source(instance, name)
    papers = listed(instance)
    assert titles(papers) == sorted(titles(PAPERS))
    refusals = [] if source.is_local else [reply(status=429)]
    for served in [b"", WEB_PAGE, case.good[: len(case.good) // 2], *refusals]:
        assert not load_source(instance, serve(served)).results
        assert listed(instance) == papers
        assert stored_sources(instance)[0].problem


@for_sources(lambda source: source.is_named)
def test_every_address_that_it_asks_is_a_setting(source, waits):
    with StandIn() as server:
        settings = Settings(**dict.fromkeys(BASE_URLS, server.url))
        report = Fetcher(settings.base_urls, offline=settings.offline).fetch(source.example)
    assert server.requests
    assert "BIBSCOUT_OFFLINE" not in report.cause


@for_sources(lambda source: source.is_named)
def test_its_example_and_suggestions_are_its_own_canonical_names(source):
    for name in [source.example, *source.suggestions(2031)]:
        assert (source_for(name), known_name(name)) == (source, name)


@for_sources()
def test_the_help_describes_it(source):
    text = " ".join(CliRunner().invoke(main, ["sources", "--help"]).stdout.split())
    assert f"{source.syntax} {source.description}" in text
