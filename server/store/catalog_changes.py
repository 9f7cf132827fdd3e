"""Changing the merged catalogue: the papers, their aliases and its version."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    and_,
    bindparam,
    delete,
    exists,
    false,
    func,
    insert,
    or_,
    select,
    update,
)

from recommender.export.entries import unused_key
from recommender.paper import Paper
from seeds.merging import Record, RecordId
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
    hidden: set[str]  # stored, and waiting for the rest of their source
    in_use: set[str]  # marked or sent, though no source lists them


@dataclass
class PaperChange:
    """What happens to one paper and its records."""

    id: str
    listing: Listing | None = None  # if it is new, changed or listed again
    citation_key: str = ""  # of a new paper, before any numbering
    is_listed: bool = False  # before the change
    is_revised: bool = False  # its fields change
    leaves: bool = False
    merged_into: str = ""
    aliases: list[str] = field(default_factory=list)  # that lead to it from now on
    removed: list[RecordId] = field(default_factory=list)
    added: list[Record] = field(default_factory=list)
    moved: list[Record] = field(default_factory=list)  # here, from another paper


def read_papers(db: Transaction, ids: set[str]) -> StoredPapers:
    """Return these papers, and the unlisted ones that are in use, which a new record may be."""
    used = select(func.coalesce(papers.c.merged_into, papers.c.id))
    used_ids = set(db.scalars(used.filter_by(listed=False).where(is_in_use())))
    rows = [
        row
        for batch in batches(ids | used_ids)
        for row in db.execute(select(papers).where(papers.c.id.in_(batch)))
        if not row.merged_into and (row.id in ids or row.unlisted_at)
    ]
    rows.sort(key=lambda row: (row.first_seen_at, row.id))
    return StoredPapers(
        {row.id: Listing(Paper.from_record(row.record), row.source_ids) for row in rows},
        {row.id for row in rows if row.listed},
        {row.id for row in rows if not (row.listed or row.unlisted_at)},
        used_ids,
    )


def ids_by_alias(db: Transaction, aliases: Iterable[str]) -> dict[str, str]:
    query = select(paper_aliases).where(paper_aliases.c.alias.in_(bindparam("aliases")))
    return {
        row.alias: row.paper_id
        for batch in batches(aliases)
        for row in db.execute(query, {"aliases": batch})
    }


def existing_ids(db: Transaction, ids: Iterable[str]) -> set[str]:
    query = select(papers.c.id).where(papers.c.id.in_(bindparam("ids")))
    return {found for batch in batches(ids) for found in db.scalars(query, {"ids": batch})}


def count_listed(db: Transaction) -> int:
    return db.execute(select(func.count()).where(papers.c.listed)).scalar_one()


def listed_ids(db: Transaction) -> set[str]:
    return set(db.scalars(select(papers.c.id).where(papers.c.listed)))


def hidden_ids(db: Transaction, source_id: int | None) -> set[str]:
    """Return the source's papers that are stored, and wait for the rest of it."""
    return set(db.scalars(select(papers.c.id).where(_is_hidden(source_id))))


def _is_hidden(source_id: int | None) -> ColumnElement[bool]:
    records = source_records.c
    has_record = exists().where(records.paper_id == papers.c.id, records.source_id == source_id)
    return and_(papers.c.listed == false(), has_record)


def is_in_use() -> ColumnElement[bool]:
    """Whether a mark, a sent record or any other row of a user's refers to the paper."""
    return or_(
        *(
            exists().where(key.parent == papers.c.id)
            for table in metadata.sorted_tables
            for key in table.foreign_keys
            if key.references(papers) and table not in (papers, paper_aliases)
        )
    )


def count_writes(db: Transaction) -> int:
    """A plan holds for as long as this number does."""
    return int(db.execute(select(catalog_state.c.writes)).scalar_one())


def note_write(db: Transaction) -> None:
    db.execute(update(catalog_state).values(writes=catalog_state.c.writes + 1))


