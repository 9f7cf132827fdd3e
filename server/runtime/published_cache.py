"""The published versions of stored libraries' preprints, cached in memory."""

import threading

from cachetools import LRUCache

from recommender.writing.published import Matches, find_published
from server.cache import LoadedCatalog
from server.store import libraries
from server.store.engine.database import Database
from server.store.libraries import StoredLibrary

_MOST_MATCHES = 5000  # about 30 MB


class PublishedCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._cache: LRUCache[str, tuple[object, Matches]] = LRUCache(
            _MOST_MATCHES, getsizeof=lambda kept: _size(kept[1])
        )

    def get(self, loaded: LoadedCatalog, library: StoredLibrary) -> Matches:
        inputs = loaded.stored_version, library
        with self._lock:
            kept = self._cache.get(library.id)
        if kept and kept[0] == inputs:
            return kept[1]
        with self._database.read() as db:
            entries = [entry for entry, _ in libraries.dated_entries(db, library.id)]
        matches = find_published(loaded.index, entries)
        with self._lock:
            self._cache[library.id] = inputs, matches
        return matches

    def forget(self, library_id: str) -> None:
        with self._lock:
            self._cache.pop(library_id, None)


def _size(matches: Matches) -> int:
    return min(1 + len(matches.sure) + len(matches.doubtful), _MOST_MATCHES)
