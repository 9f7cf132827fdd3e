"""The instance that serves the current request."""

from flask import current_app

from server.services.instance import Instance

INSTANCE = "bibscout"


def instance() -> Instance:
    found: Instance = current_app.extensions[INSTANCE]
    return found
