"""Fetching a source with this instance's settings, and saying how it went."""

import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from seeds.download import Downloader, SourceError
from seeds.harvest import Harvest, Memory
from seeds.names import public_name
from seeds.sources import Sites, fetch_source
from server.settings import Settings

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 2


@dataclass(frozen=True)
class Fetched:
    source: str
    harvests: dict[str, Harvest]  # the parts that came, by name
    errors: list[SourceError]  # why the others did not

    @property
    def usable(self) -> bool:
        """Whether at least one part came whole."""
        return any(harvest.complete for harvest in self.harvests.values())

    @property
    def whole(self) -> bool:
        return not self.errors and all(harvest.complete for harvest in self.harvests.values())

    @property
    def retry_after(self) -> timedelta:
        parts: list[Harvest | SourceError] = [*self.harvests.values(), *self.errors]
        return max(part.retry_after for part in parts)

    @property
    def failure(self) -> str:
        """The start of a sentence, to which the caller adds the remedy."""
        causes = dict.fromkeys(map(str, self.errors))
        return f"{public_name(self.source)} could not be loaded: {', and '.join(causes)}"

    @property
    def warnings(self) -> list[str]:
        """All that is missing, as whole sentences."""
        if not self.harvests:
            return [f"{self.failure}."]
        warnings = [warning for harvest in self.harvests.values() for warning in harvest.warnings]
        if self.errors:
            warnings.append(f"Part of {self.failure}. The rest is in use.")
        return warnings


def fetch(
    source: str,
    settings: Settings,
    memories: Mapping[str, Memory] | None = None,
    now: datetime | None = None,
    show: Callable[[str], None] = lambda _: None,
) -> Fetched:
    """Progress goes to the log, and to `show`."""
    logged_at: dict[str, float] = {}

    def progress(url: str, received: int, total: int | None) -> None:
        amount = f"{received / 1e6:.1f}" + (f" of {total / 1e6:.1f}" if total else "")
        line = f"Downloading {url.rpartition('/')[2]}: {amount} MB"
        show(line)
        last = logged_at.get(url)
        if last is None or received == total or time.monotonic() - last > _SECONDS_BETWEEN_LINES:
            logged_at[url] = time.monotonic()
            _log.info("%s", line)

    sites = Sites(
        {"icml": settings.icml_url, "neurips": settings.neurips_url, "iclr": settings.iclr_url},
        settings.pmlr_url,
        settings.arxiv_rss_url,
        settings.arxiv_api_url,
    )
    downloader = Downloader(settings.offline, progress)
    return Fetched(source, *fetch_source(source, sites, downloader, memories, now))
