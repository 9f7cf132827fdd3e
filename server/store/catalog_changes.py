"""Reading the papers that a change affects, and applying it to the merged catalogue."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, or_, select, update

from recommender.export.entries import unused_key
from recommender.paper import Paper
from recommender.progress import tracked
from server.store.catalog import get_state
from server.store.catalog_history import add_version
from server.store.engine.database import Transaction, batches
from server.store.tables import metadata
from server.store.tables.catalog import catalog_state, paper_aliases, papers, source_records
from server.store.tables.lists import edition_items, editions, lists


@dataclass(frozen=True)
class Listing:
    paper: Paper  # without its id and citation key
    source_ids: list[int]


@dataclass(frozen=True)
class StoredPapers:
    listings: dict[str, Listing]  # by id, oldest first; without papers that were merged away
    listed: set[str]
    in_use: set[str]  # marked or sent, though no source lists them


@dataclass
class CatalogChanges:
    is_sample: bool
    new: dict[str, Listing] = field(default_factory=dict)
    citation_keys: dict[str, str] = field(default_factory=dict)  # of those, before any numbering
    changed: dict[str, Listing] = field(default_factory=dict)
    revised: list[str] = field(default_factory=list)  # of those, the ones whose fields changed
    unlisted: list[str] = field(default_factory=list)
    deleted: set[str] = field(default_factory=set)  # unless they are in use by then
    merged_into: dict[str, str] = field(default_factory=dict)  # absorbed id to surviving id
    aliases: dict[str, str] = field(default_factory=dict)  # alias to id, where new or changed


def read_papers(db: Transaction, ids: set[str]) -> StoredPapers:
    """Return these papers, and the unlisted ones that are in use, which a new record may be."""
    used = select(func.coalesce(papers.c.merged_into, papers.c.id))
    used_ids = set(db.scalars(used.filter_by(listed=False).where(is_in_use())))
    rows = [
        row
        for batch in batches(ids | used_ids)
        for row in db.execute(select(papers).where(papers.c.id.in_(batch)))
        if not row.merged_into and (row.id in ids or not row.listed)
    ]
    rows.sort(key=lambda row: (row.first_seen_at, row.id))
    return StoredPapers(
        {row.id: Listing(Paper.from_record(row.record), row.source_ids) for row in rows},
        {row.id for row in rows if row.listed},
        used_ids,
    )


def ids_by_alias(db: Transaction, aliases: Iterable[str]) -> dict[str, str]:
    query = select(paper_aliases).where(paper_aliases.c.alias.in_(bindparam("aliases")))
    return {
        row.alias: row.paper_id
        for batch in batches(aliases)
        for row in db.execute(query, {"aliases": batch})
    }


def count_listed(db: Transaction) -> int:
    return db.execute(select(func.count()).where(papers.c.listed)).scalar_one()


def listed_without_records(db: Transaction) -> set[str]:
    has_record = exists().where(source_records.c.paper_id == papers.c.id)
    return set(db.scalars(select(papers.c.id).where(papers.c.listed, ~has_record)))


def is_in_use() -> ColumnElement[bool]:
    """Whether a mark, an edition or any other row of a user's refers to the paper."""
    return or_(
        *(
            exists().where(key.parent == papers.c.id)
            for table in metadata.sorted_tables
            for key in table.foreign_keys
            if key.references(papers) and table not in (papers, paper_aliases)
        )
    )


def apply_changes(db: Transaction, changes: CatalogChanges, now: datetime) -> None:
    state = get_state(db)
    version = state.version + 1
    if state.is_sample and not changes.is_sample:
        _remove_sample_editions(db, now)
    for ids in batches(changes.unlisted):
        db.execute(update(papers).where(papers.c.id.in_(ids)).values(listed=False, version=version))
    redirect = papers.alias()
    is_survivor = exists().where(redirect.c.merged_into == papers.c.id)
    deleted: list[str] = []
    for ids in batches(changes.deleted):
        unused = delete(papers).where(papers.c.id.in_(ids), ~is_in_use(), ~is_survivor)
        deleted += db.scalars(unused.returning(papers.c.id))
    _touch_feeds(db, changes.revised, now)
    if state.is_sample != changes.is_sample:  # every feed's description says which it is
        db.execute(update(lists).values(changed_at=now))
    _write_listings(db, changes, version, now)
    for absorbed, survivor in changes.merged_into.items():
        redirected = or_(papers.c.id == absorbed, papers.c.merged_into == absorbed)
        db.execute(update(papers).where(redirected).values(merged_into=survivor, version=version))
        db.execute(update(paper_aliases).filter_by(paper_id=absorbed).values(paper_id=survivor))
    for aliases in batches(list(changes.aliases)):
        db.execute(delete(paper_aliases).where(paper_aliases.c.alias.in_(aliases)))
        rows = [{"alias": alias, "paper_id": changes.aliases[alias]} for alias in aliases]
        db.execute(insert(paper_aliases), rows)
    db.execute(
        update(catalog_state).values(version=version, is_sample=changes.is_sample, changed_at=now)
    )
    add_version(db, version, deleted)


def _write_listings(db: Transaction, changes: CatalogChanges, version: int, now: datetime) -> None:
    """Write new and changed papers. A new paper gets its permanent citation key here."""

    def values(listing: Listing) -> dict[str, Any]:
        record = listing.paper.to_record()
        return {
            "record": record,
            "source_ids": listing.source_ids,
            "listed": True,
            "version": version,
        }

    for ids in batches(tracked(changes.changed, "Updating the catalogue")):
        rows = [values(changes.changed[id_]) | {"paper": id_} for id_ in ids]
        db.execute(update(papers).where(papers.c.id == bindparam("paper")), rows)
    for ids in batches(tracked(changes.new, "Adding papers to the catalogue")):
        keys = _unused_keys(db, [changes.citation_keys[id_] for id_ in ids])
        rows = [
            values(changes.new[id_]) | {"id": id_, "citation_key": key}
            for id_, key in zip(ids, keys, strict=True)
        ]
        db.execute(insert(papers).values(first_seen_at=now), rows)


def _unused_keys(db: Transaction, wanted: list[str]) -> list[str]:
    """Number the citation keys until no stored paper has one of them."""
    stored: set[str] = set()
    while True:
        taken = set(stored)
        keys = [unused_key(key, taken) for key in wanted]
        clashes = select(papers.c.citation_key).where(papers.c.citation_key.in_(keys))
        if not (found := set(db.scalars(clashes))):
            return keys
        stored |= found


def _touch_feeds(db: Transaction, paper_ids: list[str], now: datetime) -> None:
    """Make the feeds that carry these papers be written again."""
    for ids in batches(paper_ids):
        carrying = select(edition_items.c.list_id).where(edition_items.c.paper_id.in_(ids))
        db.execute(update(lists).where(lists.c.id.in_(carrying)).values(changed_at=now))


def _remove_sample_editions(db: Transaction, now: datetime) -> None:
    """Delete the editions of invented papers, and make every list due."""
    invented = select(edition_items.c.edition_id).join(papers).where(papers.c.listed)
    db.execute(delete(editions).where(editions.c.id.in_(invented)))
    db.execute(delete(editions).where(editions.c.list_id.not_in(select(edition_items.c.list_id))))
    db.execute(update(lists).values(next_due_at=now, last_run_at=None))
