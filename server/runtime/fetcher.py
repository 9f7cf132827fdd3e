"""Fetching a source with this instance's settings."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from recommender.errors import BibscoutError
from seeds.download import Downloader, SourceError, Throttle
from seeds.protocol import FetchContext, FetchResult, FetchState
from seeds.robots import fetch_unless_disallowed, robots_check
from seeds.sources import BASE_URLS, SOURCES, public_name, source_for
from server.settings import Settings

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FetchReport:
    """The outcome of fetching every part of a source."""

    name: str
    results: dict[str, FetchResult] = field(default_factory=dict)  # by part
    errors: list[SourceError] = field(default_factory=list)  # of the parts that failed

    @property
    def any_complete(self) -> bool:
        return any(result.complete for result in self.results.values())

    @property
    def all_complete(self) -> bool:
        return not self.errors and all(result.complete for result in self.results.values())

    @property
    def retry_after(self) -> timedelta:
        parts: list[FetchResult | SourceError] = [*self.results.values(), *self.errors]
        return max(part.retry_after for part in parts)

    @property
    def cause(self) -> str:
        causes = dict.fromkeys(error.cause for error in self.errors)
        return f"{public_name(self.name)} could not be loaded: {', and '.join(causes)}"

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
    """Fetches sources. All its fetches of one kind of source share that kind's rate limit."""

    def __init__(self, settings: Settings) -> None:
        self._offline = settings.offline
        self._base_urls = settings.model_dump(include=set(BASE_URLS))
        self._throttles = {source: Throttle(source.seconds_between_requests) for source in SOURCES}

    def fetch(
        self,
        name: str,
        states: Mapping[str, FetchState] | None = None,
        now: datetime | None = None,
        show: Callable[[str], None] = lambda _: None,
        *,
        unattended: bool = False,
    ) -> FetchReport:
        """An unattended fetch obeys robots.txt. One that a person asks for is like a browser's."""
        source, report = source_for(name), FetchReport(name)
        robots = robots_check(Downloader(self._offline, show, Throttle(0))) if unattended else None
        downloader = Downloader(self._offline, show, self._throttles[source], check_robots=robots)
        context = FetchContext(downloader, self._base_urls, now or datetime.now(UTC))
        for part, fetch_part in source.parts(name, context).items():
            try:
                state = (states or {}).get(part, {})
                report.results[part] = fetch_unless_disallowed(fetch_part, state)
            except SourceError as error:
                report.errors.append(error)
            except BibscoutError as error:
                report.errors.append(SourceError(error.cause))
            except Exception as error:  # a bug in one reader must not stop the other sources
                _log.exception("A source could not be read.")
                cause = f"bibscout failed on its content ({type(error).__name__})"
                report.errors.append(SourceError(cause))
        return report
