"""The LIBRARY arguments: files, or Zotero."""

from collections.abc import Sequence
from pathlib import Path

from recommender.errors import BibscoutError
from recommender.reading.library import Library, read_library
from server.instance import Instance
from server.services.watching import check_files, watch_files
from server.settings import load_settings
from server.zotero.client.account import read_account
from server.zotero.client.contents import collection_named
from server.zotero.client.desktop import read_desktop_or_copy
from server.zotero.sync.desktop import check_desktop, follow_desktop

_ZOTERO = "zotero:"


def read_libraries(arguments: Sequence[str]) -> tuple[Library, str | None]:
    """The whole library, and the group that sets the profile if a collection is named."""
    if (collection := _zotero_collection(arguments)) is None:
        return read_library(*arguments), None
    settings = load_settings()
    if settings.zotero_key:
        contents = read_account(settings, settings.zotero_key.get_secret_value())
    else:
        contents = read_desktop_or_copy(settings)
    group = collection_named(contents.collections, collection).group if collection else None
    return contents.library, group


def check_libraries(instance: Instance, arguments: Sequence[str]) -> None:
    """Raise now what `follow_libraries` would, so that a failed start stores nothing."""
    if (collection := _zotero_collection(arguments)) is None:
        check_files(instance, list(map(Path, arguments)))
    else:
        check_desktop(instance, collection)


def follow_libraries(instance: Instance, arguments: Sequence[str]) -> str:
    """The id of the stored library that follows them."""
    if (collection := _zotero_collection(arguments)) is None:
        return watch_files(instance, list(map(Path, arguments)))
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
