"""One stand-in for the services that are asked about ids and names."""

import json
import re
from datetime import date
from urllib.parse import parse_qs, urlsplit

from tests import arxiv_stand_in as arxiv
from tests import journal_stand_in as journals
from tests.support import StandIn

SETTINGS = ("arxiv_api_url", "crossref_url", "europe_pmc_url", "semantic_scholar_url")
_DAY = date(2026, 10, 1)


class _Routes(dict):
    """By the first part of the path."""

    def get(self, path):
        return super().get(urlsplit(path).path.split("/")[1])


class Services(StandIn):
    """Every service knows `papers` by their positions. `people` has an id's name and papers.

    `publications` has Semantic Scholar's row for an id such as "ARXIV:2105.01234".
    """

    def __init__(self, papers):
        super().__init__()
        self.papers, self.people, self.keys = list(enumerate(papers)), {}, []
        routes = {"api": self.arxiv, "works": self.crossref, "search": self.europe_pmc}
        self.files = _Routes({name: self._answering(make) for name, make in routes.items()})
        self.files["author"] = self._answering(self.semantic_scholar)
        self.files["paper"] = self.batch
        self.publications, self.posted = {}, []

    def batch(self, request):
        self.posted += (ids := json.loads(request.body)["ids"])
        arxiv.reply(json.dumps(list(map(self.publications.get, ids))).encode())(request)

    def _answering(self, make):
        def answer(request):
            parts = urlsplit(request.path)
            query = {name: value for name, [value] in parse_qs(parts.query).items()}
            self.keys.append(request.headers.get("x-api-key"))
            arxiv.reply(make(parts.path, query))(request)

        return answer

    def arxiv(self, _, query):
        ids = query["id_list"].split(",")
        found = [arxiv.entry(n, one, _DAY) for n, one in self.papers if arxiv.arxiv_id(n) in ids]
        return arxiv.answer(len(found), found)

    def crossref(self, _, query):
        rows = [journals.crossref_row(n, one, _DAY) for n, one in self.papers]
        found = [row for row in rows if f"doi:{row['DOI']}" in query["filter"].split(",")]
        return journals.crossref_page(found, len(found))

    def europe_pmc(self, _, query):
        ids = re.findall(r"EXT_ID:(\d+)", query["query"])
        found = [journals.europe_pmc_row(n, one, _DAY) for n, one in self.papers if str(n) in ids]
        return journals.europe_pmc_page(found, len(found))

    def semantic_scholar(self, path, query):
        if path == "/author/search":
            data = [
                {
                    "authorId": number,
                    "name": name,
                    "affiliations": [f"Kettle Lab {number}"],
                    "paperCount": len(papers),
                    "papers": [{"title": one.title} for one in papers],
                }
                for number, (name, papers) in self.people.items()
                if name.lower() == query["query"].lower()
            ]
            return json.dumps({"total": len(data), "offset": 0, "data": data}).encode()
        papers, start = self.people[path.split("/")[2]][1], int(query["offset"])
        data = [{"title": one.title, "abstract": one.abstract} for one in papers[start:][:2]]
        following = {"next": start + 2} if start + 2 < len(papers) else {}
        return json.dumps({"offset": start, "data": data} | following).encode()
