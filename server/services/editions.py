"""Publishing editions. Any number of processes may try; each paper is sent once."""

import logging
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import islice

from feeds.editions import (
    FIRST_EDITION_SIZE,
    JUST_ARRIVED,
    LITTLE_FITS,
    Notice,
    choose_edition,
    good_matches,
    why_none,
)
from feeds.syndication import ITEM_SPACING
from recommender.errors import UnknownInterestError
from recommender.hit import Hit
from recommender.ranking import Ranking
from server.cache import LoadedCatalog, Recommendations
from server.errors import BusyError, StorageError
from server.instance import Instance
from server.services.announcements import find_announcement, record_announcement
from server.services.schedules import CLOCK_SKEW, EditionSettings, correct_due_times
from server.store import catalog, editions, libraries, lists
from server.store.editions import Edition, SentPaper
from server.store.engine.database import Transaction
from server.store.lists import PaperList

_log = logging.getLogger(__name__)

_RETRY_AFTER = timedelta(hours=1)
_TRIES = 3  # of an edition whose list changes while it is ranked


@dataclass(frozen=True)
class FeedStatus:
    last_edition: Edition | None  # the last that had papers
    waiting: int  # how many good matches are still to send
    quiet: Notice | None  # why there are none


@dataclass(frozen=True)
class _Record:
    """What a list has sent, and what it leaves to its library's other lists."""

    sent: dict[str, SentPaper]
    skipped: set[str]

    def __contains__(self, paper_id: str) -> bool:
        return paper_id in self.sent or paper_id in self.skipped


@dataclass
class _Update:
    """A change to a list's feed."""

    hits: list[Hit] = field(default_factory=list)  # to put on top; some may have been sent before
    arrivals: set[str] = field(default_factory=set)
    hidden: set[str] = field(default_factory=set)
    restored: set[str] = field(default_factory=set)
    notice: Notice | None = None  # what the feed says of the list from now on


def publish_due_editions(instance: Instance) -> int:
    """Returns how many editions were published."""
    return publish_lists(instance, due_list_ids(instance))


def due_list_ids(instance: Instance) -> list[str]:
    correct_due_times(instance)
    with instance.database.read() as db:
        return lists.due_list_ids(db, instance.now())


def publish_lists(instance: Instance, list_ids: Iterable[str]) -> int:
    published = 0
    for list_id in list_ids:
        try:
            published += bool(_publish(instance, instance.catalog.latest(), list_id))
        except BusyError:  # it stays due
            continue
        except StorageError:
            raise
        except Exception:  # one failing library must not stop the others
            _log.exception("The edition of list %s failed, and is tried again in an hour.", list_id)
            _postpone(instance, list_id)
    if published:
        _log.info("Published %s new %s.", published, "edition" if published == 1 else "editions")
    return published


def publish_if_due(instance: Instance, paper_list: PaperList) -> PaperList:
    """Publish a list's due edition without waiting for the scheduler, and return the list."""
    if paper_list.next_due_at > instance.now():
        return paper_list
    _try_to_publish(instance, paper_list.id)
    with instance.database.read() as db:
        return lists.get_list(db, paper_list.id) or paper_list


def request_refill(db: Transaction, library_id: str, now: datetime) -> None:
    """Record that a library's lists have other papers now. `publish_library` acts on it."""
    for paper_list in lists.lists_of(db, library_id):
        lists.save_list(db, replace(paper_list, needs_refill=True, next_due_at=now, changed_at=now))


def publish_library(instance: Instance, library_id: str) -> None:
    """Bring a library's feeds up to date after a change to its entries, interests or sources."""
    with instance.database.read() as db:
        paper_lists = lists.lists_of(db, library_id)
    for paper_list in paper_lists:
        _try_to_publish(instance, paper_list.id, has_changed=True)


def send_more(instance: Instance, paper_list: PaperList) -> list[Hit]:
    """Publish an extra edition now, leaving the schedule as it is."""
    return _publish(instance, instance.catalog.latest_ready(), paper_list.id, is_extra=True)


def feed_status(
    instance: Instance, paper_list: PaperList, ranked: Recommendations | None
) -> FeedStatus:
    """`ranked` is None if the list's interest is gone."""
    with instance.database.read() as db:
        last, record = editions.last_edition(db, paper_list.id), _read_record(db, paper_list)
    waiting = _count_waiting(ranked, record) if ranked else 0
    return FeedStatus(
        last, waiting, None if waiting else why_none(ranked.ranking if ranked else None)
    )


