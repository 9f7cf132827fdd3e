"""What a database holds, whatever its tables are."""

from datetime import UTC, datetime

from sqlalchemy import JSON, BigInteger, Boolean, Float, Integer, LargeBinary, insert, select

from server.store import records
from server.store.tables import metadata
from server.store.tables.base import UtcDateTime
from server.store.tables.catalog import papers

AWKWARD_TEXT = "Ünï\u2028'\"\\n\n%s :name 🎓"
_VALUES = {
    JSON: {"text": AWKWARD_TEXT + "\0", "none": None, "numbers": [1.5, 2**70]},
    BigInteger: -(2**63),
    Boolean: True,
    Float: 1 / 3,
    Integer: 41,
    LargeBinary: bytes(range(256)),
    UtcDateTime: datetime(2026, 3, 29, 1, 30, 0, 123456, UTC),
}


def contents(instance):
    """Every table's rows in a fixed order."""
    with instance.database.read() as db:
        return {
            table.name: sorted((row._asdict() for row in db.execute(select(table))), key=repr)
            for table in metadata.sorted_tables
        }


def add_a_row_to_every_table(db):
    """So that a table or a type that is added later is tested too."""
    added = {}
    for table in metadata.sorted_tables:
        row = added[table] = {}
        for column in table.columns:
            parent = next((key.column for key in column.foreign_keys), None)
            row[column.name] = (
                added[parent.table][parent.name]
                if parent is not None
                else _VALUES.get(type(column.type), AWKWARD_TEXT)
            )
        if table.name != "catalog_state":
            db.execute(insert(table).values(row))


def stored_parts(db):
    """Each part's papers, by position."""
    parts = {}
    for record in stored_records(db):
        parts.setdefault(record.part, {})[record.position] = record.paper
    return parts


def stored_records(db):
    return records.records_of_papers(db, db.scalars(select(papers.c.id)).all())
