"""Ranking stored libraries, with the costly steps cached in memory."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache, partial
from importlib.metadata import version

import numpy as np
from cachetools import LRUCache

from recommender.errors import UnknownInterestError
from recommender.index.arrays import Mask
from recommender.index.embeddings import Embeddings
from recommender.paper import Paper
from recommender.profile.cache import ProfileCache
from recommender.profile.cold_start import profile_of_topics
from recommender.profile.profile import Profile
from recommender.profile.saved_interests import SavedInterest, apply_saved
from recommender.ranking.candidates import Candidates, Target
from recommender.ranking.mark_effect import MarkEffect, mark_effect
from recommender.ranking.memory import bytes_held, entry_bytes
from recommender.ranking.ranking import Ranking
from server.runtime.catalog_cache import Snapshot
from server.runtime.embeddings import EmbeddingWorker
from server.runtime.kept_profiles import KeptProfiles
from server.runtime.library_cache import LibraryCache
from server.runtime.mark_history import MarkHistory
from server.settings import Settings
from server.store import catalog, interests, libraries, marks, zotero
from server.store.engine.database import Database
from server.store.libraries import StoredLibrary
from server.store.lists import ListOptions
from server.store.marks import Mark

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_TARGETS = 4  # that are kept of one library: the whole of it, or an interest
_CANDIDATES = 2  # a target's scores, which differ with the marks that count
_TRAINING_MARKS = 200  # the latest of each kind; older ones only stay out of the list
_WHOLE_LIBRARY = ListOptions()


@dataclass(frozen=True)
class Recommendations:
    """A ranking, with the library's marks and its owned and followed papers."""

    snapshot: Snapshot
    ranking: Ranking
    marks: dict[str, Mark]  # all of them, also those made after `as_of`
    counted: dict[str, Mark]  # as they were at `as_of`
    as_of: datetime  # the last change of a mark that counts
    owned: Mask
    followed: Mask
    has_new_marks: bool  # whether marks were made or taken back after `as_of`
    unmarked: Ranking | None = None  # the same papers in the order that they have without marks

    def mark_effect(self) -> MarkEffect | None:
        return None if self.unmarked is None else mark_effect(self.ranking, self.unmarked)


@dataclass(frozen=True)
class _LibraryAnalysis:
    profile: Profile
    whole_profile: Profile  # including the entries outside the chosen collections
    owned: Mask
    added: tuple[Paper, ...]  # the catalogue's papers that joined the library after it was made


@dataclass(frozen=True)
class _TargetKey:
    """What decides a `Target`, besides the catalogue and the library."""

    saved_interests: tuple[SavedInterest, ...]
    interest: str | None
    interest_id: str


class LibraryScores:
    """What has been computed for one version of a library and one snapshot."""

    def __init__(self, snapshot: Snapshot, library_id: str = "") -> None:
        self.snapshot, self.library_id = snapshot, library_id
        self.lock = threading.Lock()
        self.analysis: _LibraryAnalysis | None = None
        self.targets: LRUCache[_TargetKey, Target] = LRUCache(_TARGETS)
        self.candidates: LRUCache[object, Candidates] = LRUCache(_CANDIDATES)
        self.embeddings: Embeddings | None = None
        self.unsaved: ProfileCache | None = None  # an upload's, until the library has an id
        self.nbytes = self._entry_bytes = 0

    def measure(self, analysis: _LibraryAnalysis) -> None:
        self._entry_bytes = self._entry_bytes or entry_bytes(analysis.whole_profile.entries)
        held = analysis, self.targets, self.candidates
        self.nbytes = self._entry_bytes + bytes_held(held, self.snapshot.index, self.embeddings)


