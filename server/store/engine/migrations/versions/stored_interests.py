"""Stored interests, and one grammar for every list's filters."""

import re
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"

_QUOTES = re.compile('["“”„«»]')
_OPERATOR = re.compile(r"[,;|&()\"“”„«»]|(?<!\S)[-\u2013\u2212]|\b(?:(?i:and|or)|NOT)\b")
_TERM = r'(?:"[^"]*"|[^\s,;()"-][^\s,;()"]*(?: (?!(?i:or|and) )[^\s,;()"-][^\s,;()"]*)*)'
# A minus reached over the alternatives after it, and now takes only the first.
_NEGATED_CHOICE = re.compile(rf"(?<![^\s,;])(-|NOT )({_TERM}(?: (?i:or) {_TERM})+)")


def upgrade() -> None:
    _store_interests()
    _upgrade_filters()


def _store_interests() -> None:
    """Only those that an owner had touched were stored. The others are found at the next use."""
    interests = op.create_table(
        "interests",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("library_id", sa.String(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("level", sa.String(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("phrases", sa.JSON(), nullable=False),
        sa.Column("members", sa.JSON(), nullable=False),
        sa.Column("is_kept", sa.Boolean(), nullable=False),
        _of_library("interests"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_interests")),
    )
    op.create_index(op.f("ix_interests_library_id"), "interests", ["library_id"])
    op.create_table(
        "clusterings",
        sa.Column("library_id", sa.String(), nullable=False),
        sa.Column("entries", sa.JSON(), nullable=False),
        sa.Column("topics", sa.JSON(), nullable=False),
        _of_library("clusterings"),
        sa.PrimaryKeyConstraint("library_id", name=op.f("pk_clusterings")),
    )

    db = op.get_bind()
    kept = sa.Table("kept_interests", sa.MetaData(), autoload_with=db)
    libraries = kept.metadata.tables["libraries"]
    query = sa.select(kept, libraries.c.is_typed).join(libraries).order_by(kept.c.created_at)
    rows = [
        {
            "id": row.id,
            "library_id": row.library_id,
            "position": position,
            "name": row.name,
            "kind": "topic" if not row.group_name else "typed" if row.is_typed else "group",
            "level": "off" if row.muted else "normal",
            "source": row.group_name,
            "phrases": [],
            "members": row.members,
            "is_kept": True,
        }
        for position, row in enumerate(db.execute(query))
    ]
    op.bulk_insert(interests, rows)
    op.drop_table("kept_interests")


def _of_library(table: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_library_id")
    return sa.ForeignKeyConstraint(["library_id"], ["libraries.id"], name=name, ondelete="CASCADE")


def _upgrade_filters() -> None:
    lists = sa.table("lists", sa.column("id", sa.String()), sa.column("options", sa.JSON()))
    connection = op.get_bind()
    for list_id, options in connection.execute(sa.select(lists)).all():
        changed = lists.update().where(lists.c.id == list_id)
        connection.execute(changed.values(options=_in_present_grammar(options)))


def _in_present_grammar(options: dict[str, Any]) -> dict[str, Any]:
    """Options without "grammar" date from when OR was the only operator."""
    if options.pop("grammar", None):
        required = options.get("require", [])
        return options | {"require": [_NEGATED_CHOICE.sub(r"\1(\2)", line) for line in required]}
    return options | {
        "require": [_literal_terms(line) for line in options.get("require", [])],
        "exclude": [_literal_terms(line) for line in options.get("exclude", [])],
        "follow": [_literal_name(line) for line in options.get("follow", [])],
    }


def _literal_terms(line: str) -> str:
    terms = re.split(r"\s+OR\s+", line)
    return " OR ".join(_quoted(term) if _OPERATOR.search(term) else term for term in terms)


def _literal_name(line: str) -> str:
    """Its commas belong to the name, unless it has other separators too."""
    has_commas_only = "," in line and not re.search(r"[;&|]| (?:and|or|AND|OR) ", line)
    return _quoted(line) if has_commas_only else line.lstrip("-")


def _quoted(term: str) -> str:
    return '"{}"'.format(_QUOTES.sub("", term.lstrip("-")))
