"""One bibscout: its settings, its database and what it holds in memory."""

import base64
import hmac
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from cryptography.fernet import Fernet

from server.backup import back_up_before_upgrade, remove_old_backups
from server.cache import CatalogLoader, RankingCache
from server.data_folder import load_secret_key, open_database
from server.embeddings import EmbeddingWorker
from server.maps import MapFiles
from server.settings import Settings
from server.store.engine.migrate import migrate


def now() -> datetime:
    return datetime.now(UTC)


class Instance:
    def __init__(self, settings: Settings, clock: Callable[[], datetime] = now) -> None:
        self.settings = settings
        self.now = clock
        self.database = open_database(settings)
        self.secret_key = load_secret_key(settings, self.database)
        migrate(self.database, partial(back_up_before_upgrade, settings))
        self.remove_old_backups()
        self.catalog = CatalogLoader(self.database, settings)
        self.embeddings = EmbeddingWorker(self.database, settings)
        self.rankings = RankingCache(self.database, settings, self.embeddings)
        self.maps = MapFiles(settings, self.catalog)
        self.fetcher = settings.fetcher()
        self.activity = ""  # what a slow job is doing, for pages to show

    def cipher(self, purpose: bytes) -> Fernet:
        """For secrets at rest. Each purpose has a key of its own, which is not in the database."""
        derived = hmac.digest(self.secret_key.encode(), purpose, "sha256")
        return Fernet(base64.urlsafe_b64encode(derived))

    def remove_old_backups(self) -> None:
        remove_old_backups(self.settings, self.now())

    def follow_catalog(self) -> None:
        """Index a catalogue that another process has stored, before a request needs it."""
        self.catalog.latest().index.search.prepare()

    def make_maps(self) -> None:
        self.maps.make_wanted()

    def embed_new_papers(self) -> None:
        if self.settings.semantic:
            latest = self.catalog.latest()
            self.embeddings.embed_new(latest.version, partial(self.rankings.shortlist, latest))
