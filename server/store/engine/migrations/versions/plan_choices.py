"""The rooms of talks that a user chose in a plan."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("plans", sa.Column("rooms", sa.JSON(), server_default="[]", nullable=False))
