"""Connecting a library to a Zotero account."""

from apiflask import APIBlueprint

blueprint = APIBlueprint("zotero", __name__, enable_openapi=False)
