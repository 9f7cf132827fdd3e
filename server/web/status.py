"""The status of the sources."""

from apiflask import APIBlueprint

blueprint = APIBlueprint("status", __name__, enable_openapi=False)
