"""A list's ranked papers."""

from collections.abc import Sequence
from datetime import datetime

from recommender.export.entries import Entry
from recommender.export.formats import export
from server.cache import Recommendations
from server.instance import Instance
from server.store import libraries
from server.store.libraries import StoredLibrary
from server.store.lists import ListOptions, PaperList


def recommendations(
    instance: Instance,
    library: StoredLibrary,
    paper_list: PaperList | None = None,
    *,
    interest: str | None = None,
    as_of: datetime | None = None,
) -> Recommendations:
    """Rank for a list, or else for the whole library. `interest` overrides the list's."""
    options = ListOptions()
    if paper_list:
        options = paper_list.options.with_default_sources(library.source_ids)
    loaded = instance.catalog.latest_ready()
    return instance.rankings.get(loaded, library, options, interest=interest, as_of=as_of)


def no_match_warnings(ranked: Recommendations, paper_list: PaperList) -> list[str]:
    """A warning for each typed interest or followed author that matches no paper."""
    index, found = ranked.catalog.index, ranked.ranking.ranker.levels.warnings
    followed = paper_list.options.followed
    unknown = (name for name in followed if not index.search.by_author(name).any())
    return found + [f"The sources have no paper by “{name}” yet." for name in unknown]


def export_for(
    instance: Instance, library: StoredLibrary, entries: Sequence[Entry], format_name: str
) -> bytes:
    with instance.database.read() as db:
        library_keys = libraries.get_citation_keys(db, library.id)
    return export(entries, format_name, library_keys)
