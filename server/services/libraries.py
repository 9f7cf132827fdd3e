"""Making, replacing and deleting libraries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from recommender.reading.library import File, Library, parse_library
from seeds.sample import sample_library
from server.errors import NotFoundError
from server.services.editions import publish_edition
from server.services.instance import Instance, now
from server.services.tokens import issue_token
from server.store import editions, libraries, lists, watches
from server.store.database import Transaction
from server.store.editions import Edition
from server.store.libraries import StoredLibrary
from server.store.lists import PaperList
from server.store.watches import Watch

_DELETED = "This library has been deleted; upload the file again to make a new one."


@dataclass(frozen=True)
class Overview:
    report: dict[str, Any]
    main_list: PaperList
    last_edition: Edition | None
    watch: Watch | None


def library_name(files: Sequence[File]) -> str:
    return ", ".join(file.name for file in files)[:200]


def import_library(instance: Instance, files: Sequence[File]) -> tuple[StoredLibrary, str]:
    """A new library with its first edition, and its owner token."""
    return _import(instance, library_name(files), parse_library(files))


def import_sample_library(instance: Instance) -> tuple[StoredLibrary, str]:
    return _import(instance, "Sample library (invented)", sample_library())


def _import(instance: Instance, name: str, content: Library) -> tuple[StoredLibrary, str]:
    with instance.database.write() as db:
        library, main_list = create_with_list(instance, db, name, content)
        token = issue_token(db, library.id)
    publish_edition(instance, main_list)
    return library, token


def create_with_list(
    instance: Instance, db: Transaction, name: str, content: Library
) -> tuple[StoredLibrary, PaperList]:
    library = libraries.create_library(db, name, content, now())
    return library, lists.create_list(db, library.id, instance.settings.schedule.text, now())


def replace_library(instance: Instance, library_id: str, files: Sequence[File]) -> StoredLibrary:
    """New entries for a library. Its links, its feed and what was sent stay."""
    content = parse_library(files)
    with instance.database.write() as db:
        library = libraries.replace_library(db, library_id, library_name(files), content, now())
    if library is None:
        raise NotFoundError(_DELETED)
    return library


def delete_library(instance: Instance, library_id: str) -> None:
    with instance.database.write() as db:
        libraries.delete_library(db, library_id)
    instance.rankings.forget()
    instance.embeddings.forget(library_id)
    instance.database.erase_deleted()


def all_libraries(instance: Instance) -> list[StoredLibrary]:
    with instance.database.read() as db:
        return libraries.all_libraries(db)


def overview(instance: Instance, library_id: str) -> Overview:
    with instance.database.read() as db:
        main_list = lists.main_list(db, library_id)
        if main_list is None:
            raise NotFoundError(_DELETED)
        return Overview(
            libraries.get_report(db, library_id),
            main_list,
            editions.last_edition(db, main_list.id),
            watches.get_watch(db, library_id),
        )
