"""A library's preprints that have been published."""

from collections.abc import Collection, Sequence

from recommender.errors import BibscoutError
from recommender.reading.files import File
from recommender.writing.bib_update import Update, update_file
from recommender.writing.published import Matches
from server.instance import Instance
from server.store.libraries import StoredLibrary


def published_preprints(instance: Instance, library: StoredLibrary) -> Matches:
    return instance.published.get(instance.snapshots.latest_ready(), library)


def update_upload(instance: Instance, files: Sequence[File], accepted: Collection[str]) -> Update:
    """The file need not be the library's, and nothing of it is stored."""
    if len(files) != 1:
        raise BibscoutError(f"{len(files)} files were sent", "send one .bib at a time")
    return update_file(instance.snapshots.latest_ready().index, files[0], accepted)
