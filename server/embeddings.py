"""Embeddings, computed in the background. Until a library's are ready, TF-IDF ranks it alone.

Each process computes its own, so machines need no shared disk. A list for one interest embeds the
rest of its own shortlist when it is first ranked.
"""

import logging
import shutil
import time
from collections.abc import Callable

from recommender.embeddings import Embedder, EmbeddingModel, Embeddings, Progress
from recommender.errors import ModelUnavailableError
from recommender.paper import Paper
from server.errors import StorageError
from server.settings import Settings
from server.store import libraries
from server.store.engine.database import Database
from server.store.libraries import StoredLibrary

_log = logging.getLogger(__name__)

_RETRY_SECONDS = 600

Shortlist = Callable[[StoredLibrary], list[Paper]]  # the papers that are reranked


class EmbeddingWorker:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        # Each library's vectors are kept apart, so that they can be deleted with it.
        self._folders = settings.cache_dir / "library-vectors"
        self._model: EmbeddingModel | None = None
        self._retry_at = 0.0
        self._catalog: Embedder | None = None
        self._ready: dict[str, tuple[int, int]] = {}  # the catalogue's version and the revision
        self._failed: set[StoredLibrary] = set()  # tried again when they change
        self.status = ""  # progress, or why there is none, for pages to show

    def is_ready(self, catalog_version: int, library: StoredLibrary) -> bool:
        return self._ready.get(library.id) == (catalog_version, library.revision)

    def embeddings(self, library: StoredLibrary) -> Embeddings | None:
        if not (self._model and self._catalog):
            return None
        return Embeddings(self._catalog, Embedder(self._model, self._folders / library.id))

    def embed_new(self, catalog_version: int, shortlist: Shortlist) -> None:
        """Embed what is new in every library and on its shortlist. One thread calls this."""
        if (model := self._load_model()) is None:
            return
        self._catalog = self._catalog or Embedder(model, self._settings.index_dir / "vectors")
        cached = {*self._ready, *(folder.name for folder in self._folders.glob("*"))}
        with self._database.read() as db:
            stored = libraries.all_libraries(db)
        for deleted_elsewhere in cached - {library.id for library in stored}:
            self.forget(deleted_elsewhere)
        for library in stored:
            if not self.is_ready(catalog_version, library) and library not in self._failed:
                try:
                    self._embed_library(model, library)
                    papers = shortlist(library)
                    self._catalog.embed(papers, self._progress("the best papers"))
                    self._ready[library.id] = catalog_version, library.revision
                except StorageError:
                    raise
                except Exception:  # one failing library must not stop the others
                    _log.exception("Library %s could not be embedded; words rank it.", library.id)
                    self._failed.add(library)
        self.status = ""

    def forget(self, library_id: str) -> None:
        self._ready.pop(library_id, None)
        shutil.rmtree(self._folders / library_id, ignore_errors=True)

    def _embed_library(self, model: EmbeddingModel, library: StoredLibrary) -> None:
        with self._database.read() as db:
            entries = [entry for entry, _ in libraries.dated_entries(db, library.id)]
        Embedder(model, self._folders / library.id, self._progress("a library")).embed(entries)

    def _load_model(self) -> EmbeddingModel | None:
        if self._model is None and time.monotonic() >= self._retry_at:
            try:
                self.status = "Loading the model for semantic ranking; words rank meanwhile."
                folder = self._settings.semantic_model
                self._model = EmbeddingModel(folder, offline=self._settings.offline)
            except ModelUnavailableError as error:
                self._retry_at = time.monotonic() + _RETRY_SECONDS
                self.status = f"Papers are ranked by words alone. {error}"
                _log.warning("%s", self.status)
        return self._model

    def _progress(self, subject: str) -> Progress:
        def show(done: int, total: int) -> None:
            self.status = f"Embedding {subject}: {done:,} of {total:,}. Words rank meanwhile."
            _log.info("%s", self.status)

        return show
