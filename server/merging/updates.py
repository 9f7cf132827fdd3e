"""Planning how a change to the sources' records changes the catalogue.

Merging is slow, so an update is planned outside the write lock. It may be applied only if the
catalogue's version has not moved since before the planning.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from recommender.progress import tracked
from seeds.merging import MergedPaper, Record, RecordId, merge_records, rejoin
from seeds.sample import sample_papers
from seeds.sources import source_for
from server.merging.neighbours import find_neighbourhood
from server.merging.paper_ids import plan_changes
from server.store import catalog, catalog_changes, records, sources
from server.store.catalog_changes import CatalogChanges, Listing, StoredPapers
from server.store.engine.database import Database, Transaction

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
