"""The catalogue's sources for the operator, and a library's choice of them for its owner."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from apiflask import Schema
from apiflask.fields import Boolean, DateTime, Integer, List, Nested, String
from flask import abort, request

from server.services import source_choice
from server.services import sources as source_service
from server.services.sources import SourceStatus, source_names
from server.store.libraries import StoredLibrary
from server.web.api.common import Json, View, blueprint, owner_route
from server.web.api.requests import about
from server.web.context import instance
from server.web.security import is_operator, require_source_manager


class NewSource(Schema):
    name = String(required=True, metadata=about("A source's name, a journal's, or a URL."))


class Source(Schema):
    id = Integer()
    name = String()
    papers = Integer()
    loading = Boolean(metadata=about("Whether a fetch was asked for and has not ended."))
    disallowed = Boolean(metadata=about("Whether robots.txt stops its scheduled fetches."))
    alternative = String(metadata=about("If so, a source to add for the same papers."))
    succeeded_at = DateTime(allow_none=True)
    next_due_at = DateTime()
    problem = String(metadata=about("What the last fetch missed, if anything."))


class QueuedSource(Source):
    """APIFlask would put a schema that is both nested and a reply in the document twice."""


class Sources(Schema):
    items = List(Nested(Source))


class SourceChoice(Schema):
    chosen = List(String(), required=True, metadata=about("Names. Empty for every source."))


class Suggestion(Schema):
    source = String()
    reason = String()


class LibrarySources(SourceChoice):
    suggested = List(Nested(Suggestion))


def _operator_route(method: str, path: str = "") -> Callable[[View], View]:
    def register(view: View) -> View:
        @wraps(view)
        def guarded(**arguments: Any) -> Any:
            require_source_manager()
            # These routes need no token, so any site open in the operator's browser could post.
            if "Origin" in request.headers:
                abort(403, "A web page cannot change the sources; use the Sources page.")
            return view(**arguments)

        return blueprint.route(f"/sources{path}", methods=[method])(guarded)

    return register


@_operator_route("GET")
@blueprint.output(Sources)
def get_sources() -> Json:
    """The catalogue's sources, for the operator"""
    return {"items": source_service.source_statuses(instance())}


@_operator_route("POST")
@blueprint.input(NewSource, arg_name="source")
@blueprint.output(QueuedSource, status_code=202)
def add_source(source: Json) -> SourceStatus:
    """Add a source, which then loads"""
    return source_service.queue_source(instance(), source["name"], is_operator=is_operator())


@_operator_route("POST", "/<int:source_id>/refresh")
@blueprint.output(QueuedSource, status_code=202)
def refresh_source(source_id: int) -> SourceStatus:
    """Fetch a source now"""
    return source_service.refresh_source(instance(), source_id, is_operator=is_operator())


@_operator_route("DELETE", "/<int:source_id>")
@blueprint.output({}, status_code=204)
def remove_source(source_id: int) -> str:
    """Remove a source"""
    source_service.remove_source(instance(), source_id, is_operator=is_operator())
    return ""


@owner_route("GET", "/sources")
@blueprint.output(LibrarySources)
def get_library_sources(library: StoredLibrary) -> Json:
    """The sources that a library is limited to, and those that its entries suggest"""
    return _library_sources(library)


@owner_route("PUT", "/sources")
@blueprint.input(SourceChoice, arg_name="choice")
@blueprint.output(LibrarySources)
def choose_sources(library: StoredLibrary, choice: Json) -> Json:
    """Limit a library's lists to some sources"""
    return _library_sources(source_choice.choose_sources(instance(), library.id, choice["chosen"]))


def _library_sources(library: StoredLibrary) -> Json:
    names = source_names(instance())
    return {
        "chosen": [name for number, name in names.items() if number in library.source_ids],
        "suggested": source_choice.suggested_sources(instance(), library),
    }
