"""Reading a Zotero library whole, without the database."""

import json
import logging
from dataclasses import asdict

from recommender.caching import write_cache
from recommender.paper import Paper
from recommender.reading.library import Library
from recommender.reading.result import Note
from server.settings import Settings
from server.store.zotero import Collection
from server.zotero.client import Connection, RefusedError, UnreachableError, WebApi, body_of
from server.zotero.items import ApiObject, Contents, contents_of, paper_of

_log = logging.getLogger(__name__)

_SECONDS = 180  # it is silent until the whole reply is ready


def read_desktop(settings: Settings) -> Contents:
    """Read the whole library: deletions are not listed, and before Zotero 10 nor are edits."""
    url = settings.zotero_local_url
    try:
        with Connection(f"{url}/api/users/0", offline=settings.offline, seconds=_SECONDS) as api:
            collections = body_of(api.request("GET", "/collections"), list[ApiObject])
            items = body_of(api.request("GET", "/items/top"), list[ApiObject])
    except UnreachableError:
        raise UnreachableError(
            f"Zotero does not answer at {url}", "start the desktop application"
        ) from None
    except RefusedError:
        raise RefusedError(
            "Zotero's local API is switched off",
            "in its Settings › Advanced, tick “Allow other applications on this computer to "
            "communicate with Zotero”",
        ) from None
    import_keys = {item.key for item in items if item.is_import}
    return contents_of(filter(None, map(paper_of, items)), collections, import_keys)


def read_desktop_or_copy(settings: Settings) -> Contents:
    """Read the library for a command, or the copy from last time if Zotero is closed."""
    path = settings.cache_dir / "zotero" / "desktop.json"
    try:
        contents = read_desktop(settings)
    except (UnreachableError, RefusedError) as error:
        try:
            contents = _from_json(path.read_bytes())
        except (OSError, ValueError, TypeError, KeyError):  # missing or damaged
            raise error from None
        _log.warning("%s. The library as it was last read is used.", error.cause)
    else:
        write_cache(path, _as_json(contents))
    return contents


def _as_json(contents: Contents) -> bytes:
    library = contents.library
    copy = library.report() | {
        "papers": [paper.to_record() for paper in library.papers],
        "citation_keys": sorted(library.citation_keys),
        "collections": list(map(asdict, contents.collections)),
    }
    return json.dumps(copy).encode()


def _from_json(data: bytes) -> Contents:
    copy = json.loads(data)
    notes = {
        kind: [Note(**stored) for stored in copy[kind]]
        for kind in ("merged", "repaired", "skipped")
    }
    library = Library(
        papers=list(map(Paper.from_record, copy["papers"])),
        citation_keys=frozenset(copy["citation_keys"]),
        cut_off=False,
        merged=notes["merged"],
        repaired=notes["repaired"],
        skipped=notes["skipped"],
    )
    return Contents(library, [Collection(**stored) for stored in copy["collections"]])


def read_account(settings: Settings, key: str) -> Contents:
    """The first library that the key may read, which is the personal one if it may read that."""
    with WebApi(settings, key.strip()) as api:
        prefix = api.libraries()[0].prefix
        version = api.version_after(prefix, 0) or 0
        items = [item for page in api.changed_items(prefix, 0, version, 0) for item in page.items]
        collections = api.collections(prefix, version)
    import_keys = {item.key for item in items if item.is_import}
    return contents_of(filter(None, map(paper_of, items)), collections, import_keys)
