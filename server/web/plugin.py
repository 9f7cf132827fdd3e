"""The Zotero plugin: its download, and the string that connects it."""

from apiflask import APIBlueprint

blueprint = APIBlueprint("plugin", __name__, enable_openapi=False)
