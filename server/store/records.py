"""The records of each source's last fetch, and the index that finds them by their keys."""

import struct
from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Row,
    Table,
    Text,
    and_,
    bindparam,
    cast,
    delete,
    exists,
    false,
    func,
    insert,
    or_,
    select,
    update,
)

from recommender.paper import UNTITLED_MARK, Paper
from recommender.progress import tracked
from seeds.merging import Record, RecordId, SourcePart
from server.store.catalog_changes import is_in_use
from server.store.engine.database import Transaction, batches
from server.store.tables.catalog import papers, record_keys, source_records

_ROWS_AT_ONCE = 1000
_PLACE_NAMES = ("source_id", "part", "position")
_columns = source_records.c
_PLACE = [_columns[name] for name in _PLACE_NAMES]
_RECORDS = select(*_PLACE, _columns.record, _columns.paper_id)


def _record_from(row: Row[*tuple[Any, ...]]) -> Record:
    source_id, part, position, record, paper_id = row
    return Record(Paper.from_record(record), (source_id, part), position, paper_id)


def _in_part(part: SourcePart) -> ColumnElement[bool]:
    return and_(_columns.source_id == part[0], _columns.part == part[1])


def _at_places(places: Iterable[RecordId]) -> Iterator[ColumnElement[bool]]:
    """Yield conditions that together select these rows."""
    positions: dict[SourcePart, list[int]] = {}
    for source_id, part_name, position in places:
        positions.setdefault((source_id, part_name), []).append(position)
    for part, in_part in positions.items():
        for batch in batches(in_part):
            yield and_(_in_part(part), _columns.position.in_(batch))


def part_records(db: Transaction, part: SourcePart) -> Iterator[Record]:
    query = _RECORDS.where(_in_part(part)).order_by(_columns.position)
    with db.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
        yield from map(_record_from, rows)


def last_place(db: Transaction, part: SourcePart) -> RecordId | None:
    position = db.scalar(select(func.max(_columns.position)).where(_in_part(part)))
    return None if position is None else (*part, position)


def source_places(db: Transaction, source_id: int) -> list[RecordId]:
    rows = db.execute(select(_columns.part, _columns.position).filter_by(source_id=source_id))
    return [(source_id, part, position) for part, position in rows]


def records_at(db: Transaction, places: Iterable[RecordId]) -> list[Record]:
    return [
        _record_from(row)
        for where in _at_places(places)
        for row in db.execute(_RECORDS.where(where))
    ]


def untitled_among(db: Transaction, places: Iterable[RecordId]) -> set[RecordId]:
    """Return the places whose records have the mark of an untitled paper, without loading any."""
    query = select(*_PLACE).where(cast(_columns.record, Text).contains(UNTITLED_MARK))
    return {
        (source_id, part, position)
        for where in _at_places(places)
        for source_id, part, position in db.execute(query.where(where))
    }


def records_of_papers(db: Transaction, paper_ids: Iterable[str]) -> list[Record]:
    return [
        _record_from(row)
        for batch in batches(paper_ids)
        for row in db.execute(_RECORDS.where(_columns.paper_id.in_(batch)))
    ]


def count_keys(db: Transaction, keys: Iterable[int]) -> dict[int, int]:
    """Return how many records have each key. Keys that none has are left out."""
    key = record_keys.c.key
    query = select(key, func.count()).where(key.in_(bindparam("keys"))).group_by(key)
    return {
        found: count
        for batch in batches(keys)
        for found, count in db.execute(query, {"keys": batch})
    }


def places_by_key(db: Transaction, keys: Iterable[int]) -> dict[int, list[RecordId]]:
    query = select(record_keys).where(record_keys.c.key.in_(bindparam("keys")))
    places: dict[int, list[RecordId]] = {}
    for batch in batches(keys):
        for key, source_id, part, position in db.execute(query, {"keys": batch}):
            places.setdefault(key, []).append((source_id, part, position))
    return places


