"""Libraries, and what their owners have said of papers and interests."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, String, Table, Text

from server.store.tables.base import UtcDateTime, child_of, metadata

libraries = Table(
    "libraries",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", Text, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("report", JSON, nullable=False),
    Column("citation_keys", JSON, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("updated_at", UtcDateTime, nullable=False),
    Column("is_typed", Boolean, nullable=False, server_default="0"),  # its entries are topics
    Column("revocations", Integer, nullable=False, server_default="0"),  # of all its tokens
    Column("selection", JSON(none_as_null=True)),  # the papers to find more like
    Column("source_ids", JSON, nullable=False, server_default="[]"),  # empty for every source
)

library_entries = Table(
    "library_entries",
    metadata,
    Column("library_id", String, child_of("libraries.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("record", JSON, nullable=False),
    Column("first_seen_at", UtcDateTime, nullable=False),
)

# Each change of a library's entries, with the version that it replaced.
replacements = Table(
    "replacements",
    metadata,
    Column("library_id", String, child_of("libraries.id"), primary_key=True),
    Column("number", Integer, primary_key=True, server_default="1"),
    Column("id", String, nullable=False),
    Column("replaced_at", UtcDateTime, nullable=False),
    Column("difference", JSON, nullable=False),
    Column("previous", JSON, nullable=False),  # a number stands for that entry of the next version
    Column("previous_name", Text, nullable=False, server_default=""),
    Column("previous_entries", Integer, nullable=False, server_default="0"),
)

# `store.versions.Provenance` explains the columns.
provenances = Table(
    "provenances",
    metadata,
    Column("library_id", String, child_of("libraries.id"), primary_key=True),
    Column("has_plugin", Boolean, nullable=False),
    Column("declined", JSON, nullable=False),
    Column("additions", JSON, nullable=False),
    Column("departed", JSON, nullable=False),
)

pending_uploads = Table(
    "pending_uploads",
    metadata,
    Column("library_id", String, child_of("libraries.id"), primary_key=True),
    Column("id", String, nullable=False),
    Column("reason", Text, nullable=False),  # why it needs confirming
    Column("difference", JSON, nullable=False),
    Column("version", JSON, nullable=False),
    Column("is_from_origin", Boolean, nullable=False, server_default="0"),
)

watches = Table(
    "watches",
    metadata,
    Column("library_id", String, child_of("libraries.id"), primary_key=True),
    Column("paths", JSON, nullable=False),
    Column("stamp", Text, nullable=False),
    Column("problem", Text, nullable=False),
)

owner_tokens = Table(
    "owner_tokens",
    metadata,
    Column("token_hash", String, primary_key=True),
    Column("library_id", String, child_of("libraries.id"), nullable=False, index=True),
    Column("created_at", UtcDateTime, nullable=False),
)


marks = Table(
    "marks",
    metadata,
    Column("library_id", String, child_of("libraries.id"), primary_key=True),
    Column("paper_id", String, ForeignKey("papers.id"), primary_key=True, index=True),
    Column("state", String),  # null once it is taken back, so that the note is kept
    Column("note", Text, nullable=False),
    Column("marked_at", UtcDateTime, nullable=False),
)

# Marks that were changed or taken back. A list that was opened earlier is still ranked with them.
past_marks = Table(
    "past_marks",
    metadata,
    Column("library_id", String, child_of("libraries.id"), primary_key=True),
    Column("paper_id", String, child_of("papers.id"), primary_key=True, index=True),
    Column("marked_at", UtcDateTime, primary_key=True),
    Column("state", String, nullable=False),
    Column("ended_at", UtcDateTime, nullable=False),
)

# `recommender.interests.Interest` explains the columns.
interests = Table(
    "interests",
    metadata,
    Column("id", String, primary_key=True),
    Column("library_id", String, child_of("libraries.id"), nullable=False, index=True),
    Column("position", Integer, nullable=False),
    Column("name", Text, nullable=False),
    Column("kind", String, nullable=False),
    Column("level", String, nullable=False),
    Column("source", Text, nullable=False),
    Column("phrases", JSON, nullable=False),
    Column("members", JSON, nullable=False),
    Column("is_kept", Boolean, nullable=False),
)

# What a library's interests were last found in.
clusterings = Table(
    "clusterings",
    metadata,
    Column("library_id", String, child_of("libraries.id"), primary_key=True),
    Column("entries", JSON, nullable=False),
    Column("topics", JSON, nullable=False),
)

# The catalogue's published papers that a library has had in any version. The feed names the others.
known_versions = Table(
    "known_versions",
    metadata,
    Column("library_id", String, child_of("libraries.id"), primary_key=True),
    Column("stamp", Text, nullable=False),  # the catalogue and the library that were last compared
    Column("paper_ids", JSON, nullable=False),
)
