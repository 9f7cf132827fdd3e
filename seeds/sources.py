"""The table of sources, and fetching a source by its name."""

import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from recommender.errors import BibscoutError
from recommender.paper import Paper
from seeds import semantic_scholar
from seeds.anthology import AnthologySource
from seeds.arxiv import ArxivSource
from seeds.biorxiv import SERVERS, BiorxivSource
from seeds.conference import CONFERENCES, ConferenceSource
from seeds.download import DisallowedError, Downloader, SourceError, robots_check
from seeds.europe_pmc import PubmedSource
from seeds.files import LocalSource, UrlSource, WebPageError
from seeds.journals import IssnSource, source_by_title
from seeds.pmlr import PmlrConferenceSource, PmlrSource
from seeds.protocol import DISALLOWED, FetchContext, FetchResult, FetchState, Source

_log = logging.getLogger(__name__)

SOURCES: tuple[Source, ...] = (
    *map(ConferenceSource, CONFERENCES),
    PmlrConferenceSource(),
    PmlrSource(),
    AnthologySource(),
    ArxivSource(),
    *map(BiorxivSource, SERVERS),
    PubmedSource(),
    IssnSource(),
    UrlSource(),
    LocalSource(),  # last, because it matches any name
)
DEFAULT_SOURCE = "icml-2026"
BASE_URLS = {setting: url for source in SOURCES for setting, url in source.base_urls.items()}
BASE_URLS |= semantic_scholar.BASE_URLS
EXAMPLE_NAMES = ", ".join(source.example for source in SOURCES if source.example)

_MAY_BE_A_JOURNAL = re.compile(r"(?!.*\.\w{2,5}$)(?!\S*[-_:]\S*$)[^\W\d_][^/\\]{1,200}")
_MAX_TITLE_LENGTH = 100
_PREPRINT_VENUES = {source.preprint_venue for source in SOURCES if source.preprint_venue}


def source_for(name: str) -> Source:
    flags = re.ASCII | re.IGNORECASE | re.DOTALL
    return next(source for source in SOURCES if re.fullmatch(source.pattern, name.strip(), flags))


def canonical_name(text: str) -> str:
    """Return a SOURCE as it is stored: a known name, a URL, or an absolute path that exists."""
    if name := source_for(text).canonical_name(text):
        return name
    raise BibscoutError(
        f"The source “{text}” is neither a file, a folder, a URL nor a known name",
        f"check the path, or use a name like {EXAMPLE_NAMES} "
        "(years start at 2019, or 2020 in the ACL Anthology)",
    )


def known_name(text: str) -> str | None:
    """Like `canonical_name`, but None for a URL, a path or anything unknown."""
    source = source_for(text)
    return source.canonical_name(text) if source.is_named else None


def public_name(name: str) -> str:
    return source_for(name).public_name(name)


def title_in(states: Mapping[str, FetchState]) -> str:
    """Return the title of a feed or a journal, once it has loaded."""
    return str(states.get("main", {}).get("title", ""))[:_MAX_TITLE_LENGTH]


def is_on_preprint_server(paper: Paper) -> bool:
    return paper.venue in _PREPRINT_VENUES


@dataclass(frozen=True)
class FetchReport:
    """The outcome of fetching every part of a source."""

    name: str
    results: dict[str, FetchResult] = field(default_factory=dict)  # by part
    errors: list[SourceError] = field(default_factory=list)  # of the parts that failed
    title: str = ""  # of the feed or the journal, from an earlier fetch

    @property
    def is_refusal(self) -> bool:
        """Whether nothing came, for a cause that shows the source to be wrong, such as a 404."""
        return not self.results and not any(error.temporary for error in self.errors)

    @property
    def any_complete(self) -> bool:
        return any(result.complete for result in self.results.values())

    @property
    def needs_retry(self) -> bool:
        """False if the parts that failed beside a good one will stay so, as after a 404."""
        is_cut_short = not all(result.complete for result in self.results.values())
        return not self.results or is_cut_short or any(error.temporary for error in self.errors)

    @property
    def retry_after(self) -> timedelta:
        parts: list[FetchResult | SourceError] = [*self.results.values(), *self.errors]
        return max(part.retry_after for part in parts)

    @property
    def cause(self) -> str:
        causes = dict.fromkeys(error.cause for error in self.errors)
        return (
            f"{self.title or public_name(self.name)} could not be loaded: {', and '.join(causes)}"
        )

    @property
    def warnings(self) -> list[str]:
        """What is missing, as whole sentences."""
        if not self.results:
            return [f"{self.cause}."]
        warnings = [warning for result in self.results.values() for warning in result.warnings]
        if self.errors:
            warnings.append(f"Part of {self.cause}. The rest is in use.")
        return warnings


