"""Changing the catalogue when the sources' records change.

Merging is slow, so an update is planned outside the write lock, from the changed records and the
stored ones that they touch. It is then written a batch of papers at a time, so that no other write
waits long. New papers stay hidden until the last batch. If the process dies, the next fetch finds
them stored and goes on.
"""

import secrets
import time
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from hashlib import blake2b
from itertools import chain, count

from recommender.export.entries import citation_key
from recommender.paper import INVENTED_MARK, Paper
from recommender.progress import tracked
from seeds.merging import (
    MAX_BLOCK_SIZE,
    MergedPaper,
    Record,
    RecordId,
    SourcePart,
    find_title_changes,
    merge,
    merge_records,
    rejoin,
    resembles,
    shared_aliases,
)
from seeds.protocol import FetchResult
from seeds.sample import sample_papers
from seeds.sources import source_for
from server.store import catalog, catalog_changes, records, sources
from server.store.catalog_changes import Listing, PaperChange, StoredPapers
from server.store.engine.database import Database, Transaction
from server.store.records import KeyIndex

# The new record under each id, or None. A revised one has the paper id of the one it replaces.
RecordChanges = Mapping[RecordId, Record | None]

PAPERS_PER_WRITE = 2000

_PAUSE_SECONDS = 0.1  # SQLite lets another process's write try again this often
_KEPT_AFTER_LEAVING = timedelta(days=7)  # a paper can still be saved from a page that is open


class OvertakenError(Exception):
    """Another writer changed the catalogue, so the rest of the update must be planned again."""


@dataclass(frozen=True)
class CatalogUpdate:
    writes: int  # the catalogue's count when this was planned
    source_id: int | None = None  # whose hidden papers it lists
    is_sample: bool = False
    batches: list[list[PaperChange]] = field(default_factory=list)  # none if nothing changes


def update_catalog(database: Database, now: datetime) -> None:
    """Drop the records that have expired or whose source is removed.

    If no paper is left, or none was ever stored, list the sample.
    """
    while True:
        with database.read() as db:
            update = plan_update(db, KeyIndex(db), {}, now)
        try:
            return apply_update(database, update, now)
        except OvertakenError:
            continue


def apply_update(
    database: Database,
    update: CatalogUpdate,
    now: datetime,
    finish: Callable[[Transaction], None] | None = None,
) -> None:
    """`finish` runs in the transaction that shows the result."""
    if finish and not update.batches:
        with database.write() as db:
            finish(db)
    for number, batch in enumerate(tracked(update.batches, "Storing batches of papers")):
        is_last = number == len(update.batches) - 1
        if number:
            time.sleep(_PAUSE_SECONDS)
        with database.write() as db:
            if catalog_changes.count_writes(db) != update.writes + number:
                raise OvertakenError
            catalog_changes.note_write(db)
            if is_last and catalog.get_state(db).is_sample and not update.is_sample:
                catalog_changes.remove_sample_editions(db, now)
            catalog_changes.write_papers(db, batch, now, hide_new=not is_last)
            records.write_records(db, batch)
            if is_last:
                if finish:
                    finish(db)
                sources.recount_papers(db)
                catalog_changes.publish(db, update.source_id, now, is_sample=update.is_sample)
    _delete_departed(database, now - _KEPT_AFTER_LEAVING)


def _delete_departed(database: Database, before: datetime) -> None:
    while True:
        with database.read() as db:
            if not catalog_changes.departed_ids(db, before, 1):
                return
        with database.write() as db:
            catalog_changes.note_write(db)
            departed = catalog_changes.departed_ids(db, before, PAPERS_PER_WRITE)
            catalog_changes.delete_papers(db, departed)
        if len(departed) == PAPERS_PER_WRITE:
            time.sleep(_PAUSE_SECONDS)


# Comparing a fetched part with its stored records


def compared_records(
    db: Transaction, keys: KeyIndex, part: SourcePart, result: FetchResult
) -> list[Record]:
    """Return the part's records that the result can change."""
    if not result.incremental:
        # An unchanged paper is held in memory once.
        fetched = {paper: paper for paper in result.papers}
        return [
            Record(fetched.get(record.paper, record.paper), part, record.position, record.paper_id)
            for record in records.part_records(db, part)
        ]
    named = (*result.papers, *result.revisions, *result.withdrawn)
    found = keys.find({Record(paper, part, 0).exact_keys[0] for paper in named})
    last = records.last_id(db, part)  # new records go after it
    ids = {id_ for id_ in chain([last], *found.values()) if id_ and id_[:2] == part}
    return records.records_by_id(db, ids)


