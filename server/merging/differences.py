"""Comparing a fetched part with its stored records."""

from itertools import chain, count

from recommender.paper import Paper
from seeds.merging import Record, RecordId, SourcePart, find_title_changes
from seeds.protocol import FetchResult
from server.store import records
from server.store.engine.database import Transaction


def read_compared(db: Transaction, part: SourcePart, result: FetchResult) -> list[Record]:
    """Return the part's records that the result can change."""
    if not result.incremental:
        # An unchanged paper is held in memory once.
        fetched = {paper: paper for paper in result.papers}
        return [
            Record(fetched.get(record.paper, record.paper), part, record.position, record.paper_id)
            for record in records.part_records(db, part)
        ]
    keys = {Record(paper, part, 0).exact_keys[0] for paper in (*result.papers, *result.revisions)}
    places = chain.from_iterable(records.places_by_key(db, keys).values())
    last = records.last_place(db, part)  # new records go after it
    return records.records_at(db, {at for at in (*places, last) if at and at[:2] == part})


def changed_records(
    part: SourcePart, stored: list[Record], result: FetchResult
) -> dict[RecordId, Record | None]:
    before = {record.position: record.paper for record in stored}
    after = (
        result.apply_to(before) if result.incremental else _keep_positions(before, result.papers)
    )
    changes = {
        position: after.get(position)
        for position in sorted(before.keys() | after.keys())
        if before.get(position) != after.get(position)
    }
    paper_ids = {record.position: record.paper_id for record in stored}
    if not result.incremental:
        paper_ids = _retitled_ids(stored, after) if changes else {}
    return {
        (*part, position): Record(paper, part, position, paper_ids.get(position)) if paper else None
        for position, paper in changes.items()
    }


def _keep_positions(before: dict[int, Paper], papers: list[Paper]) -> dict[int, Paper]:
    """Leave unchanged records where they are, so that an insertion does not change all after it."""
    positions: dict[Paper, list[int]] = {}
    for position in sorted(before, reverse=True):
        positions.setdefault(before[position], []).append(position)
    after, new = {}, []
    for paper in papers:
        if positions.get(paper):
            after[positions[paper].pop()] = paper
        else:
            new.append(paper)
    free = chain(sorted(before.keys() - after.keys()), count(max(before, default=-1) + 1))
    return after | dict(zip(free, new, strict=False))


def _retitled_ids(stored: list[Record], after: dict[int, Paper]) -> dict[int, str | None]:
    """Return, by position, the id of the paper that each retitled record was."""
    if not stored:
        return {}
    id_of = {record.paper: record.paper_id for record in stored}
    old_of = find_title_changes([record.paper for record in stored], after.values())
    return {position: id_of[old_of[paper]] for position, paper in after.items() if paper in old_of}
