"""Conference maps, made in the background once a page has asked for them, and kept as files."""

import hashlib
import logging
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from recommender.caching import map_arrays, save_arrays
from recommender.index.arrays import Mask
from recommender.overview.layout import make_map, map_digest
from recommender.overview.paper_map import PaperMap
from server.runtime.catalog_cache import Snapshot, SnapshotLoader
from server.settings import Settings
from server.store.catalog_history import Checkpoint

_log = logging.getLogger(__name__)

_VERSION = 1  # raise it when the same papers would give another map
_IN_MEMORY = 32


@dataclass(frozen=True)
class MapState:
    map: PaperMap | None  # until a new one is made, that of the venue's earlier papers
    checked: Checkpoint | None = None  # the catalogue that the job last did this venue for
    has_failed: bool = False


def papers_of(snapshot: Snapshot, venue: str) -> Mask:
    """No venue means the whole catalogue."""
    if not venue:
        return np.ones(len(snapshot.index.papers), bool)
    return snapshot.index.search.where("venue", venue.__eq__)


class MapCache:
    def __init__(self, settings: Settings, snapshots: SnapshotLoader) -> None:
        self._folder, self._snapshots = settings.cache_dir / "maps", snapshots
        self._lock = threading.Lock()
        self._states: LRUCache[str, MapState] = LRUCache(_IN_MEMORY)
        self._wanted: list[str] = []

    def get(self, snapshot: Snapshot, venue: str) -> MapState:
        """Never waits. A map that is missing or may be out of date is left to `make_wanted`."""
        with self._lock:
            state = self._states[venue] = self._states.get(venue) or MapState(self._read(venue))
            if state.checked != snapshot.checkpoint and venue not in self._wanted:
                self._wanted.append(venue)
            return state

    def make_wanted(self) -> None:
        """One thread calls this."""
        while self._wanted:
            venue, snapshot = self._wanted[0], self._snapshots.latest()
            try:
                state = MapState(self._up_to_date(snapshot, venue), snapshot.checkpoint)
            except Exception:  # or every run of the job would try it again
                _log.exception("The map of %s could not be made.", venue or "the catalogue")
                state = MapState(None, snapshot.checkpoint, has_failed=True)
            with self._lock:
                self._states[venue] = state
                self._wanted.remove(venue)

    def _up_to_date(self, snapshot: Snapshot, venue: str) -> PaperMap | None:
        corpus, rows = snapshot.index.corpus, np.flatnonzero(papers_of(snapshot, venue))
        if not len(rows):  # its source was removed meanwhile
            return None
        digest = map_digest(corpus, rows)
        if (stored := self._read(venue)) and stored.digest == digest:
            return stored
        with self._lock:
            held = self._states.get(venue, MapState(None)).map
        made = held if held and held.digest == digest else make_map(corpus, rows, digest)
        save_arrays(self._path(venue), made.to_arrays())
        return made

    def _read(self, venue: str) -> PaperMap | None:
        try:
            return PaperMap.from_arrays(map_arrays(self._path(venue), is_replaced=True))
        except (OSError, ValueError):
            return None

    def _path(self, venue: str) -> Path:
        return self._folder / f"{hashlib.sha256(venue.encode()).hexdigest()[:16]}-{_VERSION}.map"