def expired_places(db: Transaction, cutoffs: Mapping[int, str]) -> list[RecordId]:
    """Find the unused papers whose every record was added before its source's cutoff day."""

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
    query = select(*_PLACE).where(is_old(source_records), ~has_current, ~is_used)
    return [(source_id, part, position) for source_id, part, position in db.execute(query)]


def unlinked_records(db: Transaction) -> list[Record]:
    """Return the records of an earlier release whose paper is not known yet."""
    return list(map(_record_from, db.execute(_RECORDS.where(_columns.paper_id.is_(None)))))


_IS_UNINDEXED = and_(_columns.paper_id.is_(None), _columns.packed_keys.is_(None))


def count_unindexed(db: Transaction) -> int:
    return db.execute(select(func.count()).where(_IS_UNINDEXED)).scalar_one()


def unindexed_records(db: Transaction, limit: int) -> list[Record]:
    """Return some of the records that an earlier release stored without keys."""
    return list(map(_record_from, db.execute(_RECORDS.where(_IS_UNINDEXED).limit(limit))))


def index_records(db: Transaction, records: Collection[Record]) -> None:
    """Store the keys and papers of `unindexed_records`, unless another process has done so."""
    waiting = {
        tuple(row)
        for where in _at_places(record.place for record in records)
        for row in db.execute(select(*_PLACE).where(where, _columns.packed_keys.is_(None)))
    }
    records = [record for record in records if record.place in waiting]
    _update(db, {record.place: _derived_values(record) for record in records})
    _insert_keys(db, records)


def delete_records(db: Transaction, places: Iterable[RecordId]) -> None:
    same_key = delete(record_keys).where(*_is_bound(record_keys, "key", *_PLACE_NAMES))
    for where in _at_places(places):
        rows = db.execute(
            delete(source_records).where(where).returning(*_PLACE, _columns.packed_keys)
        )
        keys = [
            {"at_key": key, **_bound(place)}
            for *place, packed in rows
            for (key,) in struct.iter_unpack("<q", packed or b"")
        ]
        if keys:
            db.execute(same_key, keys)


def insert_records(db: Transaction, records: Collection[Record]) -> None:
    for batch in batches(tracked(records, "Storing papers")):
        rows = [
            dict(zip(_PLACE_NAMES, record.place, strict=True))
            | {"record": record.paper.to_record(), **_derived_values(record)}
            for record in batch
        ]
        db.execute(insert(source_records), rows)
    _insert_keys(db, records)


def set_paper_ids(db: Transaction, records: Iterable[Record]) -> None:
    _update(db, {record.place: {"paper_id": record.paper_id} for record in records})


def _derived_values(record: Record) -> dict[str, Any]:
    keys = record.keys
    return {
        "paper_id": record.paper_id,
        "packed_keys": struct.pack(f"<{len(keys)}q", *keys),
        "date_added": record.paper.date_added,
    }


def _insert_keys(db: Transaction, records: Iterable[Record]) -> None:
    """In the order of the index, so that each of its pages is written once."""
    keys = [(key, record) for record in records for key in record.keys]
    keys.sort(key=itemgetter(0))
    for batch in batches(tracked(keys, "Storing the keys that find duplicates")):
        rows = [
            {"key": key, "source_id": of.part[0], "part": of.part[1], "position": of.position}
            for key, of in batch
        ]
        db.execute(insert(record_keys), rows)


def _update(db: Transaction, values: Mapping[RecordId, dict[str, Any]]) -> None:
    if rows := [changed | _bound(place) for place, changed in values.items()]:
        db.execute(update(source_records).where(*_is_bound(source_records, *_PLACE_NAMES)), rows)


def _is_bound(table: Table, *names: str) -> list[ColumnElement[bool]]:
    return [table.c[name] == bindparam(f"at_{name}") for name in names]


def _bound(place: Iterable[object]) -> dict[str, object]:
    return {f"at_{name}": value for name, value in zip(_PLACE_NAMES, place, strict=True)}
