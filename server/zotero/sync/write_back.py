"""Sending the reading list's papers to a Zotero collection, once each."""

from collections.abc import Iterable

from recommender.identity import PaperFinder
from recommender.paper import INVENTED_MARK, Paper
from server.store import marks, zotero
from server.zotero.client.connection import ZoteroError
from server.zotero.client.items import item_of, new_object
from server.zotero.client.web_api import BATCH_SIZE, WebApi
from server.zotero.sync.runs import Run

OWN_COLLECTION = "bibscout"

_FAILURES_NAMED = 3


def write_back(run: Run, api: WebApi) -> str:
    """Call it after a pull, so that it knows what Zotero has. Returns what Zotero refused."""
    unsent = _unsent(run)
    if not unsent:
        return ""
    collection_key, refused = _collection_key(run, api), []
    for start in range(0, len(unsent), BATCH_SIZE):
        batch = unsent[start : start + BATCH_SIZE]
        items = [item_of(paper, collection_key) for paper in batch]
        causes = api.create(f"/{run.account.prefix}/items", items)
        _record(run, (paper for place, paper in enumerate(batch) if place not in causes))
        refused += [f"“{batch[place].title[:80]}” ({cause})" for place, cause in causes.items()]
    if not refused:
        return ""
    named = ", ".join(refused[:_FAILURES_NAMED]) + ", …" * (len(refused) > _FAILURES_NAMED)
    return (
        f"Zotero refused {len(refused):,} of the saved papers: {named}. Each sync tries again; "
        "to stop that, add them by hand or take them off the reading list."
    )


def _unsent(run: Run) -> list[Paper]:
    library_id = run.account.library_id or ""
    with run.instance.database.read() as db:
        delivered = zotero.delivered_ids(db, run.account)
        saved = [
            paper
            for paper, mark in marks.marked_papers(db, library_id)
            if mark.state in marks.READING
            and paper.id not in delivered
            and not paper.title.startswith(INVENTED_MARK)
        ]
        if not saved:
            return []
        # The library lacks imported recommendations, and after an undo other items too.
        entries, _ = zotero.stored_items(db, run.account.id)
    # The index also knows a retitled version, but only of papers that a source still lists.
    owned = {paper.id for paper in run.instance.snapshots.latest().index.papers_among(entries)}
    in_zotero = PaperFinder(entries)
    owned |= {paper.id for paper in saved if paper in in_zotero}
    _record(run, (paper for paper in saved if paper.id in owned))
    return [paper for paper in saved if paper.id not in owned]


def _record(run: Run, papers: Iterable[Paper]) -> None:
    with run.storing() as db:
        zotero.add_deliveries(db, run.account, (paper.id for paper in papers))


def _collection_key(run: Run, api: WebApi) -> str:
    account = run.account
    if account.write_collection:
        if not any(
            collection.key == account.write_collection for collection in account.collections
        ):
            raise ZoteroError(
                "The collection for saved papers is no longer in Zotero", "choose another"
            )
        return account.write_collection
    key = next(
        (collection.key for collection in account.collections if collection.path == OWN_COLLECTION),
        None,
    )
    if key is None:
        # By version, so that the key is not that of an earlier one which lies in the trash.
        collection = new_object(f"collection {account.version}", {"name": OWN_COLLECTION})
        if causes := api.create(f"/{account.prefix}/collections", [collection]):
            raise ZoteroError(
                f"Zotero refused to make the collection “{OWN_COLLECTION}” ({causes[0]})",
                "choose one that exists",
            )
        key = str(collection["key"])
    run.store(write_collection=key)
    return key
