"""Crossref: a journal's new articles, and the registered records of DOIs."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from http import HTTPStatus
from urllib.parse import urlencode

from recommender.errors import BibscoutError
from recommender.identifiers import find_doi, find_issn, web_address
from recommender.paper import Author, Kind, Paper
from recommender.text.cleaning import clean_text, tidy
from seeds.download import SourceError
from seeds.protocol import DatedSource, FetchContext, FetchResult, FetchState, all_rows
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


class IssnSource(DatedSource):
    pattern = r"issn:.*"
    syntax = "issn:1234-5678"
    example = "issn:0896-6273"
    description = "a journal's new articles, from Crossref"
    base_urls = {"crossref_url": "https://api.crossref.org"}
    first_range = timedelta(days=90)  # some journals appear quarterly
    overlap = timedelta(days=2)
    step = timedelta(days=30)

    def canonical_name(self, text: str) -> str:
        typed = text.partition(":")[2].strip()
        if len(typed) <= len("1234-5678") and (issn := find_issn(typed)):
            return f"issn:{issn}"
        raise BibscoutError(
            f"“{typed[:60]}” is not a valid ISSN",
            f"copy it from the journal's site, like {self.example}",
        )

    def fetch(self, name: str, context: FetchContext, state: FetchState) -> FetchResult:
        """Also note the journal's title, which the Sources page shows beside the number."""
        result = super().fetch(name, context, state)
        title = result.papers[0].container if result.papers else state.get("title", "")
        return replace(result, state=result.state | {"title": title})

    def papers(self, name: str, context: FetchContext, first: date, last: date) -> Iterator[Paper]:
        issn = name.partition(":")[2]
        # Publishers also register old volumes, which are not news.
        days = f"from-created-date:{first},until-created-date:{last},from-pub-date:{first.year - 1}"
        try:
            yield from _works(f"journals/{issn}/works", days, context)
        except SourceError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                raise SourceError(f"Crossref knows no journal with the ISSN {issn}") from None
            raise


def look_up(dois: list[str], context: FetchContext) -> Iterator[Paper]:
    """Yield the registered records of these DOIs, in any order. Unknown ones are left out."""
    dois = [doi for doi in dois if is_safe_doi(doi)]
    for start in range(0, len(dois), _DOIS_PER_REQUEST):
        batch = dois[start : start + _DOIS_PER_REQUEST]
        yield from _works("works", ",".join(f"doi:{doi}" for doi in batch), context)


def _works(path: str, filters: str, context: FetchContext) -> Iterator[Paper]:
    downloader = context.downloader.paced("Crossref", _SECONDS_BETWEEN_REQUESTS)

    def get_page(cursor: str, _: int) -> ResultPage:
        options = {"filter": filters, "select": FIELDS, "rows": _PAGE_SIZE, "cursor": cursor}
        url = f"{context.base_urls['crossref_url']}/{path}?{urlencode(options)}"
        return read_page(downloader.get(url).data)

    return filter(None, map(read_article, all_rows("Crossref", get_page)))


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