def write_papers(
    db: Transaction, changes: Collection[PaperChange], now: datetime, *, hide_new: bool
) -> None:
    """Write them for the next version. A new paper gets its permanent citation key here."""
    version = get_state(db).version + 1

    def rows(batch: list[PaperChange]) -> list[dict[str, Any]]:
        return [
            {
                "record": change.listing.paper.to_record(),
                "source_ids": change.listing.source_ids,
                "listed": change.is_listed or not hide_new,
            }
            for change in batch
            if change.listing
        ]

    for ids in batches(change.id for change in changes if change.leaves):
        leaving = update(papers).where(papers.c.id.in_(ids))
        db.execute(leaving.values(listed=False, unlisted_at=now, version=version))
    for batch in batches(one for one in changes if one.listing and not one.citation_key):
        changed = update(papers).where(papers.c.id == bindparam("paper"))
        db.execute(
            changed.values(unlisted_at=None, version=version),
            [row | {"paper": one.id} for row, one in zip(rows(batch), batch, strict=True)],
        )
    for batch in batches(change for change in changes if change.citation_key):
        keys = _unused_keys(db, [change.citation_key for change in batch])
        new = zip(rows(batch), batch, keys, strict=True)
        db.execute(
            insert(papers).values(first_seen_at=now, version=version),
            [row | {"id": change.id, "citation_key": key} for row, change, key in new],
        )
    _write_aliases(db, changes, version)
    _touch_feeds(db, [change.id for change in changes if change.is_revised], now)


def _write_aliases(db: Transaction, changes: Collection[PaperChange], version: int) -> None:
    for change in changes:
        if survivor := change.merged_into:
            joined = update(papers).where(
                or_(papers.c.id == change.id, papers.c.merged_into == change.id)
            )
            db.execute(joined.values(merged_into=survivor, version=version))
            db.execute(
                update(paper_aliases).filter_by(paper_id=change.id).values(paper_id=survivor)
            )
    rows = ({"alias": alias, "paper_id": one.id} for one in changes for alias in one.aliases)
    former = delete(paper_aliases).where(paper_aliases.c.alias.in_(bindparam("aliases")))
    for batch in batches(rows):
        db.execute(former, {"aliases": [row["alias"] for row in batch]})
        db.execute(insert(paper_aliases), batch)


def publish(db: Transaction, source_id: int | None, now: datetime, *, is_sample: bool) -> None:
    """List the source's hidden papers, and start the version that every process then loads."""
    state = get_state(db)
    version = state.version + 1
    shown = {"listed": True, "version": version}
    db.execute(update(papers).where(_is_hidden(source_id)).values(shown))
    if state.is_sample != is_sample:  # every feed's description says which it is
        db.execute(update(lists).values(changed_at=now))
    db.execute(update(catalog_state).values(version=version, is_sample=is_sample, changed_at=now))
    add_version(db, version, [])


def departed_ids(db: Transaction, before: datetime, limit: int) -> list[str]:
    """Return papers that left their sources before this time, and that nobody needs."""
    departed = papers.alias()
    is_same = or_(papers.c.id == departed.c.id, papers.c.merged_into == departed.c.id)
    query = select(departed.c.id).where(
        departed.c.listed == false(),
        departed.c.unlisted_at < before,
        departed.c.merged_into.is_(None),
        ~exists().where(is_same, is_in_use()),
    )
    return list(db.scalars(query.limit(limit)))


def delete_papers(db: Transaction, ids: list[str]) -> None:
    for batch in batches(ids):
        db.execute(delete(papers).where(papers.c.merged_into.in_(batch)))
        db.execute(delete(papers).where(papers.c.id.in_(batch)))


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


def remove_sample_editions(db: Transaction, now: datetime) -> None:
    """Delete the editions of invented papers, and make every list due."""
    invented = select(edition_items.c.edition_id).join(papers).where(papers.c.listed)
    db.execute(delete(editions).where(editions.c.id.in_(invented)))
    db.execute(delete(editions).where(editions.c.list_id.not_in(select(edition_items.c.list_id))))
    db.execute(update(lists).values(next_due_at=now, last_run_at=None))
