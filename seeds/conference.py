"""One year of ICML, NeurIPS or ICLR: the list on its site, and its PMLR volume if it has one.

The site's list is two JSON files, whose shape is undocumented.
"""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any
from urllib.parse import urljoin

from recommender.conference.venues import zone_of
from recommender.errors import BibscoutError
from recommender.identifiers import find_identifiers, identifier_of, web_address
from recommender.paper import Author, Paper, Slot
from recommender.reading.files import File
from recommender.text.cleaning import clean_text, markup_of, tidy, without_markdown
from recommender.text.names import name_from_display
from seeds.download import SourceError
from seeds.pmlr import fetch_volume, look_up_volume
from seeds.protocol import (
    FetchContext,
    FetchResult,
    FetchState,
    FileLoader,
    Parts,
    Source,
    fetch_if_changed,
)
from seeds.replies import Row, list_at, read_object, text_at

_YEARS_SUGGESTED = 3
# Known volumes cost no request. Later ones are looked up in PMLR's list.
_ICML_VOLUMES = {
    2019: 97, 2020: 119, 2021: 139, 2022: 162, 2023: 202, 2024: 235, 2025: 267, 2026: 306,
}  # fmt: skip

LIST_SUFFIX = "-orals-posters.json"
ABSTRACTS_SUFFIX = "-abstracts.json"

