"""The stored catalogue's index, which follows each change at the cost of that change."""

import json
import logging
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain, compress

import numpy as np

from recommender.errors import BibscoutError
from recommender.index.arrays import Mask
from recommender.index.segment import Labelled
from recommender.index.segment_store import Manifest, SegmentStore
from recommender.progress import tracked
from recommender.ranking.index import Index
from server.services.merging import update_catalog
from server.settings import Settings
from server.store import catalog, catalog_history
from server.store.catalog import Origin
from server.store.catalog_history import Checkpoint
from server.store.engine.database import Database, Transaction

_log = logging.getLogger(__name__)

_WAIT_SECONDS = 0.5  # for the one request that notices a change; a small one is indexed by then


@dataclass(frozen=True, eq=False)
class Snapshot:
    checkpoint: Checkpoint
    is_sample: bool
    index: Index

    @property
    def version(self) -> int:
        return self.checkpoint.version

    @cached_property
    def origins(self) -> dict[str, Origin]:
        """By paper id."""
        of_rows = map(self._origins.__getitem__, self.index.papers.labels[1].tolist())
        return dict(zip(self.index.papers.ids, of_rows, strict=True))

    def where(self, accepts: Callable[[Origin], bool]) -> Mask:
        return np.fromiter(map(accepts, self._origins), bool)[self.index.papers.labels[1]]

    def ids_where(self, accepts: Callable[[Origin], bool]) -> set[str]:
        return set(compress(self.index.papers.ids, self.where(accepts).tobytes()))

    @cached_property
    def _origins(self) -> list[Origin]:
        labels = map(json.loads, self.index.papers.labels[0])
        return [Origin(tuple(ids), datetime.fromisoformat(seen)) for ids, seen in labels]


class SnapshotLoader:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._store = SegmentStore(settings.index_dir)
        self._manifest: Manifest | None = None  # for when the cache is deleted or not writable
        self._loading = threading.Lock()
        self._loaded: Snapshot | None = None

    @property
    def loaded(self) -> Snapshot | None:
        """The last snapshot that was asked for. It may be out of date."""
        return self._loaded

    def latest_ready(self) -> Snapshot:
        """The current snapshot, or the previous one while another thread builds the new index."""
        if self._loaded is None:
            return self.latest()
        if not self._loading.locked() and not self._current():
            indexing = threading.Thread(target=self.reload, daemon=True)
            indexing.start()
            indexing.join(_WAIT_SECONDS)
        return self._loaded

    def reload(self) -> None:
        """If an index is loaded and out of date, update it now, so that no request has to."""
        try:
            if self._loaded:
                self.latest()
        except BibscoutError as error:
            _log.warning("%s", error)

    def latest(self) -> Snapshot:
        """The current snapshot, however long it takes to index."""
        if current := self._current():
            return current
        with self._loading:
            snapshot = self._current() or self._load()
            if self._loaded:  # readers keep the old one meanwhile
                snapshot.index.prepare()
            self._loaded = snapshot
            return snapshot

    def _current(self) -> Snapshot | None:
        with self._database.read_once() as db:
            checkpoint, loaded = catalog_history.latest_checkpoint(db), self._loaded
        return loaded if loaded and loaded.checkpoint == checkpoint else None

    def _load(self) -> Snapshot:
        with self._store.locked(), self._database.read() as db:
            state, checkpoint = catalog.get_state(db), catalog_history.latest_checkpoint(db)
            if checkpoint:
                self._manifest = self._follow(db, checkpoint)
        if not (checkpoint and self._manifest):
            update_catalog(self._database, datetime.now(UTC))  # stores the sample
            return self._load()
        return Snapshot(checkpoint, state.is_sample, Index.of_segments(self._manifest.parts))

    def _follow(self, db: Transaction, checkpoint: Checkpoint) -> Manifest:
        """Bring the cached segments up to the checkpoint, or else index every paper."""
        base, since = self._store.load() or self._manifest, 0
        if base and Checkpoint(*base.state) == checkpoint:
            return base
        if base and catalog_history.can_follow(db, cached := Checkpoint(*base.state)):
            since = cached.version
        ids = catalog_history.changed_ids(db, since)
        parts, state = base.parts if base and since else [], [checkpoint.version, checkpoint.token]
        return self._store.update(parts, ids, _changed_papers(db, since, len(ids)), state)


def _changed_papers(db: Transaction, since: int, at_most: int) -> Iterator[Labelled]:
    changed = chain.from_iterable(catalog_history.changed_papers(db, since))
    progress = tracked(range(at_most), "Indexing papers")
    for (paper, origin), _ in zip(changed, progress, strict=False):
        yield paper, json.dumps([origin.source_ids, origin.first_seen_at.isoformat()])