class Fetcher:
    """Fetches sources. All that it asks of one service shares that service's rate limit."""

    def __init__(
        self, base_urls: Mapping[str, str], *, offline: bool, semantic_scholar_key: str = ""
    ) -> None:
        self._base_urls = base_urls
        self._key = semantic_scholar_key
        self._downloader = Downloader(offline)

    def context(self, now: datetime | None = None) -> FetchContext:
        """Return what a look-up needs."""
        return FetchContext(self._downloader, self._base_urls, now or datetime.now(UTC), self._key)

    def find_source(self, text: str, *, paths: bool = True) -> str:
        """Like `canonical_name`, but also ask Crossref for a journal of that name."""
        source = source_for(text)
        if name := (paths or not source.is_local) and source.canonical_name(text):
            return name
        if _MAY_BE_A_JOURNAL.fullmatch(title := text.strip()):
            try:
                if journal := source_by_title(title, self.context()):
                    return journal
            except SourceError as error:
                raise BibscoutError(
                    f"“{title}” is not a known name, and no journal could be looked up, as "
                    f"{error.cause}",
                    f"try again later, or use a name like {EXAMPLE_NAMES}",
                ) from None
        if paths:
            return canonical_name(text)
        raise BibscoutError(
            f"“{title[:100]}” is neither a known name, a journal nor an address",
            f"use a name like {EXAMPLE_NAMES}, or an address with its https://. "
            "Add a file with “bibscout sources add”",
        )

    def fetch(
        self,
        name: str,
        states: Mapping[str, FetchState] | None = None,
        now: datetime | None = None,
        show: Callable[[str], None] = lambda _: None,
        *,
        unattended: bool = False,
    ) -> FetchReport:
        """An unattended fetch obeys robots.txt. One that a person asks for is like a browser's.

        A journal's web page leads to the journal or its feed, which the report then names.
        """
        robots = robots_check(self._downloader) if unattended else None
        downloader = replace(self._downloader, show_progress=show, check_robots=robots)
        context = replace(self.context(now), downloader=downloader)
        report = _fetch_parts(name, states or {}, context)
        for error in report.errors:
            if isinstance(error, WebPageError):
                return _fetch_parts(error.source, {}, context)
        return report


def _fetch_parts(name: str, states: Mapping[str, FetchState], context: FetchContext) -> FetchReport:
    report = FetchReport(name, title=title_in(states))
    for part, fetch_part in source_for(name).parts(name, context).items():
        try:
            report.results[part] = _fetch_unless_disallowed(fetch_part, states.get(part, {}))
        except SourceError as error:
            report.errors.append(error)
        except BibscoutError as error:
            report.errors.append(SourceError(error.cause))
        except Exception as error:  # a bug in one reader must not stop the other sources
            _log.exception("A source could not be read.")
            cause = f"bibscout failed on its content ({type(error).__name__})"
            report.errors.append(SourceError(cause))
    return report


def _fetch_unless_disallowed(
    fetch: Callable[[FetchState], FetchResult], state: FetchState
) -> FetchResult:
    """A disallowed part that has loaded before is no failure: it stays as it is, and is marked."""
    state = {key: value for key, value in state.items() if key != DISALLOWED}
    try:
        return fetch(state)
    except DisallowedError:
        if not state:
            raise
        marked = state | {DISALLOWED: True}
        return FetchResult(
            [], state.get("warnings", []), state=marked, incremental=True, skipped=True
        )
