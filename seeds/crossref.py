"""Crossref: journals, their new articles, and the registered records of DOIs."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from http import HTTPStatus
from urllib.parse import urlencode

from recommender.identifiers import find_doi, find_issn, web_address
from recommender.paper import Author, Kind, Paper
from recommender.text.cleaning import clean_text, tidy
from seeds.download import SourceError
from seeds.protocol import FetchContext, all_rows
from seeds.replies import (
    ResultPage,
    Row,
    abstract_of,
    count_at,
    doi_key,
    is_news,
    is_notice,
    is_safe_doi,
    list_at,
    page_range,
    parse_day,
    plain_text,
    read_object,
    rows_at,
    text_at,
    texts_at,
)

BASE_URLS = {"crossref_url": "https://api.crossref.org"}

_PAGE_SIZE = 1000
_DOIS_PER_REQUEST = 40
_SECONDS_BETWEEN_REQUESTS = 1  # Crossref's limit for lists

# The fields that are read. Whole items are many times larger, because of their references.
FIELDS = (
    "DOI,type,title,subtitle,author,abstract,issued,container-title,ISSN,volume,issue,page,"
    "article-number,relation,update-to"
)

_NAME = "Crossref's answer"
_KINDS: dict[str, Kind] = {
    "journal-article": "article",
    "proceedings-article": "conference",
    "book-chapter": "chapter",
    "posted-content": "other",
}


@dataclass(frozen=True)
class Journal:
    title: str = ""
    issns: tuple[str, ...] = ()
    publisher: str = ""


def journal_by_issn(issn: str, context: FetchContext) -> Journal:
    """An unknown journal has no title and no ISSNs."""
    try:
        reply = read_object(_NAME, _get(f"journals/{issn}", context))
    except SourceError as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
        return Journal()
    message = reply.get("message")
    return _journal(message) if isinstance(message, dict) else Journal()


def search_journals(title: str, context: FetchContext) -> list[Journal]:
    query = urlencode({"query": title, "rows": _PAGE_SIZE})
    journals = map(_journal, read_page(_get(f"journals?{query}", context)).rows)
    return [journal for journal in journals if journal.title and journal.issns]


def _journal(row: Row) -> Journal:
    issns = tuple(dict.fromkeys(filter(None, map(find_issn, texts_at(row, "ISSN")))))
    return Journal(plain_text(text_at(row, "title")), issns, plain_text(text_at(row, "publisher")))


def new_articles(issn: str, first: date, last: date, context: FetchContext) -> Iterator[Paper]:
    """Yield what a journal registered on these days, but for old volumes."""
    days = f"from-created-date:{first},until-created-date:{last},from-pub-date:{first.year - 1}"
    return _works(f"journals/{issn}/works", days, context)


def look_up(dois: list[str], context: FetchContext) -> Iterator[Paper]:
    """Yield the registered records of these DOIs, in any order. Unknown ones are left out."""
    dois = [doi for doi in dois if is_safe_doi(doi)]
    for start in range(0, len(dois), _DOIS_PER_REQUEST):
        batch = dois[start : start + _DOIS_PER_REQUEST]
        yield from _works("works", ",".join(f"doi:{doi}" for doi in batch), context)


def _works(path: str, filters: str, context: FetchContext) -> Iterator[Paper]:
    def get_page(cursor: str, _: int) -> ResultPage:
        options = {"filter": filters, "select": FIELDS, "rows": _PAGE_SIZE, "cursor": cursor}
        return read_page(_get(f"{path}?{urlencode(options)}", context))

    return filter(None, map(read_article, all_rows("Crossref", get_page)))


def _get(path: str, context: FetchContext) -> bytes:
    downloader = context.downloader.paced("Crossref", _SECONDS_BETWEEN_REQUESTS)
    return downloader.get(f"{context.base_urls['crossref_url']}/{path}").data


def read_page(data: bytes) -> ResultPage:
    page = read_object(_NAME, data)
    total = count_at(_NAME, page, "message", "total-results")
    cursor = text_at(page, "message", "next-cursor")
    return ResultPage(rows_at(page, "message", "items"), total, cursor)


def read_article(row: Row) -> Paper | None:
    """Return None for news, notices, whole issues and rows with no title or DOI."""
    doi, kind = find_doi(text_at(row, "DOI")), _KINDS.get(text_at(row, "type"))
    title, subtitle = (plain_text(text_at(row, name, 0)) for name in ("title", "subtitle"))
    # A retracted or corrected article can list an update to itself.
    updates = [update for update in rows_at(row, "update-to") if update.get("DOI") != doi]
    labels = [text_at(update, "type").replace("_", " ") for update in updates]
    if not (doi and kind and title) or is_notice(title, labels) or is_news(doi):
        return None
    issued = [part for part in list_at(row, "issued", "date-parts", 0) if isinstance(part, int)]
    day = parse_day("-".join(f"{part:02}" for part in issued))
    preprints = (find_doi(text_at(link, "id")) for link in rows_at(row, "relation", "has-preprint"))
    return Paper(
        title=f"{title}: {subtitle}" if subtitle not in title else title,
        authors=tuple(filter(None, map(_author, rows_at(row, "author")))),
        abstract=abstract_of([plain_text(text_at(row, "abstract"))]),
        year=issued[0] if issued else None,
        published=day.isoformat() if day else "",
        kind=kind,
        url=web_address(f"https://doi.org/{doi}"),
        doi=doi,
        identifiers=tuple(map(doi_key, filter(None, [doi, *preprints]))),
        container=plain_text(text_at(row, "container-title", 0)),
        issn=find_issn(" ".join(texts_at(row, "ISSN"))),
        volume=tidy(text_at(row, "volume")),
        issue=tidy(text_at(row, "issue")),
        pages=page_range(text_at(row, "page") or text_at(row, "article-number")),
    )


def _author(row: Row) -> Author | None:
    family = clean_text(text_at(row, "family") or text_at(row, "name"))
    given, suffix = (clean_text(text_at(row, name)) for name in ("given", "suffix"))
    return Author(family, given, suffix) if family else None