def _try_to_publish(instance: Instance, list_id: str, *, has_changed: bool = False) -> None:
    """Leaves a failure to the scheduler, as the caller's own work is stored by now."""
    try:
        _publish(instance, instance.catalog.latest_ready(), list_id, has_changed=has_changed)
    except BusyError:
        pass
    except StorageError as error:
        _log.warning("%s", error)
    except Exception:
        _log.exception("The edition of list %s failed, and is tried again.", list_id)


def _postpone(instance: Instance, list_id: str) -> None:
    with instance.database.write() as db:
        if failed := lists.get_list(db, list_id):
            lists.save_list(db, replace(failed, next_due_at=instance.now() + _RETRY_AFTER))


def _publish(
    instance: Instance,
    loaded: LoadedCatalog,
    list_id: str,
    *,
    is_extra: bool = False,
    has_changed: bool = False,
) -> list[Hit]:
    """Update a list's feed, and return the papers that it had not sent before.

    Ranking is slow, so it comes before the write lock, under which its inputs are checked again.
    """
    for _ in range(_TRIES):
        with instance.database.read() as db:
            seen = lists.get_list(db, list_id)
            library = libraries.get_library(db, seen.library_id) if seen else None
            if seen is None or library is None:
                return []
            if catalog.get_state(db).version != loaded.version:
                break
            record = _read_record(db, seen)
        is_due = seen.next_due_at <= instance.now()
        if not (is_due or is_extra or has_changed):
            return []

        try:
            options = seen.options.with_default_sources(library.source_ids)
            ranked = instance.rankings.get(loaded, library, options)
        except UnknownInterestError:
            update, announcement = _Update(notice=why_none(None)), None
        else:
            update = _plan(instance, ranked, seen, record, wants_more=is_due or is_extra)
            announcement = find_announcement(instance, ranked, library, seen)

        with instance.database.write(library.id) as db:
            if (
                lists.get_list(db, list_id) == seen
                and libraries.get_library(db, library.id) == library
                and catalog.get_state(db).version == loaded.version
                and _read_record(db, seen) == record
            ):
                announced = record_announcement(db, announcement)
                _store(instance, db, seen, record, update, announced, is_due=is_due)
                return [hit for hit in update.hits if hit.paper.id not in record.sent]
    raise BusyError("The list's papers are being updated", "try again in a moment")


def _read_record(db: Transaction, paper_list: PaperList) -> _Record:
    sent = editions.sent_papers(db, paper_list.id)
    if paper_list.options.repeats:
        return _Record(sent, set())
    all_ids = [other.id for other in lists.lists_of(db, paper_list.library_id)]
    skipped = editions.sent_by_lists(db, paper_list.options.skipped_lists or all_ids)
    return _Record(sent, skipped - sent.keys())


def _count_waiting(ranked: Recommendations, record: _Record) -> int:
    """A ranking as of an earlier time still has the papers that were marked since."""
    unsent = (paper_id for paper_id in good_matches(ranked.ranking) if paper_id not in record)
    return sum(not is_dealt_with(ranked, paper_id) for paper_id in unsent)


def is_dealt_with(ranked: Recommendations, paper_id: str, as_of: datetime | None = None) -> bool:
    """Whether the paper is in the library, or has a mark that is no later than `as_of`."""
    mark, row = ranked.marks.get(paper_id), ranked.catalog.index.row_of.get(paper_id)
    if mark and mark.state and (as_of is None or mark.marked_at <= as_of):
        return True
    return row is not None and bool(ranked.owned[row])


def _plan(
    instance: Instance,
    ranked: Recommendations,
    paper_list: PaperList,
    record: _Record,
    *,
    wants_more: bool,
) -> _Update:
    ranking, size = ranked.ranking, EditionSettings.of(paper_list.options, instance.settings).size
    good, ids = good_matches(ranking), ranked.catalog.index.ids
    # The papers that still wait for the owner, and that the ranking can judge.
    open_papers = {
        paper_id: paper
        for paper_id, paper in record.sent.items()
        if paper_id in ranked.catalog.index.row_of and not is_dealt_with(ranked, paper_id)
    }
    shown = [paper_id for paper_id, paper in open_papers.items() if paper.shown_at]

    update = _Update()
    if paper_list.needs_refill:
        fitting = _still_fitting(ranking)
        update.hidden = set(shown) - fitting
        update.restored = (open_papers.keys() & fitting) - set(shown)
    is_unrelated = not wants_more and _is_unrelated(ranked, record, good)
    if paper_list.needs_refill or is_unrelated or not record.sent:
        size = max(FIRST_EDITION_SIZE, size)
        best = choose_edition(ranking, size, lambda row: ids[row] in record.skipped)
        has_unshown = any(hit.paper.id not in shown for hit in best)
        update.hits = best if has_unshown or update.hidden or is_unrelated else []
    elif wants_more:
        update.arrivals = _arrivals(instance, ranked.catalog, paper_list)
        update.hits = choose_edition(
            ranking, size, lambda row: ids[row] in record, lambda row: ids[row] in update.arrivals
        )

    if ranking.little_fits or not (update.hits or _count_waiting(ranked, record)):
        update.notice = why_none(ranking)
    return update


