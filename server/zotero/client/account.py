"""A library on zotero.org, read whole for a command that stores nothing."""

from server.settings import Settings
from server.zotero.client.contents import Contents, contents_of
from server.zotero.client.items import paper_of
from server.zotero.client.web_api import WebApi


def read_account(settings: Settings, key: str) -> Contents:
    """The first library that the key may read, which is the personal one if it may read that."""
    with WebApi(settings, key.strip()) as api:
        prefix = api.libraries()[0].prefix
        version = api.version_after(prefix, 0) or 0
        items = [item for page in api.changed_items(prefix, 0, version, 0) for item in page.items]
        collections = api.collections(prefix, version)
    import_keys = {item.key for item in items if item.is_import}
    return contents_of(filter(None, map(paper_of, items)), collections, import_keys)
