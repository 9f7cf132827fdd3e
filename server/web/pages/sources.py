"""The Sources page: their status for anyone, a library's choice, and the operator's forms."""

from apiflask import APIBlueprint
from flask import abort, flash, g, render_template, request
from flask.typing import ResponseReturnValue

from recommender.errors import BibscoutError
from seeds.sources import SOURCES, source_for
from server.services import source_choice
from server.services import sources as source_service
from server.services.refreshing import stored_sources
from server.services.sources import SourceStatus, catalog_status, source_names
from server.store.libraries import StoredLibrary
from server.web import access
from server.web.context import instance
from server.web.errors import status_of
from server.web.pages.common import see
from server.web.security import is_operator, may_manage_sources, require_source_manager

blueprint = APIBlueprint("status", __name__, enable_openapi=False)


@blueprint.before_request
def _load_library() -> None:
    """Use the library in the query, or else the browser's latest, if the browser owns it."""
    wanted = request.args.get("library")
    g.library = next((own for own in access.owned_libraries() if wanted in {None, own.id}), None)


@blueprint.get("/sources")
def sources(problem: str = "") -> str:
    library: StoredLibrary | None = g.library
    stored = [source.name for source in stored_sources(instance())]
    kinds = [kind for kind in SOURCES if not kind.is_local]
    offered = (name for kind in kinds for name in kind.suggestions(instance().now().year))
    return render_template(
        "sources.html",
        catalog=catalog_status(instance()),
        sources=source_service.source_statuses(instance()),
        suggestions=source_choice.suggested_sources(instance(), library) if library else [],
        credits=sorted({source_for(name).credit for name in stored} - {""}),
        may_manage=may_manage_sources(),
        is_operator=is_operator(),
        kinds=kinds,
        completions=[name for name in offered if name not in stored],
        problem=problem,
    )


@blueprint.post("/sources")
def add_source() -> ResponseReturnValue:
    require_source_manager()
    try:
        added = source_service.add_source(
            instance(), request.form["source"], is_operator=is_operator()
        )
    except BibscoutError as error:
        return sources(str(error)), status_of(error)
    if g.library:
        source_choice.include_source(instance(), g.library.id, added.id)
    flash(_outcome(added))
    return _back(f"source-{added.id}")


def _outcome(source: SourceStatus) -> str:
    if source.loading:
        return f"“{source.name}” is loading."
    if not source.succeeded_at:
        return f"“{source.name}” cannot be reached just now. bibscout goes on trying."
    added = (
        f"Added “{source.name}”, with {source.papers:,} paper{'' if source.papers == 1 else 's'}."
    )
    if source.disallowed:
        return f"{added} Its site forbids fetching it on schedule, so no new ones will arrive."
    return added


@blueprint.post("/sources/<int:source_id>/refresh")
def refresh_source(source_id: int) -> ResponseReturnValue:
    require_source_manager()
    source_service.refresh_source(instance(), source_id, is_operator=is_operator())
    return _back(f"source-{source_id}")


@blueprint.post("/sources/<int:source_id>/remove")
def remove_source(source_id: int) -> ResponseReturnValue:
    require_source_manager()
    source_service.remove_source(instance(), source_id, is_operator=is_operator())
    flash("The source is removed. A list that drew only on it now draws on every source.")
    return _back()


@blueprint.post("/sources/choice")
def choose_sources() -> ResponseReturnValue:
    if not (g.library and "library" in request.args):
        abort(404, "This browser does not hold that library; open its owner link.")
    names = source_names(instance())  # the form has ids, as a feed's name changes when it loads
    chosen = [names.get(source_id, "") for source_id in request.form.getlist("chosen", type=int)]
    source_choice.choose_sources(instance(), g.library.id, chosen)
    flash(f"Your lists now draw on {'the ticked sources' if chosen else 'every source'}.")
    return _back()


def _back(anchor: str | None = None) -> ResponseReturnValue:
    return see("status.sources", library=request.args.get("library"), _anchor=anchor)