def changed_records(part: SourcePart, stored: list[Record], result: FetchResult) -> RecordChanges:
    before = {record.position: record.paper for record in stored}
    if result.incremental:
        after = result.apply_to(before)
        paper_ids = {record.position: record.paper_id for record in stored}
    else:
        after = _keep_positions(before, result.papers)
        paper_ids = _retitled_ids(stored, after) if before and before != after else {}
    changes: dict[RecordId, Record | None] = {}
    for position in sorted(before.keys() | after.keys()):
        if (paper := after.get(position)) != before.get(position):
            record = Record(paper, part, position, paper_ids.get(position)) if paper else None
            changes[*part, position] = record
    return changes


def _keep_positions(before: dict[int, Paper], papers: list[Paper]) -> dict[int, Paper]:
    """Leave unchanged records where they are, and put the others after the last."""
    if not before:
        return dict(enumerate(papers))
    positions: dict[Paper, list[int]] = {}
    for position in sorted(before, reverse=True):
        positions.setdefault(before[position], []).append(position)
    free = count(max(before) + 1)
    return {kept.pop() if (kept := positions.get(paper)) else next(free): paper for paper in papers}


def _retitled_ids(stored: list[Record], after: dict[int, Paper]) -> dict[int, str | None]:
    """Return, by position, the id of the paper that each retitled record was."""
    id_of = {record.paper: record.paper_id for record in stored}
    old_of = find_title_changes([record.paper for record in stored], after.values())
    return {position: id_of[old_of[paper]] for position, paper in after.items() if paper in old_of}


# Planning


def plan_update(
    db: Transaction,
    keys: KeyIndex,
    changes: RecordChanges,
    now: datetime,
    source_id: int | None = None,
) -> CatalogUpdate:
    """Merge the changed records with the stored ones that they touch."""
    state, writes = catalog.get_state(db), catalog_changes.count_writes(db)
    hidden = catalog_changes.hidden_ids(db, source_id)
    cutoffs = _expiry_cutoffs(db, now)
    dropped = [*records.expired_ids(db, cutoffs), *records.ids_of_removed_sources(db)]
    changes = {**dict.fromkeys(dropped), **changes}
    removed = records.records_by_id(db, changes)
    added = [record for record in changes.values() if record and not _is_too_old(record, cutoffs)]
    if not (added or removed or hidden) and (state.version or source_id):
        return CatalogUpdate(writes)

    near = _find_neighbours(db, keys, added, removed)
    merged = rejoin(merge_records([*added, *near.records], near.ignored_keys), near.id_by_alias)
    if state.is_sample:  # its papers have no records
        near.paper_ids |= catalog_changes.listed_ids(db)
    stored = catalog_changes.read_papers(db, near.paper_ids)
    others = catalog_changes.count_listed(db) - len(stored.listed) + len(hidden - near.paper_ids)
    listings = {
        one: Listing(one.paper, sorted({id_ for id_, _ in one.parts}))
        for one in tracked(merged, "Combining records")
    }
    if is_sample := not (merged or others):
        listings = _sample_listings()
        near.id_by_alias = catalog_changes.ids_by_alias(db, (one.aliases[0] for one in listings))
        stored = catalog_changes.read_papers(db, {*near.paper_ids, *near.id_by_alias.values()})

    ids, merged_into = _stored_ids(stored, near.id_by_alias, listings)
    if not is_sample:
        claimed = {*ids.values(), *merged_into}
        ids |= _match_orphans(stored, claimed, [one for one in listings if one not in ids])
    ids |= _new_ids(db, [one for one in listings if one not in ids])
    plan = _paper_changes(stored, near.id_by_alias, listings, ids)
    for absorbed, survivor in merged_into.items():
        plan[absorbed].merged_into = survivor
    linked = _add_record_changes(plan, {one: ids[one] for one in merged}, added, removed)
    linked.update(merged_into, merged_into.values())
    if state.is_sample or is_sample:  # the sample comes and goes all at once
        linked.update(ids.values() if is_sample else stored.listed)
    return CatalogUpdate(writes, source_id, is_sample, _in_batches(plan, linked))