def _still_fitting(ranking: Ranking) -> set[str]:
    """The good matches and the next best, as every mark pushes a few sent papers past the end."""
    near = min(3 * ranking.cutoff, len(ranking) // 20)
    return {ranking.index.ids[row] for row in ranking.order[: max(ranking.cutoff, near)].tolist()}


def _is_unrelated(ranked: Recommendations, record: _Record, good: dict[str, int]) -> bool:
    """Whether few of the list's latest papers still fit, as when its library is another one."""
    shown = (paper_id for paper_id, paper in record.sent.items() if paper.shown_at)
    listed = (paper_id for paper_id in shown if paper_id in ranked.catalog.index.row_of)
    latest = list(islice(listed, FIRST_EDITION_SIZE))
    fitting = sum(paper_id in good or is_dealt_with(ranked, paper_id) for paper_id in latest)
    return fitting < len(latest) / 4


def _arrivals(instance: Instance, loaded: LoadedCatalog, paper_list: PaperList) -> set[str]:
    """What came after the list was made, and in the last week or since its last edition."""
    now = instance.now()
    since = max(min(now - JUST_ARRIVED, paper_list.last_run_at or now), paper_list.created_at)
    return loaded.ids_where(lambda origin: since < origin.first_seen_at <= now + CLOCK_SKEW)


def _store(
    instance: Instance,
    db: Transaction,
    paper_list: PaperList,
    record: _Record,
    update: _Update,
    announced: list[Notice],
    *,
    is_due: bool,
) -> None:
    list_id, now = paper_list.id, instance.now()

    def add_edition(items: int, notice: Notice | None = None) -> int:
        """Date it so that all its items are newer than the last edition's."""
        last = editions.last_published_at(db, list_id)
        date = max(now, last + items * ITEM_SPACING) if last else now
        return editions.add_edition(db, list_id, _slot(notice, instance.now()), date, notice)

    standing = editions.standing_notices(db, list_id)
    title = update.notice and update.notice.title
    stale = [number for number, notice in standing.items() if notice.title != title]
    editions.delete_notices(db, stale)
    editions.set_shown(db, list_id, update.hidden, to=False)
    editions.set_shown(db, list_id, update.restored, to=True)

    notices = [update.notice] if update.notice and len(stale) == len(standing) else []
    has_changed = any((stale, notices, announced, update.hits, update.hidden, update.restored))
    if notices == [LITTLE_FITS] and update.hits and update.hits[0].strength == "strong":
        add_edition(1, notices.pop())  # a strong match stays on top
    if update.hits:
        edition_id = add_edition(len(update.hits))
        unsent = [hit for hit in update.hits if hit.paper.id not in record.sent]
        editions.send_papers(db, list_id, edition_id, unsent, update.arrivals)
        for hit in update.hits:
            if earlier := record.sent.get(hit.paper.id):
                editions.show_again(db, list_id, edition_id, earlier.sent_as, hit)
    for notice in notices + announced:
        add_edition(1, notice)

    changed = replace(paper_list, needs_refill=False)
    if has_changed:
        changed = replace(changed, changed_at=now)
    if is_due:
        next_due_at = EditionSettings.of(paper_list.options, instance.settings).after(now)
        changed = replace(changed, last_run_at=now, next_due_at=next_due_at)
    lists.save_list(db, changed)


def _slot(notice: Notice | None, now: datetime) -> datetime:
    """A notice's guid is made from this, so readers show one that recurs only once a month."""
    if notice is None or notice.is_announcement:
        return now
    kind = timedelta(microseconds=zlib.crc32(notice.title.encode()))
    return datetime(now.year, now.month, 1, tzinfo=UTC) + kind
