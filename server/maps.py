"""Conference maps, made in the background once a page has asked for them, and kept as files."""

import hashlib
import logging
from pathlib import Path

import numpy as np

from recommender.arrays import Mask
from recommender.atomic_write import atomic_write
from recommender.conference.map import MIN_PAPERS, PaperMap, make_map
from server.cache import CatalogLoader, LoadedCatalog
from server.settings import Settings
from server.store.catalog_history import CatalogVersion

_log = logging.getLogger(__name__)


def papers_of(loaded: LoadedCatalog, venue: str) -> Mask:
    """No venue means the whole catalogue."""
    if not venue:
        return np.ones(len(loaded.index.papers), bool)
    return loaded.index.search.where("venue", venue.__eq__)


class MapFiles:
    def __init__(self, settings: Settings, catalog: CatalogLoader) -> None:
        self._folder, self._catalog = settings.index_dir / "maps", catalog
        self._wanted: set[str] = set()
        self._failed: dict[str, CatalogVersion] = {}  # not tried again until the catalogue changes

    def read(self, venue: str) -> PaperMap | None:
        """It may have been made from the venue's earlier papers."""
        try:
            return PaperMap.from_json(self._path(venue).read_bytes())
        except (OSError, ValueError, TypeError):
            return None

    def request(self, loaded: LoadedCatalog, venue: str) -> bool:
        """Leaves a new map to `make_wanted`. False if that has failed for these papers."""
        if self._failed.get(venue) == loaded.stored_version:
            return False
        self._wanted.add(venue)
        return True

    def make_wanted(self) -> None:
        for venue in list(self._wanted):
            loaded = self._catalog.latest()
            try:
                self._make(loaded, venue)
            except Exception:  # or every visit would start it again
                _log.exception("The map of %s could not be made.", venue or "all papers")
                self._failed[venue] = loaded.stored_version
            self._wanted.discard(venue)

    def _make(self, loaded: LoadedCatalog, venue: str) -> None:
        rows = np.flatnonzero(papers_of(loaded, venue))
        if len(rows) < MIN_PAPERS:  # its source was removed meanwhile
            return
        made = make_map(loaded.index, rows)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with atomic_write(self._path(venue)) as stream:
            stream.write(made.to_json())

    def _path(self, venue: str) -> Path:
        return self._folder / f"{hashlib.sha256(venue.encode()).hexdigest()[:16]}.json"
