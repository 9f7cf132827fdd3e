"""The catalogue and its sources."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
)

from server.store.tables.base import UtcDateTime, child_of, metadata

# One row. Its version tells every process when to load the catalogue again.
catalog_state = Table(
    "catalog_state",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("is_sample", Boolean, nullable=False),
    Column("changed_at", UtcDateTime),
    # Counts every batch that is stored, also those that no version shows yet.
    Column("writes", Integer, nullable=False, server_default="0"),
)

# The latest versions. A restored backup uses version numbers again, but never a token.
catalog_versions = Table(
    "catalog_versions",
    metadata,
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("token", String, nullable=False),  # random
    Column("deleted_ids", JSON, nullable=False),  # of the papers that this version deleted
)

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("next_due_at", UtcDateTime, nullable=False),
    Column("succeeded_at", UtcDateTime),
    Column("failures", Integer, nullable=False),
    Column("problem", Text, nullable=False),  # of the last fetch
    Column("last_error", Text, nullable=False, server_default=""),  # the last problem of any
    Column("last_error_at", UtcDateTime),
    Column("fetch_states", JSON, nullable=False, server_default="{}"),  # by part
    Column("papers", Integer, nullable=False, server_default="0"),
    # Somebody asked for the next fetch, or for the one that it retries: robots.txt does not apply.
    Column("requested", Boolean, nullable=False, server_default="0"),
    Column("loading", Boolean, nullable=False, server_default="0"),  # its first try has not ended
    # It has never loaded, and the last error says that it is wrong, as a 404 does.
    Column("refused", Boolean, nullable=False, server_default="0"),
    # The row stays, so that its id, which lists hold, is never given to another source.
    Column("removed", Boolean, nullable=False, server_default="0"),
)

# What each source last said, so that the catalogue can be merged again without fetching.
source_records = Table(
    "source_records",
    metadata,
    Column("source_id", Integer, child_of("sources.id"), primary_key=True),
    Column("part", String, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("record", JSON, nullable=False),
    Column("paper_id", String),
    Column("packed_keys", LargeBinary),  # `Record.keys`, by which its other versions find it
    Column("date_added", String),
    Index("ix_source_records_paper_id", "paper_id", "source_id"),
    Index("ix_source_records_source_id", "source_id", "date_added"),
)

# A paper is not listed before its source is stored whole, or after it has left its sources.
papers = Table(
    "papers",
    metadata,
    Column("id", String, primary_key=True),
    Column("citation_key", String, nullable=False, unique=True),
    Column("record", JSON, nullable=False),
    Column("listed", Boolean, nullable=False, index=True),
    Column("unlisted_at", UtcDateTime),  # when it left its sources
    Column("merged_into", String, ForeignKey("papers.id"), index=True),
    Column("first_seen_at", UtcDateTime, nullable=False),
    Column("source_ids", JSON, nullable=False, server_default="[]"),  # of those that list it
    # The catalogue's version when the row last changed.
    Column("version", Integer, nullable=False, server_default="1", index=True),
)

paper_aliases = Table(
    "paper_aliases",
    metadata,
    Column("alias", Text, primary_key=True),
    Column("paper_id", String, child_of("papers.id"), nullable=False, index=True),
)
