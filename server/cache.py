"""The two caches: the catalogue's counts on disk, and libraries' profiles and rankers in memory."""

import logging
import sys
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from cachetools import LRUCache, cachedmethod

from recommender.arrays import Integers, Mask
from recommender.counts import Counts
from recommender.errors import BibscoutError, UnknownInterestError
from recommender.index import CatalogIndex
from recommender.interests import (
    Interest,
    choose_interest,
    update_interests,
    with_rows,
)
from recommender.mark_effect import MarkEffect, mark_effect
from recommender.paper import Paper
from recommender.profile import Profile, build_profile
from recommender.progress import tracked
from recommender.ranking import Ranker, Ranking
from recommender.writing.published import Matches, find_published
from server.embeddings import EmbeddingWorker
from server.merging import update_catalog
from server.settings import Settings
from server.store import catalog, catalog_history, interests, libraries, marks, zotero
from server.store.catalog import Origin
from server.store.catalog_history import CatalogVersion
from server.store.engine.database import Database, Transaction, batches
from server.store.libraries import StoredLibrary
from server.store.lists import ListOptions
from server.store.marks import Mark

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_log = logging.getLogger(__name__)

_WAIT_SECONDS = 0.5  # for the one request that notices a change; a small one is indexed by then
_TRAINING_MARKS = 200  # the latest of each kind; older ones only stay out of the list
_WHOLE_LIBRARY = ListOptions()

_MEMORY_BYTES = 300_000_000  # room for twenty people with 1,000 entries each, and their lists
_ENTRY_BYTES, _AUTHOR_BYTES = 1500, 400
_RANKER_BYTES_PER_PAPER, _RANKER_BYTES_PER_ENTRY = 40, 3000


@dataclass(frozen=True, eq=False)
class LoadedCatalog:
    stored_version: CatalogVersion
    is_sample: bool
    index: CatalogIndex
    origins: dict[str, Origin]  # by paper id

    @property
    def version(self) -> int:
        return self.stored_version.version

    def where(self, accepts: Callable[[Origin], bool]) -> Mask:
        distinct, of_rows = self._origins_by_row
        return np.fromiter(map(accepts, distinct), bool)[of_rows]

    def ids_where(self, accepts: Callable[[Origin], bool]) -> set[str]:
        return set(compress(self.index.ids, self.where(accepts).tolist()))

    @cached_property
    def _origins_by_row(self) -> tuple[list[Origin], Integers]:
        """The distinct origins, which are few, and the position among them of each row's."""
        positions: dict[Origin, int] = {}
        of_rows = [
            positions.setdefault(self.origins[id_], len(positions)) for id_ in self.index.ids
        ]
        return list(positions), np.array(of_rows)


class CatalogLoader:
    """Keeps the stored catalogue's index up to date. It counts only new and changed papers."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._folder = database, settings.index_dir
        self._loading = threading.Lock()
        self.loaded: LoadedCatalog | None = None  # the last that was asked for; it may be old

    def latest(self) -> LoadedCatalog:
        """The current catalogue, however long it takes to index."""
        if current := self._current():
            return current
        with self._loading:
            latest = self._current() or self._load()
            if self.loaded:  # readers keep the old one meanwhile
                latest.index.search.prepare()
            self.loaded = latest
            return latest

    def latest_ready(self) -> LoadedCatalog:
        """The current catalogue, or the previous one while another thread indexes the new one."""
        if self.loaded is None:
            return self.latest()
        if not self._loading.locked() and not self._current():
            indexing = threading.Thread(target=self.reload, daemon=True)
            indexing.start()
            indexing.join(_WAIT_SECONDS)
        return self.loaded

    def reload(self) -> None:
        """If an index is loaded and out of date, update it now, so that no request has to."""
        try:
            if self.loaded:
                self.latest()
        except BibscoutError as error:
            _log.warning("%s", error)

    def _current(self) -> LoadedCatalog | None:
        with self._database.read_once() as db:
            version, loaded = catalog_history.latest_version(db), self.loaded
        return loaded if loaded and loaded.stored_version == version else None

    def _load(self) -> LoadedCatalog:
        with self._database.read() as db:
            if version := catalog_history.latest_version(db):
                origins, is_sample = catalog.origins(db), catalog.get_state(db).is_sample
                counts = self._counts(db, version, origins)
        if not version:
            update_catalog(self._database, datetime.now(UTC))  # stores the sample
            return self._load()
        return LoadedCatalog(version, is_sample, CatalogIndex(counts, self._folder), origins)

    def _counts(
        self, db: Transaction, version: CatalogVersion, listed: dict[str, Origin]
    ) -> Counts:
        path, kept = self._folder / "counts.npz", None
        if cached := Counts.load(path):
            kept, cached_version = cached[0], CatalogVersion(*cached[1])
            del cached
            if cached_version == version:
                return kept
            same = listed.keys() & catalog_history.unchanged_ids(db, cached_version)
            kept = kept.take([row for row, id_ in enumerate(kept.ids) if id_ in same])
        new = sorted(listed.keys() - (kept.ids if kept else ()))
        parts = tracked(new, "Indexing papers")
        papers = (one for ids in batches(parts) for one in catalog.papers_by_id(db, ids).values())
        counts = Counts.of(papers, kept)
        counts.save(path, [version.version, version.token])
        return counts


@dataclass(frozen=True)
class Recommendations:
    """A ranking, with the library's marks."""

    catalog: LoadedCatalog
    ranking: Ranking
    marks: dict[str, Mark]  # all of them, also those made after `as_of`
    counted: dict[str, Mark]  # as they were at `as_of`
    as_of: datetime  # the last change of a mark that counts
    has_new_marks: bool  # whether marks were made or taken back after `as_of`
    options: ListOptions

    @property
    def owned(self) -> Mask:
        return self.ranking.profile.owned

    @cached_property
    def followed(self) -> Mask:
        return self.catalog.index.search.by_authors(self.options.follow)

    def mark_effect(self) -> MarkEffect | None:
        return mark_effect(self.ranking, self.options) if self.counted else None


