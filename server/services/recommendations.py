"""A list's ranked papers."""

from collections.abc import Sequence
from datetime import datetime

from recommender.export.entries import Entry
from recommender.export.formats import export
from server.services.instance import Instance
from server.services.rankings import Ranked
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
) -> Ranked:
    """Without a list, for the whole library with no filter. `interest` replaces the list's."""
    options = paper_list.options if paper_list else ListOptions()
    snapshot = instance.snapshots.at_hand()
    return instance.rankings.of(snapshot, library, options, interest=interest, as_of=as_of)


def export_for(
    instance: Instance, library: StoredLibrary, entries: Sequence[Entry], format_name: str
) -> bytes:
    with instance.database.read() as db:
        library_keys = libraries.get_citation_keys(db, library.id)
    return export(entries, format_name, library_keys)
