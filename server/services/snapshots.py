"""The catalogue's index in memory, kept in step with the database."""

import threading
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

from recommender.ranking.index import Index, Ranking
from seeds.merging import merge
from seeds.sample import sample_papers
from server.settings import Settings
from server.store import catalog, libraries
from server.store.database import Database
from server.store.libraries import StoredLibrary

_KEPT_RANKINGS = 8  # enough for paging; memory must not grow with the number of libraries


@dataclass(frozen=True, eq=False)
class Snapshot:
    version: int
    is_sample: bool
    index: Index


class Snapshots:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._loading = threading.Lock()
        self._loaded: Snapshot | None = None
        self._ranking = lru_cache(_KEPT_RANKINGS)(self._rank)

    def at_hand(self) -> Snapshot:
        """The catalogue, or the one before it while another thread is indexing the new one."""
        return self._loaded if self._loaded and self._loading.locked() else self.latest()

    def latest(self) -> Snapshot:
        with self._database.read() as db:
            version = catalog.get_state(db).version
        if self._loaded and self._loaded.version == version:
            return self._loaded
        with self._loading:
            if not self._loaded or self._loaded.version < version:
                self._loaded = self._load()
                self.forget_rankings()
            return self._loaded

    def ranking(self, snapshot: Snapshot, library: StoredLibrary) -> Ranking:
        return self._ranking(snapshot, library)

    def forget_rankings(self) -> None:
        self._ranking.cache_clear()

    def _rank(self, snapshot: Snapshot, library: StoredLibrary) -> Ranking:
        with self._database.read() as db:
            entries = [paper for paper, _ in libraries.dated_entries(db, library.id)]
        return snapshot.index.ranking(entries)

    def _load(self) -> Snapshot:
        with self._database.read() as db:
            state, papers = catalog.get_state(db), catalog.listed_papers(db)
        if not state.version:
            self._store_sample()
            return self._load()
        index = Index.build(papers, cache_dir=self._settings.cache_dir)
        return Snapshot(state.version, state.is_sample, index)

    def _store_sample(self) -> None:
        listings = [(work.paper, work.aliases) for work in merge([sample_papers()])]
        with self._database.write() as db:
            if not catalog.get_state(db).version:
                catalog.replace_catalog(db, listings, datetime.now(UTC), is_sample=True)
