"""The merged catalogue. This is where a paper gets the id and citation key that it keeps."""

import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Row, Table, bindparam, delete, insert, or_, select, update

from recommender.export.keys import citation_key, unused_key
from recommender.paper import Paper
from server.store.database import Transaction
from server.store.tables.catalog import catalog_state, paper_aliases, papers
from server.store.tables.libraries import marks
from server.store.tables.lists import editions, lists


@dataclass(frozen=True)
class Listing:
    """A merged paper, on its way into the store."""

    paper: Paper
    aliases: list[str]
    source_ids: list[int]


@dataclass(frozen=True)
class Origin:
    source_ids: tuple[int, ...]
    first_seen_at: datetime


@dataclass(frozen=True)
class CatalogState:
    version: int  # 0 until there are papers
    is_sample: bool
    changed_at: datetime | None


def get_state(db: Transaction) -> CatalogState:
    _, *values = db.execute(select(catalog_state)).one()
    return CatalogState(*values)


def paper_from(row: Row[Any]) -> Paper:
    return Paper.from_record(row.record | {"id": row.id, "citation_key": row.citation_key})


def listed_papers(db: Transaction) -> list[Paper]:
    return list(map(paper_from, db.execute(select(papers).where(papers.c.listed))))


def origins(db: Transaction) -> dict[str, Origin]:
    """Of the listed papers, by id."""
    query = select(papers.c.id, papers.c.source_ids, papers.c.first_seen_at).where(papers.c.listed)
    return {row.id: Origin(tuple(row.source_ids), row.first_seen_at) for row in db.execute(query)}


def get_paper(db: Transaction, paper_id: str) -> Paper | None:
    """Listed or not. For one that was merged into another, that other one."""
    row = db.execute(select(papers).filter_by(id=paper_id)).first()
    if row and row.merged_into:
        return get_paper(db, row.merged_into)
    return paper_from(row) if row else None


def replace_catalog(
    db: Transaction, listings: Sequence[Listing], now: datetime, *, is_sample: bool
) -> None:
    state = get_state(db)
    if state.is_sample:
        _remove_sample(db, now)
    _write_papers(db, listings, now)
    db.execute(
        update(catalog_state).values(version=state.version + 1, is_sample=is_sample, changed_at=now)
    )


def _remove_sample(db: Transaction, now: datetime) -> None:
    """Every edition so far was of invented papers, so each feed starts again."""
    db.execute(delete(editions))
    db.execute(delete(papers).where(papers.c.id.not_in(select(marks.c.paper_id))))
    db.execute(update(lists).values(next_due_at=now, last_run_at=None))


def _write_papers(db: Transaction, listings: Sequence[Listing], now: datetime) -> None:
    stored = db.execute(
        select(papers.c.id, papers.c.citation_key).order_by(papers.c.first_seen_at, papers.c.id)
    ).all()
    seniority = {row.id: place for place, row in enumerate(stored)}
    keys = {row.citation_key.lower() for row in stored}
    owner_of = {row.alias: row.paper_id for row in db.execute(select(paper_aliases))}
    # An alias that two papers claim, such as their book's DOI, identifies neither.
    claims = Counter(alias for listing in listings for alias in listing.aliases)

    new, changed, merges, aliases_now = [], [], [], {}
    claimed: set[str] = set()
    for listing in listings:
        paper, aliases = listing.paper, listing.aliases
        values = {"record": paper.to_record(), "source_ids": listing.source_ids}
        own = [alias for alias in aliases if claims[alias] == 1]
        known = sorted(
            {owner_of[alias] for alias in own or aliases if alias in owner_of} - claimed,
            key=seniority.__getitem__,
        )
        claimed.update(known)
        if known:
            paper_id = known[0]
            changed.append({"paper": paper_id} | values)
            merges += [(absorbed, paper_id) for absorbed in known[1:]]
        else:
            paper_id, key = secrets.token_hex(8), unused_key(citation_key(paper), keys)
            new.append({"id": paper_id, "citation_key": key} | values)
        aliases_now.update(dict.fromkeys(own, paper_id))

    db.execute(update(papers).values(listed=False))
    if changed:
        db.execute(
            update(papers).where(papers.c.id == bindparam("paper")).values(listed=True), changed
        )
    _insert(db, papers, new, listed=True, first_seen_at=now)
    for absorbed, survivor in merges:
        redirected = or_(papers.c.id == absorbed, papers.c.merged_into == absorbed)
        db.execute(update(papers).where(redirected).values(merged_into=survivor))

    survivor_of = dict(merges)
    kept = {alias: survivor_of.get(owner, owner) for alias, owner in owner_of.items()}
    db.execute(delete(paper_aliases))
    rows = [{"alias": alias, "paper_id": owner} for alias, owner in (kept | aliases_now).items()]
    _insert(db, paper_aliases, rows)


def _insert(db: Transaction, table: Table, rows: list[dict[str, Any]], **shared: Any) -> None:
    if rows:
        db.execute(insert(table), [row | shared for row in rows])
