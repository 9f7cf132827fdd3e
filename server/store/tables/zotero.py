"""Zotero accounts that libraries are synced with."""

from sqlalchemy import JSON, Boolean, Column, Integer, String, Table, Text

from server.store.tables.base import UtcDateTime, child_of, metadata

# `store.zotero.Account` explains the columns.
zotero_accounts = Table(
    "zotero_accounts",
    metadata,
    Column("id", String, primary_key=True),
    Column("library_id", String, child_of("libraries.id"), unique=True),
    Column("ticket", String, unique=True),
    Column("sealed_key", Text, nullable=False),
    Column("readable", JSON, nullable=False),
    Column("prefix", String, nullable=False),
    Column("collections", JSON, nullable=False),
    Column("chosen", JSON, nullable=False),
    Column("write_back", Boolean, nullable=False),
    Column("write_collection", String, nullable=False),
    Column("version", Integer, nullable=False),
    Column("reading_version", Integer, nullable=False),
    Column("items_read", Integer, nullable=False),
    Column("items_to_read", Integer, nullable=False),
    Column("run_id", String, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("problem", Text, nullable=False),
    Column("write_problem", Text, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("started_at", UtcDateTime, nullable=False),
    Column("wait_until", UtcDateTime, nullable=False),
    Column("next_due_at", UtcDateTime, nullable=False, index=True),
    Column("synced_at", UtcDateTime),
    Column("zone", String, nullable=False, server_default=""),
    Column("disconnected_at", UtcDateTime),
)

# Filled page by page. The library is made from it only when it is whole.
zotero_items = Table(
    "zotero_items",
    metadata,
    Column("account_id", String, child_of("zotero_accounts.id"), primary_key=True),
    Column("key", String, primary_key=True),
    Column("record", JSON, nullable=False),
    Column("is_import", Boolean, nullable=False, server_default="0"),
)

# The files of recommendations that were exported, by which their import into Zotero is known.
exports = Table(
    "exports",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("library_id", String, child_of("libraries.id"), index=True),  # null for a command's
    Column("paper_keys", JSON, nullable=False),
)

# Saved papers that were sent, or that Zotero had already. It outlives the key, so that a paper
# which was deleted in Zotero does not come back with the next key.
zotero_deliveries = Table(
    "zotero_deliveries",
    metadata,
    Column("library_id", String, child_of("libraries.id"), primary_key=True),
    Column("prefix", String, primary_key=True),
    Column("paper_id", String, child_of("papers.id"), primary_key=True, index=True),
)
