"""Lists with their feeds and shared links, and conference plans."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from server.store.tables.base import UtcDateTime, child_of, metadata

lists = Table(
    "lists",
    metadata,
    Column("id", String, primary_key=True),
    Column("library_id", String, child_of("libraries.id"), nullable=False, index=True),
    Column("feed_token", String, nullable=False, unique=True),
    Column("schedule", Text, nullable=False),  # see PaperList
    Column("last_run_at", UtcDateTime),
    Column("next_due_at", UtcDateTime, nullable=False, index=True),
    Column("created_at", UtcDateTime, nullable=False),
    Column("options", JSON, nullable=False, server_default="{}"),
    Column("changed_at", UtcDateTime),  # when anything that its feed shows last did
    Column("guid_salt", String, nullable=False, server_default=""),
    Column("needs_refill", Boolean, nullable=False, server_default="0"),
)

editions = Table(
    "editions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("list_id", String, child_of("lists.id"), nullable=False),
    Column("slot", UtcDateTime, nullable=False),  # a notice's guid is made from it
    Column("published_at", UtcDateTime, nullable=False),
    Column("notice", JSON(none_as_null=True)),
    # It waited for a recipient that was removed, and goes to the next that is added.
    Column("is_unclaimed", Boolean, nullable=False, server_default="0"),
    UniqueConstraint("list_id", "slot"),
)

# The one record of each paper that a list has sent.
edition_items = Table(
    "edition_items",
    metadata,
    Column("list_id", String, child_of("lists.id"), primary_key=True),
    Column("paper_id", String, ForeignKey("papers.id"), primary_key=True, index=True),
    Column("edition_id", Integer, child_of("editions.id"), nullable=False, index=True),
    Column("rank", Integer, nullable=False),
    Column("score", Float, nullable=False),
    Column("strength", String, nullable=False),
    Column("interest", Text, nullable=False),
    Column("reasons", JSON, nullable=False),
    # The edition under which the feed and New show it. Null while the list leaves it out.
    Column("shown_in", Integer),
    Column("is_arrival", Boolean, nullable=False, server_default="0"),
    Column("cleared_at", UtcDateTime),  # by Done
)

shares = Table(
    "shares",
    metadata,
    Column("id", String, primary_key=True),
    Column("library_id", String, child_of("libraries.id"), nullable=False, index=True),
    Column("list_id", String, child_of("lists.id"), unique=True),  # null for the reading list
    Column("share_token", String, nullable=False, unique=True),
    Column("title", Text, nullable=False),
    Column("show_private", Boolean, nullable=False),
    Column("changed_at", UtcDateTime, nullable=False),
)

# What the owner chose for one conference. The plan itself is worked out each time.
plans = Table(
    "plans",
    metadata,
    Column("library_id", String, child_of("libraries.id"), primary_key=True),
    Column("venue", Text, primary_key=True),
    Column("city", Text, nullable=False),
    Column("zone", Text, nullable=False),  # empty for the venue's
    Column("top", Integer, nullable=False),
    Column("feed_token", String, unique=True),  # null until a calendar address is asked for
    Column("rooms", JSON, server_default="[]", nullable=False),  # the chosen sessions of talks
)