class RankingCache:
    def __init__(self, database: Database, settings: Settings, embeddings: EmbeddingWorker) -> None:
        self._database = database
        self._settings = settings
        self._worker = embeddings
        self._cache: LibraryCache[LibraryScores] = LibraryCache()
        self._profiles = KeptProfiles(database, settings)
        self._snapshot_version = 0

    def get(
        self,
        snapshot: Snapshot,
        library: StoredLibrary,
        options: ListOptions = _WHOLE_LIBRARY,
        *,
        interest: str | None = None,
        as_of: datetime | None = None,
        in_background: bool = False,
    ) -> Recommendations:
        """Marks count as they were at `as_of`, which holds the order still during triage."""
        if snapshot.version != self._snapshot_version:
            self._snapshot_version = snapshot.version
            # Or the cache would keep the previous catalogue in memory.
            self._cache.drop(lambda scores: scores.snapshot is not snapshot)
            self._cache.fit_catalog(len(snapshot.index.papers))
            self._profiles.forget_deleted()
        with self._database.read() as db:
            saved_interests = interests.list_saved(db, library.id)
            all_marks = marks.marks_of(db, library.id)
            history = MarkHistory(all_marks, marks.past_marks_of(db, library.id))
        counted = history.marks_at(as_of)
        interest_id = "" if interest else options.interest_id
        make = partial(LibraryScores, snapshot, library.id)
        with self._cache.use((snapshot, library), make, in_background=in_background) as scores:
            if scores.analysis is None:
                scores.analysis = self._analyze_stored(snapshot, library)
                scores.measure(scores.analysis)
            score = partial(
                self._candidates,
                scores,
                _TargetKey(saved_interests, interest, interest_id),
                embedded=library if self._worker.is_ready(snapshot, library) else None,
                use_authors=options.uses_authors,
            )
            plain = score((), ()) if counted and not in_background else None
            candidates = score(_latest(counted, *marks.READING), _latest(counted, "dismissed"))
        owned, index = scores.analysis.owned, snapshot.index
        followed = index.search.by_authors(options.follow)
        shown = _passing(snapshot, options) & ~owned & (followed | ~candidates.muted)
        if options.hides_known_authors:
            shown &= followed | ~candidates.target.by_known_authors
        shown[[index.row_of[marked] for marked in counted if marked in index.row_of]] = False
        ranking = Ranking(candidates, shown, followed, int(owned.sum()))
        last = history.last_change(as_of) or EPOCH
        has_new_marks = counted != history.marks_at(None)
        unmarked = Ranking(plain, shown, followed) if plain else None
        return Recommendations(
            snapshot, ranking, all_marks, counted, last, owned, followed, has_new_marks, unmarked
        )

    def shortlist(self, snapshot: Snapshot, library: StoredLibrary) -> list[Paper]:
        """The papers that embeddings rerank for the whole library."""
        target = self.get(snapshot, library, in_background=True).ranking.candidates.target
        return [snapshot.index.papers[row] for row in target.shortlist]

    def stamp(self, snapshot: Snapshot, library: StoredLibrary, options: ListOptions) -> str:
        """A hash of all that decides the ranking of `get`, which is the same in every process."""
        with self._database.read() as db:
            saved_interests = interests.list_saved(db, library.id)
            counted = MarkHistory(marks.marks_of(db, library.id), []).marks_at(None)
        inputs = (
            (_release(), self._settings.recency, self._worker.is_ready(snapshot, library)),
            (snapshot.checkpoint, library, options),
            [vars(saved) | {"members": sorted(saved.members)} for saved in saved_interests],
            [(paper_id, mark.state) for paper_id, mark in counted.items()],
        )
        return hashlib.sha256(repr(inputs).encode()).hexdigest()

    def score_unstored(
        self, snapshot: Snapshot, entries: Sequence[Paper], *, is_typed: bool
    ) -> LibraryScores:
        """Score an upload before it is stored, so that one that cannot be ranked is refused."""
        scores = LibraryScores(snapshot)
        scores.unsaved = cache = ProfileCache()
        scores.analysis = self._analyze(snapshot, entries, [], set(), cache, is_typed=is_typed)
        self._candidates(scores, _TargetKey((), None, ""), (), (), None)
        return scores

    def keep(self, library: StoredLibrary, scores: LibraryScores) -> None:
        """Cache the result of `score_unstored` for the new library that has those entries."""
        if scores.unsaved and scores.analysis:
            self._profiles.save(library.id, scores.unsaved, len(scores.analysis.profile.entries))
        scores.library_id, scores.unsaved = library.id, None
        with self._cache.use((scores.snapshot, library), lambda: scores):
            pass

    def forget(self, library_id: str) -> None:
        self._cache.drop(lambda scores: scores.library_id == library_id)
        self._profiles.forget(library_id)

    def _analyze_stored(self, snapshot: Snapshot, library: StoredLibrary) -> _LibraryAnalysis:
        self._cache.drop(  # its earlier versions
            lambda scores: scores.library_id == library.id and scores.analysis is not None
        )
        with self._database.read() as db:
            dated_entries = libraries.dated_entries(db, library.id)
            chosen = set(zotero.chosen_groups(db, library.id))
        entries, added_later = [], []
        for entry, first_seen in dated_entries:
            if first_seen > library.created_at:
                # Most exports carry no date added, so use the day that the entry first appeared.
                entry = replace(entry, date_added=entry.date_added or first_seen.date().isoformat())
                added_later.append(entry)
            entries.append(entry)
        cache = self._profiles.load(library.id)
        analysis = self._analyze(
            snapshot, entries, added_later, chosen, cache, is_typed=library.is_typed
        )
        self._profiles.save(library.id, cache, len(entries))
        return analysis

    def _analyze(
        self,
        snapshot: Snapshot,
        entries: Sequence[Paper],
        added_later: list[Paper],
        chosen: set[str],
        cache: ProfileCache,
        *,
        is_typed: bool,
    ) -> _LibraryAnalysis:
        index = snapshot.index
        if is_typed:
            profile = profile_of_topics(index.corpus, [entry.title for entry in entries])
            return _LibraryAnalysis(profile, profile, np.zeros(len(index.papers), bool), ())
        profile = whole_profile = index.profile(
            entries, recency=self._settings.recency, cache=cache
        )
        owned = index.owned(profile)
        # The chosen collections make the profile, while the whole library decides what is owned.
        if inside := [entry for entry in entries if chosen.intersection(entry.groups)]:
            profile = index.profile(inside, recency=self._settings.recency)
            added_later = [entry for entry in added_later if chosen.intersection(entry.groups)]
        # A catalogue paper that the user added to the library counts as a like.
        return _LibraryAnalysis(
            profile, whole_profile, owned, tuple(index.papers_among(added_later))
        )

    def _candidates(
        self,
        scores: LibraryScores,
        key: _TargetKey,
        liked: tuple[str, ...],
        dismissed: tuple[str, ...],
        embedded: StoredLibrary | None,
        *,
        use_authors: bool = True,
    ) -> Candidates:
        """`embedded` is the library, once its embeddings are ready."""
        if found := scores.candidates.get((key, liked, dismissed, embedded, use_authors)):
            return found
        snapshot, analysis, marked = scores.snapshot, scores.analysis, {*liked, *dismissed}
        assert analysis
        scores.targets[key] = scores.targets.get(key) or _target(snapshot, analysis, key)
        if embedded and not scores.embeddings:
            scores.embeddings = self._worker.embeddings(embedded)
        added = [paper for paper in analysis.added if paper.id not in marked]
        scores.candidates[key, liked, dismissed, embedded, use_authors] = found = Candidates(
            scores.targets[key],
            liked=(*added[-_TRAINING_MARKS:], *self._papers(snapshot, liked)),
            dismissed=self._papers(snapshot, dismissed),
            embeddings=scores.embeddings if embedded else None,
            use_authors=use_authors,
        )
        scores.measure(analysis)
        return found

    def _papers(self, snapshot: Snapshot, ids: tuple[str, ...]) -> tuple[Paper, ...]:
        """The marked papers, including those that no source lists any more."""
        papers, row_of = snapshot.index.papers, snapshot.index.row_of
        with self._database.read() as db:
            found = [papers[row_of[i]] if i in row_of else catalog.get_paper(db, i) for i in ids]
        return tuple(filter(None, found))


