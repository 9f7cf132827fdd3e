"""The editions of `bibscout digest`: their record in JSON, and the static site made from it."""

import json
import secrets
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, Self

from feeds.editions import JUST_ARRIVED, Notice, choose_edition, why_none
from feeds.rendering import render, without_library
from feeds.syndication import ITEM_SPACING, MAX_ITEMS, Feed, FeedLinks, Item, write_feed
from recommender.export.formats import export
from recommender.hit import Hit, Reasons
from recommender.identity import Likeness, PaperFinder, same_paper
from recommender.paper import Paper
from recommender.ranking import Ranking

FILES = ("feed.xml", "index.html", "picks.bib")

_FORMAT = 1
_TITLE = "bibscout picks"
_DESCRIPTION = "Papers that fit one library, newest edition first."


@dataclass
class Edition:
    published: datetime
    hits: list[Hit]
    notice: Notice | None = None  # why it has no papers
    pending: list[str] = field(default_factory=list)  # the recipients that still lack papers
    received: dict[str, int] = field(default_factory=dict)  # how many papers each one has


@dataclass
class History:
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    url: str = ""  # where the site is published
    editions: list[Edition] = field(default_factory=list)  # oldest first

    @property
    def hits(self) -> list[Hit]:
        return [hit for edition in self.editions for hit in edition.hits]

    def add_edition(
        self, ranking: Ranking, size: int, now: datetime, recipients: Collection[str]
    ) -> Edition:
        """Add the next papers, or else a notice that the last edition does not have already."""
        hits = self._choose(ranking, size, now)
        notice = None if hits else why_none(ranking)
        last = self.editions[-1] if self.editions else None
        if last and last.notice and notice and last.notice.title == notice.title:
            last.notice = notice
            return last

        published = max(now, last.published + max(len(hits), 1) * ITEM_SPACING) if last else now
        self.editions.append(Edition(published, hits, notice, list(recipients) if hits else []))
        return self.editions[-1]

    def _choose(self, ranking: Ranking, size: int, now: datetime) -> list[Hit]:
        """Papers are compared by content, since only the service gives them lasting ids."""
        papers, sent = ranking.index.papers, [hit.paper for hit in self.hits]
        finder, since = PaperFinder(sent), (now - JUST_ARRIVED).date().isoformat()

        def is_sent(row: int) -> bool:
            paper = papers[row]
            return paper in finder or any(_is_version(paper, other) for other in sent)

        def is_arrival(row: int) -> bool:
            return bool(sent) and papers[row].published >= since

        return choose_edition(ranking, size, is_sent, is_arrival)

    def hand_over(self, recipients: Collection[str]) -> None:
        """Give what waits for an address that is gone to the recipients that were added since.

        To the history, a corrected address is a new one.
        """
        for edition in self.editions:
            staying = [recipient for recipient in edition.pending if recipient in recipients]
            known = {*staying, *edition.received}
            added = [recipient for recipient in recipients if recipient not in known]
            if added and staying != edition.pending:
                edition.pending = staying + added

    def hide_library(self) -> None:
        for edition in self.editions:
            edition.hits = list(map(without_library, edition.hits))

    def to_json(self) -> bytes:
        editions = [
            {
                "published": edition.published.isoformat(),
                "notice": edition.notice and asdict(edition.notice),
                "pending": edition.pending,
                "received": edition.received,
                "hits": list(map(_hit_record, edition.hits)),
            }
            for edition in self.editions
        ]
        record = {"format": _FORMAT, "id": self.id, "url": self.url, "editions": editions}
        return json.dumps(record, indent=1).encode()

    @classmethod
    def from_json(cls, data: bytes) -> Self:
        """Raises ValueError, KeyError or TypeError if the data is not from `to_json`."""
        record = json.loads(data)
        if record["format"] != _FORMAT:
            raise ValueError("unknown format")
        editions = [
            Edition(
                datetime.fromisoformat(edition["published"]),
                list(map(_hit_from, edition["hits"])),
                edition["notice"] and Notice(**edition["notice"]),
                edition["pending"],
                edition.get("received", {}),
            )
            for edition in record["editions"]
        ]
        return cls(record["id"], record["url"], editions)


def _is_version(first: Paper, second: Paper) -> bool:
    # Authors too, as a source can give all its papers one address.
    same_page = first.url and first.authors and first.url == second.url
    if same_page and first.authors == second.authors:
        return True
    return same_paper(first, second, Likeness.VERSION)


def _hit_record(hit: Hit) -> dict[str, Any]:
    plain = {name: getattr(hit, name) for name in ("rank", "score", "strength", "interest")}
    return plain | {"reasons": hit.reasons.to_record(), "paper": hit.paper.to_record()}


def _hit_from(record: dict[str, Any]) -> Hit:
    paper, reasons = Paper.from_record(record["paper"]), Reasons.from_record(record["reasons"])
    values: dict[str, Any] = record | {"paper": paper, "reasons": reasons}
    return Hit(**values)


def write_site(history: History, library_keys: Iterable[str]) -> dict[str, bytes]:
    """Each file's content, by its name."""
    shown, items = list[Edition](), list[Item]()
    for number, edition in reversed(list(enumerate(history.editions, start=1))):
        if len(items) >= MAX_ITEMS:
            break
        if edition.hits or not shown:  # only the latest notice still holds
            shown.append(edition)
            items += _items(f"urn:bibscout:{history.id}:{number}", edition)

    links = FeedLinks(
        own=history.url and f"{history.url}/feed.xml",
        page=f"{history.url}/" if history.url else "index.html",
    )
    feed = Feed(
        f"urn:bibscout:{history.id}", _TITLE, _DESCRIPTION, links, shown[0].published, items
    )
    page = render("site.html", title=_TITLE, description=_DESCRIPTION, editions=shown)
    # Oldest first, so that a later paper cannot take an earlier one's citation key.
    picks = export(history.hits, "bibtex", library_keys)
    return dict(zip(FILES, (write_feed(feed, "rss"), page.encode(), picks), strict=True))


def _items(guid: str, edition: Edition) -> list[Item]:
    if edition.notice:
        return [Item(guid, edition.published, edition.notice)]
    return [Item(f"{guid}-{hit.rank}", edition.published, hit) for hit in edition.hits]
