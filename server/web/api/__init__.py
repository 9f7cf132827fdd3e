"""The JSON API. Importing a module adds its routes to the one blueprint."""

from server.web.api import (
    inbox,
    interests,
    libraries,
    lists,
    overview,
    papers,
    plan,
    recipients,
    replies,
    shares,
    sources,
    writing,
)
from server.web.api.common import blueprint

__all__ = [
    "blueprint",
    "inbox",
    "interests",
    "libraries",
    "lists",
    "overview",
    "papers",
    "plan",
    "recipients",
    "replies",
    "shares",
    "sources",
    "writing",
]
