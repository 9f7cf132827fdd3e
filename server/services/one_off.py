"""The catalogue for one run of `bibscout rank`."""

import json
import logging
import time
from collections.abc import Sequence

from recommender.caching import write_cache
from recommender.errors import BibscoutError
from recommender.paper import Paper
from seeds.merging import merge
from seeds.sample import SAMPLE_SOURCE, sample_papers
from seeds.sources import canonical_source, is_named
from server.services.downloads import failure, fetch
from server.settings import Settings

_log = logging.getLogger(__name__)

_FRESH_SECONDS = 7 * 24 * 3600
_KEPT_SOURCES = 16
_REMEDY = "try again later, or name a file, a URL or “sample” with --catalog"


def given_papers(settings: Settings, given: Sequence[str]) -> list[Paper]:
    """The merged papers of these sources alone. The database is not touched."""
    lists = [papers for source in dict.fromkeys(given) for papers in _parts(settings, source)]
    return [work.paper for work in merge(lists)]


def stored_papers(settings: Settings) -> list[Paper]:
    """The service's catalogue, which is downloaded first if it has no real papers yet."""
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


def _parts(settings: Settings, given: str) -> list[list[Paper]]:
    if given == SAMPLE_SOURCE:
        return [sample_papers()]
    source = canonical_source(given)
    path = settings.cache_dir / "sources" / f"{source if is_named(source) else 'none'}.json"
    try:
        kept = [list(map(Paper.from_record, part)) for part in json.loads(path.read_bytes())]
        if time.time() - path.stat().st_mtime < _FRESH_SECONDS:
            return kept
    except (OSError, ValueError, TypeError):
        kept = []

    harvests, causes = fetch(source, settings)
    if not harvests and not kept:
        raise BibscoutError(f"{failure(source, causes)}; {_REMEDY}.")
    if causes:
        used = "The rest" if harvests else "The last download"
        _log.warning(
            "%s%s. %s is used.", "Part of " * bool(harvests), failure(source, causes), used
        )
    for harvest in harvests.values():
        for warning in harvest.warnings:
            _log.warning("%s", warning)
    parts = [harvest.papers for harvest in harvests.values()]
    if is_named(source) and any(harvest.complete for harvest in harvests.values()):
        records = [[paper.to_record() for paper in part] for part in parts]
        write_cache(path, json.dumps(records).encode(), keep=_KEPT_SOURCES)
    return parts or kept
