"""The JSON API. Importing a module adds its routes to the one blueprint."""

from server.web.api import (
    libraries,
    lists,
    overview,
    papers,
    plan,
    replies,
    shares,
    sources,
    targets,
    writing,
)
from server.web.api.common import blueprint

__all__ = [
    "blueprint",
    "libraries",
    "lists",
    "overview",
    "papers",
    "plan",
    "replies",
    "shares",
    "sources",
    "targets",
    "writing",
]
