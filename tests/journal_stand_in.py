"""A stand-in for bioRxiv's, Europe PMC's and Crossref's APIs, and for a journal's feed."""

import json
import re
from urllib.parse import parse_qs, urlsplit
from xml.sax.saxutils import escape

from tests.arxiv_stand_in import reply
from tests.support import StandIn

ISSN = "0896-6273"
ONLINE_ISSN = "1097-4199"
JOURNAL = "Kettle Letters"
SETTINGS = ("biorxiv_api_url", "europe_pmc_url", "crossref_url")


def article_doi(number):
    return f"10.5555/kettle.{number}"


def biorxiv_row(number, one, day, **changes):
    return {
        "doi": f"10.64898/2026.{number}",
        "title": one.title,
        "authors": "; ".join(f"{author.family}, {author.given[0]}." for author in one.authors),
        "date": str(day),
        "version": "1",
        "type": "new results",
        "category": "neuroscience",
        "abstract": one.abstract,
        "published": "NA",
    } | changes


def europe_pmc_row(number, one, day, **changes):
    authors = [{"firstName": author.given, "lastName": author.family} for author in one.authors]
    return {
        "id": str(number),
        "source": "MED",
        "doi": article_doi(number),
        "title": f"{one.title}.",
        "authorList": {"author": authors},
        "journalInfo": {"volume": "7", "journal": {"title": JOURNAL, "issn": ISSN}},
        "firstPublicationDate": str(day),
        "firstIndexDate": str(day),
        "abstractText": escape(one.abstract),
    } | changes


def crossref_row(number, one, day, **changes):
    return {
        "DOI": article_doi(number),
        "type": "journal-article",
        "title": [one.title],
        "author": [{"given": author.given, "family": author.family} for author in one.authors],
        "container-title": [JOURNAL],
        "ISSN": [ISSN],
        "volume": "7",
        "issue": "2",
        "page": "10-19",
        "created": {"date-time": f"{day}T08:00:00Z"},
        "issued": {"date-parts": [[day.year, day.month, day.day]]},
        "abstract": f"<jats:p>{escape(one.abstract)}</jats:p>",
    } | changes


def biorxiv_page(rows, total):
    message = {"status": "ok", "total": str(total)} if rows else {"status": "no posts found"}
    return json.dumps({"messages": [message], "collection": rows}).encode()


def europe_pmc_page(rows, total, cursor=""):
    page = {"hitCount": total, "nextCursorMark": cursor, "resultList": {"result": rows}}
    return json.dumps(page).encode()


def crossref_page(rows, total, cursor=""):
    message = {"total-results": total, "next-cursor": cursor, "items": rows}
    return json.dumps({"status": "ok", "message": message}).encode()


def feed_item(number, one, description=""):
    authors = "".join(f"<dc:creator>{escape(author.name)}</dc:creator>" for author in one.authors)
    return f"""<item><title>{escape(one.title)}</title><link>https://example.org/{number}</link>
<description>{escape(description)}</description>{authors}
<dc:identifier>doi:{article_doi(number)}</dc:identifier></item>"""


def journal_feed(items, title=JOURNAL):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>{title}</title>
{"".join(items)}</channel></rss>""".encode()


class _Routes(dict):
    """By the first part of the path."""

    def get(self, path):
        return super().get(urlsplit(path).path.split("/")[1])


class Journals(StandIn):
    """Lists its rows by day or by DOI, in pages that can be shorter than was asked."""

    def __init__(self):
        super().__init__()
        self.biorxiv, self.europe_pmc, self.crossref = [], [], []
        self.registry = [{"title": JOURNAL, "publisher": "Tea Press", "ISSN": [ISSN, ONLINE_ISSN]}]
        self.page_size = 30
        self.feed_url = f"{self.url}/feed.xml"
        self.files = _Routes(
            details=self.details, search=self.search, journals=self.journals, works=self.works
        )

    def asked(self, route):
        return [path for path in self.requests if path.startswith(f"/{route}")]

    def details(self, request):
        *_, first, last, cursor, _ = urlsplit(request.path).path.split("/")
        category = _query(request)["category"].replace("_", " ")
        rows = [r for r in self.biorxiv if first <= r["date"] <= last and r["category"] == category]
        reply(biorxiv_page(*self._page(rows, cursor)[:2]))(request)

    def search(self, request):
        query = _query(request)
        assert query["resultType"] == "core"
        assert len(query["query"]) <= 1500
        if days := re.search(r"FIRST_IDATE:\[(\S+) TO (\S+)\]", query["query"]):
            rows = [r for r in self.europe_pmc if days[1] <= r["firstIndexDate"] <= days[2]]
        else:
            rows = [row for row in self.europe_pmc if f'DOI:"{row["doi"]}"' in query["query"]]
        reply(europe_pmc_page(*self._page(rows, query["cursorMark"])))(request)

    def journals(self, request):
        _, _, issn, works, *_ = f"{urlsplit(request.path).path}//".split("/")
        if not issn:
            wanted = set(_query(request)["query"].lower().split())
            rows = [row for row in self.registry if wanted & set(row["title"].lower().split())]
            return reply(crossref_page(rows, len(rows)))(request)
        journal = next((row for row in self.registry if issn in row["ISSN"]), None)
        if journal is None:
            return reply(b"Resource not found.", status=404)(request)
        if works:
            return self.works(request, issn)
        return reply(json.dumps({"status": "ok", "message": journal}).encode())(request)

    def works(self, request, issn=None):
        query = _query(request)
        filters = query["filter"].split(",")
        if issn:
            days = dict(text.split(":") for text in filters)
            first, last = days["from-created-date"], days["until-created-date"]
            rows = [r for r in self.crossref if first <= r["created"]["date-time"][:10] <= last]
            rows = [row for row in rows if issn in row["ISSN"]]
        else:
            rows = [row for row in self.crossref if f"doi:{row['DOI']}" in filters]
        selected = query["select"].split(",")
        rows = [{name: row[name] for name in selected if name in row} for row in rows]
        return reply(crossref_page(*self._page(rows, query["cursor"])))(request)

    def _page(self, rows, cursor):
        start = 0 if cursor == "*" else int(cursor)
        page = rows[start : start + self.page_size]
        return page, len(rows), str(start + len(page))


def _query(request):
    return {name: value for name, [value] in parse_qs(urlsplit(request.path).query).items()}
