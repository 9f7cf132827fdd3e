"""Related work for a draft, and a library's preprints that have been published.

Drafts and uploaded .bib files are only ever in memory.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from recommender.errors import BibscoutError
from recommender.export.entries import NotedPaper
from recommender.export.formats import export
from recommender.reading.files import File
from recommender.writing.bib_update import Update, update_file
from recommender.writing.drafts import Draft
from recommender.writing.published import Matches, find_published
from recommender.writing.related import RelatedWork, find_related
from server.instance import Instance
from server.services.marks import require_paper
from server.services.paging import Card
from server.services.recommendations import recommendations
from server.store import libraries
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
    return instance.rankings.published(instance.catalog.latest_ready(), library)


def update_upload(instance: Instance, files: Sequence[File], accepted: Collection[str]) -> Update:
    """The file need not be the library's, and nothing of it is stored."""
    if len(files) != 1:
        raise BibscoutError(f"{len(files)} files were sent", "send one .bib at a time")
    return update_file(
        files[0], partial(find_published, instance.catalog.latest_ready().index), accepted
    )