@dataclass(frozen=True, eq=False)
class _StoredProfile:
    profile: Profile
    added: list[Paper]  # the catalogue's papers that joined the library after it was made
    as_stored: list[Paper]  # the entries

    @cached_property
    def published(self) -> Matches:
        return find_published(self.profile.index, self.as_stored)


class RankingCache:
    def __init__(self, database: Database, settings: Settings, worker: EmbeddingWorker) -> None:
        self._database, self._settings, self._worker = database, settings, worker
        # Every key starts with the catalogue and the library.
        self._cache: LRUCache[tuple[Any, ...], _StoredProfile | Ranker] = LRUCache(
            _MEMORY_BYTES, getsizeof=_bytes_of
        )
        self._changed = threading.Condition()

    def get(
        self,
        loaded: LoadedCatalog,
        library: StoredLibrary,
        options: ListOptions = _WHOLE_LIBRARY,
        *,
        interest: str | None = None,
        as_of: datetime | None = None,
    ) -> Recommendations:
        """Marks count as they were at `as_of`, which holds the order still during triage."""
        stored = self._current_profile(loaded, library)
        with self._database.read() as db:
            saved = interests.list_saved(db, library.id)
            history = marks.history_of(db, library.id)
        counted = history.marks_at(as_of)
        is_embedded = self._worker.is_ready(loaded.version, library)
        ranker = self._ranker(loaded, library, saved, interest, options.interest_id, is_embedded)

        # A catalogue paper that the user added to the library counts as a like.
        added = [one for one in stored.added if one.id not in counted]
        liked = [*added[-_TRAINING_MARKS:], *self._marked(loaded, counted, marks.READING)]
        dismissed = self._marked(loaded, counted, ["dismissed"])

        among, row_of = np.ones(len(loaded.index.ids), bool), loaded.index.row_of
        if wanted := set(options.source_ids):
            among = loaded.where(lambda origin: not wanted.isdisjoint(origin.source_ids))
        among[[row_of[id_] for id_ in counted if id_ in row_of]] = False

        return Recommendations(
            catalog=loaded,
            ranking=ranker.rank(liked, dismissed, options, among),
            marks=history.current,
            counted=counted,
            as_of=history.last_change(as_of) or EPOCH,
            has_new_marks=counted != history.marks_at(None),
            options=options,
        )

    def shortlist(self, loaded: LoadedCatalog, library: StoredLibrary) -> list[Paper]:
        """The papers that embeddings rerank for the whole library."""
        rows = self.get(loaded, library).ranking.ranker.shortlist
        return [loaded.index.papers[row] for row in rows.tolist()]

    def published(self, loaded: LoadedCatalog, library: StoredLibrary) -> Matches:
        """The published versions of the library's preprints."""
        return self._current_profile(loaded, library).published

    def forget(self, library_id: str) -> None:
        self._drop(lambda _, library: library.id == library_id)

    def _current_profile(self, loaded: LoadedCatalog, library: StoredLibrary) -> _StoredProfile:
        """Also drops those of earlier catalogues and uploads, which would stay in memory."""
        self._drop(
            lambda other, earlier: (
                other is not loaded or (earlier.id == library.id and earlier != library)
            )
        )
        return self._profile(loaded, library)

    def _drop(self, is_stale: Callable[[LoadedCatalog, StoredLibrary], bool]) -> None:
        with self._changed:
            for key in [key for key in self._cache if is_stale(key[0], key[1])]:
                del self._cache[key]

    @cachedmethod(lambda self: self._cache, condition=lambda self: self._changed)
    def _profile(self, loaded: LoadedCatalog, library: StoredLibrary) -> _StoredProfile:
        with self._database.read() as db:
            dated_entries = libraries.dated_entries(db, library.id)
            chosen = set(zotero.chosen_groups(db, library.id))
        topics = [entry.title for entry, _ in dated_entries] if library.is_typed else []
        entries, added = [], []
        for entry, first_seen in () if topics else dated_entries:
            if first_seen > library.created_at:
                # Most exports carry no date added, so use the day that the entry first appeared.
                entry = replace(entry, date_added=entry.date_added or first_seen.date().isoformat())
                if not chosen or chosen.intersection(entry.groups):
                    added.append(entry)
            entries.append(entry)
        index, recency = loaded.index, self._settings.recency
        profile = build_profile(index, entries, recency=recency, collections=chosen, interests=[])
        self._update_interests(library, profile, topics)
        as_stored = [entry for entry, _ in dated_entries]
        return _StoredProfile(profile, index.papers_among(added), as_stored)

    def _update_interests(
        self, library: StoredLibrary, profile: Profile, topics: list[str]
    ) -> None:
        """Clustering is slow, so it comes before the write, and again if that finds a change."""
        while True:
            with self._database.read() as db:
                before = interests.get_state(db, library.id)
            after = update_interests(
                profile.index,
                profile.entries,
                profile.vectors,
                profile.on_topic,
                before.with_topics(topics),
            )
            if after == before:
                return
            with self._database.write(library.id) as db:
                if libraries.get_library(db, library.id) != library:
                    return
                if interests.get_state(db, library.id) == before:
                    interests.save_state(db, library.id, after)
                    return

    @cachedmethod(lambda self: self._cache, condition=lambda self: self._changed)
    def _ranker(
        self,
        loaded: LoadedCatalog,
        library: StoredLibrary,
        saved: tuple[Interest, ...],
        name: str | None,
        interest_id: str,
        is_embedded: bool,
    ) -> Ranker:
        """For the interest with this name, or else this id, or else for the whole library."""
        profile = self._profile(loaded, library).profile
        profile = replace(profile, interests=with_rows(saved, profile.entries))
        selected = choose_interest(profile.interests, name) if name else None
        if interest_id and not selected:
            selected = next((one for one in profile.interests if one.id == interest_id), None)
            if selected is None:
                raise UnknownInterestError(
                    "This list's interest has left your library", "edit the list to choose another"
                )
        return Ranker(profile, selected, self._worker.embeddings(library) if is_embedded else None)

    def _marked(
        self, loaded: LoadedCatalog, counted: dict[str, Mark], states: Collection[str]
    ) -> list[Paper]:
        """The latest papers with these states, including those that no source lists any more."""
        ids = [id_ for id_, mark in counted.items() if mark.state in states][-_TRAINING_MARKS:]
        papers, row_of = loaded.index.papers, loaded.index.row_of
        found = {id_: papers[row_of[id_]] for id_ in ids if id_ in row_of}
        if unlisted := set(ids) - found.keys():
            with self._database.read() as db:
                found |= catalog.papers_by_id(db, unlisted)
        return [found[id_] for id_ in ids if id_ in found]


def _bytes_of(value: _StoredProfile | Ranker) -> int:
    """An estimate. A very large library counts as a third of the limit, so that it is kept."""
    profile = value.profile
    size = profile.vectors.data.nbytes + profile.vectors.indices.nbytes
    if isinstance(value, Ranker):
        size += _RANKER_BYTES_PER_PAPER * len(profile.index.ids)
        size += _RANKER_BYTES_PER_ENTRY * len(profile.entries)
    else:
        for entry in profile.entries:
            size += (
                _ENTRY_BYTES + _AUTHOR_BYTES * len(entry.authors) + sys.getsizeof(entry.abstract)
            )
    return min(size, _MEMORY_BYTES // 3)
