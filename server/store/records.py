"""The records of each source's last fetch, and finding them by their keys."""

import struct
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    ColumnElement,
    Row,
    and_,
    delete,
    exists,
    false,
    func,
    insert,
    or_,
    select,
    update,
)

from recommender.paper import Paper
from seeds.merging import Record, RecordId, SourcePart
from server.store.catalog_changes import PaperChange, is_in_use
from server.store.engine.database import Transaction, batches
from server.store.tables.catalog import papers, source_records, sources

_ROWS_AT_ONCE = 1000
_KEY_BYTES = 8
_columns = source_records.c
_ID = (_columns.source_id, _columns.part, _columns.position)
_RECORDS = select(*_ID, _columns.record, _columns.paper_id)


class KeyIndex:
    """Finds records by their `keys`. It reads all keys once, when it is first asked."""

    def __init__(self, db: Transaction) -> None:
        self._db = db

    def find(self, keys: Collection[int]) -> dict[int, list[RecordId]]:
        """Keys that no record has are left out."""
        if not keys:
            return {}
        ids, stored_keys, owners = self._stored
        matches = np.isin(stored_keys, np.fromiter(keys, np.int64))
        found: dict[int, list[RecordId]] = {}
        for key, owner in zip(stored_keys[matches].tolist(), owners[matches].tolist(), strict=True):
            found.setdefault(key, []).append(ids[owner])
        return found

    @cached_property
    def _stored(self) -> tuple[list[RecordId], NDArray[np.int64], NDArray[np.intp]]:
        """The records' ids, all their keys, and for each key the number of its record."""
        rows = self._db.execute(select(*_ID, _columns.packed_keys)).all()
        packed = [row[-1] for row in rows]
        counts = np.fromiter(map(len, packed), np.intp) // _KEY_BYTES
        keys = np.frombuffer(b"".join(packed), "<i8")
        return [row[:3] for row in rows], keys, np.repeat(np.arange(len(rows)), counts)


def pack_keys(record: Record) -> bytes:
    keys = record.keys
    return struct.pack(f"<{len(keys)}q", *keys)


def part_records(db: Transaction, part: SourcePart) -> Iterator[Record]:
    query = _RECORDS.where(_in_part(part)).order_by(_columns.position)
    with db.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
        yield from map(_record_from, rows)


def last_id(db: Transaction, part: SourcePart) -> RecordId | None:
    position = db.scalar(select(func.max(_columns.position)).where(_in_part(part)))
    return None if position is None else (*part, position)


def records_by_id(db: Transaction, ids: Iterable[RecordId]) -> list[Record]:
    return [
        _record_from(row) for where in _having_ids(ids) for row in db.execute(_RECORDS.where(where))
    ]


def records_of_papers(db: Transaction, paper_ids: Iterable[str]) -> list[Record]:
    return [
        _record_from(row)
        for batch in batches(paper_ids)
        for row in db.execute(_RECORDS.where(_columns.paper_id.in_(batch)))
    ]


def ids_of_removed_sources(db: Transaction) -> list[RecordId]:
    is_removed = _columns.source_id.in_(select(sources.c.id).where(sources.c.removed))
    return [row[:3] for row in db.execute(select(*_ID).where(is_removed))]


def expired_ids(db: Transaction, cutoffs: Mapping[int, str]) -> list[RecordId]:
    """Return the records of unused papers that are all older than their source's cutoff day."""

    def is_old(table: Any) -> ColumnElement[bool]:
        return or_(
            false(),
            *(
                and_(table.c.source_id == id_, table.c.date_added > "", table.c.date_added < cutoff)
                for id_, cutoff in cutoffs.items()
            ),
        )

    other = source_records.alias()
    has_current = exists().where(other.c.paper_id == _columns.paper_id, ~is_old(other))
    is_paper = or_(papers.c.id == _columns.paper_id, papers.c.merged_into == _columns.paper_id)
    is_used = exists().where(is_paper, is_in_use())
    query = select(*_ID).where(is_old(source_records), ~has_current, ~is_used)
    return [row[:3] for row in db.execute(query)]


def write_records(db: Transaction, changes: Collection[PaperChange]) -> None:
    for where in _having_ids(record_id for change in changes for record_id in change.removed):
        db.execute(delete(source_records).where(where))
    rows = (
        {
            "source_id": record.part[0],
            "part": record.part[1],
            "position": record.position,
            "record": record.paper.to_record(),
            "paper_id": change.id,
            "packed_keys": pack_keys(record),
            "date_added": record.paper.date_added,
        }
        for change in changes
        for record in change.added
    )
    for batch in batches(rows):
        db.execute(insert(source_records), batch)
    for change in changes:
        for where in _having_ids(record.id for record in change.moved):
            db.execute(update(source_records).where(where).values(paper_id=change.id))


def _record_from(row: Row[*tuple[Any, ...]]) -> Record:
    source_id, part, position, record, paper_id = row
    return Record(Paper.from_record(record), (source_id, part), position, paper_id)


def _in_part(part: SourcePart) -> ColumnElement[bool]:
    return and_(_columns.source_id == part[0], _columns.part == part[1])


def _having_ids(ids: Iterable[RecordId]) -> Iterator[ColumnElement[bool]]:
    """Yield conditions that together select these rows."""
    positions: dict[SourcePart, list[int]] = {}
    for source_id, part_name, position in ids:
        positions.setdefault((source_id, part_name), []).append(position)
    for part, in_part in positions.items():
        for batch in batches(in_part):
            yield and_(_in_part(part), _columns.position.in_(batch))
