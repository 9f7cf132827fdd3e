"""Serving a list's stored editions. Nothing here ranks."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from feeds.writing import Feed, FeedFormat, write_feed
from server.errors import NotFoundError
from server.services.instance import Instance
from server.store import catalog, editions, libraries, lists
from server.store.libraries import StoredLibrary

_MOST_ITEMS = 200  # forty days of default editions, for a reader that has been away


@dataclass(frozen=True)
class FeedState:
    """All that a feed's bytes depend on, so that a conditional request needs no more."""

    list_id: str
    library: StoredLibrary
    is_sample: bool
    changed_at: datetime

    @property
    def etag(self) -> str:
        return hashlib.sha256(f"{self.list_id} {self.changed_at}".encode()).hexdigest()[:32]


def feed_state(instance: Instance, feed_token: str) -> FeedState:
    with instance.database.read() as db:
        paper_list = lists.list_of_feed_token(db, feed_token)
        library = libraries.get_library(db, paper_list.library_id) if paper_list else None
        if paper_list is None or library is None:
            raise NotFoundError(
                "There is no feed at this address; copy it again from your library's page."
            )
        state, last = catalog.get_state(db), editions.last_edition(db, paper_list.id)
    changes = (library.updated_at, state.changed_at, last.published_at if last else None)
    return FeedState(paper_list.id, library, state.is_sample, max(filter(None, changes)))


def render_feed(
    instance: Instance, state: FeedState, format_: FeedFormat, page_url: str, own_url: str
) -> bytes:
    with instance.database.read() as db:
        items = editions.feed_items(db, state.list_id, _MOST_ITEMS)
    description = f"Papers that fit {state.library.name}, best first."
    if state.is_sample:
        description += " These are invented samples, until the real catalogue is loaded."
    if not items:
        description += " The first edition is being prepared; look again in a minute."
    feed = Feed(
        id=f"urn:bibscout:{state.list_id}",
        title=f"bibscout: {state.library.name}",
        description=description,
        page_url=page_url,
        own_url=own_url,
        updated=state.changed_at,
        items=items,
    )
    return write_feed(feed, format_)
