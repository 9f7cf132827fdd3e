"""The LIBRARY arguments: files, folders, links, ids, a name, or Zotero."""

import logging
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from recommender.errors import BibscoutError
from recommender.paper import Paper
from recommender.reading.library import Library, library_from, parse_files
from seeds.look_up import person_in
from server.instance import Instance
from server.services.imports import record_export
from server.services.look_ups import RememberedLookUps, load_arguments
from server.services.watching import check_files, watch_files
from server.settings import load_settings
from server.zotero.items import collection_named
from server.zotero.reading import read_account, read_desktop_or_copy
from server.zotero.sync import check_desktop, follow_desktop, own_contents

_log = logging.getLogger(__name__)

_ZOTERO = "zotero:"

CatalogLoader = Callable[[], Sequence[Paper]]


def read_libraries(
    arguments: Sequence[str], load_catalog: CatalogLoader | None = None
) -> tuple[Library, str | None]:
    """The whole library, and the group that sets the profile if a collection is named.

    Links and ids are sought in the catalogue first, which is the stored one by default.
    """
    if (collection := _zotero_collection(arguments)) is None:
        return _read_files(arguments, load_catalog), None
    settings = load_settings()
    if settings.zotero_key:
        contents = read_account(settings, settings.zotero_key.get_secret_value())
    else:
        contents = read_desktop_or_copy(settings)
    instance = Instance(settings)
    with closing(instance.database):
        contents = own_contents(instance, contents)
    group = collection_named(contents.collections, collection).group if collection else None
    return contents.library, group


def record_for_zotero(arguments: Sequence[str], papers: Sequence[Paper]) -> None:
    """Note recommendations that were exported for “zotero:”, which may come back as an import."""
    if any(map(is_zotero, arguments)):
        instance = Instance(load_settings())
        with closing(instance.database):
            record_export(instance, None, papers)


def _read_files(arguments: Sequence[str], load_catalog: CatalogLoader | None) -> Library:
    """The database is opened only if there is something to look up."""
    if any(map(_may_be_name, arguments)):
        with _look_ups(load_catalog) as look_ups:
            return look_ups.library(
                parse_files(load_arguments(_without_names(look_ups, arguments)))
            )
    results = parse_files(load_arguments(arguments))
    if not any(result.references for result in results):
        return library_from(results)
    with _look_ups(load_catalog) as look_ups:
        return look_ups.library(results)


@contextmanager
def _look_ups(load_catalog: CatalogLoader | None) -> Iterator[RememberedLookUps]:
    instance = Instance(load_settings())
    with closing(instance.database):
        yield RememberedLookUps(instance, load_catalog=load_catalog)


def _may_be_name(argument: str) -> bool:
    is_path = os.path.exists(argument) or re.search(r"\.[a-z]{2,4}$", argument)  # noqa: PTH110
    return not is_path and person_in(argument) is not None


def _without_names(look_ups: RememberedLookUps, arguments: Sequence[str]) -> list[str]:
    changed = [look_ups.without_name(one) if _may_be_name(one) else one for one in arguments]
    for warning in look_ups.warnings:
        _log.warning("%s", warning)
    return changed


def check_libraries(instance: Instance, arguments: Sequence[str]) -> None:
    """Raise now what `follow_libraries` would, so that a failed start stores nothing."""
    if (collection := _zotero_collection(arguments)) is None:
        check_files(instance, _without_names(RememberedLookUps(instance), arguments))
    else:
        check_desktop(instance, collection)


def follow_libraries(instance: Instance, arguments: Sequence[str]) -> str:
    """The id of the stored library that follows them."""
    if (collection := _zotero_collection(arguments)) is None:
        return watch_files(instance, _without_names(RememberedLookUps(instance), arguments))
    return follow_desktop(instance, collection)


def is_zotero(argument: str) -> bool:
    return argument.startswith(_ZOTERO)


def _zotero_collection(arguments: Sequence[str]) -> str | None:
    """None for files, and empty for the whole Zotero library."""
    if not any(map(is_zotero, arguments)):
        return None
    if len(arguments) > 1:
        raise BibscoutError(
            "“zotero:” cannot be joined with another LIBRARY",
            "give it alone, in quotes if the collection's name has spaces",
        )
    return arguments[0].removeprefix(_ZOTERO).strip()
