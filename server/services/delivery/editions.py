"""Publishing editions. Any number of processes may try; each slot is published once."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from feeds.editions import (
    FIRST_EDITION_SIZE,
    INTEREST_GONE,
    LITTLE_FITS,
    RAN_DRY,
    Notice,
    RankedPapers,
    choose_edition,
    with_little_fits,
)
from feeds.writing import ITEM_SPACING
from recommender.errors import UnknownInterestError
from recommender.hit import Hit
from recommender.ranking.ranking import Ranking
from server.errors import BusyError, StorageError
from server.instance import Instance, now
from server.runtime.catalog_cache import Snapshot
from server.services.delivery.announcements import find_announcement, record_announcement
from server.services.delivery.due_times import (
    CLOCK_SKEW,
    follow_schedule_setting,
    pull_back_future_times,
)
from server.services.delivery.edition_settings import EditionSettings
from server.services.delivery.shortlists import get_shortlist
from server.store import catalog, editions, libraries, lists, marks
from server.store.editions import Edition
from server.store.engine.database import Transaction
from server.store.lists import PaperList

_log = logging.getLogger(__name__)

_NEW_FOR = timedelta(days=7)


@dataclass(frozen=True)
class FeedStatus:
    last_edition: Edition | None  # the last that had papers
    quiet: Notice | None  # why the next would have none


def publish_due_editions(instance: Instance) -> int:
    """Returns how many editions were published."""
    return publish_lists(instance, due_list_ids(instance))


def publish_lists(instance: Instance, list_ids: Iterable[str]) -> int:
    published = 0
    for list_id in list_ids:
        try:
            published += _publish_if_due(instance, list_id)
        except StorageError:
            raise
        except Exception:  # one failing library must not stop the others
            _log.exception("The edition of list %s failed, and is tried again in an hour.", list_id)
            _postpone(instance, list_id)
    if published:
        _log.info("Published %s new %s.", published, "edition" if published == 1 else "editions")
    return published


def due_list_ids(instance: Instance) -> list[str]:
    follow_schedule_setting(instance, now())
    pull_back_future_times(instance, now())
    with instance.database.read() as db:
        return lists.due_list_ids(db, now())


def _publish_if_due(instance: Instance, list_id: str) -> bool:
    """Publish a list's edition if it is still due. Returns whether one was published."""
    with instance.database.read() as db:
        found = lists.get_list(db, list_id)
    if found is None or found.next_due_at > now():
        return False
    snapshot = instance.snapshots.latest()
    return _publish(instance, snapshot, found, scheduled=True, in_background=True) is not None


def publish_first_edition(instance: Instance, created: PaperList) -> None:
    """Fill a new, restarted or edited feed now.

    If that fails, or the catalogue is being indexed, the scheduler does it later.
    """
    try:
        _publish(instance, instance.snapshots.latest_ready(), created, scheduled=True)
    except StorageError as error:
        _log.warning("%s", error)
    except Exception:  # the list is stored, so its owner must still get the reply
        _log.exception("The first edition of list %s failed, and is tried again.", created.id)


def restart_feeds(db: Transaction, library_id: str, now: datetime) -> None:
    """Empty a library's feeds and make their first editions due, for `publish_library`."""
    for paper_list in lists.lists_of(db, library_id):
        editions.delete_editions(db, paper_list.id)
        lists.save_list(db, replace(paper_list, last_run_at=None, next_due_at=now, changed_at=now))


def publish_library(instance: Instance, library_id: str) -> None:
    """Publish what is due for one library without waiting for the scheduler."""
    with instance.database.read() as db:
        paper_lists = lists.lists_of(db, library_id)
    for paper_list in paper_lists:
        if paper_list.next_due_at <= now():
            publish_first_edition(instance, paper_list)


def send_more(instance: Instance, paper_list: PaperList) -> list[Hit]:
    """Publish an extra edition now, leaving the schedule as it is."""
    snapshot = instance.snapshots.latest_ready()
    content = _publish(instance, snapshot, paper_list, scheduled=False)
    if content is None:
        with instance.database.read() as db:
            if catalog.get_state(db).version != snapshot.version:
                raise BusyError("The catalogue is being updated", "try again in a moment")
    return content if isinstance(content, list) else []


def feed_status(instance: Instance, paper_list: PaperList, ranking: Ranking | None) -> FeedStatus:
    """Describe a list's feed. `ranking` is None if the list's interest is gone."""
    with instance.database.read() as db:
        last, excluded = editions.last_with_papers(db, paper_list.id), _excluded_ids(db, paper_list)
    if ranking and ranking.has_fitting(excluded):
        return FeedStatus(last, None)
    upcoming = INTEREST_GONE if ranking is None else choose_edition(ranking, excluded, 1)
    return FeedStatus(last, upcoming if isinstance(upcoming, Notice) else None)


