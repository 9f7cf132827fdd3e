"""Loading the catalogue and its index for a command that runs without the service."""

import hashlib
import json
import logging
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from recommender.caching import keep_latest, write_cache
from recommender.counts import Counts
from recommender.embeddings import Embedder, EmbeddingModel, Embeddings
from recommender.errors import BibscoutError
from recommender.index import CatalogIndex
from recommender.paper import Paper
from seeds.merging import merge
from seeds.protocol import FetchResult
from seeds.sample import SAMPLE_SOURCE, sample_papers
from seeds.sources import Fetcher, FetchReport, canonical_name, source_for
from server.instance import Instance
from server.services import refreshing
from server.settings import Settings
from server.store import catalog

_log = logging.getLogger(__name__)

_T = TypeVar("_T")

_EARLY_SECONDS = 3600  # a daily run starts a little less than a day after the last one's download
_READER_VERSION = 2  # raise it when the same files would give other papers
_REMEDY = "name a file, a URL or “sample” that can be read with --catalog, or try again later"


def load_index(
    settings: Settings, sources: Sequence[str], *, skips_failed: bool = False
) -> CatalogIndex:
    """Index the given sources or, if there are none, the service's catalogue.

    If it `skips_failed`, a source that fails gives only a warning, as long as another one works.
    """
    return _given_index(settings, sources, skips_failed) if sources else _stored_index(settings)


def load_embeddings(settings: Settings) -> Embeddings:
    def show(done: int, total: int) -> None:
        _log.info("Embedding: %s of %s texts.", f"{done:,}", f"{total:,}")

    model = EmbeddingModel(settings.semantic_model, offline=settings.offline)
    embedder = Embedder(model, settings.index_dir / "vectors", show)
    return Embeddings(embedder, embedder)


def _stored_index(settings: Settings) -> CatalogIndex:
    """Read the service's catalogue, fetching its sources first if it has no real papers."""
    instance = Instance(settings)
    try:
        with instance.database.read() as db:
            state = catalog.get_state(db)
        if state.is_sample or not state.version:
            refreshing.load_first_papers(instance, _REMEDY)
        return instance.catalog.latest().index
    finally:
        instance.database.close()


def _given_index(settings: Settings, given: Sequence[str], skips_failed: bool) -> CatalogIndex:
    """Fetch the sources or read them from the cache, without opening the database."""
    names = _for_each(dict.fromkeys(given), _name_of, skips_failed)
    key = _cache_key(names)
    folder = settings.index_dir / "given" / (key or "last")
    cached = Counts.load(folder / "counts.npz") if key else None
    counts, (fetched_at, warnings) = cached or (None, (0, []))
    age = time.time() - fetched_at + _EARLY_SECONDS
    if not counts or any(
        age >= source_for(name).refresh_interval.total_seconds() for name in names
    ):
        try:
            papers, warnings, complete = _fetch_and_merge(settings, names, skips_failed)
        except BibscoutError as error:
            if not counts:
                raise
            warnings = [f"{error.cause}. The last download is used."]
        else:
            if not papers:
                raise BibscoutError("The catalogue has no papers", "give it a source that has some")
            counts = Counts.of(papers)
            if key and complete:
                counts.save(folder / "counts.npz", [time.time(), warnings])
    _warn(warnings)
    keep_latest(folder, 12)
    return CatalogIndex(counts, folder)


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        _log.warning("%s", warning)


def _for_each(sources: Iterable[str], step: Callable[[str], _T], skips_failed: bool) -> list[_T]:
    results, errors = [], []
    for source in sources:
        try:
            results.append(step(source))
        except BibscoutError as error:
            if not skips_failed:
                raise
            errors.append(error)
    if not results:
        raise errors[0]
    _warn([f"{error.cause}. The other sources are used." for error in errors])
    return results


def _name_of(source: str) -> str:
    return source if source == SAMPLE_SOURCE else canonical_name(source)


def _fetch_and_merge(
    settings: Settings, names: list[str], skips_failed: bool
) -> tuple[list[Paper], list[str], bool]:
    """Return the papers, the warnings, and whether every source gave a complete part."""
    fetcher = settings.fetcher()

    def fetch(name: str) -> FetchReport:
        if name == SAMPLE_SOURCE:
            return FetchReport(name, {name: FetchResult(sample_papers())})
        if len(names) > 1 and source_for(name).is_named:
            report = _fetch_when_due(fetcher, name, settings.index_dir / "downloads")
        else:
            report = fetcher.fetch(name)
        if not report.results:
            raise BibscoutError(report.cause, _REMEDY)
        return report

    reports = _for_each(names, fetch, skips_failed)
    lists = [result.papers for report in reports for result in report.results.values()]
    warnings = [warning for report in reports for warning in report.warnings]
    complete = len(reports) == len(names) and all(report.any_complete for report in reports)
    return [work.paper for work in merge(lists)], warnings, complete


def _fetch_when_due(fetcher: Fetcher, name: str, folder: Path) -> FetchReport:
    """Beside a source that changes daily, a conference is still downloaded only once a week."""
    path = folder / f"{_cache_key([name])}.json"
    with suppress(OSError, ValueError, TypeError):  # missing or damaged
        fetched_at, warnings, parts = json.loads(path.read_bytes())
        age = time.time() - fetched_at + _EARLY_SECONDS
        if 0 < age < source_for(name).refresh_interval.total_seconds():
            results = {
                part: FetchResult(list(map(Paper.from_record, parts[part]))) for part in parts
            }
            return FetchReport(name, results | {"": FetchResult([], warnings)})
    report = fetcher.fetch(name)
    if not report.needs_retry:
        parts = {
            part: [paper.to_record() for paper in result.papers]
            for part, result in report.results.items()
        }
        write_cache(path, json.dumps([time.time(), report.warnings, parts]).encode())
        keep_latest(path, 24)
    return report


def _cache_key(names: list[str]) -> str | None:
    keys = [None if name == SAMPLE_SOURCE else source_for(name).cache_key(name) for name in names]
    if None in keys:
        return None
    return hashlib.sha256(repr((_READER_VERSION, keys)).encode()).hexdigest()[:32]
