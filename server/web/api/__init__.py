"""The JSON API."""

from server.web.api import schemas
from server.web.api.routes import blueprint

__all__ = ["blueprint", "schemas"]
