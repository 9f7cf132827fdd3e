"""Telling the main feed, once, that a preprint of the library has been published."""

from dataclasses import dataclass

import numpy as np

from feeds.editions import Notice
from recommender.preprints import is_published
from recommender.writing.published import Match
from server.cache import Recommendations
from server.instance import Instance
from server.store import lists
from server.store.editions import KnownVersions, get_known, save_known
from server.store.engine.database import Transaction
from server.store.libraries import StoredLibrary
from server.store.lists import PaperList

_MOST_NAMED = 10


@dataclass(frozen=True)
class Announcement:
    library_id: str
    before: KnownVersions | None
    after: KnownVersions
    notices: list[Notice]  # one, or none


def find_announcement(
    instance: Instance, ranked: Recommendations, library: StoredLibrary, paper_list: PaperList
) -> Announcement | None:
    """None for any but the main list, and while the catalogue and the library stay the same.

    Ranking has found the papers that the library has, so preprints are matched only when a
    published one is new among those. A first edition names none: the Library page shows them.
    """
    loaded = ranked.catalog
    stamp = f"{loaded.stored_version.token} {library.revision}"
    with instance.database.read() as db:
        before = get_known(db, library.id)
        if (before and before.stamp == stamp) or not _is_main(db, paper_list):
            return None
    index, known = loaded.index, before.paper_ids if before else frozenset()
    unknown = (row for row in np.flatnonzero(ranked.owned).tolist() if index.ids[row] not in known)
    new = {index.ids[row] for row in unknown if is_published(index.papers[row])}
    matches = []
    if new and before and paper_list.last_run_at:
        found = instance.rankings.published(loaded, library).sure
        matches = [match for match in found if match.paper.id in new]
    after = KnownVersions(stamp, known | new)
    return Announcement(library.id, before, after, [_notice(matches)] if matches else [])


def record_announcement(db: Transaction, announcement: Announcement | None) -> list[Notice]:
    """The notices to add in this transaction. None if another edition was quicker."""
    if not announcement or get_known(db, announcement.library_id) != announcement.before:
        return []
    save_known(db, announcement.library_id, announcement.after)
    return announcement.notices


def _is_main(db: Transaction, paper_list: PaperList) -> bool:
    return [main.id for main in lists.lists_of(db, paper_list.library_id)[:1]] == [paper_list.id]


def _notice(matches: list[Match]) -> Notice:
    named = "; ".join(
        f"“{match.entry.title}” in {match.venue_and_year}" for match in matches[:_MOST_NAMED]
    )
    more = f"; and {len(matches) - _MOST_NAMED:,} more" if len(matches) > _MOST_NAMED else ""
    title = (
        f"A preprint in your library has been published: {matches[0].entry.title}"
        if len(matches) == 1
        else f"{len(matches):,} preprints in your library have been published"
    )
    text = f"{named}{more}. bibscout has the new entries, and can update your .bib."
    return Notice(title, text, is_announcement=True)
