"""Reading the merged catalogue."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

from sqlalchemy import Row, select

from recommender.paper import Paper
from server.store.engine.database import Transaction, batches
from server.store.tables.catalog import catalog_state, papers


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
    state = db.execute(select(catalog_state)).one()
    return CatalogState(state.version, state.is_sample, state.changed_at)


def paper_from(row: Row[*tuple[Any, ...]]) -> Paper:
    return Paper.from_record(row.record | {"id": row.id, "citation_key": row.citation_key})


def listed_papers(db: Transaction) -> list[Paper]:
    return list(map(paper_from, db.execute(select(papers).where(papers.c.listed))))


def origins(db: Transaction) -> dict[str, Origin]:
    """Return each listed paper's origin, by id."""
    query = select(papers.c.id, papers.c.source_ids, papers.c.first_seen_at).where(papers.c.listed)
    shared = cache(Origin)  # there are few distinct ones
    return {row.id: shared(tuple(row.source_ids), row.first_seen_at) for row in db.execute(query)}


def papers_by_id(db: Transaction, ids: Iterable[str]) -> dict[str, Paper]:
    """Return these papers, listed or not. A deleted one is left out."""
    query = select(papers.c.id, papers.c.citation_key, papers.c.record)
    return {
        row.id: paper_from(row)
        for batch in batches(ids)
        for row in db.execute(query.where(papers.c.id.in_(batch)))
    }


def get_paper(db: Transaction, paper_id: str) -> Paper | None:
    """Return a paper, listed or not. The id of a merged paper leads to the one that it joined."""
    row = db.execute(select(papers).filter_by(id=paper_id)).first()
    if row and row.merged_into:
        return get_paper(db, row.merged_into)
    return paper_from(row) if row else None
