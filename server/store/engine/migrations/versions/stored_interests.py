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
    _upgrade_filters()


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
