"""Storing a source in batches, deleting papers that have left, and each source's request.

Every record gets its keys again, and one stored before revision 0010 gets its paper.
"""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

from recommender.paper import Paper
from recommender.progress import tracked
from seeds.merging import Record
from server.store.engine.database import batches
from server.store.records import pack_keys

revision = "0016"
down_revision = "0015"

_records = sa.table(
    "source_records",
    *map(sa.column, ["source_id", "part", "position", "paper_id", "date_added"]),
    sa.column("record", sa.JSON()),
    sa.column("packed_keys", sa.LargeBinary()),
)
_papers = sa.table(
    "papers",
    *map(sa.column, ["id", "merged_into"]),
    sa.column("record", sa.JSON()),
    sa.column("listed", sa.Boolean()),
    sa.column("unlisted_at", sa.DateTime()),
)
_sources = sa.table(
    "sources",
    sa.column("id"),
    sa.column("fetch_states", sa.JSON()),
    *(sa.column(name, sa.Boolean()) for name in ("requested", "loading", "removed")),
)


def upgrade() -> None:
    op.add_column(
        "catalog_state", sa.Column("writes", sa.Integer(), server_default="0", nullable=False)
    )
    op.alter_column("sources", "memories", new_column_name="fetch_states")
    for name in ("loading", "refused"):
        op.add_column("sources", sa.Column(name, sa.Boolean(), server_default="0", nullable=False))
    op.execute(_sources.update().values(loading=_sources.c.requested))
    op.add_column("papers", sa.Column("unlisted_at", sa.DateTime()))
    now = datetime.now(UTC).replace(tzinfo=None)
    op.execute(_papers.update().where(~_papers.c.listed).values(unlisted_at=now))
    op.drop_table("record_keys")
    op.drop_index("ix_source_records_paper_id", "source_records")
    op.create_index("ix_source_records_paper_id", "source_records", ["paper_id", "source_id"])
    _index_records(op.get_bind())
    _widen_empty_choices(op.get_bind())


def _index_records(db: sa.Connection) -> None:
    record_id = (_records.c.source_id, _records.c.part, _records.c.position)
    ids = [tuple(row) for row in db.execute(sa.select(*record_id))]
    is_unlinked = _records.c.paper_id.is_(None)
    known = _paper_ids(db) if db.scalar(sa.select(sa.exists().where(is_unlinked))) else {}
    save = _records.update().where(*(one == sa.bindparam(f"at_{one.name}") for one in record_id))
    for batch in batches(tracked(ids, "Upgrading the catalogue")):
        rows = []
        parts = {id_[:2] for id_ in batch}
        for source_id, part in parts:
            positions = [id_[2] for id_ in batch if id_[:2] == (source_id, part)]
            query = sa.select(_records).filter_by(source_id=source_id, part=part)
            for row in db.execute(query.where(_records.c.position.in_(positions))):
                record = Record(Paper.from_record(row.record), (source_id, part), row.position)
                *identifiers, title = record.aliases
                names = (*identifiers, _description(record.paper), title)
                found = row.paper_id or next(filter(None, map(known.get, names)), None)
                rows.append(
                    {f"at_{one.name}": getattr(row, one.name) for one in record_id}
                    | {"paper_id": found, "packed_keys": pack_keys(record)}
                    | {"date_added": record.paper.date_added}
                )
        db.execute(save, rows)

    # A record whose paper is unknown is fetched again, and then finds it as a new record would.
    unlinked_sources = sa.select(_records.c.source_id).where(is_unlinked)
    db.execute(_sources.update().where(_sources.c.id.in_(unlinked_sources)).values(fetch_states={}))
    db.execute(_records.delete().where(is_unlinked))


def _paper_ids(db: sa.Connection) -> dict[str, str]:
    """Return the papers' ids by alias and, since two editorials share theirs, by description."""
    known = {
        row[0]: row[1] for row in db.execute(sa.text("SELECT alias, paper_id FROM paper_aliases"))
    }
    for row in db.execute(sa.select(_papers).where(_papers.c.listed)):
        known[_description(Paper.from_record(row.record))] = row.id
    return known


def _description(paper: Paper) -> str:
    return repr((paper.title, paper.year, paper.authors))


def _widen_empty_choices(db: sa.Connection) -> None:
    """A library or a list whose chosen sources have all been removed draws on every source."""
    left = set(db.scalars(sa.select(_sources.c.id).where(~_sources.c.removed)))
    libraries = sa.table("libraries", sa.column("id"), sa.column("source_ids", sa.JSON()))
    for row in db.execute(sa.select(libraries)).all():
        if row.source_ids and left.isdisjoint(row.source_ids):
            db.execute(libraries.update().filter_by(id=row.id).values(source_ids=[]))
    lists = sa.table("lists", sa.column("id"), sa.column("options", sa.JSON()))
    for row in db.execute(sa.select(lists)).all():
        if (chosen := row.options.get("source_ids")) and left.isdisjoint(chosen):
            widened = row.options | {"source_ids": []}
            db.execute(lists.update().filter_by(id=row.id).values(options=widened))