@lru_cache
def _release() -> str:
    return version("bibscout")


def _target(snapshot: Snapshot, analysis: _LibraryAnalysis, key: _TargetKey) -> Target:
    whole = analysis.whole_profile
    # A collection or a list's interest has all its entries, whichever collections are chosen.
    groups = {group.name for group in whole.interests if group.kind == "group"}
    names = groups | {saved.name for saved in key.saved_interests}
    is_whole = key.interest_id or key.interest in names
    profile = apply_saved(whole if is_whole else analysis.profile, key.saved_interests)
    interest = key.interest
    if wanted := key.interest_id:
        interest = next((saved.name for saved in profile.interests if saved.id == wanted), None)
        if interest is None:
            raise UnknownInterestError(
                "This list's interest has left your library", "edit the list to choose another"
            )
    return snapshot.index.target(profile, interest)


def _latest(counted: dict[str, Mark], *states: str) -> tuple[str, ...]:
    return tuple(id_ for id_, mark in counted.items() if mark.state in states)[-_TRAINING_MARKS:]


def _passing(snapshot: Snapshot, options: ListOptions) -> Mask:
    passing = snapshot.index.search.passing(options)
    if wanted := set(options.source_ids):
        passing &= snapshot.where(lambda origin: not wanted.isdisjoint(origin.source_ids))
    return passing
