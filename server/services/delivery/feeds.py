"""Serving a list's stored editions. Nothing here ranks."""

import contextlib
import hashlib
from dataclasses import dataclass
from datetime import datetime

from feeds.writing import Feed, FeedFormat, FeedLinks, write_feed
from server.errors import NotFoundError, StorageError
from server.instance import Instance, now
from server.services.delivery.links import Links
from server.store import catalog, editions, feeds, libraries, lists
from server.store.feeds import StoredFeed

_MOST_ITEMS = 200  # forty days of default editions, for a reader that has been away
_WRITER_VERSION = 3  # raise it when the same editions would give other bytes


@dataclass(frozen=True)
class WrittenFeed:
    body: bytes
    etag: str
    changed_at: datetime


def get_feed(instance: Instance, feed_token: str, format_: FeedFormat, links: Links) -> WrittenFeed:
    """Returns the stored copy if it is up to date. Otherwise writes the feed and stores it."""
    with instance.database.read_once() as db:
        stored = feeds.find_feed(db, feed_token, format_)
    if stored is None:
        raise _no_such_feed()
    inputs = f"{_WRITER_VERSION} {stored.list_id} {stored.changes} {links.base_url}"
    etag, changed_at = hashlib.sha256(inputs.encode()).hexdigest()[:32], _last_change(stored)
    if stored.body and stored.stamp == etag:
        return WrittenFeed(stored.body, etag, changed_at)
    body = write_feed(_feed(instance, stored.list_id, changed_at, format_, links), format_)
    # A full disk must not stop feeds.
    with contextlib.suppress(StorageError), instance.database.write(stored.library_id) as db:
        feeds.save_copy(db, stored.list_id, format_, etag, body)
    return WrittenFeed(body, etag, changed_at)


def _last_change(stored: StoredFeed) -> datetime:
    """The latest change that is not in the future, since a future one would hide all others."""
    moment = now()
    return max((change for change in stored.changes if change <= moment), default=moment)


def _feed(
    instance: Instance, list_id: str, changed_at: datetime, format_: str, links: Links
) -> Feed:
    with instance.database.read() as db:
        paper_list = lists.get_list(db, list_id)
        library = libraries.get_library(db, paper_list.library_id) if paper_list else None
        items, state = editions.feed_items(db, list_id, _MOST_ITEMS), catalog.get_state(db)
    if paper_list is None or library is None:
        raise _no_such_feed()
    description = f"Papers that fit {library.name}, best first."
    if state.is_sample:
        description += " These are invented samples, until the real catalogue is loaded."
    if not items:
        description += " The first edition is being prepared; look again in a minute."
    return Feed(
        id=f"urn:bibscout:{list_id}",
        title=f"bibscout: {paper_list.options.name} ({library.name})",
        description=description,
        links=FeedLinks(
            own=links.feed(paper_list.feed_token, format_),
            page=links.paper_list(library.id, list_id),
            sources=links.sources(library.id),
            paper=lambda paper_id: links.paper(paper_id, library.id),
            published=links.published(library.id),
        ),
        updated=changed_at,
        items=items,
    )


def _no_such_feed() -> NotFoundError:
    return NotFoundError("There is no feed at this address", "copy it again from your list's page")
