"""Serving a list's feed from its stored editions. Nothing here ranks."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version

from feeds.syndication import Feed, FeedFormat, FeedLinks, write_feed
from server.errors import NotFoundError
from server.instance import Instance
from server.services.links import Links
from server.store import catalog, editions, libraries, lists
from server.store.libraries import StoredLibrary
from server.store.lists import PaperList

_VERSION = version("bibscout")


@dataclass(frozen=True)
class FeedSource:
    """Enough to answer a reader that asks whether the feed has changed."""

    library: StoredLibrary
    paper_list: PaperList
    etag: str
    changed_at: datetime


def find_feed(instance: Instance, feed_token: str, links: Links) -> FeedSource:
    with instance.database.read() as db:
        # PostgreSQL refuses a null character.
        paper_list = lists.list_of_feed(db, feed_token) if feed_token.isprintable() else None
        library = libraries.get_library(db, paper_list.library_id) if paper_list else None
        revised = editions.papers_version(db, paper_list.id) if paper_list else None
    if paper_list is None or library is None:
        raise NotFoundError(
            "There is no feed at this address", "copy it again from your list's Follow page"
        )

    changes = [change for change in (paper_list.changed_at, library.updated_at) if change]
    inputs = repr((_VERSION, paper_list.id, paper_list.options.name, changes, revised, links))
    now = instance.now()
    # A date in the future would hide every later change.
    changed_at = max((change for change in changes if change <= now), default=now)
    etag = hashlib.sha256(inputs.encode()).hexdigest()[:32]
    return FeedSource(library, paper_list, etag, changed_at)


def write_list_feed(
    instance: Instance, source: FeedSource, format_: FeedFormat, links: Links
) -> bytes:
    library, paper_list = source.library, source.paper_list
    with instance.database.read() as db:
        items, state = editions.feed_items(db, paper_list.id), catalog.get_state(db)

    description = f"Papers that fit {library.name}, best first."
    if state.is_sample:
        description += " These are invented samples, until real papers are loaded."
    if not items:
        description += " The first papers are being chosen; look again in a minute."
    feed = Feed(
        id=f"urn:bibscout:{paper_list.id}",
        title=f"bibscout: {paper_list.options.name} ({library.name})",
        description=description,
        links=FeedLinks(
            own=links.feed(paper_list.feed_token, format_),
            page=links.paper_list(library.id, paper_list.id),
            sources=links.sources(library.id),
            paper=lambda paper_id: links.paper(paper_id, library.id),
            published=links.published(library.id),
        ),
        updated=source.changed_at,
        items=items,
    )
    return write_feed(feed, format_)
