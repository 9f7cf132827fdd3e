"""A stored library's ranked papers, by the page or as an export."""

import math
from dataclasses import dataclass

from recommender.export.formats import export
from recommender.hit import Hit
from recommender.ranking.interests import Interest
from recommender.ranking.ranking import Ranking
from server.services.instance import Instance
from server.store import libraries
from server.store.libraries import StoredLibrary

PER_PAGE = 25


@dataclass(frozen=True)
class Page:
    ranking: Ranking
    hits: list[Hit]
    number: int
    pages: int
    is_sample: bool


def recommendations(
    instance: Instance,
    library: StoredLibrary,
    interest: str | None,
    number: int,
    per_page: int = PER_PAGE,
) -> Page:
    snapshot = instance.snapshots.at_hand()
    ranking = instance.rankings.of(snapshot, library, interest)
    hits = ranking.hits((number - 1) * per_page, number * per_page)
    return Page(
        ranking, hits, number, max(math.ceil(len(ranking) / per_page), 1), snapshot.is_sample
    )


def interests_of(instance: Instance, library: StoredLibrary) -> list[Interest]:
    return instance.rankings.of(instance.snapshots.at_hand(), library).interests


def export_recommendations(
    instance: Instance,
    library: StoredLibrary,
    interest: str | None,
    format_name: str,
    top: int | None,
) -> bytes:
    ranking = instance.rankings.of(instance.snapshots.at_hand(), library, interest)
    with instance.database.read() as db:
        library_keys = libraries.get_citation_keys(db, library.id)
    return export(ranking.hits(0, top), format_name, library_keys)
