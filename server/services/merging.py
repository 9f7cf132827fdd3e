"""Working out how a change to the sources' records changes the catalogue."""

import secrets
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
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
from seeds.sources import is_on_preprint_server, source_for
from server.store import catalog, catalog_changes, records, sources
from server.store.catalog_changes import CatalogChanges, Listing, StoredPapers
from server.store.engine.database import Database, Transaction, batches

# What each place holds from now on. A revised record has the paper id of the one that it replaces.
RecordChanges = Mapping[RecordId, Record | None]


@dataclass(frozen=True)
class CatalogUpdate:
    removed: list[RecordId]
    added: list[Record]
    moved: list[Record]  # to another paper
    papers: CatalogChanges
    growth: Counter[int]  # of each source's number of papers
    size: int

    def apply(self, db: Transaction, now: datetime) -> None:
        records.delete_records(db, self.removed)
        records.insert_records(db, self.added)
        records.set_paper_ids(db, self.moved)
        sources.add_paper_counts(db, self.growth)
        catalog_changes.apply_changes(db, self.papers, now)


def plan_update(database: Database, changes: RecordChanges, now: datetime) -> CatalogUpdate:
    """Merge the changed records with their neighbours. If no paper is left, list the sample."""
    with database.read() as db:
        cutoffs = _expiry_cutoffs(db, now)
        expired = dict.fromkeys(records.expired_places(db, cutoffs))
        unlinked = {record.place: record for record in records.unlinked_records(db)}
        changes = {**expired, **unlinked, **changes}
        removed = records.records_at(db, changes)
        added = [
            record
            for record in changes.values()
            if record
            and (record.paper_id or record.place in unlinked or not _is_too_old(record, cutoffs))
        ]
        near = find_neighbourhood(db, added, removed)
        merged = merge_records([*added, *near.records], near.ignored_keys)
        works = rejoin(merged, near.id_by_alias)
        # The sample's papers have no records, and nor have those of unlinked records.
        if unlinked or catalog.get_state(db).is_sample:
            near.paper_ids |= catalog_changes.listed_without_records(db)
        stored = catalog_changes.read_papers(db, near.paper_ids)
        size = catalog_changes.count_listed(db) - len(stored.listed) + len(works)
        listings = {
            work: Listing(work.paper, sorted({id_ for id_, _ in work.parts}))
            for work in tracked(works, "Combining records")
        }
        if not size:
            listings = _sample_listings()
            near.id_by_alias = catalog_changes.ids_by_alias(db, (w.aliases[0] for w in listings))
            stored = catalog_changes.read_papers(db, {*near.paper_ids, *near.id_by_alias.values()})
    papers, ids = plan_changes(stored, near.id_by_alias, listings, is_sample=not size)
    expired_ids = {
        record.paper_id for record in removed if record.paper_id and record.place in expired
    }
    papers.deleted |= expired_ids.intersection(papers.unlisted) - papers.merged_into.keys()
    id_of = {record: ids[work] for work in works for record in work.records}
    return CatalogUpdate(
        [record.place for record in removed],
        [record.in_paper(id_of[record]) for record in added],
        [
            record.in_paper(id_of[record])
            for record in near.records
            if record.paper_id != id_of[record]
        ],
        papers,
        _growth(stored, listings.values()),
        size or len(listings),
    )


def _expiry_cutoffs(db: Transaction, now: datetime) -> dict[int, str]:
    """Return, by source id, the day before which its records are too old."""
    lifetimes = {source.id: source_for(source.name).lifetime for source in sources.all_sources(db)}
    return {id_: (now - time).date().isoformat() for id_, time in lifetimes.items() if time}


def _is_too_old(record: Record, cutoffs: Mapping[int, str]) -> bool:
    return "" < record.paper.date_added < cutoffs.get(record.part[0], "")


def _growth(stored: StoredPapers, listings: Iterable[Listing]) -> Counter[int]:
    growth = Counter(id_ for listing in listings for id_ in listing.source_ids)
    growth.subtract(id_ for paper in stored.listed for id_ in stored.listings[paper].source_ids)
    return growth


