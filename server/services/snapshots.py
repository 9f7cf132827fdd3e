"""The catalogue's index in memory, kept in step with the database."""

import threading
from dataclasses import dataclass
from datetime import UTC, datetime

from recommender.ranking.index import Index
from seeds.merging import merge
from seeds.sample import sample_papers
from server.settings import Settings
from server.store import catalog
from server.store.catalog import Listing, Origin
from server.store.database import Database


@dataclass(frozen=True, eq=False)
class Snapshot:
    version: int
    is_sample: bool
    index: Index
    origins: dict[str, Origin]  # by paper id


class Snapshots:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._loading = threading.Lock()
        self._loaded: Snapshot | None = None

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
            return self._loaded

    def _load(self) -> Snapshot:
        with self._database.read() as db:
            state, papers = catalog.get_state(db), catalog.listed_papers(db)
            origins = catalog.origins(db)
        if not state.version:
            self._store_sample()
            return self._load()
        index = Index.build(papers, cache_dir=self._settings.cache_dir)
        return Snapshot(state.version, state.is_sample, index, origins)

    def _store_sample(self) -> None:
        listings = [Listing(work.paper, work.aliases, []) for work in merge([sample_papers()])]
        with self._database.write() as db:
            if not catalog.get_state(db).version:
                catalog.replace_catalog(db, listings, datetime.now(UTC), is_sample=True)