def _expiry_cutoffs(db: Transaction, now: datetime) -> dict[int, str]:
    """Return, by source id, the day before which its records are too old."""
    lifetimes = {source.id: source_for(source.name).lifetime for source in sources.all_sources(db)}
    return {id_: (now - time).date().isoformat() for id_, time in lifetimes.items() if time}


def _is_too_old(record: Record, cutoffs: Mapping[int, str]) -> bool:
    return not record.paper_id and "" < record.paper.date_added < cutoffs.get(record.part[0], "")


def _sample_listings() -> dict[MergedPaper, Listing]:
    listings = {}
    for number, paper in enumerate(sample_papers()):
        record = Record(paper, (0, ""), number)
        record.aliases = [f"sample:{number}"]  # so that it never shares an id with a real paper
        listings[MergedPaper([record])] = Listing(paper, [])
    return listings


def _paper_changes(
    stored: StoredPapers,
    id_by_alias: dict[str, str],
    listings: dict[MergedPaper, Listing],
    ids: dict[MergedPaper, str],
) -> dict[str, PaperChange]:
    """Return, by id, the changes that list these papers in place of the stored ones."""
    present = stored.listed | stored.hidden
    plan = {id_: PaperChange(id_, leaves=id_ in present) for id_ in stored.listings}
    shared = shared_aliases(listings)
    for merged, listing in tracked(listings.items(), "Naming papers"):
        paper_id = ids[merged]
        before = stored.listings.get(paper_id)
        is_listed = paper_id in stored.listed
        plan[paper_id] = PaperChange(
            paper_id,
            listing=None if is_listed and before == listing else listing,
            citation_key="" if before else citation_key(listing.paper),
            is_listed=is_listed,
            is_revised=before is not None and before.paper != listing.paper,
            aliases=[
                alias
                for alias in merged.aliases
                if alias not in shared and id_by_alias.get(alias) != paper_id
            ],
        )
    return plan


def _add_record_changes(
    plan: dict[str, PaperChange],
    ids: dict[MergedPaper, str],
    added: list[Record],
    removed: list[Record],
) -> set[str]:
    """Return the ids of the papers between which a record moves."""
    former_ids = {record.id: record.paper_id for record in removed}
    for record in removed:
        plan[str(record.paper_id)].removed.append(record.id)
    linked, is_added = set(), set(added)
    for merged, paper_id in ids.items():
        for record in merged.records:
            if record in is_added:
                plan[paper_id].added.append(record)
            elif record.paper_id != paper_id:
                plan[paper_id].moved.append(record)
            if (former := record.paper_id or former_ids.get(record.id)) and former != paper_id:
                linked |= {former, paper_id}
    return linked


def _in_batches(plan: dict[str, PaperChange], linked: set[str]) -> list[list[PaperChange]]:
    """Each batch leaves the catalogue consistent, as linked papers change together, in the last."""
    single = [
        change
        for paper_id, change in plan.items()
        if paper_id not in linked and change != PaperChange(paper_id, is_listed=change.is_listed)
    ]
    starts = range(0, len(single) or 1, PAPERS_PER_WRITE)
    batches = [single[start : start + PAPERS_PER_WRITE] for start in starts]
    batches[-1] += [plan[paper_id] for paper_id in sorted(linked)]
    return batches


# Finding the stored records that must be merged again


@dataclass
class _Neighbours:
    """All papers that are linked to a change, directly or through others."""

    paper_ids: set[str] = field(default_factory=set)
    records: list[Record] = field(default_factory=list)  # of those papers, the ones that stay
    id_by_alias: dict[str, str] = field(default_factory=dict)  # for these and the added records
    ignored_keys: set[int] = field(default_factory=set)  # blocking keys of too many records


def _find_neighbours(
    db: Transaction, keys: KeyIndex, added: list[Record], removed: list[Record]
) -> _Neighbours:
    found = _Neighbours()
    gone = {record.id for record in removed}
    growth = Counter(
        chain.from_iterable(record.blocking_keys for record in tracked(added, "Preparing papers"))
    )
    growth.subtract(key for record in removed for key in record.blocking_keys)
    frontier = [*added, *removed]
    while frontier:
        id_by_alias = catalog_changes.ids_by_alias(db, (a for one in frontier for a in one.aliases))
        found.id_by_alias |= id_by_alias
        matches = _matching_records(db, keys, frontier, growth, found)
        linked = {record.paper_id for record in (*frontier, *matches) if record.paper_id}
        linked = linked.union(id_by_alias.values()) - found.paper_ids
        frontier = [one for one in records.records_of_papers(db, linked) if one.id not in gone]
        found.paper_ids |= linked
        found.records += frontier
    return found