def _sample_listings() -> dict[MergedPaper, Listing]:
    listings = {}
    for number, paper in enumerate(sample_papers()):
        record = Record(paper, (0, ""), number)
        record.aliases = [f"sample:{number}"]  # so that it never shares an id with a real paper
        listings[MergedPaper([record])] = Listing(paper, [])
    return listings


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


@dataclass
class Neighbourhood:
    """Whole papers, such that no record outside them is linked to one inside or to the change."""

    paper_ids: set[str] = field(default_factory=set)
    records: list[Record] = field(default_factory=list)  # those that stay
    id_by_alias: dict[str, str] = field(default_factory=dict)  # for these and the added records
    ignored_keys: set[int] = field(default_factory=set)  # blocking keys of too many records


def find_neighbourhood(
    db: Transaction, added: list[Record], removed: list[Record]
) -> Neighbourhood:
    found = Neighbourhood()
    gone = {record.place for record in removed}
    growth = Counter(
        key for record in tracked(added, "Preparing papers") for key in record.blocking_keys
    )
    growth.subtract(key for record in removed for key in record.blocking_keys)
    frontier = [*added, *removed]
    while frontier:
        linked = {record.paper_id for record in frontier if record.paper_id}
        for batch in batches(tracked(frontier, "Merging papers")):
            aliases = (alias for record in batch for alias in record.aliases)
            id_by_alias = catalog_changes.ids_by_alias(db, aliases)
            found.id_by_alias |= id_by_alias
            linked.update(id_by_alias.values(), _linked_ids(db, batch, growth, found))
        stored = records.records_of_papers(db, linked - found.paper_ids)
        frontier = [record for record in stored if record.place not in gone]
        found.paper_ids |= linked
        found.records += frontier
    return found


def _linked_ids(
    db: Transaction, batch: list[Record], growth: Counter[int], found: Neighbourhood
) -> Iterator[str]:
    """Yield the ids of the papers that share an exact key with a record, or resemble it."""
    certain = {key for record in batch for key in record.exact_keys}
    compared = set()
    for key, before in records.count_keys(db, _blocking_keys(batch)).items():
        was_ignored, is_ignored = before > MAX_BLOCK_SIZE, before + growth[key] > MAX_BLOCK_SIZE
        if is_ignored:
            found.ignored_keys.add(key)
        if was_ignored != is_ignored:
            certain.add(key)  # its records gain or lose their links with each other
        elif not is_ignored:
            compared.add(key)
    places = records.places_by_key(db, certain | compared)
    exact = {place for key in certain for place in places.get(key, ())}
    pairs = [  # by record, so that the words of its abstract are found once
        (record, place)
        for record in batch
        for place in {
            at for key in compared.intersection(record.blocking_keys) for at in places[key]
        }
    ]
    pairs = _without_siblings(db, pairs)
    stored = {
        record.place: record
        for record in records.records_at(db, exact | {place for _, place in pairs})
        if record.paper_id not in found.paper_ids
    }
    similar = {
        place for record, place in pairs if place in stored and resembles(record, stored[place])
    }
    for place in (exact | similar) & stored.keys():
        if paper_id := stored[place].paper_id:
            yield paper_id


def _without_siblings(
    db: Transaction, pairs: list[tuple[Record, RecordId]]
) -> list[tuple[Record, RecordId]]:
    """Drop the pairs of two titled records of one part, which never resemble each other."""
    siblings = {(new, at) for new, at in pairs if at[:2] == new.part and new.paper.own_title}
    untitled = records.untitled_among(db, {at for _, at in siblings})
    return [pair for pair in pairs if pair not in siblings or pair[1] in untitled]


def _blocking_keys(batch: Iterable[Record]) -> set[int]:
    return {key for record in batch for key in record.blocking_keys}


