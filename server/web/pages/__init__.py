"""The pages. Importing a module adds its routes to the one blueprint."""

from server.web.pages import (
    library,
    list_form,
    lists,
    overview,
    plan,
    reading,
    search,
    shares,
    start,
    targets,
    writing,
)
from server.web.pages.common import blueprint

__all__ = [
    "blueprint",
    "library",
    "list_form",
    "lists",
    "overview",
    "plan",
    "reading",
    "search",
    "shares",
    "start",
    "targets",
    "writing",
]
