"""Libraries' profiles on disk, so that a restart or a new catalogue need not start afresh."""

import contextlib

from recommender.profile.cache import ProfileCache
from server.settings import Settings
from server.store import libraries
from server.store.engine.database import Database

_MIN_ENTRIES = 100  # a smaller library's terms are counted about as fast as a file is read


class KeptProfiles:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._folder = settings.cache_dir / "profiles"

    def load(self, library_id: str) -> ProfileCache:
        return ProfileCache(self._folder / library_id)

    def save(self, library_id: str, cache: ProfileCache, entries: int) -> None:
        if entries < _MIN_ENTRIES:
            self.forget(library_id)  # it may have been larger
        else:
            cache.save(self._folder / library_id)

    def forget(self, library_id: str) -> None:
        with contextlib.suppress(OSError):
            (self._folder / library_id).unlink()

    def forget_deleted(self) -> None:
        """For libraries that were deleted on another machine, or while they were being ranked."""
        if kept := {path.name for path in self._folder.glob("*") if not path.suffix}:
            with self._database.read() as db:
                stored = {library.id for library in libraries.all_libraries(db)}
            for library_id in kept - stored:
                self.forget(library_id)
