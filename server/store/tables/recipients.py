"""Who gets a list by mail or chat, and what each has received."""

from sqlalchemy import Boolean, Column, Integer, String, Table, Text

from server.store.tables.base import UtcDateTime, child_of, metadata

recipients = Table(
    "recipients",
    metadata,
    Column("id", String, primary_key=True),
    Column("list_id", String, child_of("lists.id"), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("sealed_address", Text, nullable=False),
    Column("mail_token", String, nullable=False, unique=True),
    Column("confirmed", Boolean, nullable=False),
    Column("name_library", Boolean, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("last_sent_at", UtcDateTime),
    Column("next_try_at", UtcDateTime, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("problem", Text, nullable=False),
)

# An edition for one recipient. Chat may need several messages for its papers.
deliveries = Table(
    "deliveries",
    metadata,
    Column("recipient_id", String, child_of("recipients.id"), primary_key=True),
    Column("edition_id", Integer, child_of("editions.id"), primary_key=True, index=True),
    Column("papers_sent", Integer, nullable=False, server_default="0"),
    Column("is_complete", Boolean, nullable=False, server_default="0", index=True),
)
