"""A library's own choice of sources, and those that its entries suggest."""

from collections.abc import Iterable
from dataclasses import replace

from seeds.suggestions import Suggestion, is_covered, suggest_sources
from server.instance import Instance
from server.services.editions import publish_library
from server.services.refreshing import stored_sources
from server.services.sources import source_ids, spellings
from server.store import libraries, lists
from server.store.libraries import StoredLibrary


def suggested_sources(instance: Instance, library: StoredLibrary) -> list[Suggestion]:
    """The best few that its lists do not draw on yet."""
    with instance.database.read() as db:
        entries = [entry for entry, _ in libraries.dated_entries(db, library.id)]
    followed = [
        name
        for source in stored_sources(instance)
        if not library.source_ids or source.id in library.source_ids
        for name in spellings(source)
    ]
    suggestions = suggest_sources(entries, instance.now().date())
    return [offer for offer in suggestions if not is_covered(offer.source, followed)]


def choose_sources(instance: Instance, library_id: str, names: Iterable[str]) -> StoredLibrary:
    """Limit the lists that name no sources, and refill their feeds. No names means every source."""
    chosen = source_ids(instance, names)
    with instance.database.write() as db:
        before = libraries.require_library(db, library_id)
        libraries.set_source_ids(db, library_id, chosen)
        for paper_list in lists.lists_of(db, library_id):
            if chosen != before.source_ids and not paper_list.options.source_ids:
                due = replace(
                    paper_list,
                    needs_refill=True,
                    next_due_at=instance.now(),
                    changed_at=instance.now(),
                )
                lists.save_list(db, due)
    publish_library(instance, library_id)
    return replace(before, source_ids=chosen)


def include_source(instance: Instance, library_id: str, source_id: int) -> None:
    """Add a source to the library's choice, if it has made one."""
    with instance.database.write() as db:
        if chosen := libraries.require_library(db, library_id).source_ids:
            libraries.set_source_ids(db, library_id, tuple(sorted({*chosen, source_id})))
