"""Loading the catalogue and its index for a command that runs without the service."""

import hashlib
import logging
import time
from collections.abc import Sequence

from recommender.errors import BibscoutError
from recommender.index.embedding_model import EmbeddingModel
from recommender.index.embeddings import Embedder, Embeddings
from recommender.index.segment_store import Manifest, SegmentStore
from recommender.paper import Paper
from recommender.ranking.index import Index
from seeds.merging import merge
from seeds.sample import SAMPLE_SOURCE, sample_papers
from seeds.sources import Fetcher, canonical_name, source_for
from server.settings import Settings
from server.store.checkpoint_file import peek_checkpoint

_log = logging.getLogger(__name__)

_READER_VERSION = 2  # raise it when the same files would give other papers
_REMEDY = "name a file, a URL or “sample” that can be read with --catalog, or try again later"


def load_index(settings: Settings, sources: Sequence[str]) -> Index:
    """Index the given sources or, if there are none, the service's catalogue."""
    return _given_index(settings, sources) if sources else _stored_index(settings)


def load_embeddings(settings: Settings) -> Embeddings:
    def show(done: int, total: int) -> None:
        _log.info("Embedding: %s of %s texts.", f"{done:,}", f"{total:,}")

    model = EmbeddingModel(settings.semantic_model, offline=settings.offline)
    embedder = Embedder(model, settings.cache_dir / "vectors", show)
    return Embeddings(embedder, embedder)


def _stored_index(settings: Settings) -> Index:
    """Read the service's catalogue, fetching its sources first if it has no real papers."""
    checkpoint = None if settings.database_url else peek_checkpoint(settings.data_dir)
    cached = SegmentStore(settings.index_dir).load() if checkpoint else None
    if cached and cached.state == checkpoint:
        return Index.of_segments(cached.parts)
    # Imported here because ranking with a current index should not wait for these modules.
    from server.instance import Instance
    from server.services import refreshing
    from server.store import catalog

    instance = Instance(settings)
    try:
        with instance.database.read() as db:
            state = catalog.get_state(db)
        if state.is_sample or not state.version:
            refreshing.load_first_papers(instance, _REMEDY)
        return instance.snapshots.latest().index
    finally:
        instance.database.close()


def _given_index(settings: Settings, given: Sequence[str]) -> Index:
    """Fetch the sources or read them from the cache, without opening the database."""
    names = [
        text if text == SAMPLE_SOURCE else canonical_name(text) for text in dict.fromkeys(given)
    ]
    key = _cache_key(names)
    store = SegmentStore.for_key(settings.cache_dir, key) if key else SegmentStore(None)
    cached = store.load()
    age = time.time() - cached.state["fetched_at"] if cached else 0
    if cached and all(age < source_for(name).refresh_interval.total_seconds() for name in names):
        return _with_warnings(cached, cached.state["warnings"])
    try:
        papers, warnings, complete = _fetch_and_merge(
            Fetcher(settings.base_urls, offline=settings.offline), names
        )
    except BibscoutError as error:
        if not cached:
            raise
        return _with_warnings(cached, [f"{error.cause}. The last download is used."])
    if not (key and complete and papers):
        _warn(warnings)
        return Index.build(papers, cache_dir=settings.cache_dir)
    with store.locked():
        manifest = store.fill(papers, {"fetched_at": time.time(), "warnings": warnings})
    return _with_warnings(manifest, warnings)


def _with_warnings(manifest: Manifest, warnings: list[str]) -> Index:
    _warn(warnings)
    return Index.of_segments(manifest.parts)


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        _log.warning("%s", warning)


def _fetch_and_merge(fetcher: Fetcher, names: list[str]) -> tuple[list[Paper], list[str], bool]:
    """Return the papers, the warnings, and whether every source gave a complete part."""
    lists, warnings, complete = [], [], True
    for name in names:
        if name == SAMPLE_SOURCE:
            lists.append(sample_papers())
            continue
        report = fetcher.fetch(name)
        if not report.results:
            raise BibscoutError(report.cause, _REMEDY)
        lists += [result.papers for result in report.results.values()]
        warnings += report.warnings
        complete &= report.any_complete
    return [work.paper for work in merge(lists)], warnings, complete


def _cache_key(names: list[str]) -> str | None:
    keys = [None if name == SAMPLE_SOURCE else source_for(name).cache_key(name) for name in names]
    if None in keys:
        return None
    return hashlib.sha256(repr((_READER_VERSION, keys)).encode()).hexdigest()[:32]
