"""What a shared link shows. All of it passes through `_visible`, which removes what is private."""

from datetime import datetime

from feeds.editions import Notice
from feeds.rendering import without_library
from feeds.writing import Feed, FeedLinks, Item
from recommender.errors import UnknownInterestError
from recommender.export.entries import Entry, NotedPaper
from recommender.hit import Hit
from recommender.ranking.cutoff import cutoff
from server.instance import Instance
from server.services.delivery.links import Links
from server.services.lists import lists, marks
from server.services.lists.recommendations import recommendations
from server.store import editions
from server.store.libraries import require_library
from server.store.marks import READING
from server.store.shares import Share

# Of a feed, and of a list. From a whole ranking, the missing papers would give away the library.
MAX_PAPERS = 200
_MIN_PAPERS = 20  # of a list, however weak they are
_ALL = slice(None)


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
    good = cutoff(ranking, MAX_PAPERS)
    total = min(len(ranking), MAX_PAPERS, MAX_PAPERS if good is None else max(good, _MIN_PAPERS))
    return [_visible(share, hit) for hit in ranking.hits_at(range(total)[part])], total


def shared_feed(instance: Instance, share: Share, format_: str, links: Links) -> Feed:
    """A list's editions, or each paper of the reading list as it is saved."""
    dated: list[tuple[Entry, datetime]]
    if share.list_id is None:
        dated = _reading_list(instance, share)[:MAX_PAPERS]
    else:
        with instance.database.read() as db:
            sent = editions.feed_items(db, share.list_id, MAX_PAPERS)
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
