"""One bibscout: its settings, its database and what it holds in memory."""

import secrets
from datetime import UTC, datetime
from functools import cached_property

from server.errors import StorageError
from server.services.embeddings import Embeddings
from server.services.rankings import Rankings
from server.services.snapshots import Snapshots
from server.settings import Settings
from server.store.database import Database


def now() -> datetime:
    return datetime.now(UTC)


class Instance:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        try:
            settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise self._unusable_folder(error) from None
        self.database = Database(settings.data_dir / "bibscout.sqlite")
        self.snapshots = Snapshots(self.database, settings)
        self.embeddings = Embeddings(self.database, settings)
        self.rankings = Rankings(self.database, settings, self.embeddings)
        self.activity = ""  # what a slow job is doing, for pages to show

    def embed_new_papers(self) -> None:
        if self.settings.semantic:
            self.embeddings.catch_up(self.snapshots.latest())

    @cached_property
    def secret_key(self) -> str:
        if self.settings.secret_key:
            return self.settings.secret_key.get_secret_value()
        path = self.settings.data_dir / "secret-key"
        try:
            with self.database.write():  # as a lock, so that two first starts agree on one key
                if not path.exists() or not path.stat().st_size:
                    path.touch(mode=0o600)
                    path.write_text(secrets.token_urlsafe(32), encoding="utf-8")
                return path.read_text(encoding="utf-8").strip()
        except OSError as error:
            raise self._unusable_folder(error) from None

    def _unusable_folder(self, error: OSError) -> StorageError:
        return StorageError(
            f"The data folder {self.settings.data_dir} cannot be used ({error.strerror}); "
            "set BIBSCOUT_DATA_DIR to a folder that you can write to."
        )
