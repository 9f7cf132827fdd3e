"""Europe PMC: new PubMed articles that match a query, and the abstracts of DOIs."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from urllib.parse import urlencode

from recommender.errors import BibscoutError
from recommender.identifiers import find_doi, find_issn, web_address
from recommender.paper import Author, Paper
from recommender.text.cleaning import clean_text, tidy
from recommender.text.names import parse_names
from seeds.download import SourceError
from seeds.protocol import MAX_ROWS, DatedSource, FetchContext, all_rows
from seeds.replies import (
    ResultPage,
    Row,
    abstract_of,
    count_at,
    doi_key,
    is_news,
    is_notice,
    is_safe_doi,
    page_range,
    parse_day,
    plain_text,
    read_object,
    rows_at,
    text_at,
    texts_at,
)

_PAGE_SIZE = 1000
_MAX_QUERY_LENGTH = 400  # of a source's name; Europe PMC allows 1,500
_IDS_PER_REQUEST = 20  # 25 have been seen to time out
_SECONDS_BETWEEN_REQUESTS = 0.2
_TRIES = 3
_PHRASE_OR_RANGE = re.compile(r'"[^"]*"|(?<=:) ?\[[^\[\]]+ TO [^\[\]]+\]')
_PUBMED_TAG = re.compile(r"\[[^\[\]]*\]?|\]")
_STRAIGHT_QUOTES = str.maketrans("“”", '""')

_NAME = "Europe PMC's answer"


class PubmedSource(DatedSource):
    pattern = r"pubmed:.*"
    syntax = "pubmed:QUERY"
    example = "pubmed:hippocampus AND replay"
    description = "new PubMed articles that match a query, in Europe PMC's syntax"
    credit = "PubMed's records are the US National Library of Medicine's, through Europe PMC."
    base_urls = {"europe_pmc_url": "https://www.ebi.ac.uk/europepmc/webservices/rest"}
    first_range = timedelta(days=28)
    overlap = timedelta(days=3)

    def canonical_name(self, text: str) -> str:
        query = tidy(text.partition(":")[2]).translate(_STRAIGHT_QUOTES)
        if not query:
            raise BibscoutError("“pubmed:” has no query", f"write it like “{self.example}”")
        if len(query) > _MAX_QUERY_LENGTH:
            raise BibscoutError(
                f"The query is longer than {_MAX_QUERY_LENGTH} characters", "split it in two"
            )
        if tag := _PUBMED_TAG.search(_PHRASE_OR_RANGE.sub("", query)):
            raise BibscoutError(
                f"Europe PMC does not know PubMed's tag {tag[0]}",
                'write fields like TITLE:replay, AUTH:"Ash T" or JOURNAL:Neuron',
            )
        if not _is_balanced(query):
            raise BibscoutError(
                "The query has an unmatched quotation mark or bracket", "correct it"
            )
        return f"pubmed:{query}"

    def label(self, name: str) -> str:
        return "PubMed"

    def papers(self, name: str, context: FetchContext, first: date, last: date) -> Iterator[Paper]:
        """By the day of indexing, which can be months after that of publication."""
        query = f"({name.partition(':')[2]}) AND SRC:MED AND FIRST_IDATE:[{first} TO {last}]"
        return _search(query, context)


def look_up(dois: list[str], context: FetchContext) -> Iterator[Paper]:
    """Yield the records of these DOIs, in any order. Unknown ones are left out."""
    return _search_any([f'DOI:"{doi}"' for doi in dois if is_safe_doi(doi)], context)


def look_up_pmids(pmids: list[str], context: FetchContext) -> Iterator[Paper]:
    """Like `look_up`, for PubMed's ids. A record has its id as "europepmc:MED/ID"."""
    terms = [f"(EXT_ID:{pmid} AND SRC:MED)" for pmid in pmids if pmid.isdecimal()]
    return _search_any(terms, context)


def _search_any(terms: list[str], context: FetchContext) -> Iterator[Paper]:
    for start in range(0, len(terms), _IDS_PER_REQUEST):
        yield from _search(" OR ".join(terms[start : start + _IDS_PER_REQUEST]), context)


