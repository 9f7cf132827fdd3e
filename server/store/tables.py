"""The schema. A change here needs a migration, and `database.REVISION` set to it."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite would forget the zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


def _child_of(parent: str) -> ForeignKey:
    return ForeignKey(parent, ondelete="CASCADE")


# Named constraints can be altered later, also in SQLite.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

# One row. Its version tells every process when to load the catalogue again.
catalog_state = Table(
    "catalog_state",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("is_sample", Boolean, nullable=False),
    Column("changed_at", Moment),
)

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("next_due_at", Moment, nullable=False),
    Column("succeeded_at", Moment),
    Column("failures", Integer, nullable=False),
    Column("problem", Text, nullable=False),
)

# What each source last said, so that the catalogue can be merged again without fetching.
source_records = Table(
    "source_records",
    metadata,
    Column("source_id", Integer, _child_of("sources.id"), primary_key=True),
    Column("part", String, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("record", JSON, nullable=False),
)

# A paper that no source lists any more stays, for the feeds that carried it.
papers = Table(
    "papers",
    metadata,
    Column("id", String, primary_key=True),
    Column("citation_key", String, nullable=False, unique=True),
    Column("record", JSON, nullable=False),
    Column("listed", Boolean, nullable=False),
    Column("merged_into", String, ForeignKey("papers.id"), index=True),
    Column("first_seen_at", Moment, nullable=False),
)

paper_aliases = Table(
    "paper_aliases",
    metadata,
    Column("alias", Text, primary_key=True),
    Column("paper_id", String, _child_of("papers.id"), nullable=False, index=True),
)

libraries = Table(
    "libraries",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", Text, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("report", JSON, nullable=False),
    Column("citation_keys", JSON, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("updated_at", Moment, nullable=False),
)

library_entries = Table(
    "library_entries",
    metadata,
    Column("library_id", String, _child_of("libraries.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("record", JSON, nullable=False),
    Column("first_seen_at", Moment, nullable=False),
)

watches = Table(
    "watches",
    metadata,
    Column("library_id", String, _child_of("libraries.id"), primary_key=True),
    Column("paths", JSON, nullable=False),
    Column("stamp", Text, nullable=False),
    Column("cut_off", Boolean, nullable=False),
    Column("problem", Text, nullable=False),
)

owner_tokens = Table(
    "owner_tokens",
    metadata,
    Column("token_hash", String, primary_key=True),
    Column("library_id", String, _child_of("libraries.id"), nullable=False, index=True),
    Column("created_at", Moment, nullable=False),
)

lists = Table(
    "lists",
    metadata,
    Column("id", String, primary_key=True),
    Column("library_id", String, _child_of("libraries.id"), nullable=False, index=True),
    Column("feed_token", String, nullable=False, unique=True),
    Column("schedule", Text, nullable=False),  # the one that next_due_at was worked out from
    Column("last_run_at", Moment),
    Column("next_due_at", Moment, nullable=False, index=True),
    Column("created_at", Moment, nullable=False),
)

editions = Table(
    "editions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("list_id", String, _child_of("lists.id"), nullable=False),
    Column("slot", Moment, nullable=False),
    Column("published_at", Moment, nullable=False),
    Column("notice", JSON(none_as_null=True)),
    UniqueConstraint("list_id", "slot"),
)

edition_items = Table(
    "edition_items",
    metadata,
    Column("list_id", String, _child_of("lists.id"), primary_key=True),
    Column("paper_id", String, ForeignKey("papers.id"), primary_key=True, index=True),
    Column("edition_id", Integer, _child_of("editions.id"), nullable=False, index=True),
    Column("rank", Integer, nullable=False),
    Column("score", Float, nullable=False),
    Column("strength", String, nullable=False),
    Column("interest", Text, nullable=False),
    Column("reasons", JSON, nullable=False),
)