def _matching_records(
    db: Transaction, keys: KeyIndex, given: list[Record], growth: Counter[int], found: _Neighbours
) -> list[Record]:
    """Return the stored records that share an exact key with a given one, or resemble it."""
    exact = {key for record in given for key in record.exact_keys}
    certain: set[RecordId] = set()
    blocks = {}
    for key, ids in keys.find(exact.union(*(record.blocking_keys for record in given))).items():
        was_ignored, is_ignored = len(ids) > MAX_BLOCK_SIZE, len(ids) + growth[key] > MAX_BLOCK_SIZE
        if is_ignored and key not in exact:
            found.ignored_keys.add(key)
        # If a key starts or stops being ignored, its records lose or gain links with each other.
        if key in exact or was_ignored != is_ignored:
            certain.update(ids)
        elif not is_ignored:
            blocks[key] = ids
    known = {record.id for record in given if record.paper_id}
    pairs = [
        (record, id_)
        for record in given
        for id_ in {id_ for key in record.blocking_keys for id_ in blocks.get(key, ())} - known
    ]
    wanted = (certain - known) | {id_ for _, id_ in pairs}
    stored = {
        record.id: record
        for record in records.records_by_id(db, wanted)
        if record.paper_id not in found.paper_ids
    }
    similar = {
        id_
        for record, id_ in tracked(pairs, "Merging papers")
        if id_ in stored and id_ not in certain and resembles(record, stored[id_])
    }
    return [stored[id_] for id_ in (certain | similar) & stored.keys()]


# Giving each paper its id, which marks and sent records refer to


def _stored_ids(
    stored: StoredPapers, id_by_alias: dict[str, str], papers: Collection[MergedPaper]
) -> tuple[dict[MergedPaper, str], dict[str, str]]:
    """Return each known paper's oldest id, and for its other ids that oldest one.

    A record's own paper comes first, because another paper may have taken over its former title.
    """
    shared = shared_aliases(papers)
    owners: dict[str, MergedPaper] = {}
    for merged in papers:
        for paper_id in merged.paper_ids:
            owners.setdefault(paper_id, merged)
    for merged in papers if id_by_alias else ():
        for alias in [alias for alias in merged.aliases if alias not in shared] or merged.aliases:
            if alias in id_by_alias:
                owners.setdefault(id_by_alias[alias], merged)

    ids: dict[MergedPaper, str] = {}
    merged_into = {}
    for paper_id in filter(owners.__contains__, stored.listings):  # oldest first
        if (oldest := ids.setdefault(owners[paper_id], paper_id)) != paper_id:
            merged_into[paper_id] = oldest
    return ids, merged_into


def _match_orphans(
    stored: StoredPapers, claimed: set[str], unknown: list[MergedPaper]
) -> dict[MergedPaper, str]:
    """Find ids for unknown papers among the stored ones that no source lists any more.

    This keeps the id of a retitled paper without identifiers, and recognises a preprint at its
    conference even after arXiv was removed as a source.
    """
    orphans = [
        replace(listing.paper, id=paper_id)
        for paper_id, listing in stored.listings.items()
        if paper_id not in claimed
        and (paper_id in stored.listed or paper_id in stored.in_use)
        and not listing.paper.title.startswith(INVENTED_MARK)
    ]
    if not orphans or not unknown:
        return {}
    by_label = {f"paper {number}": merged for number, merged in enumerate(unknown)}
    labelled = [replace(merged.paper, id=label) for label, merged in by_label.items()]
    ids: dict[MergedPaper, str] = {}
    for joined in merge([orphans, labelled]):
        labels = [record.paper.id for record in joined.records]
        papers = [by_label[label] for label in labels if label in by_label]
        ids.update(zip(papers, (label for label in labels if label not in by_label), strict=False))
    return ids


def _new_ids(db: Transaction, papers: list[MergedPaper]) -> dict[MergedPaper, str]:
    """An id follows from the paper, so that one that was deleted and comes back has it again."""
    ids = {one: blake2b(one.aliases[0].encode(), digest_size=8).hexdigest() for one in papers}
    taken = catalog_changes.existing_ids(db, ids.values())
    for merged, paper_id in ids.items():
        if paper_id in taken:
            ids[merged] = secrets.token_hex(8)
        taken.add(paper_id)
    return ids