def _search(query: str, context: FetchContext) -> Iterator[Paper]:
    downloader = context.downloader.paced("Europe PMC", _SECONDS_BETWEEN_REQUESTS)
    # Without "core" there are no abstracts.
    options = {"query": query, "resultType": "core", "format": "json", "pageSize": _PAGE_SIZE}

    def get_page(cursor: str, _: int) -> ResultPage:
        parameters = urlencode(options | {"cursorMark": cursor})
        url = f"{context.base_urls['europe_pmc_url']}/search?{parameters}"
        for _ in range(_TRIES):
            data = downloader.get(url).data
            if data.strip() and read_object(_NAME, data).keys() - {"version"}:
                break  # now and then it answers 200 with nothing else
        else:
            raise SourceError(f"{_NAME} is empty, on each of {_TRIES} tries", temporary=True)
        page = read_page(data)
        if page.total > MAX_ROWS:
            raise SourceError(
                f"the query matches {page.total:,} papers in a week, and must be narrowed to "
                f"{MAX_ROWS:,} at most"
            )
        return page

    return filter(None, map(read_article, all_rows("Europe PMC", get_page)))


def _is_balanced(query: str) -> bool:
    """An unbalanced query would take the range of days for a part of itself."""
    parts, depth = query.split('"'), 0
    for character in "".join(parts[::2]):
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return False
    return depth == 0 and len(parts) % 2 == 1


def read_page(data: bytes) -> ResultPage:
    page = read_object(_NAME, data)
    if "errCode" in page or "errMsg" in page:  # errors come with HTTP 200
        message = clean_text(text_at(page, "errMsg"))[:200].rstrip(".")
        raise SourceError(f"Europe PMC refused the query ({message or 'no reason given'})")
    total = count_at(_NAME, page, "hitCount")
    return ResultPage(rows_at(page, "resultList", "result"), total, text_at(page, "nextCursorMark"))


def read_article(row: Row) -> Paper | None:
    """Return None for news, notices and rows with no title or id."""
    title = plain_text(text_at(row, "title")).removesuffix(".")
    doi, number = find_doi(text_at(row, "doi")), tidy(text_at(row, "id"))
    labels = texts_at(row, "pubTypeList", "pubType")
    if not title or not number or is_notice(title, labels) or is_news(doi, labels):
        return None
    path = f"{text_at(row, 'source')}/{number}"
    day, year = parse_day(text_at(row, "firstPublicationDate")), text_at(row, "pubYear")
    journal = plain_text(text_at(row, "journalInfo", "journal", "title"))
    issns = (text_at(row, "journalInfo", "journal", name) for name in ("issn", "essn"))
    return Paper(
        title=title,
        authors=tuple(filter(None, map(_author, rows_at(row, "authorList", "author")))),
        abstract=abstract_of([plain_text(text_at(row, "abstractText"))]),
        year=int(year) if year.isdecimal() else day.year if day else None,
        published=day.isoformat() if day else "",
        kind="article" if journal else "other",
        url=web_address(
            f"https://doi.org/{doi}" if doi else f"https://europepmc.org/article/{path}"
        ),
        pdf_url=_free_pdf(row),
        doi=doi,
        identifiers=(f"europepmc:{path}", *([doi_key(doi)] if doi else [])),
        container=journal,
        issn=find_issn(" ".join(issns)),
        volume=tidy(text_at(row, "journalInfo", "volume")),
        issue=tidy(text_at(row, "journalInfo", "issue")),
        pages=page_range(text_at(row, "pageInfo")),
        keywords=tuple(map(plain_text, texts_at(row, "keywordList", "keyword"))),
    )


def _author(row: Row) -> Author | None:
    if family := clean_text(text_at(row, "lastName") or text_at(row, "collectiveName")):
        initials = " ".join(f"{letter}." for letter in text_at(row, "initials"))
        return Author(family, clean_text(text_at(row, "firstName") or initials))
    return next(iter(parse_names(text_at(row, "fullName"))), None)


def _free_pdf(row: Row) -> str:
    for link in rows_at(row, "fullTextUrlList", "fullTextUrl"):
        if link.get("documentStyle") == "pdf" and link.get("availabilityCode") in ("OA", "F"):
            return web_address(text_at(link, "url"))
    return ""
