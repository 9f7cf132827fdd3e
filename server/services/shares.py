"""Read-only links to a list or, with no list id, to the reading list.

All that a link shows passes through `_visible`, which removes what is private.
"""

import secrets
from datetime import datetime

from feeds.editions import Notice
from feeds.rendering import without_library
from feeds.syndication import Feed, FeedLinks, Item
from recommender.errors import BibscoutError, UnknownInterestError
from recommender.export.entries import Entry, NotedPaper
from recommender.hit import Hit
from server.errors import NotFoundError
from server.instance import Instance
from server.services import lists, marks
from server.services.interests import clean_name
from server.services.links import Links
from server.services.lists import require_list
from server.services.recommendations import recommendations
from server.store import editions, shares
from server.store.engine.database import Transaction
from server.store.libraries import require_library
from server.store.marks import READING
from server.store.shares import Share

# Of a feed, and of a list. From a whole ranking, the missing papers would give away the library.
MAX_PAPERS = 200
_MIN_PAPERS = 20  # of a list, however weak they are
_ALL = slice(None)


def default_title(list_id: str | None) -> str:
    """Not the list's name, which is often that of a collection in the library."""
    return "Reading list" if list_id is None else "Recommended papers"


def get_share(instance: Instance, library_id: str, list_id: str | None) -> Share | None:
    with instance.database.read() as db:
        return _find(db, library_id, list_id)


def set_share(
    instance: Instance,
    library_id: str,
    list_id: str | None,
    *,
    title: str,
    show_private: bool,
    share_id: str = "",
) -> Share:
    """Make the link, or change what it shows. An existing link keeps its address.

    `share_id` is that of the link that a form showed, which may have ended since.
    """
    title = clean_name(title.strip() or default_title(list_id))
    with instance.database.write(library_id) as db:
        before = _find(db, library_id, list_id)
        if share_id and (before is None or before.id != share_id):
            raise BibscoutError(
                "That link has ended since this page was opened, so nothing was changed",
                "reload the page to see what is shared now",
            )
        share = Share(
            id=before.id if before else secrets.token_hex(8),
            library_id=library_id,
            list_id=list_id,
            share_token=before.share_token if before else secrets.token_urlsafe(24),
            title=title,
            show_private=show_private,
            changed_at=instance.now(),
        )
        shares.save_share(db, share)
    return share


def revoke_share(instance: Instance, library_id: str, list_id: str | None) -> None:
    """A link that is already gone, as after a double click, is no error."""
    with instance.database.write(library_id) as db:
        if _find(db, library_id, list_id):
            shares.delete_shares(db, library_id=library_id, list_id=list_id)


def _find(db: Transaction, library_id: str, list_id: str | None) -> Share | None:
    require_library(db, library_id)
    if list_id is not None:
        require_list(db, library_id, list_id)
    return shares.find_share(db, library_id=library_id, list_id=list_id)


def share_of_token(instance: Instance, share_token: str) -> Share:
    share = None
    if share_token.isprintable():  # PostgreSQL refuses a null character
        with instance.database.read() as db:
            share = shares.find_share(db, share_token=share_token)
    if share is None:
        raise NotFoundError(
            "This link is incomplete, or its owner has stopped sharing", "ask them for a new one"
        )
    return share


def shared_papers(instance: Instance, share: Share, part: slice = _ALL) -> tuple[list[Entry], int]:
    """A part of the reading list or of a list's good matches, and how many there are in all."""
    if share.list_id is None:
        saved = _reading_list(instance, share)
        return [_visible(share, entry) for entry, _ in saved[part]], len(saved)
    with instance.database.read() as db:
        library = require_library(db, share.library_id)
    paper_list = lists.get_list(instance, library.id, share.list_id).stored
    try:
        ranking = recommendations(instance, library, paper_list).ranking
    except UnknownInterestError:
        return [], 0
    total = min(len(ranking), MAX_PAPERS, max(ranking.cutoff, _MIN_PAPERS))
    return [_visible(share, hit) for hit in ranking.hits_at(range(total)[part])], total


def shared_feed(instance: Instance, share: Share, format_: str, links: Links) -> Feed:
    """A list's editions, or each paper of the reading list as it is saved."""
    dated: list[tuple[Entry, datetime]]
    if share.list_id is None:
        dated = _reading_list(instance, share)[:MAX_PAPERS]
    else:
        with instance.database.read() as db:
            sent = editions.feed_items(db, share.list_id)
        # Notices tell the owner what to change.
        dated = [(it.content, it.published) for it in sent if not isinstance(it.content, Notice)]
    items = [
        Item(f"urn:bibscout:{share.id}:{entry.paper.id}", published, _visible(share, entry))
        for entry, published in dated
    ]
    return Feed(
        id=f"urn:bibscout:{share.id}",
        title=f"bibscout: {share.title}",
        description="Papers shared from bibscout." + ("" if items else " There are none yet."),
        links=FeedLinks(
            own=links.shared_feed(share.share_token, format_),
            page=links.shared(share.share_token),
            paper=links.paper,
            can_mark=False,
        ),
        updated=max([share.changed_at, *(item.published for item in items)]),
        items=items,
    )


def _reading_list(instance: Instance, share: Share) -> list[tuple[Entry, datetime]]:
    return [
        (NotedPaper(card.paper, card.mark.note), card.mark.marked_at)
        for card in marks.marked_cards(instance, share.library_id, READING)
        if card.mark
    ]


def _visible(share: Share, entry: Entry) -> Entry:
    if share.show_private:
        return entry
    return without_library(entry) if isinstance(entry, Hit) else NotedPaper(entry.paper)