def plan_changes(
    stored: StoredPapers,
    id_by_alias: dict[str, str],
    listings: dict[MergedPaper, Listing],
    *,
    is_sample: bool,
) -> tuple[CatalogChanges, dict[MergedPaper, str]]:
    """Return the changes that list these works in place of the stored papers, and their ids."""
    changes = CatalogChanges(is_sample)
    shared = shared_aliases(listings)
    age_rank = {paper_id: rank for rank, paper_id in enumerate(stored.listings)}
    owners = _owners(listings, id_by_alias, shared)
    ids: dict[MergedPaper, str] = {}
    for paper_id in sorted(owners, key=age_rank.__getitem__):
        if (oldest := ids.setdefault(owners[paper_id], paper_id)) != paper_id:
            changes.merged_into[paper_id] = oldest
    if not is_sample:
        ids |= _match_orphans(stored, set(owners), [work for work in listings if work not in ids])

    for work, listing in tracked(listings.items(), "Naming papers"):
        paper_id = ids.get(work) or ids.setdefault(work, secrets.token_hex(8))
        if paper_id not in stored.listings:
            changes.new[paper_id] = listing
            changes.citation_keys[paper_id] = citation_key(listing.paper)
        elif paper_id not in stored.listed or stored.listings[paper_id] != listing:
            changes.changed[paper_id] = listing
            if stored.listings[paper_id].paper != listing.paper:
                changes.revised.append(paper_id)
        for alias in work.aliases:
            if alias not in shared and id_by_alias.get(alias) != paper_id:
                changes.aliases[alias] = paper_id

    gone = stored.listings.keys() - ids.values()
    changes.unlisted = sorted(gone & stored.listed)
    changes.deleted = {
        paper_id
        for paper_id in gone - changes.merged_into.keys()
        if is_on_preprint_server(paper := stored.listings[paper_id].paper) or _is_invented(paper)
    }
    return changes, ids


def _owners(
    works: Collection[MergedPaper], id_by_alias: dict[str, str], shared: set[str]
) -> dict[str, MergedPaper]:
    """Return the work that each stored id belongs to.

    A record's own paper comes first, because another work may have taken over its former title.
    """
    owners: dict[str, MergedPaper] = {}
    for work in works:
        for paper_id in work.paper_ids:
            owners.setdefault(paper_id, work)
    for work in works:
        for alias in [alias for alias in work.aliases if alias not in shared] or work.aliases:
            if alias in id_by_alias:
                owners.setdefault(id_by_alias[alias], work)
    return owners


def _match_orphans(
    stored: StoredPapers, claimed: set[str], unknown: list[MergedPaper]
) -> dict[MergedPaper, str]:
    """Find ids for unknown works among the stored papers that no source lists any more.

    This keeps the id of a retitled paper without identifiers, and recognises a preprint at its
    conference even after arXiv was removed as a source.
    """
    orphans = [
        replace(listing.paper, id=paper_id)
        for paper_id, listing in stored.listings.items()
        if paper_id not in claimed
        and (paper_id in stored.listed or paper_id in stored.in_use)
        and not _is_invented(listing.paper)
    ]
    if not orphans or not unknown:
        return {}
    by_label = {f"work {number}": work for number, work in enumerate(unknown)}
    labelled = [replace(work.paper, id=label) for label, work in by_label.items()]
    ids: dict[MergedPaper, str] = {}
    for joined in merge([orphans, labelled]):
        labels = [record.paper.id for record in joined.records]
        works = [by_label[label] for label in labels if label in by_label]
        ids.update(zip(works, (label for label in labels if label not in by_label), strict=False))
    return ids


def _is_invented(paper: Paper) -> bool:
    return paper.title.startswith(INVENTED_MARK)


def index_old_records(database: Database) -> None:
    """Store each record's keys, and its paper if its aliases name exactly one.

    The next merge finds the papers of the others.
    """
    with database.read() as db:
        total = records.count_unindexed(db)
    for numbers in batches(tracked(range(total), "Upgrading the catalogue")):
        with database.read() as db:
            batch = records.unindexed_records(db, len(numbers))
            known = catalog_changes.ids_by_alias(
                db, (a for record in batch for a in record.aliases)
            )
        if not batch:
            break  # another process did the rest
        for record in batch:
            ids = {known.get(alias) for alias in record.aliases}
            record.paper_id = ids.pop() if len(ids) == 1 else None
        with database.write() as db:
            records.index_records(db, batch)
