"""Invented preprints, and a reader who follows the feed."""

import io
from dataclasses import replace
from datetime import timedelta

import feedparser

from server.services import refreshing
from server.services.editions import publish_due_editions
from server.services.tokens import library_of
from server.store import marks
from server.web.app import create_app
from tests.support import (
    invented_papers,
    paper,
)

PAPERS = invented_papers()
KETTLES = paper(
    "Counting Kettles with Whistling Priors",
    "We count kettles in crowded kitchens from their whistles alone. A prior over spouts, lids and "
    "handles explains overlapping steam plumes, and a sampler recovers each kettle's pitch while "
    "water boils. On recordings from canteens, our estimator halves the error of listening by ear.",
    "Ida Velmont, Osa Tarnwick",
)
RETITLED = replace(KETTLES, title="Whistles Suffice: A Kettle Census")
TEAPOTS = "Pouring from Teapots"
KETTLE_LIBRARY = b"""@misc{mine, title = {Steam Plumes and Whistles of Boiling Kettles},
  abstract = {Spouts, lids and handles set the pitch of kettles in kitchens and canteens.}}"""


def later(instance, **time):
    instance.now.advance(**time)
    failed = refreshing.refresh_due_sources(instance)
    publish_due_editions(instance)
    return failed


def announce(instance, arxiv, announced, days=1):
    arxiv.announce(instance.now().date() + timedelta(days=days), announced)
    return later(instance, days=days)


def listed(instance):
    return {one.title: one for one in instance.catalog.latest().index.papers}


class Reader:
    def __init__(self, instance, library=KETTLE_LIBRARY):
        self.instance, self.client = instance, create_app(instance).test_client()
        upload = {"file": (io.BytesIO(library), "mine.bib")}
        made = self.client.post("/api/v1/libraries", data=upload).json
        self.feed_url, self.library = made["links"]["rss"], library_of(instance, made["token"])

    def sent(self, word="Kettle"):
        """The guid and title of each item of the feed that has the word in its title."""
        entries = feedparser.parse(self.client.get(self.feed_url).data).entries
        return [(one.id, one.title) for one in entries if word in one.title]

    def save(self, one):
        with self.instance.database.write() as db:
            marks.save_mark(
                db, self.library.id, one.id, marks.Mark("saved", "Mine", self.instance.now())
            )

    def saved(self):
        with self.instance.database.read() as db:
            found = marks.marked_papers(db, self.library.id)
        return [(one.id, one.citation_key, one.title, mark.note) for one, mark in found]
