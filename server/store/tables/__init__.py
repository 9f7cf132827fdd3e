"""The schema. A change here needs a migration, and `database.REVISION` set to it."""

from server.store.tables import catalog, libraries, lists, look_ups, recipients, zotero
from server.store.tables.base import metadata

__all__ = ["catalog", "libraries", "lists", "look_ups", "metadata", "recipients", "zotero"]
