"""Fetching a SOURCE."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from recommender.errors import BibscoutError, cause_of
from seeds.arxiv import Arxiv
from seeds.bibliography import ICML_VOLUMES, pmlr_address
from seeds.conference_site import list_address
from seeds.download import Downloader, SourceError
from seeds.files import read_any, read_local, read_remote, read_volume
from seeds.harvest import Harvest, Memory
from seeds.names import is_arxiv, is_local, is_url

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sites:
    """The base address of each outside service."""

    conferences: Mapping[str, str]
    pmlr: str
    arxiv_rss: str
    arxiv_api: str


def fetch_source(
    source: str,
    sites: Sites,
    downloader: Downloader,
    memories: Mapping[str, Memory] | None = None,
    now: datetime | None = None,
) -> tuple[dict[str, Harvest], list[SourceError]]:
    """The parts of a source that could be fetched, by name, and why the others could not.

    Each part is enough without the others.
    """
    harvests, errors = {}, []
    for part, fetch in _parts(source, sites, downloader, now or datetime.now(UTC)).items():
        try:
            harvests[part] = fetch((memories or {}).get(part, {}))
        except SourceError as error:
            errors.append(error)
        except BibscoutError as error:
            errors.append(SourceError(cause_of(error)))
        except Exception as error:  # a reply that nobody foresaw must not stop the other sources
            _log.exception("A source could not be read.")
            errors.append(SourceError(f"bibscout failed on its content ({type(error).__name__})"))
    return harvests, errors


def _parts(
    source: str, sites: Sites, downloader: Downloader, now: datetime
) -> dict[str, Callable[[Memory], Harvest]]:
    if is_local(source):
        return {"main": lambda _: read_local(Path(source))}
    if is_url(source):
        return {"main": partial(read_remote, source, read_any, downloader)}
    if is_arxiv(source):
        arxiv = Arxiv(source.partition(":")[2], sites.arxiv_rss, sites.arxiv_api, downloader)
        return {"main": partial(arxiv.news, now)}
    parts: dict[str, Callable[[Memory], Harvest]] = {}
    kind, _, number = source.partition("-")
    if volume := (int(number) if kind == "pmlr" else ICML_VOLUMES.get(source)):
        address = pmlr_address(sites.pmlr, volume)
        parts["pmlr"] = partial(read_remote, address, read_volume, downloader)
    if kind in sites.conferences:
        address = list_address(sites.conferences[kind], source)
        parts["site"] = partial(read_remote, address, read_any, downloader)
    return parts
