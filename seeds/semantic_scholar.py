"""Semantic Scholar: people and their papers, and where preprints were published."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlencode

import tenacity

from recommender.identifiers import find_doi, find_identifiers
from recommender.paper import Paper
from recommender.text.cleaning import clean_text, tidy
from recommender.text.names import name_from_display
from seeds.download import SourceError, unexpected_reply
from seeds.protocol import FetchContext
from seeds.replies import Row, read_object, rows_at, text_at, texts_at, value_at

BASE_URLS = {"semantic_scholar_url": "https://api.semanticscholar.org/graph/v1"}
CREDIT = "Data from Semantic Scholar (https://www.semanticscholar.org)."  # its terms ask for this

MAX_PAPERS = 3000  # of one person
_PAPERS_PER_REQUEST = 500
_PEOPLE = 20
_TITLES = 3
_SECONDS_WITH_KEY, _SECONDS_WITHOUT_KEY = 1, 2  # between requests
_ATTEMPTS = 6  # callers without a key share one quota, so a 429 is usual
_LONGEST_WAIT_SECONDS = 10

_NAME = "Semantic Scholar's answer"


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    affiliations: tuple[str, ...]
    paper_count: int
    titles: tuple[str, ...]  # of the most cited papers


@dataclass(frozen=True)
class Publication:
    """Hints at where a paper appeared. They are too unreliable to cite."""

    doi: str  # may be a preprint server's
    venue: str
    dblp: str  # such as "conf/icml/Ash24"
    year: int | None  # may be the preprint's


def publications(ids: list[str], context: FetchContext) -> Iterator[tuple[str, Publication]]:
    """Yield each known id, such as "arxiv:2105.01234" or "doi:10.1101/1", with its publication."""
    for start in range(0, len(ids), _PAPERS_PER_REQUEST):
        batch = ids[start : start + _PAPERS_PER_REQUEST]
        parts = (identifier.partition(":") for identifier in batch)
        body = {"ids": [f"{scheme.upper()}:{value}" for scheme, _, value in parts]}
        fields = "externalIds,venue,publicationVenue,year"
        try:
            data = _ask("paper/batch", {"fields": fields}, context, body)
        except SourceError as error:
            if error.status == HTTPStatus.BAD_REQUEST:  # its answer if it knows none of the ids
                continue
            raise
        for identifier, row in zip(batch, _batch_rows(data, len(batch)), strict=True):
            if isinstance(row, dict):
                yield identifier, _publication(row)


def find_people(name: str, context: FetchContext) -> list[Person]:
    """Those who may have this name, most prolific first. One person can be there several times."""
    options = {
        "query": name.replace("-", " "),  # a query with a hyphen finds nothing
        "fields": "name,affiliations,paperCount,papers.title,papers.citationCount",
        "limit": _PEOPLE,
    }
    page = read_object(_NAME, _ask("author/search", options, context))
    rows = [] if page.get("total") == 0 else _data_rows(page)
    people = [person for person in map(_person, rows) if person.id and person.name]
    return sorted(people, key=lambda person: -person.paper_count)


def papers_of(person_id: str, context: FetchContext) -> Iterator[Paper]:
    path = f"author/{quote(person_id, safe='')}/papers"
    fields = "title,abstract,authors,year,venue,externalIds"
    offset = 0
    while offset < MAX_PAPERS:
        options = {"fields": fields, "offset": offset, "limit": _PAPERS_PER_REQUEST}
        page = read_object(_NAME, _ask(path, options, context))
        yield from (paper for paper in map(_paper, _data_rows(page)) if paper.title)
        if page.get("next") is None:
            return
        if (following := _number(page, "next")) <= offset:
            raise SourceError(f"{_NAME} repeats a page")
        offset = following


def _is_brief_refusal(error: BaseException) -> bool:
    return (
        isinstance(error, SourceError)
        and error.status == HTTPStatus.TOO_MANY_REQUESTS
        and error.retry_after.total_seconds() <= _LONGEST_WAIT_SECONDS
    )


def _requested_seconds(attempt: Any) -> float:
    return float(attempt.outcome.exception().retry_after.total_seconds())


@tenacity.retry(
    retry=tenacity.retry_if_exception(_is_brief_refusal),
    wait=_requested_seconds,
    stop=tenacity.stop_after_attempt(_ATTEMPTS),
    reraise=True,
)
def _ask(path: str, options: Row, context: FetchContext, body: Row | None = None) -> bytes:
    key = context.semantic_scholar_key
    seconds = _SECONDS_WITH_KEY if key else _SECONDS_WITHOUT_KEY
    downloader = context.downloader.paced("Semantic Scholar", seconds)
    url = f"{context.base_urls['semantic_scholar_url']}/{path}?{urlencode(options)}"
    headers = {"x-api-key": key} if key else {}
    return (downloader.post(url, body, headers) if body else downloader.get(url, headers)).data


def _batch_rows(data: bytes, count: int) -> list[Any]:
    """The rows are matched to the ids by position, so their number must agree."""
    try:
        rows = json.loads(data)
    except (ValueError, RecursionError):
        raise unexpected_reply(_NAME, data, "JSON") from None
    if not isinstance(rows, list) or len(rows) != count:
        raise SourceError(f"{_NAME} is not the list of papers that was expected")
    return rows


def _data_rows(page: Row) -> list[Row]:
    if not isinstance(page.get("data"), list):
        raise SourceError(f"{_NAME} is not the list of results that was expected")
    return rows_at(page, "data")


def _number(row: Row, name: str) -> int:
    value = value_at(row, name)
    return value if isinstance(value, int) else 0


def _publication(row: Row) -> Publication:
    return Publication(
        doi=find_doi(text_at(row, "externalIds", "DOI")),
        venue=clean_text(text_at(row, "publicationVenue", "name") or text_at(row, "venue")),
        dblp=tidy(text_at(row, "externalIds", "DBLP")),
        year=_number(row, "year") or None,
    )


def _person(row: Row) -> Person:
    papers = sorted(rows_at(row, "papers"), key=lambda paper: -_number(paper, "citationCount"))
    return Person(
        id=tidy(text_at(row, "authorId")),
        name=clean_text(text_at(row, "name")),
        affiliations=tuple(map(clean_text, texts_at(row, "affiliations"))),
        paper_count=_number(row, "paperCount"),
        titles=tuple(filter(None, (clean_text(text_at(p, "title")) for p in papers[:_TITLES]))),
    )


def _paper(row: Row) -> Paper:
    names = (clean_text(text_at(author, "name")) for author in rows_at(row, "authors"))
    return Paper(
        title=clean_text(text_at(row, "title")),
        authors=tuple(filter(None, map(name_from_display, names))),
        abstract=clean_text(text_at(row, "abstract")),
        year=_number(row, "year") or None,
        doi=find_doi(text_at(row, "externalIds", "DOI")),
        identifiers=find_identifiers("arXiv:" + text_at(row, "externalIds", "ArXiv")),
        container=clean_text(text_at(row, "venue")),
    )
