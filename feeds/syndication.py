"""RSS 2.0 and Atom, shaped for Zotero's feed reader as well as for ordinary ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from html import escape
from typing import Any, Literal

from feedgen.ext.base import BaseEntryExtension, BaseExtension
from feedgen.feed import FeedGenerator
from lxml import etree

from feeds.editions import Notice
from feeds.rendering import paper_url
from recommender.export.entries import Entry
from recommender.hit import Hit
from recommender.paper import Paper
from recommender.text.cleaning import tidy

FeedFormat = Literal["rss", "atom"]

_PRISM = "http://prismstandard.org/namespaces/basic/2.0/"  # Zotero does not read 2.1
ITEM_SPACING = timedelta(seconds=1)  # the finest step of RSS dates
MAX_ITEMS = 200  # forty days of default editions, for a reader that has been away
_POLL_MINUTES = 60
_NO_ABSTRACT = "No abstract is available; this paper was ranked on its title."


@dataclass(frozen=True)
class Item:
    guid: str
    published: datetime
    content: Entry | Notice


@dataclass(frozen=True)
class FeedLinks:
    own: str  # empty if a static site's address is not known
    page: str
    sources: str = ""
    # From a paper's id; Zotero's "Add to My Library" imports this page. A static site has none.
    paper: Callable[[str], str] | None = None
    published: str = ""  # the page of the library's published preprints
    can_mark: bool = True  # whether the feed's reader owns the library, and can mark papers there


@dataclass(frozen=True)
class Feed:
    id: str
    title: str
    description: str
    links: FeedLinks
    updated: datetime
    items: Sequence[Item]  # newest edition first, and best first within it


def write_feed(feed: Feed, format_: FeedFormat) -> bytes:
    generator = FeedGenerator()
    generator.load_extension("dc")
    generator.register_extension("zotero", _ZoteroFeed, _ZoteroEntry)
    generator.id(feed.id)
    generator.title(tidy(feed.title))
    generator.description(tidy(feed.description))
    if feed.links.own:
        generator.link(href=feed.links.own, rel="self")
    generator.link(href=feed.links.page, rel="alternate")  # RSS takes the last link
    generator.updated(feed.updated)
    generator.generator("bibscout")
    generator.language("en")
    generator.ttl(_POLL_MINUTES)
    # The feed has no author of its own: Zotero would give it to every paper that has none.

    date = None
    for item in feed.items:
        # Most readers sort by date, newest first, so each item is dated before the one above it.
        date = min(item.published, date - ITEM_SPACING) if date else item.published
        _fill(generator.add_entry(order="append"), item, date, feed, format_)
    document: bytes = (generator.rss_str if format_ == "rss" else generator.atom_str)(pretty=True)
    return document


def _fill(entry: Any, item: Item, date: datetime, feed: Feed, format_: FeedFormat) -> None:
    links = feed.links
    if not isinstance(item.content, Notice):
        paper, paragraphs = item.content.paper, _paragraphs(item.content)
        link = links.paper(paper.id) if links.paper else paper_url(paper)
        actions = {"Publisher's page": paper.url} if paper.url else {}
        if links.paper and links.can_mark:
            actions["Save or dismiss it in bibscout"] = link
    else:
        paper, paragraphs, link = Paper(title=item.content.title), [item.content.text], links.page
        actions = {"More sources of papers": links.sources, "Your bibscout list": links.page}
        if item.content.is_announcement:
            link, actions = links.published, {"Update your .bib": links.published}
    entry.guid(item.guid, permalink=False)
    entry.title(tidy(paper.title))
    entry.link(href=link, rel="alternate")
    entry.published(date)
    entry.updated(date)
    entry.zotero.paper = paper
    body = _body(paragraphs, actions)
    names = [tidy(author.name) for author in paper.authors]
    if format_ == "atom":
        entry.content(body, type="html")
        entry.author([{"name": name} for name in names])
        return
    entry.description(body)
    if names:
        # One element: newsboat keeps only the last of several, and Zotero splits this one.
        entry.dc.dc_creator("; ".join(names))
    if paper.pdf_url:
        entry.enclosure(paper.pdf_url, "0", "application/pdf")


def _paragraphs(entry: Entry) -> list[str]:
    if isinstance(entry, Hit):
        return [entry.paper.abstract or _NO_ABSTRACT, *entry.sentences()]
    note = f"Note: {entry.note}".splitlines() if entry.note else []
    return [entry.paper.abstract or "No abstract is available.", *note]


def _body(texts: list[str], links: dict[str, str]) -> str:
    """HTML, so text is escaped here and once more as XML."""
    paragraphs = [escape(tidy(text), quote=False) for text in texts]
    anchors = (f'<a href="{escape(url)}">{label}</a>' for label, url in links.items() if url)
    paragraphs.append(" · ".join(anchors))
    return "\n".join(f"<p>{paragraph}</p>" for paragraph in paragraphs if paragraph)


class _ZoteroFeed(BaseExtension):  # type: ignore[misc]  # feedgen has no types
    def extend_ns(self) -> dict[str, str]:
        return {"prism": _PRISM}


class _ZoteroEntry(BaseEntryExtension):  # type: ignore[misc]
    """The elements that Zotero reads and feedgen cannot write."""

    paper: Paper

    def extend_rss(self, item: Any) -> Any:
        if self.paper.kind == "conference":
            etree.SubElement(item, "pubType").text = "conference"
        return self._with_publication(item)

    def extend_atom(self, entry: Any) -> Any:
        if pdf := self.paper.pdf_url:  # feedgen's own enclosure loses its rel
            etree.SubElement(entry, "link", rel="enclosure", type="application/pdf", href=pdf)
        return self._with_publication(entry)

    def _with_publication(self, element: Any) -> Any:
        first_page, _, last_page = self.paper.pages.partition("–")
        for name, text in {
            "publicationName": self.paper.container or self.paper.venue,
            "volume": self.paper.volume,
            "number": self.paper.issue,
            "startingPage": first_page,
            "endingPage": last_page,
            "doi": self.paper.doi,
        }.items():
            if text:
                etree.SubElement(element, f"{{{_PRISM}}}{name}").text = tidy(text)
        return element
