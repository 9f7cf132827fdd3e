"""What has changed in the catalogue, so that a cache can follow it without reading all of it."""

import secrets
from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from server.store.engine.database import Transaction
from server.store.tables.catalog import catalog_versions, papers

_KEPT_VERSIONS = 1000  # a cache that is further behind is built again


@dataclass(frozen=True)
class CatalogVersion:
    """One state of the catalogue. No other state, in any database, has the same token."""

    version: int
    token: str


def latest_version(db: Transaction) -> CatalogVersion | None:
    """Return None until papers, or the sample, have been stored."""
    columns = catalog_versions.c
    query = select(columns.version, columns.token).order_by(columns.version.desc()).limit(1)
    row = db.execute(query).first()
    return CatalogVersion(*row) if row else None


def unchanged_ids(db: Transaction, since: CatalogVersion) -> set[str]:
    """The papers that are as they were then. None are if this database was never in that state."""
    token = db.scalar(select(catalog_versions.c.token).filter_by(version=since.version))
    query = select(papers.c.id).where(papers.c.version <= since.version)
    return set(db.scalars(query)) if token == since.token else set()


def add_version(db: Transaction, version: int, deleted_ids: list[str]) -> None:
    values = {"version": version, "token": secrets.token_hex(8), "deleted_ids": deleted_ids}
    db.execute(insert(catalog_versions).values(values))
    too_old = catalog_versions.c.version <= version - _KEPT_VERSIONS
    db.execute(delete(catalog_versions).where(too_old))
