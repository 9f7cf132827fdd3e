"""Stored libraries' rankings, of which the latest few are kept in memory."""

from dataclasses import replace
from functools import lru_cache

from recommender.paper import Paper
from recommender.ranking.ranking import Ranking
from recommender.ranking.scoring import Query
from server.services.embeddings import Embeddings
from server.services.snapshots import Snapshot
from server.settings import Settings
from server.store import libraries
from server.store.database import Database
from server.store.libraries import StoredLibrary

_KEPT_RANKINGS = 8  # enough for paging; memory must not grow with the number of libraries


class Rankings:
    def __init__(self, database: Database, settings: Settings, embeddings: Embeddings) -> None:
        self._database = database
        self._settings = settings
        self._embeddings = embeddings
        self._cached = lru_cache(_KEPT_RANKINGS)(self._rank)

    def of(
        self, snapshot: Snapshot, library: StoredLibrary, interest: str | None = None
    ) -> Ranking:
        return self._cached(
            snapshot, library, interest, self._embeddings.is_ready(snapshot, library)
        )

    def forget(self) -> None:
        self._cached.cache_clear()

    def _rank(
        self, snapshot: Snapshot, library: StoredLibrary, interest: str | None, semantic: bool
    ) -> Ranking:
        with self._database.read() as db:
            dated = libraries.dated_entries(db, library.id)
        entries: list[Paper] = []
        added_later = []
        for entry, first_seen in dated:
            if first_seen > library.created_at:
                # Most exports carry no date added, so the day that an entry appeared stands in.
                entry = replace(entry, date_added=entry.date_added or first_seen.date().isoformat())
                added_later.append(entry)
            entries.append(entry)
        query = Query(
            interest,
            # The whole catalogue was recommended, so any paper of it that was added is liked.
            liked=tuple(snapshot.index.papers_among(added_later)),
            semantic=self._embeddings.scorer(snapshot, library) if semantic else None,
        )
        taste = snapshot.index.taste(entries, recency=self._settings.recency)
        return snapshot.index.ranking(taste, query)
