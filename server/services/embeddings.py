"""Embeddings, computed in the background. Until a library's are ready, TF-IDF ranks it alone.

Each process keeps up by itself, so machines need no shared disk.
"""

import logging
import shutil
import time
from collections.abc import Callable

from recommender.errors import ModelUnavailableError
from recommender.ranking.arrays import Floats
from recommender.semantic.model import Model
from recommender.semantic.scorer import SemanticScorer
from recommender.semantic.vectors import Vectors
from server.services.snapshots import Snapshot
from server.settings import Settings
from server.store import libraries
from server.store.database import Database
from server.store.libraries import StoredLibrary

_log = logging.getLogger(__name__)

_RETRY_SECONDS = 600


class Embeddings:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        # Each library's vectors are kept apart, so that they can be deleted with it.
        self._library_folders = settings.cache_dir / "library-vectors"
        self._model: Model | None = None
        self._retry_at = 0.0
        self._catalog: tuple[Snapshot, Floats] | None = None
        self._ready_revisions: dict[str, int] = {}
        self.status = ""  # progress, or why there is none, for pages to show

    def is_ready(self, snapshot: Snapshot, library: StoredLibrary) -> bool:
        return (
            self._catalog is not None
            and self._catalog[0] is snapshot
            and self._ready_revisions.get(library.id) == library.revision
        )

    def scorer(self, snapshot: Snapshot, library: StoredLibrary) -> SemanticScorer | None:
        catalog = self._catalog
        if not (self._model and catalog and catalog[0] is snapshot):
            return None
        return SemanticScorer(catalog[1], Vectors(self._model, self._library_folders / library.id))

    def catch_up(self, snapshot: Snapshot) -> None:
        """Embed what is new in the catalogue and in every library. One thread calls this."""
        model = self._load_model()
        if model is None:
            return
        if self._catalog is None or self._catalog[0] is not snapshot:
            folder = self._settings.cache_dir / "vectors"
            vectors = Vectors(model, folder, self._progress("the catalogue"))
            self._catalog = snapshot, vectors.of(snapshot.index.papers)
        held = {*self._ready_revisions, *(one.name for one in self._library_folders.glob("*"))}
        with self._database.read() as db:
            found = libraries.all_libraries(db)
        for deleted_elsewhere in held - {library.id for library in found}:
            self.forget(deleted_elsewhere)
        for library in found:
            if self._ready_revisions.get(library.id) != library.revision:
                self._embed_library(model, library)
        self.status = ""

    def forget(self, library_id: str) -> None:
        self._ready_revisions.pop(library_id, None)
        shutil.rmtree(self._library_folders / library_id, ignore_errors=True)

    def _embed_library(self, model: Model, library: StoredLibrary) -> None:
        with self._database.read() as db:
            entries = [entry for entry, _ in libraries.dated_entries(db, library.id)]
        Vectors(model, self._library_folders / library.id, self._progress("a library")).of(entries)
        self._ready_revisions[library.id] = library.revision

    def _load_model(self) -> Model | None:
        if self._model is None and time.monotonic() >= self._retry_at:
            try:
                self.status = "Loading the model for semantic ranking; words rank meanwhile."
                self._model = Model(self._settings.semantic_model, offline=self._settings.offline)
            except ModelUnavailableError as error:
                self._retry_at = time.monotonic() + _RETRY_SECONDS
                self.status = f"Papers are ranked by words alone. {error}"
                _log.warning("%s", self.status)
        return self._model

    def _progress(self, subject: str) -> Callable[[int, int], None]:
        def show(done: int, total: int) -> None:
            self.status = f"Embedding {subject}: {done:,} of {total:,}. Words rank meanwhile."
            _log.info("%s", self.status)

        return show
