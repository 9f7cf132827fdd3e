"""arXiv's daily feed and query API, as its documentation describes them."""

import hashlib
import re
from datetime import date, datetime, time, timedelta
from email.utils import format_datetime
from urllib.parse import parse_qs, urlsplit
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

from tests.support import StandIn

SOURCE = "arxiv:cs.LG+stat.ML"
FEED_PATH = "/rss/cs.LG+stat.ML"
QUERY_PATH = "/api/query"


def reply(body=b"", status=200, **headers):
    def answer(request):
        request.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            request.send_header(name.replace("_", "-"), str(value))
        request.end_headers()
        request.wfile.write(body)

    return answer


def with_etag(body, sent):
    """Notes in `sent` each time that the body goes out."""
    etag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'

    def answer(request):
        if request.headers.get("If-None-Match") == etag:
            return reply(status=304)(request)
        sent.append(request.path)
        return reply(body, ETag=etag)(request)

    return answer


def arxiv_id(number):
    return f"2610.{number:05}"


def item(number, one, kind="new", version=1, names=None):
    names = names or ", ".join(author.name for author in one.authors)
    return f"""<item><title>{escape(one.title)}</title>
<link>https://arxiv.org/abs/{arxiv_id(number)}</link>
<description>arXiv:{arxiv_id(number)}v{version} Announce Type: {kind}
Abstract: {escape(one.abstract)}</description>
<guid isPermaLink="false">oai:arXiv.org:{arxiv_id(number)}v{version}</guid>
<category>cs.LG</category><category>stat.ML</category>
<arxiv:announce_type>{kind}</arxiv:announce_type><dc:creator>{escape(names)}</dc:creator></item>"""


def items(papers, start=1):
    return [item(*pair) for pair in enumerate(papers, start=start)]


def feed(day, announced):
    midnight = datetime.combine(day, time(), ZoneInfo("America/New_York"))
    return f"""<?xml version='1.0' encoding='UTF-8'?>
<rss xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns:dc="http://purl.org/dc/elements/1.1/"
version="2.0"><channel><title>cs.LG, stat.ML updates on arXiv.org</title>
<pubDate>{format_datetime(midnight)}</pubDate>{"".join(announced)}</channel></rss>""".encode()


def answer(total, entries):
    return f"""<?xml version='1.0' encoding='UTF-8'?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"
xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/"><title>arXiv Query</title>
<opensearch:totalResults>{total}</opensearch:totalResults>{"".join(entries)}</feed>""".encode()


def entry(number, one, day):
    authors = "".join(f"<author><name>{escape(a.name)}</name></author>" for a in one.authors)
    return f"""<entry><id>http://arxiv.org/abs/{arxiv_id(number)}v1</id>
<published>{day}T15:00:00Z</published><title>{escape(one.title)}</title>
<summary>{escape(one.abstract)}</summary>{authors}<arxiv:primary_category term="cs.LG"/></entry>"""


class _ByPath(dict):
    def get(self, path):
        return super().get(urlsplit(path).path)


class Arxiv(StandIn):
    def __init__(self):
        super().__init__()
        self.files = _ByPath({QUERY_PATH: self.search})
        self.submitted = []  # (number, paper, day), oldest first
        self.page_size = 2000  # it may send fewer than were asked for

    @property
    def queries(self):
        return [path for path in self.requests if path.startswith(QUERY_PATH)]

    def announce(self, day, announced):
        self.files[FEED_PATH] = feed(day, announced)

    def submit(self, day, papers, start):
        self.submitted += [(number, one, day) for number, one in enumerate(papers, start=start)]

    def search(self, request):
        query = {name: value for name, [value] in parse_qs(urlsplit(request.path).query).items()}
        shape = r"\(cat:cs\.LG OR cat:stat\.ML\) AND submittedDate:\[(\d{8})\d{4} TO (\d{8})\d{4}\]"
        asked = re.fullmatch(shape, query["search_query"])
        if not asked or "Accept" not in request.headers:
            return reply(status=400 if not asked else 406)(request)
        first, end = map(date.fromisoformat, asked.groups())
        found = [one for one in self.submitted if first <= one[2] <= end - timedelta(days=1)]
        page = found[int(query["start"]) :][: min(int(query["max_results"]), self.page_size)]
        return reply(answer(len(found), [entry(*one) for one in page]))(request)
