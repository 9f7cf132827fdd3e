"""A stored library's ranked papers, by the page or as an export."""

import math
from dataclasses import dataclass

from recommender.export.formats import export
from recommender.hit import Hit
from server.services.instance import Instance
from server.store import libraries
from server.store.libraries import StoredLibrary

PER_PAGE = 25


@dataclass(frozen=True)
class Page:
    hits: list[Hit]
    number: int
    pages: int
    total: int
    owned: int
    is_sample: bool


def recommendations(
    instance: Instance, library: StoredLibrary, number: int, per_page: int = PER_PAGE
) -> Page:
    snapshot = instance.snapshots.at_hand()
    ranking = instance.snapshots.ranking(snapshot, library)
    return Page(
        hits=ranking.hits((number - 1) * per_page, number * per_page),
        number=number,
        pages=max(math.ceil(len(ranking) / per_page), 1),
        total=len(ranking),
        owned=ranking.owned,
        is_sample=snapshot.is_sample,
    )


def export_recommendations(
    instance: Instance, library: StoredLibrary, format_name: str, top: int | None
) -> bytes:
    ranking = instance.snapshots.ranking(instance.snapshots.at_hand(), library)
    with instance.database.read() as db:
        library_keys = libraries.get_citation_keys(db, library.id)
    return export(ranking.hits(0, top), format_name, library_keys)