CONFERENCES = {
    "icml": ("ICML", "International Conference on Machine Learning"),
    "neurips": ("NeurIPS", "Advances in Neural Information Processing Systems"),
    "iclr": ("ICLR", "International Conference on Learning Representations"),
}
_MAX_REPEATED_SHARE = 0.1  # a few posters are shown twice; an incomplete list repeated a third
_MIN_SHARE_WITH_ABSTRACTS = 0.8  # ICML 2026's file has 88%; an incomplete one had 65%
_REFRESH_INCOMPLETE = timedelta(hours=6)
_YEARS = range(1970, 3000)  # a time outside is a placeholder, and may overflow in another zone
_CONFERENCE_NAME = re.compile(rf"({'|'.join(CONFERENCES)})-(\d{{4}})", re.IGNORECASE)
_LOOKS_LIKE_LIST = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{[^\[]{0,1000}"results"\s*:\s*\[')


class ConferenceSource(Source):
    def __init__(self, conference: str) -> None:
        self._conference = conference
        self.pattern = f"{conference}-20(19|[2-9][0-9])"
        self.syntax = f"{conference}-YEAR"
        self.description = f"the papers of {CONFERENCES[conference][0]}, from 2019 on"
        self.example = f"{conference}-2026"
        self.base_urls = {f"{conference}_url": f"https://{conference}.cc"}

    def parts(self, name: str, context: FetchContext) -> Parts:
        parts = _icml_volume(int(name[-4:]), context) if self._conference == "icml" else {}
        site = context.base_urls[f"{self._conference}_url"]
        url = f"{site}/static/virtual/data/{name}{LIST_SUFFIX}"
        return parts | {"site": partial(fetch_if_changed, url, read_list, context.downloader)}

    def label(self, name: str) -> str:
        return venue_of(name)

    def suggestions(self, year: int) -> list[str]:
        return [f"{self._conference}-{year - age}" for age in range(_YEARS_SUGGESTED)]


def _icml_volume(year: int, context: FetchContext) -> Parts:
    """No part until PMLR lists the volume, which is months after the site lists the papers."""
    try:
        volume = _ICML_VOLUMES.get(year) or look_up_volume(f"ICML {year}", context)
    except SourceError as error:
        return {"pmlr": partial(_fail, error)}
    return {"pmlr": partial(fetch_volume, volume, context)} if volume else {}


def _fail(error: SourceError, state: FetchState) -> FetchResult:
    raise error


@dataclass(frozen=True)
class _Conference:
    name: str
    site: str = ""
    venue: str = ""
    proceedings: str = ""
    year: int | None = None

    @classmethod
    def from_file_name(cls, file_name: str) -> "_Conference":
        match = _CONFERENCE_NAME.search(file_name)
        if match is None:
            return cls(file_name)
        series, year = match[1].lower(), int(match[2])
        short, full = CONFERENCES[series]
        return cls(match[0].lower(), f"https://{series}.cc", f"{short} {year}", full, year)


def venue_of(name: str) -> str:
    return _Conference.from_file_name(name).venue


def is_paper_list(file: File) -> bool:
    return file.name.endswith(LIST_SUFFIX) or bool(_LOOKS_LIKE_LIST.match(file.data))


def read_rows(file: File) -> list[Row]:
    listing = read_object(file.name, file.data)
    rows, count = listing.get("results"), listing.get("count")
    if not isinstance(rows, list) or not rows:
        raise SourceError(f"{file.name} lists no papers")
    if isinstance(count, int) and len(rows) < count:
        raise SourceError(
            f"{file.name} is cut short: it holds {len(rows):,} of its {count:,} rows",
            temporary=True,
        )
    return [row if isinstance(row, dict) else {} for row in rows]


def needs_abstracts(rows: list[Row]) -> bool:
    """Until 2025 the abstracts were in the rows."""
    return sum(1 for row in rows if row.get("abstract")) < len(rows) / 2


def read_papers(rows: list[Row], abstracts: dict[str, Any], file_name: str) -> FetchResult:
    """Make one paper for each poster, and merge an oral's row into its poster's."""
    conference = _Conference.from_file_name(file_name)
    visible = [row for row in rows if row.get("visible") is not False]
    papers: dict[str, Paper] = {}
    untitled = 0
    for number, row in enumerate(sorted(visible, key=_is_oral)):
        paper = _paper(row, abstracts, conference)
        related = map(str, list_at(row, "related_events_ids")) if _is_oral(row) else ()
        if poster := next((event for event in related if event in papers), None):
            papers[poster] = papers[poster].filled_from(paper)
        elif paper.title:
            papers[str(row.get("id") or f"row {number}")] = paper
        else:
            untitled += 1
    if not papers:
        raise SourceError(f"{file_name} lists no papers")
    warnings = [f"{untitled:,} rows of {file_name} have no title and were left out."]
    result = FetchResult(list(papers.values()), warnings if untitled else [])
    return _warn_of_repeats(result, visible, file_name)


def _warn_of_repeats(result: FetchResult, rows: list[Row], file_name: str) -> FetchResult:
    """A site can repeat rows in place of missing ones, so that its `count` is still right."""
    posters = [title for row in rows if not _is_oral(row) and (title := text_at(row, "name"))]
    distinct = len(set(posters))
    if len(posters) - distinct <= max(_MAX_REPEATED_SHARE * len(posters), 1):
        return result
    warning = (
        f"{file_name} has only {distinct:,} different titles in {len(posters):,} rows, "
        "so papers are probably missing."
    )
    return replace(result, warnings=[*result.warnings, warning], refresh_after=_REFRESH_INCOMPLETE)


def _is_oral(row: Row) -> bool:
    return text_at(row, "eventtype").lower() == "oral"


def _plain_text(text: str) -> str:
    return without_markdown(clean_text(text))


def _authors(row: Row) -> tuple[Author, ...]:
    authors = list_at(row, "authors")
    names = (text_at(author, "fullname") for author in authors if isinstance(author, dict))
    return tuple(filter(None, map(name_from_display, names)))


def _slots(row: Row, conference: _Conference) -> tuple[Slot, ...]:
    board = row.get("poster_position")
    slot = Slot(
        venue=conference.venue or conference.name,
        kind="oral" if _is_talk(row) else "poster",
        session=clean_text(text_at(row, "session")),
        room=clean_text(text_at(row, "room_name")),
        board=tidy(str(board)) if isinstance(board, str | int) else "",
    )
    if start := _time(text_at(row, "starttime"), slot):
        end = _time(text_at(row, "endtime"), slot)
        slot = replace(slot, start=start, end=max(start, end or start))
    return (slot,) if slot.start or slot.session or slot.board else ()


def _is_talk(row: Row) -> bool:
    """A spotlight's row is a short talk, unless it is in a poster session."""
    is_spotlight = text_at(row, "eventtype").lower() == "spotlight"
    return _is_oral(row) or (is_spotlight and "poster" not in text_at(row, "session").lower())


def _time(text: str, slot: Slot) -> datetime | None:
    """A time without an offset is taken as the venue's."""
    try:
        time = datetime.fromisoformat(text.strip())
    except ValueError:
        return None
    if time.year not in _YEARS:
        return None
    return time.replace(tzinfo=time.tzinfo or zone_of(slot)).astimezone(UTC)


def _paper(row: Row, abstracts: dict[str, Any], conference: _Conference) -> Paper:
    event = tidy(str(row.get("id") or ""))
    decision = text_at(row, "decision").lower()
    page = text_at(row, "virtualsite_url")
    markup = text_at(row, "abstract") or text_at(abstracts, event)
    abstract = _plain_text(markup)
    paper = Paper(
        title=_plain_text(text_at(row, "name")),
        authors=_authors(row),
        abstract=abstract,
        markup=markup_of(abstract, markup),
        year=conference.year,
        kind="conference",
        url=web_address(text_at(row, "paper_url"))
        or web_address(urljoin(conference.site, page) if page.startswith("/virtual/") else page),
        pdf_url=web_address(text_at(row, "paper_pdf_url")),
        code_url=web_address(text_at(row, "url")),
        container=conference.proceedings,
        venue=conference.venue,
        topic=clean_text(text_at(row, "topic").replace("->", " › ")),
        distinctions=(
            *(["oral"] if _is_oral(row) or "oral" in decision else []),
            *(["spotlight"] if "spotlight" in decision else []),
        ),
        slots=_slots(row, conference),
        keywords=tuple(
            clean_text(word) for word in list_at(row, "keywords") if isinstance(word, str)
        ),
    )
    identifiers = find_identifiers(paper.url)
    forum = identifier_of("openreview", identifiers)
    return replace(
        paper,
        identifiers=(*identifiers, *([f"event:{conference.name}/{event}"] if event else [])),
        pdf_url=paper.pdf_url or (f"https://openreview.net/pdf?id={forum}" if forum else ""),
    )


def read_list(location: str, load: FileLoader) -> FetchResult:
    """Also loads the file of abstracts beside the list. Without it, the result is incomplete."""
    file = load(location)
    rows = read_rows(file)
    if not needs_abstracts(rows):
        return read_papers(rows, {}, file.name)
    head, found, tail = location.rpartition(LIST_SUFFIX)
    try:
        if not found:
            raise SourceError(f"{file.name} does not end in {LIST_SUFFIX}")
        beside = load(head + ABSTRACTS_SUFFIX + tail)
        abstracts = read_object(beside.name, beside.data)
    except BibscoutError as error:
        result = read_papers(rows, {}, file.name)
        return replace(
            result,
            warnings=[*result.warnings, f"The abstracts are missing, as {error.cause}."],
            complete=False,
            retry_after=error.retry_after if isinstance(error, SourceError) else timedelta(),
        )
    return _warn_of_few_abstracts(read_papers(rows, abstracts, file.name), beside.name)


def _warn_of_few_abstracts(result: FetchResult, file_name: str) -> FetchResult:
    covered = sum(1 for paper in result.papers if paper.abstract)
    if covered >= _MIN_SHARE_WITH_ABSTRACTS * len(result.papers):
        return result
    warning = (
        f"{file_name} has abstracts for only {covered:,} of {len(result.papers):,} papers, "
        "so the others are ranked by their titles."
    )
    return replace(result, warnings=[*result.warnings, warning], refresh_after=_REFRESH_INCOMPLETE)
