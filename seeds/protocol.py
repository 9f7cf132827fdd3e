"""The `Source` protocol, what a fetch takes and returns, and the two common ways to fetch."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any, Protocol

from recommender.paper import Paper
from recommender.reading.files import File
from seeds.download import Downloader, SourceError, file_name
from seeds.replies import ResultPage, Row, is_withdrawn

# JSON values for the next fetch, such as an ETag. They are stored together with the papers.
FetchState = dict[str, Any]
FileLoader = Callable[[str], File]  # takes a path or a URL

DISALLOWED = "disallowed"  # a key of the state while robots.txt forbids unattended fetches
MAX_ROWS = 10_000  # in one range of days

_DAY = timedelta(days=1)
_MAX_CATCH_UP = timedelta(days=90)


@dataclass(frozen=True)
class FetchContext:
    downloader: Downloader
    base_urls: Mapping[str, str]
    now: datetime
    semantic_scholar_key: str = ""


@dataclass(frozen=True)
class FetchResult:
    papers: list[Paper]
    warnings: list[str] = field(default_factory=list)  # what is missing, as whole sentences
    complete: bool = True  # False if a request failed or a file was cut off
    retry_after: timedelta = timedelta()
    refresh_after: timedelta | None = None  # if sooner than the source's own schedule
    state: FetchState = field(default_factory=dict)
    incremental: bool = False  # the papers add to the stored ones instead of replacing them
    revisions: list[Paper] = field(default_factory=list)  # ignored unless the paper is stored
    withdrawn: list[Paper] = field(default_factory=list)  # their stored records leave
    skipped: bool = False  # robots.txt disallowed the download

    def apply_to(self, stored: dict[int, Paper]) -> dict[int, Paper]:
        """Return the part's records by position.

        An incremental result moves no stored record, and knows each by its first identifier.
        """
        if not self.incremental:
            return dict(enumerate(self.papers))
        records = dict(stored)
        positions = {paper.identifiers[:1]: position for position, paper in stored.items()}
        for next_free, paper in enumerate(self.papers, start=max(stored, default=-1) + 1):
            records.setdefault(positions.setdefault(paper.identifiers[:1], next_free), paper)
        for paper in (*self.papers, *self.revisions):
            if (position := positions.get(paper.identifiers[:1])) is not None:
                before = records[position]
                abstract = paper.abstract or before.abstract  # which may have been looked up
                records[position] = replace(paper, abstract=abstract, date_added=before.date_added)
        for paper in self.withdrawn:
            records.pop(positions.get(paper.identifiers[:1], -1), None)
        return records


FileReader = Callable[[str, FileLoader], FetchResult]
Parts = dict[str, Callable[[FetchState], FetchResult]]


class Source(Protocol):
    """A kind of source. Subclass it to inherit the defaults."""

    pattern: str  # matches its names, ignoring case
    syntax: str  # with `description`, its line in `bibscout sources --help`
    description: str
    example: str = ""
    credit: str = ""  # shown on the Sources page while the source is in use
    is_named: bool = True  # False for URLs and paths
    is_local: bool = False  # read at every start of the service
    base_urls: Mapping[str, str] = {}  # defaults by setting: "pmlr_url" is BIBSCOUT_PMLR_URL
    is_rate_limited: bool = False  # if so, only one process refreshes it at a time
    refresh_interval: timedelta = timedelta(days=7)
    lifetime: timedelta | None = None  # its records expire this long after their `date_added`
    preprint_venue: str = ""  # records with this venue give way to their published versions

    def parts(self, name: str, context: FetchContext) -> Parts:
        """Return a fetch function for each part. Each part is stored, and may fail, on its own."""

    def canonical_name(self, text: str) -> str | None:
        """Return the stored spelling of a text that matches `pattern`; None if it names nothing."""
        return text.strip().lower()

    def public_name(self, name: str) -> str:
        """Return the name without anything that visitors must not see."""
        return name

    def label(self, name: str) -> str:
        """Return what people call it, such as "ICML 2026", if the name alone shows that."""
        return self.preprint_venue

    def suggestions(self, year: int) -> list[str]:
        """Return the names that complete what is typed on the Sources page."""
        return []

    def next_refresh(self, now: datetime) -> datetime:
        return now + self.refresh_interval

    def cache_key(self, name: str) -> str | None:
        """Return the key under which a command may cache the papers, or None if it may not."""
        return name


class DatedSource(Source):
    """A source that is asked for a range of days, and so can catch up on missed ones."""

    is_rate_limited = True
    refresh_interval = _DAY
    lifetime = timedelta(days=90)
    first_range: timedelta  # how far back the first fetch goes
    overlap: timedelta  # asked again each time, because the service lists papers this late
    step = timedelta(days=7)  # asked at once; a failure keeps the steps before it

    def papers(self, name: str, context: FetchContext, first: date, last: date) -> Iterator[Paper]:
        """Yield the papers of these days, both included. A later record replaces an earlier."""
        raise NotImplementedError

    def parts(self, name: str, context: FetchContext) -> Parts:
        return {"main": partial(self.fetch, name, context)}

    def fetch(self, name: str, context: FetchContext, state: FetchState) -> FetchResult:
        return self.fetch_days(name, partial(self.papers, name, context), context, state)

    def fetch_days(
        self,
        name: str,
        papers_of: Callable[[date, date], Iterator[Paper]],
        context: FetchContext,
        state: FetchState,
    ) -> FetchResult:
        today = context.now.date()
        since = today - self.first_range + _DAY
        if state:  # the day is in the future if the clock was ahead
            since = min(date.fromisoformat(state["since"]), today - self.overlap)
        start = max(since, today - _MAX_CATCH_UP)
        warnings = []
        if since < start:
            warnings.append(f"Papers of {name} from {since} to {start} were missed, and stay out.")
        since = start
        papers: dict[str, Paper] = {}
        failure = None
        try:
            while since <= today:
                until = min(since + self.step - _DAY, today)
                for paper in papers_of(since, until):
                    papers[paper.identifiers[0]] = replace(paper, date_added=today.isoformat())
                since += self.step
            since = today - self.overlap
        except SourceError as error:
            if not papers and (since == start or not state):
                raise
            failure = error
            warnings.append(f"Some papers of {name} since {since} are missing, as {error.cause}.")
        if not papers and not state:
            warnings.append(f"{name} has no papers since {start}.")
        return FetchResult(
            [paper for paper in papers.values() if not is_withdrawn(paper)],
            warnings,
            complete=failure is None,
            retry_after=failure.retry_after if failure else timedelta(),
            state={"since": since.isoformat()},
            incremental=True,
            withdrawn=list(filter(is_withdrawn, papers.values())),
        )


def all_rows(service: str, get_page: Callable[[str, int], ResultPage]) -> Iterator[Row]:
    """Yield the rows of every page. `get_page` takes a cursor and the number of rows so far."""
    cursor, received, previous = "*", 0, None
    while True:
        page = get_page(cursor, received)
        if received >= MAX_ROWS:  # not the total, because bioRxiv's can be too high
            raise SourceError(f"{service} lists over {MAX_ROWS:,} papers for a few days")
        if received < page.total and page.rows in ([], previous):
            raise SourceError(
                f"{service}'s answer stopped after {received:,} of {page.total:,} papers",
                temporary=True,
            )
        yield from page.rows
        cursor, received, previous = page.cursor, received + len(page.rows), page.rows
        if received >= page.total:
            return


def fetch_if_changed(
    url: str, read: FileReader, downloader: Downloader, state: FetchState
) -> FetchResult:
    """Download and read `url`, unless it and the other files that `read` loaded are unchanged."""
    known = state["validators"] if url in state.get("validators", {}) else {}
    if state.get("missing"):  # papers that the next whole reply must confirm as gone
        known = {}
    replies = {
        address: downloader.get_from_site(address, headers) for address, headers in known.items()
    }
    changed = {address: reply for address, reply in replies.items() if reply.changed}
    if known and not changed:
        sooner = timedelta(seconds=state["refresh_after"]) if "refresh_after" in state else None
        return FetchResult(
            [], state["warnings"], refresh_after=sooner, state=state, incremental=True
        )
    validators = {}

    def load(address: str) -> File:
        reply = changed.get(address) or downloader.get_from_site(address)
        validators[address] = reply.validators
        return File(file_name(downloader.public_url(address)), reply.data)

    result = read(url, load)
    if not result.complete:
        return result
    state = result.state | {"validators": validators, "warnings": result.warnings}
    if result.refresh_after:
        state["refresh_after"] = result.refresh_after.total_seconds()
    return replace(result, state=state)
