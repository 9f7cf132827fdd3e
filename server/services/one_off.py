"""Ranking for one run of a command."""

import hashlib
import json
import logging
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from recommender.caching import write_cache
from recommender.errors import BibscoutError, cause_of
from recommender.paper import Paper
from recommender.ranking.index import Index
from recommender.semantic.model import Model
from recommender.semantic.scorer import SemanticScorer
from recommender.semantic.vectors import Vectors
from seeds.arxiv import BETWEEN_LOOKS
from seeds.files import local_fingerprint
from seeds.merging import merge
from seeds.names import canonical_source, is_arxiv, is_local, is_named
from seeds.sample import SAMPLE_SOURCE, sample_papers
from server.services.downloads import fetch
from server.settings import Settings

_log = logging.getLogger(__name__)

_READER_VERSION = 1  # raise it when the same files would give other papers
_FRESH_FOR = timedelta(days=7)
_KEPT_CATALOGS = 4
_REMEDY = "name a file, a URL or “sample” that can be read with --catalog, or try again later"


def load_index(settings: Settings, sources: Sequence[str]) -> Index:
    """Of the given sources alone, or else of the service's catalogue."""
    papers = _given_papers(settings, sources) if sources else _stored_papers(settings)
    return Index.build(papers, cache_dir=settings.cache_dir)


def semantic_scorer(settings: Settings, index: Index) -> SemanticScorer:
    def show(done: int, total: int) -> None:
        _log.info("Embedding: %s of %s texts.", f"{done:,}", f"{total:,}")

    model = Model(settings.semantic_model, offline=settings.offline)
    vectors = Vectors(model, settings.cache_dir / "vectors", show)
    return SemanticScorer(vectors.of(index.papers), vectors)


def _stored_papers(settings: Settings) -> list[Paper]:
    """They are downloaded first if there are no real ones yet."""
    # Imported here because ranking given sources should not wait for the database's modules.
    from server.services import sources
    from server.services.instance import Instance
    from server.store import catalog

    instance = Instance(settings)
    try:
        with instance.database.read() as db:
            state = catalog.get_state(db)
        if state.is_sample or not state.version:
            sources.load_first_papers(instance, _REMEDY)
        with instance.database.read() as db:
            return catalog.listed_papers(db)
    finally:
        instance.database.close()


def _given_papers(settings: Settings, given: Sequence[str]) -> list[Paper]:
    """The database is not touched."""
    sources = [
        one if one == SAMPLE_SOURCE else canonical_source(one) for one in dict.fromkeys(given)
    ]
    path = _cache_path(settings, sources)
    kept, age = _read_cache(path)
    fresh_for = BETWEEN_LOOKS if any(map(is_arxiv, sources)) else _FRESH_FOR
    if kept and age < fresh_for.total_seconds():
        papers, warnings = kept
    else:
        try:
            papers, warnings, complete = _fetch_and_merge(settings, sources)
        except BibscoutError as error:
            if not kept:
                raise
            papers, warnings = (
                kept[0],
                [f"{cause_of(error)}. The last download is used."],
            )
        else:
            if path and complete:
                content = {"papers": [one.to_record() for one in papers], "warnings": warnings}
                write_cache(path, json.dumps(content).encode(), keep=_KEPT_CATALOGS)
    for warning in warnings:
        _log.warning("%s", warning)
    return papers


def _fetch_and_merge(settings: Settings, sources: list[str]) -> tuple[list[Paper], list[str], bool]:
    """The papers, the warnings, and whether every source came whole in at least one part."""
    lists, warnings, complete = [], [], True
    for source in sources:
        if source == SAMPLE_SOURCE:
            lists.append(sample_papers())
            continue
        fetched = fetch(source, settings)
        if not fetched.harvests:
            raise BibscoutError(f"{fetched.failure}; {_REMEDY}.")
        lists += [harvest.papers for harvest in fetched.harvests.values()]
        warnings += fetched.warnings
        complete &= fetched.usable
    return [work.paper for work in merge(lists)], warnings, complete


def _cache_path(settings: Settings, sources: list[str]) -> Path | None:
    """Files are known by their content and names by themselves. A URL is fetched every time."""
    if not all(one != SAMPLE_SOURCE and (is_named(one) or is_local(one)) for one in sources):
        return None
    parts = [one if is_named(one) else local_fingerprint(one) for one in sources]
    key = hashlib.sha256(repr((_READER_VERSION, parts)).encode()).hexdigest()[:32]
    return settings.cache_dir / "catalogs" / f"{key}.json"


def _read_cache(path: Path | None) -> tuple[tuple[list[Paper], list[str]] | None, float]:
    try:
        if path:
            content = json.loads(path.read_bytes())
            papers = list(map(Paper.from_record, content["papers"]))
            return (papers, content["warnings"]), time.time() - path.stat().st_mtime
    except (OSError, ValueError, TypeError, KeyError):
        pass  # missing or damaged
    return None, 0
