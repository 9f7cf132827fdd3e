"""The pages. Importing a module adds its routes to the one blueprint."""

from server.web.pages import (
    follow,
    interests,
    library,
    list_form,
    lists,
    overview,
    plan,
    reading,
    search,
    start,
    writing,
)
from server.web.pages.common import blueprint

__all__ = [
    "blueprint",
    "follow",
    "interests",
    "library",
    "list_form",
    "lists",
    "overview",
    "plan",
    "reading",
    "search",
    "start",
    "writing",
]
