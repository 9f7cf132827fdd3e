"""Every row that belongs to a library, found through the schema so that no table is forgotten."""

from typing import Any

from sqlalchemy import ColumnElement, Table, select

from server.store.engine.database import Transaction
from server.store.tables import metadata
from server.store.tables.catalog import papers
from server.store.tables.libraries import libraries

Rows = dict[str, list[dict[str, Any]]]

_LEFT_OUT = {"owner_tokens", "watches"}  # secrets, and the operator's paths
_SECRET_COLUMNS = {
    "sealed_key",
    "ticket",
    "feed_token",
    "sealed_address",
    "mail_token",
    "share_token",
}


def rows_of(db: Transaction, library_id: str) -> Rows:
    """A library's rows by table, with the catalogue's papers that they refer to."""
    found: Rows = {}
    for table in metadata.sorted_tables:
        if table.name not in _LEFT_OUT and (own := _belongs(table, library_id)) is not None:
            columns = [column for column in table.c if column.name not in _SECRET_COLUMNS]
            query = select(*columns).where(own).order_by(*table.primary_key)
            found[table.name] = [dict(row) for row in db.execute(query).mappings()]
    named = {row["paper_id"] for rows in found.values() for row in rows if "paper_id" in row}
    by_id = select(papers.c.id, papers.c.citation_key, papers.c.record)
    found["papers"] = [
        dict(db.execute(by_id.filter_by(id=paper_id)).mappings().one())
        for paper_id in sorted(named)
    ]
    return found


def _belongs(table: Table, library_id: str) -> ColumnElement[bool] | None:
    """The condition for a library's rows, or None if no foreign key leads to `libraries`."""
    if table is libraries:
        return libraries.c.id == library_id
    # Required keys first: one that may be null would miss some of the library's rows.
    for key in sorted(table.foreign_keys, key=lambda key: bool(key.parent.nullable)):
        parent = key.column.table
        if parent is not table and (own := _belongs(parent, library_id)) is not None:
            return key.parent.in_(select(key.column).where(own))
    return None
