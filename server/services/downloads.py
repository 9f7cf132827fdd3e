"""Fetching a source with this instance's settings, and saying how it goes."""

import logging
import time
from collections.abc import Callable

from seeds.download import Downloader
from seeds.harvest import Harvest
from seeds.sources import Sites, fetch_source
from server.settings import Settings

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 2


def fetch(
    source: str, settings: Settings, show: Callable[[str], None] = lambda _: None
) -> tuple[dict[str, Harvest], list[str]]:
    """As `fetch_source`. Progress goes to the log, and to `show`."""
    logged_at: dict[str, float] = {}

    def progress(url: str, received: int, total: int | None) -> None:
        amount = f"{received / 1e6:.1f}" + (f" of {total / 1e6:.1f}" if total else "")
        line = f"Downloading {url.rpartition('/')[2]}: {amount} MB"
        show(line)
        last = logged_at.get(url)
        if last is None or received == total or time.monotonic() - last > _SECONDS_BETWEEN_LINES:
            logged_at[url] = time.monotonic()
            _log.info("%s", line)

    sites = Sites(icml=settings.icml_url, pmlr=settings.pmlr_url)
    return fetch_source(source, sites, Downloader(settings.offline, progress))


def failure(source: str, causes: list[str]) -> str:
    """The start of a sentence, to which the caller adds the remedy."""
    return f"{source} could not be loaded: {', and '.join(causes)}"
