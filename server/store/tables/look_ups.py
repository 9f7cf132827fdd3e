"""The papers that were looked up for watched files, commands and preprints."""

from sqlalchemy import JSON, Column, Table, Text

from server.store.tables.base import UtcDateTime, metadata

look_ups = Table(
    "look_ups",
    metadata,
    Column("identifier", Text, primary_key=True),  # such as "arxiv:2105.01234"
    Column("papers", JSON, nullable=False),
    Column("asked_at", UtcDateTime, nullable=False),
    Column("used_at", UtcDateTime, nullable=False),
)
