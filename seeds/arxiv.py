"""arXiv's preprints: today's from its feed, and those of missed days from its query API."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from recommender.errors import BibscoutError
from recommender.identifiers import find_doi, find_identifiers, identifier_of
from recommender.paper import Author, Paper
from recommender.text.cleaning import clean_text, markup_of, without_markdown
from recommender.text.names import name_from_display
from seeds.arxiv_categories import CATEGORIES, known_category
from seeds.download import Downloader, SourceError, unexpected_reply
from seeds.protocol import FetchContext, FetchResult, FetchState, Parts, Source
from seeds.replies import day_of, is_withdrawn, parse_feed, text_of

_SECONDS_BETWEEN_REQUESTS = 3  # arXiv's terms of use
_IDS_PER_REQUEST = 100
_MAX_CATEGORIES = 20
_TIME_ZONE = "America/New_York"
_MAX_FEED_ITEMS = 2000  # arXiv leaves out the rest
_PAGE_SIZE = 1000
_DAY = timedelta(days=1)
_WEEK = timedelta(days=7)
# The API searches by date of submission, which is up to four days before the announcement.
_ANNOUNCEMENT_DELAY = timedelta(days=4)
_MAX_BACKFILL = timedelta(days=35)
_SATURDAY = 5

VENUE = "arXiv"

_AFFILIATION = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_NAME_SEPARATOR = re.compile(r",(?! ?(?:[JS]r|II|III|IV)\b)| and ")


@dataclass(frozen=True)
class Announcement:
    day: date
    new: list[Paper]
    revised: list[Paper]
    size: int  # items, including unreadable ones


@dataclass(frozen=True)
class Page:
    papers: list[Paper]
    size: int  # entries, including unreadable ones
    total: int  # entries on all pages


class ArxivSource(Source):
    pattern = r"arxiv:.*"
    syntax = example = "arxiv:cs.LG+stat.ML"
    description = "daily preprints in these categories"
    credit = "Thank you to arXiv for use of its open access interoperability."
    base_urls = {
        "arxiv_rss_url": "https://rss.arxiv.org",
        "arxiv_api_url": "https://export.arxiv.org",
    }
    is_rate_limited = True
    refresh_interval = timedelta(hours=6)  # the day's feed can be late
    lifetime = timedelta(days=90)
    preprint_venue = VENUE

    def parts(self, name: str, context: FetchContext) -> Parts:
        return {"main": partial(_fetch, name.removeprefix("arxiv:"), context)}

    def canonical_name(self, text: str) -> str:
        categories = text.partition(":")[2].split("+")
        if len(categories) > _MAX_CATEGORIES:
            raise BibscoutError(
                f"A source can have {_MAX_CATEGORIES} of arXiv's categories", "split it in two"
            )
        return "arxiv:" + "+".join(sorted(set(map(known_category, categories))))

    def suggestions(self, year: int) -> list[str]:
        return [f"arxiv:{code}" for code in CATEGORIES]

    def next_refresh(self, now: datetime) -> datetime:
        """Feeds change at midnight in New York."""
        tomorrow = now.astimezone(ZoneInfo(_TIME_ZONE)) + _DAY
        return min(now + self.refresh_interval, tomorrow.replace(hour=0, minute=15, second=0))


def look_up(ids: list[str], context: FetchContext) -> Iterator[Paper]:
    """Yield the preprints with these ids, such as "2105.01234". Unknown ones are left out."""
    for start in range(0, len(ids), _IDS_PER_REQUEST):
        batch = ids[start : start + _IDS_PER_REQUEST]
        query = urlencode({"id_list": ",".join(batch), "max_results": len(batch)})
        reply = _paced(context).get(f"{context.base_urls['arxiv_api_url']}/api/query?{query}")
        yield from read_page(reply.data, context.now.date()).papers


def _paced(context: FetchContext) -> Downloader:
    return context.downloader.paced("arXiv", _SECONDS_BETWEEN_REQUESTS)


@dataclass
class _Backfill:
    papers: list[Paper] = field(default_factory=list)
    unreadable: int = 0
    warnings: list[str] = field(default_factory=list)
    missing_since: date | None = None
    retry_after: timedelta = timedelta()


def _fetch(categories: str, context: FetchContext, state: FetchState) -> FetchResult:
    """Fetch what has appeared since the last fetch or, the first time, in the last week."""
    today = context.now.astimezone(ZoneInfo(_TIME_ZONE)).date()
    last_day, missing_since = (
        date.fromisoformat(state[key]) if state.get(key) else None
        for key in ("day", "missing_since")
    )
    url = f"{context.base_urls['arxiv_rss_url']}/rss/{categories}"
    reply = _paced(context).get(url, state.get("validators"))
    feed = Announcement(last_day or today, [], [], 0)
    if reply.changed:
        feed = read_announcement(reply.data, today)
    backfill = _backfill(categories, context, missing_since or _gap_start(last_day, feed), today)
    # An empty weekday may be a holiday or a fault, so it counts as missed and is backfilled.
    day = feed.day - _DAY if not feed.size and feed.day.weekday() < _SATURDAY else feed.day

    warnings = backfill.warnings
    if unreadable := backfill.unreadable + feed.size - len(feed.new) - len(feed.revised):
        warnings.append(f"{unreadable:,} of arXiv's records could not be read.")
    return FetchResult(
        [paper for paper in backfill.papers + feed.new if not is_withdrawn(paper)],
        warnings,
        complete=backfill.missing_since is None,
        retry_after=backfill.retry_after,
        state={
            "validators": reply.validators,
            "day": max(day, last_day or day).isoformat(),
            "missing_since": backfill.missing_since and backfill.missing_since.isoformat(),
        },
        incremental=True,
        revisions=feed.revised,
        withdrawn=list(filter(is_withdrawn, backfill.papers + feed.revised)),
    )


def _backfill(categories: str, context: FetchContext, start: date | None, today: date) -> _Backfill:
    """Query one week at a time, so that a failure keeps the weeks before it."""
    backfill = _Backfill()
    if start and start < today - _MAX_BACKFILL:
        lost, start = start, today - _MAX_BACKFILL
        backfill.warnings.append(f"Preprints from {lost} to {start} were missed, and stay out.")
    while start and start <= today:
        try:
            for page in _query_week(categories, context, start):
                backfill.papers += page.papers
                backfill.unreadable += page.size - len(page.papers)
        except SourceError as error:
            backfill.warnings.append(f"Some preprints since {start} are missing, as {error.cause}.")
            backfill.missing_since, backfill.retry_after = start, error.retry_after
            break
        start += _WEEK
    return backfill


def _query_week(categories: str, context: FetchContext, first_day: date) -> Iterator[Page]:
    terms = " OR ".join(
        f"cat:{category}" if "." in category else f"cat:{category} OR cat:{category}.*"
        for category in categories.split("+")
    )
    days = f"{first_day:%Y%m%d}0000 TO {first_day + _WEEK:%Y%m%d}0000"
    query = {
        "search_query": f"({terms}) AND submittedDate:[{days}]",
        "sortBy": "submittedDate",
        "sortOrder": "ascending",
        "max_results": _PAGE_SIZE,
    }
    url = f"{context.base_urls['arxiv_api_url']}/api/query?{urlencode(query)}"
    received, total = 0, 1
    while received < total:
        page = read_page(_paced(context).get(f"{url}&start={received}").data, first_day)
        # The API sometimes sends a short or empty page, and an empty one can give a total of 0.
        total = max(total, page.total) if received else page.total
        if not page.size and received < total:
            raise SourceError(f"arXiv's answer stopped after {received:,} of {total:,} papers")
        received += page.size
        yield page


def _gap_start(last_day: date | None, feed: Announcement) -> date | None:
    """Return the day from which submissions may have been missed, or None if none were."""
    if last_day is None:
        return feed.day - _WEEK + _DAY
    between = (last_day + offset * _DAY for offset in range(1, (feed.day - last_day).days))
    skipped = any(day.weekday() < _SATURDAY for day in between)
    overflowed = feed.size >= _MAX_FEED_ITEMS and feed.day > last_day
    return last_day - _ANNOUNCEMENT_DELAY if skipped or overflowed else None


def read_announcement(data: bytes, today: date) -> Announcement:
    feed, items = _parse(data, "arXiv's feed", "RSS")
    if text_of(feed, "title").startswith("Feed error"):
        raise SourceError(f"arXiv refused the categories ({_excerpt(feed, 'subtitle')})")
    day = min(day_of(feed) or today, today)
    new: list[Paper] = []
    revised: list[Paper] = []
    for item in items:
        if paper := read_item(item, day):
            (revised if text_of(item, "arxiv_announce_type").startswith("rep") else new).append(
                paper
            )
    if items and not new and not revised:
        raise SourceError(f"none of the {len(items):,} items of arXiv's feed could be read")
    return Announcement(day, new, revised, len(items))


def read_item(item: Any, day: date) -> Paper | None:
    description = text_of(item, "summary")
    return _preprint(item, description.partition("Abstract:")[2] or description, day)


def read_page(data: bytes, default_day: date) -> Page:
    feed, entries = _parse(data, "arXiv's answer", "Atom")
    papers = []
    for entry in entries:
        if "/api/errors" in text_of(entry, "id"):
            raise SourceError(f"arXiv refused the query ({_excerpt(entry, 'summary')})")
        if paper := _preprint(entry, text_of(entry, "summary"), day_of(entry) or default_day):
            papers.append(paper)
    total = text_of(feed, "opensearch_totalresults")
    if not total.isdecimal():
        raise unexpected_reply("arXiv's answer", data, "Atom")
    return Page(papers, len(entries), int(total))


def _parse(data: bytes, name: str, format_: str) -> tuple[Any, list[Any]]:
    if data.strip() == b"Rate exceeded.":  # it comes with HTTP 200
        raise SourceError("arXiv is limiting requests (“Rate exceeded”)", temporary=True)
    return parse_feed(data, name, format_)


def _excerpt(element: Any, name: str) -> str:
    return text_of(element, name)[:200].rstrip(".")


def _preprint(entry: Any, markup: str, day: date) -> Paper | None:
    """Return None without an id or a title. The id has no version, so revisions share it."""
    urls = f"{text_of(entry, 'id')} {text_of(entry, 'link')}".replace("arXiv.org:", "arXiv:")
    number = identifier_of("arxiv", find_identifiers(urls))
    title = without_markdown(clean_text(text_of(entry, "title")))
    if not number or not title:
        return None
    abstract = without_markdown(clean_text(markup))
    if is_withdrawn(Paper(title=""), [text_of(entry, "arxiv_comment")]):
        title = f"Withdrawn: {title}"
    year = int(number.rpartition("/")[2][:2])
    category = entry.get("arxiv_primary_category") or entry.get("tags", [{}])[0]
    return Paper(
        title=title,
        authors=_authors(entry),
        abstract=abstract,
        markup=markup_of(abstract, markup),
        year=year + (1900 if year > 90 else 2000),
        url=f"https://arxiv.org/abs/{number}",
        pdf_url=f"https://arxiv.org/pdf/{number}",
        doi=find_doi(text_of(entry, "arxiv_doi")).rstrip(",;"),
        identifiers=(f"arxiv:{number}",),
        venue=VENUE,
        topic=text_of(category, "term"),
        date_added=day.isoformat(),
    )


def _authors(entry: Any) -> tuple[Author, ...]:
    joined = ", ".join(text_of(author, "name") for author in entry.get("authors", []))
    names = _NAME_SEPARATOR.split(_AFFILIATION.sub("", clean_text(joined)))
    return tuple(filter(None, map(name_from_display, names)))