def _publish(
    instance: Instance,
    snapshot: Snapshot,
    seen: PaperList,
    *,
    scheduled: bool,
    in_background: bool = False,
) -> list[Hit] | Notice | None:
    """Add an edition. None if it has nothing new to say, or its inputs changed meanwhile.

    A refill puts the list's best papers on top, as a first edition does, even those that it has
    sent. Of its other items it keeps the papers that it would still send.
    """
    edition = EditionSettings.of(seen.options, instance.settings)
    with instance.database.read() as db:
        library, excluded = libraries.get_library(db, seen.library_id), _excluded_ids(db, seen)
        is_first = seen.needs_refill or not editions.last_with_papers(db, seen.id)
        is_current = catalog.get_state(db).version == snapshot.version
    if library is None or not is_current:
        return None
    size = max(FIRST_EDITION_SIZE, edition.size) if is_first else edition.size
    new_ids = set() if seen.needs_refill else _new_ids(snapshot, seen)
    # While new papers keep arriving, a shortlist would be out of date by the next edition.
    uses_shortlist = in_background and not (new_ids or seen.needs_refill)
    try:
        options = seen.options.with_default_sources(library.source_ids)
        ranking: RankedPapers | None = (
            get_shortlist(instance, snapshot, library, seen, excluded, size)
            if uses_shortlist
            else instance.rankings.get(
                snapshot, library, options, in_background=in_background
            ).ranking
        )
    except UnknownInterestError:
        ranking = None

    def choose(excluded: set[str]) -> list[Hit] | Notice:
        if ranking is None:
            return INTEREST_GONE
        chosen = choose_edition(ranking, excluded, size, new_ids)
        return LITTLE_FITS if chosen == RAN_DRY and is_first and ranking.little_fits else chosen

    # Ranking is slow, so it comes before the write lock, where its inputs are checked again.
    content = choose(excluded)
    fitting = _still_fitting(instance, snapshot, seen, ranking) if seen.needs_refill else set()
    announcement = (
        find_announcement(instance, snapshot, library, seen, in_background=in_background)
        if ranking is not None
        else None
    )
    with instance.database.write(seen.library_id) as db:
        current, moment = lists.get_list(db, seen.id), now()
        if (
            current is None
            or (current.options, current.needs_refill) != (seen.options, seen.needs_refill)
            or (scheduled and current.next_due_at != seen.next_due_at)
            or catalog.get_state(db).version != snapshot.version
            or libraries.get_library(db, library.id) != library
        ):
            return None
        if scheduled:
            next_due = edition.after(max(moment, seen.next_due_at))
            current = replace(current, last_run_at=moment, next_due_at=next_due)
        if (excluded_now := _excluded_ids(db, seen)) != excluded:
            if uses_shortlist:  # it may not cover them, and the list stays due
                return None
            content = choose(excluded_now)
        if seen.needs_refill:
            on_top = {hit.paper.id for hit in content} if isinstance(content, list) else set()
            editions.keep_only(db, seen.id, fitting - on_top)
        is_news = isinstance(content, list) or content != editions.last_notice(db, seen.id)
        parts = _with_notice(db, seen.id, content, ranking) if is_news else []
        if parts := [*parts, *record_announcement(db, announcement)]:
            slot = seen.next_due_at if scheduled else moment
            for steps, part in enumerate(parts):
                _add_edition(db, seen.id, slot + steps * timedelta.resolution, part)
            current = replace(current, changed_at=moment, needs_refill=False)
        lists.save_list(db, current)
    return content if is_news else None


def _with_notice(
    db: Transaction, list_id: str, content: list[Hit] | Notice, ranking: RankedPapers | None
) -> list[list[Hit] | Notice]:
    """Add the notice that little fits, unless the feed already has it."""
    if isinstance(content, Notice) or not (ranking and ranking.little_fits):
        return [content]
    if editions.has_notice(db, list_id, LITTLE_FITS):
        return [content]
    return with_little_fits(content)


def _add_edition(
    db: Transaction, list_id: str, slot: datetime, content: list[Hit] | Notice
) -> None:
    """Store an edition, dated so that all its items are newer than the last edition's."""
    published_at = now()
    if last := editions.last_published_at(db, list_id):
        items = len(content) if isinstance(content, list) else 1
        published_at = max(published_at, last + items * ITEM_SPACING)
    editions.add_edition(db, list_id, slot, published_at, content)


def _still_fitting(
    instance: Instance, snapshot: Snapshot, paper_list: PaperList, ranking: RankedPapers | None
) -> set[str]:
    """The papers in a list's feed that its present selection would send too."""
    if ranking is None:
        return set()
    with instance.database.read() as db:
        sent = editions.sent_paper_ids(db, paper_list.library_id, paper_list.id)
    return {hit.paper.id for hit in ranking.best_fitting(snapshot.origins.keys() - sent, len(sent))}


def _postpone(instance: Instance, list_id: str) -> None:
    with instance.database.write() as db:
        if failed := lists.get_list(db, list_id):
            lists.save_list(db, replace(failed, next_due_at=now() + timedelta(hours=1)))


def _excluded_ids(db: Transaction, paper_list: PaperList) -> set[str]:
    """The papers that this list must not send."""
    sent = editions.sent_paper_ids(db, paper_list.library_id, paper_list.id)
    excluded = set() if paper_list.needs_refill else set(sent)
    for list_id in _skipped_list_ids(db, paper_list):
        excluded |= editions.sent_paper_ids(db, paper_list.library_id, list_id) - sent
    marked = marks.marks_of(db, paper_list.library_id)
    return excluded | {paper_id for paper_id, mark in marked.items() if mark.state}


def _skipped_list_ids(db: Transaction, paper_list: PaperList) -> list[str]:
    """The lists whose papers this one leaves out.

    A legacy list skips by an old default, so a new independent list takes nothing from it.
    """
    if paper_list.options.repeats:
        return []
    return [
        other.id
        for other in lists.lists_of(db, paper_list.library_id)
        if not paper_list.is_legacy or other.is_legacy or not other.options.repeats
    ]


def _new_ids(snapshot: Snapshot, paper_list: PaperList) -> set[str]:
    """What arrived after the list was made, and in the last week or since its last edition."""
    since: datetime = min(now() - _NEW_FOR, paper_list.last_run_at or now())
    since = max(since, paper_list.created_at)
    until = now() + CLOCK_SKEW
    return snapshot.ids_where(lambda origin: since < origin.first_seen_at <= until)
