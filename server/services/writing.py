"""Related work for a draft, and a library's preprints that have been published.

Drafts and uploaded .bib files are only ever in memory.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from recommender.errors import BibscoutError
from recommender.export.entries import NotedPaper
from recommender.export.formats import export
from recommender.paper import Paper
from recommender.preprints import outside_id
from recommender.reading.files import File
from recommender.writing.bib_update import Update, update_file
from recommender.writing.drafts import Draft
from recommender.writing.published import Matches, find_published, with_looked_up
from recommender.writing.related import RelatedWork, find_related
from seeds.publications import Venue, venues_of
from server.cache import EPOCH
from server.instance import Instance
from server.services.look_ups import MAX_PER_UPLOAD, LookUps
from server.services.marks import require_paper
from server.services.paging import Card
from server.services.recommendations import recommendations
from server.services.refreshing import stored_sources
from server.store import libraries, look_ups
from server.store.libraries import StoredLibrary


@dataclass(frozen=True)
class RelatedCards:
    work: RelatedWork
    cards: list[Card]
    taken: list[str]  # the draft's keys that an export of these papers could clash with


def related_cards(
    instance: Instance, library: StoredLibrary, draft: Draft, top: int
) -> RelatedCards:
    """The library does not change the order. It only marks the papers that it has."""
    ranked = recommendations(instance, library)
    index = ranked.catalog.index
    work = find_related(index, draft, top)
    cards = [
        Card(hit.paper, ranked.marks.get(hit.paper.id), hit, bool(ranked.owned[row]))
        for hit in work.hits
        for row in [index.row_of[hit.paper.id]]
    ]
    stems = tuple(hit.paper.citation_key.lower() for hit in work.hits)
    taken = sorted(key for key in draft.citation_keys if key.lower().startswith(stems))
    return RelatedCards(work, cards, taken)


def export_chosen(
    instance: Instance,
    library: StoredLibrary,
    paper_ids: Sequence[str],
    format_name: str,
    taken: Iterable[str] = (),
) -> bytes:
    """The papers in this order, under keys that are neither the library's nor `taken`."""
    with instance.database.read() as db:
        papers = {paper.id: paper for paper in (require_paper(db, id_) for id_ in paper_ids)}
        keys = libraries.get_citation_keys(db, library.id)
    return export(list(map(NotedPaper, papers.values())), format_name, [*keys, *taken])


def published_preprints(instance: Instance, library: StoredLibrary) -> Matches:
    """By the catalogue, and by what `look_up_preprints` has found."""
    matches = instance.rankings.published(instance.catalog.latest_ready(), library)
    return with_looked_up(matches, _found_for(instance, library, matches))


def venues_without_records(
    instance: Instance, library: StoredLibrary, matches: Matches
) -> list[Venue]:
    """Where the other preprints are said to have appeared. A stored source is not offered."""
    stored = {source.name for source in stored_sources(instance)}
    venues = venues_of(_found_for(instance, library, matches).values())
    return [replace(venue, source="") if venue.source in stored else venue for venue in venues]


def look_up_preprints(instance: Instance, library: StoredLibrary, asker: LookUps) -> list[str]:
    """Ask about the preprints that have no match, and store the answers. Returns warnings."""
    matches = published_preprints(instance, library)
    by_id = {outside_id(entry): entry for entry in matches.unmatched.values() if outside_id(entry)}
    known = _stored_look_ups(instance, library, by_id)
    waiting = sorted(by_id, key=lambda id_: known[id_].asked_at if id_ in known else EPOCH)
    asked, later = waiting[:MAX_PER_UPLOAD], waiting[MAX_PER_UPLOAD:]
    result = asker.publications([by_id[id_] for id_ in asked])

    answers = {id_: [paper] for id_, paper in result.found.items()}
    if not result.failures:
        answers = {id_: [] for id_ in asked} | answers
    by_key = {look_ups.library_key(library.id, id_): found for id_, found in answers.items()}
    with instance.database.write(library.id) as db:
        libraries.require_library(db, library.id)
        look_ups.save_look_ups(db, by_key, instance.now())
    rest = f"Only {MAX_PER_UPLOAD:,} are looked up at a time, so ask again for the others."
    return [*result.failures, rest] if later else result.failures


def _found_for(instance: Instance, library: StoredLibrary, matches: Matches) -> dict[str, Paper]:
    stored = _stored_look_ups(instance, library, map(outside_id, matches.unmatched.values()))
    return {id_: paper for id_, look_up in stored.items() for paper in look_up.papers}


def _stored_look_ups(
    instance: Instance, library: StoredLibrary, ids: Iterable[str]
) -> dict[str, look_ups.LookUp]:
    by_key = {look_ups.library_key(library.id, id_): id_ for id_ in ids}
    with instance.database.read() as db:
        return {by_key[key]: found for key, found in look_ups.get_look_ups(db, by_key).items()}


def update_upload(
    instance: Instance, library: StoredLibrary, files: Sequence[File], accepted: Collection[str]
) -> Update:
    """The file need not be the library's, and nothing of it is stored."""
    if len(files) != 1:
        raise BibscoutError(f"{len(files)} files were sent", "send one .bib at a time")

    def find(entries: Sequence[Paper]) -> Matches:
        matches = find_published(instance.catalog.latest_ready().index, entries)
        return with_looked_up(matches, _found_for(instance, library, matches))

    return update_file(files[0], find, accepted)
