"""What each list has sent, what its owner has dealt with, and what each recipient has received."""

from collections import defaultdict

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    _keep_sent_papers()
    _create_recipients()
    _store_repeats()
    op.drop_table("feed_copies")


def _keep_sent_papers() -> None:
    op.add_column("editions", _flag("is_unclaimed"))
    op.add_column("edition_items", sa.Column("shown_in", sa.Integer()))
    op.add_column("edition_items", _flag("is_arrival"))
    op.add_column("edition_items", sa.Column("cleared_at", sa.DateTime()))
    op.execute("UPDATE edition_items SET shown_in = edition_id")
    # Only a list's latest edition is new to its owner. Undo brings back one edition at a time.
    op.execute(
        """
        UPDATE edition_items
        SET cleared_at = (SELECT published_at FROM editions WHERE editions.id = edition_id)
        WHERE edition_id < (
            SELECT max(other.edition_id) FROM edition_items AS other
            WHERE other.list_id = edition_items.list_id
        )
        """
    )


def _create_recipients() -> None:
    op.create_table(
        "recipients",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("list_id", sa.String(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("sealed_address", sa.Text(), nullable=False),
        sa.Column("mail_token", sa.String(), nullable=False),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.Column("name_library", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("last_sent_at", sa.DateTime()),
        sa.Column("next_try_at", sa.DateTime(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        _child_of("lists.id", "recipients", "list_id"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_recipients")),
        sa.UniqueConstraint("mail_token", name=op.f("uq_recipients_mail_token")),
    )
    op.create_index(op.f("ix_recipients_list_id"), "recipients", ["list_id"])
    op.create_table(
        "deliveries",
        sa.Column("recipient_id", sa.String(), nullable=False),
        sa.Column("edition_id", sa.Integer(), nullable=False),
        sa.Column("papers_sent", sa.Integer(), server_default="0", nullable=False),
        _flag("is_complete"),
        _child_of("recipients.id", "deliveries", "recipient_id"),
        _child_of("editions.id", "deliveries", "edition_id"),
        sa.PrimaryKeyConstraint("recipient_id", "edition_id", name=op.f("pk_deliveries")),
    )
    for column in ("edition_id", "is_complete"):
        op.create_index(op.f(f"ix_deliveries_{column}"), "deliveries", [column])

    # An Apprise address gets its label from the service, which has the key to read it.
    same = (
        "id, list_id, name, sealed_address, mail_token, confirmed, created_at, last_sent_at, "
        "next_try_at, failures, problem"
    )
    op.execute(
        f"""
        INSERT INTO recipients ({same}, label, name_library)
        SELECT {same}, CASE WHEN sealed_address = '' THEN name ELSE '' END, FALSE FROM targets
        """
    )
    op.execute(
        """
        INSERT INTO deliveries (recipient_id, edition_id, is_complete)
        SELECT targets.id, editions.id, outbox.edition_id IS NULL
        FROM targets
        JOIN editions ON editions.list_id = targets.list_id
        LEFT JOIN outbox ON outbox.target_id = targets.id AND outbox.edition_id = editions.id
        WHERE outbox.edition_id IS NOT NULL
            OR (editions.notice IS NULL AND editions.published_at <= targets.last_sent_at
                AND editions.published_at >= targets.created_at)
        """
    )
    op.drop_table("outbox")
    op.drop_table("targets")


def _store_repeats() -> None:
    """The first lists skipped what the others had sent, and must lose nothing to later ones."""
    lists = sa.table(
        "lists",
        sa.column("id", sa.String),
        sa.column("library_id", sa.String),
        sa.column("is_legacy", sa.Boolean),
        sa.column("options", sa.JSON),
    )
    db = op.get_bind()
    rows = db.execute(sa.select(lists)).all()
    skipped = defaultdict(list)
    for row in rows:
        if row.is_legacy or not row.options.get("repeats"):
            skipped[row.library_id].append(row.id)
    for row in rows:
        if row.is_legacy and not row.options.get("repeats"):
            options = row.options | {"repeats": False, "skipped_lists": skipped[row.library_id]}
            db.execute(lists.update().where(lists.c.id == row.id).values(options=options))
    op.drop_column("lists", "is_legacy")


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), server_default="0", nullable=False)


def _child_of(parent: str, table: str, column: str) -> sa.Constraint:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], [parent], name=name, ondelete="CASCADE")
