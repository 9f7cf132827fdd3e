"""Daily preprints: today's from arXiv's feed, and those of missed days from its query API."""

import math
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from recommender.paper import Paper
from seeds.arxiv_replies import VENUE, Announcement, Page, read_announcement, read_page
from seeds.download import Downloader, Reply, SourceError, Validators
from seeds.harvest import Harvest, Memory

BETWEEN_LOOKS = timedelta(hours=6)  # the day's feed can be late

_ZONE = "America/New_York"
_SECONDS_BETWEEN_REQUESTS = 3.0
_FULL_FEED = 2000  # items; arXiv leaves out the rest
_PAGE_SIZE = 1000
_DAY = timedelta(days=1)
_WEEK = timedelta(days=7)
# The API knows when a paper was submitted, which is up to four days before its feed.
_UNTIL_ANNOUNCED = timedelta(days=4)
_LONGEST_GAP = timedelta(days=35)
_LIFETIME = timedelta(days=90)
_SATURDAY = 5


def is_preprint(paper: Paper) -> bool:
    return paper.venue == VENUE


def is_old_preprint(record: Paper, now: datetime) -> bool:
    return is_preprint(record) and "" < record.date_added < (now - _LIFETIME).date().isoformat()


def next_look(now: datetime) -> datetime:
    """Feeds change at midnight in New York."""
    local = now.astimezone(ZoneInfo(_ZONE))
    after_midnight = (local + _DAY).replace(hour=0, minute=15, second=0)
    return min(now + BETWEEN_LOOKS, after_midnight)


class _Pace:
    """arXiv allows one connection, and one request in three seconds."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._last = -math.inf

    def get(self, downloader: Downloader, url: str, validators: Validators | None = None) -> Reply:
        with self._turn:
            time.sleep(max(0, self._last + _SECONDS_BETWEEN_REQUESTS - time.monotonic()))
            try:
                return downloader.get(url, validators)
            finally:
                self._last = time.monotonic()


_pace = _Pace()


@dataclass
class _Gap:
    """How the filling of missed days went."""

    papers: list[Paper] = field(default_factory=list)
    unreadable: int = 0
    warnings: list[str] = field(default_factory=list)
    left_since: date | None = None
    retry_after: timedelta = timedelta()


@dataclass(frozen=True)
class Arxiv:
    categories: str  # joined by "+"
    rss_url: str
    api_url: str
    downloader: Downloader

    def news(self, now: datetime, memory: Memory) -> Harvest:
        """What has appeared since the fetch that left `memory`; at first, in the last week."""
        today = now.astimezone(ZoneInfo(_ZONE)).date()
        last_day, missing_since = (
            date.fromisoformat(memory[name]) if memory.get(name) else None
            for name in ("day", "missing_since")
        )
        url = f"{self.rss_url}/rss/{self.categories}"
        reply = _pace.get(self.downloader, url, memory.get("validators"))
        feed = Announcement(last_day or today, [], [], 0)
        if reply.changed:
            feed = read_announcement(reply.data, today)
        gap = self._fill(missing_since or _gap_start(last_day, feed), today)
        # A weekday with nothing may be a holiday or a fault, so it is asked for again tomorrow.
        day = feed.day - _DAY if not feed.size and feed.day.weekday() < _SATURDAY else feed.day

        warnings = gap.warnings
        if unreadable := gap.unreadable + feed.size - len(feed.new) - len(feed.revised):
            warnings.append(f"{unreadable:,} of arXiv's records could not be read.")
        return Harvest(
            gap.papers + feed.new,
            warnings,
            complete=gap.left_since is None,
            retry_after=gap.retry_after,
            memory={
                "validators": reply.validators,
                "day": max(day, last_day or day).isoformat(),
                "missing_since": gap.left_since and gap.left_since.isoformat(),
            },
            is_news=True,
            revisions=feed.revised,
        )

    def _fill(self, start: date | None, today: date) -> _Gap:
        """A week at a time, so that a failure does not cost the weeks before it."""
        gap = _Gap()
        if start and start < today - _LONGEST_GAP:
            lost, start = start, today - _LONGEST_GAP
            gap.warnings.append(f"Preprints from {lost} to {start} were missed, and stay out.")
        while start and start <= today:
            try:
                for page in self._pages(start):
                    gap.papers += page.papers
                    gap.unreadable += page.size - len(page.papers)
            except SourceError as error:
                gap.warnings.append(f"Some preprints since {start} are missing, as {error}.")
                gap.left_since, gap.retry_after = start, error.retry_after
                break
            start += _WEEK
        return gap

    def _pages(self, first_day: date) -> Iterator[Page]:
        categories = " OR ".join(
            f"cat:{one}" if "." in one else f"cat:{one} OR cat:{one}.*"
            for one in self.categories.split("+")
        )
        days = f"{first_day:%Y%m%d}0000 TO {first_day + _WEEK:%Y%m%d}0000"
        query = {
            "search_query": f"({categories}) AND submittedDate:[{days}]",
            "sortBy": "submittedDate",
            "sortOrder": "ascending",
            "max_results": _PAGE_SIZE,
        }
        received, total = 0, 1
        while received < total:
            url = f"{self.api_url}/api/query?{urlencode(query | {'start': received})}"
            page = read_page(_pace.get(self.downloader, url).data, first_day)
            # Pages come short or empty at random, and an empty one can claim that there are none.
            total = max(total, page.total) if received else page.total
            if not page.size and received < total:
                raise SourceError(f"arXiv's answer stopped after {received:,} of {total:,} papers")
            received += page.size
            yield page


def _gap_start(last_day: date | None, feed: Announcement) -> date | None:
    """The day from which submissions may have been missed, if any were."""
    if last_day is None:
        return feed.day - _WEEK + _DAY
    between = (last_day + n * _DAY for n in range(1, (feed.day - last_day).days))
    skipped = any(day.weekday() < _SATURDAY for day in between)
    overflowed = feed.size >= _FULL_FEED and feed.day > last_day
    return last_day - _UNTIL_ANNOUNCED if skipped or overflowed else None
