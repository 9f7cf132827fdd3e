"""The instance and the links of the current request."""

from flask import current_app, request

from server.instance import Instance
from server.services.links import Links

INSTANCE = "bibscout"


def instance() -> Instance:
    found: Instance = current_app.extensions[INSTANCE]
    return found


def links() -> Links:
    return Links(request.root_url.rstrip("/"))
