"""Every version of a library, and where its entries came from."""

import hashlib
import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    db = op.get_bind()
    old = sa.Table("replacements", sa.MetaData(), autoload_with=db)
    provenances = _create_provenances()
    # A library's last change may be as large as the library, so they are read one at a time.
    for library_id, name in db.execute(sa.text("SELECT id, name FROM libraries")).all():
        change = db.execute(sa.select(old).filter_by(library_id=library_id)).first()
        if change is not None:
            db.execute(provenances.insert().values(_provenance(db, library_id, name, change)))
    _number_replacements(db)

    op.add_column(
        "pending_uploads",
        sa.Column("is_from_origin", sa.Boolean(), server_default="0", nullable=False),
    )
    op.execute(
        "UPDATE pending_uploads SET is_from_origin = TRUE "
        "WHERE library_id IN (SELECT library_id FROM watches)"
    )
    with op.batch_alter_table("watches") as watches:
        watches.drop_column("cut_off")
    # An upload ends the choice of collections that a removed key left behind.
    op.execute(
        "DELETE FROM zotero_accounts WHERE disconnected_at IS NOT NULL "
        "AND synced_at < (SELECT updated_at FROM libraries WHERE id = library_id)"
    )


def _create_provenances() -> sa.Table:
    return op.create_table(
        "provenances",
        sa.Column("library_id", sa.String(), nullable=False),
        sa.Column("has_plugin", sa.Boolean(), nullable=False),
        sa.Column("declined", sa.JSON(), nullable=False),
        sa.Column("additions", sa.JSON(), nullable=False),
        sa.Column("departed", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["library_id"],
            ["libraries.id"],
            name=op.f("fk_provenances_library_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("library_id", name=op.f("pk_provenances")),
    )


def _provenance(db: sa.Connection, library_id: str, name: str, change: Any) -> dict[str, Any]:
    other_origin = sa.text(
        "SELECT 1 FROM watches WHERE library_id = :id UNION "
        "SELECT 1 FROM zotero_accounts WHERE library_id = :id AND disconnected_at IS NULL"
    )
    has_other_origin = db.scalar(other_origin, {"id": library_id}) is not None
    undone = change.previous["papers"] if change.difference.get("is_undo") else []
    return {
        "library_id": library_id,
        "has_plugin": name.endswith(" (Zotero)") and not has_other_origin,  # as it names its file
        "declined": [
            hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()[:16]
            for record in undone
        ],
        "additions": [],
        "departed": change.departed,
    }


def _number_replacements(db: sa.Connection) -> None:
    added: list[sa.Column[Any]] = [
        sa.Column("number", sa.Integer(), server_default="1", nullable=False),
        sa.Column("previous_name", sa.Text(), server_default="", nullable=False),
        sa.Column("previous_entries", sa.Integer(), server_default="0", nullable=False),
    ]
    with op.batch_alter_table("replacements") as table:
        for column in added:
            table.add_column(column)
        table.drop_column("departed")
        table.drop_constraint("pk_replacements", type_="primary")
        table.create_primary_key("pk_replacements", ["library_id", "number"])

    replacements = sa.Table("replacements", sa.MetaData(), autoload_with=db)
    previous = replacements.c.previous
    db.execute(
        replacements.update().values(
            previous_name=previous["name"].as_string(),
            previous_entries=previous[("report", "entries")].as_integer(),
        )
    )
