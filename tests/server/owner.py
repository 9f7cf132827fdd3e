"""A library's owner, who uses the API and the pages."""

import io
import re

import feedparser

from recommender.reading.library import parse_library
from server.services.libraries import Upload, create_library
from server.services.tokens import operator_token
from tests.support import WIDE_LIBRARY


def import_library(instance, files):
    return create_library(instance, Upload(files[0].name, parse_library(files)))


class Owner:
    def __init__(self, client, data=WIDE_LIBRARY, **form):
        self.client = client
        created = client.post("/api/v1/libraries", data=form or self._file(data))
        assert created.status_code == 201, created.json
        self.id, self.token, self.links = (created.json[one] for one in ("id", "token", "links"))
        self.page = client.get(self.links["page"]).location

    def become_operator(self, instance):
        """Take the link that `bibscout open` prints."""
        self.token = operator_token(instance, self.id)
        self.client.get(f"/open/{self.token}")
        return self

    @staticmethod
    def _file(data):
        return {"file": (io.BytesIO(data), "mine.bib")}

    def call(self, method, path="", **options):
        url = path if path.startswith("http") else self.links["library"] + path
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.client.open(url, method=method, headers=headers, **options)

    def ok(self, method, path="", **options):
        reply = self.call(method, path, **options)
        assert reply.status_code < 300, reply.text
        return reply.json if reply.data else None

    def get(self, path, **query):
        return self.ok("GET", path, query_string=query or None)

    def upload(self, data, path=""):
        confirmed = {} if path else {"confirm": "true"}
        return self.ok("PUT", path, data=self._file(data) | confirmed)

    def papers(self, path="/recommendations", **query):
        return self.get(path, per_page=500, **query)["items"]

    def titles(self, path="/recommendations", **query):
        return [item["title"] for item in self.papers(path, **query)]

    def find(self, words):
        return self.papers("/search", q=words)[0]

    def mark(self, paper, **change):
        return self.ok("PATCH", f"/papers/{paper['id']}/mark", json=change)

    def interest(self, word):
        return next(one for one in self.get("/interests")["items"] if word in one["name"])

    def new_list(self, **choices):
        return self.ok("POST", "/lists", json=choices)

    def feed(self, of=None):
        url = of["links"]["rss"] if of else self.links["rss"]
        return feedparser.parse(self.client.get(url).data).entries

    def submit(self, path, **form):
        token = re.search(r'csrf_token" value="([^"]+)', self.client.get("/").text)[1]
        return self.client.post(self.page + path, data=form | {"csrf_token": token})
