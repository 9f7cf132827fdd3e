"""Finding, through the database's indexes, the stored records that a change can affect."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from recommender.progress import tracked
from seeds.merging import MAX_BLOCK_SIZE, Record, RecordId, resembles
from server.store import catalog_changes, records
from server.store.engine.database import Transaction, batches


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
