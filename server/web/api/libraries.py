"""Libraries and their versions."""

from apiflask import FileSchema
from flask import Response, request, url_for

from server.services import libraries, lists, versions
from server.services.imports import without_imports
from server.services.sources import catalog_status
from server.store.libraries import StoredLibrary, require_library
from server.store.versions import Change
from server.web.api import replies, requests
from server.web.api.common import Json, blueprint, owner_route
from server.web.context import instance, links
from server.web.security import Guard, guard
from server.web.uploads import data_download, upload


def owner_link() -> str:
    """The link of the token that the request came with."""
    return links().owner((request.authorization and request.authorization.token) or "")


def _describe(library: StoredLibrary, page: str) -> Json:
    overview = libraries.overview(instance(), library.id)
    main = lists.get_list(instance(), library.id).stored
    problems = list(overview.problems)
    if overview.pending and overview.pending.is_from_origin:
        problems.append(f"{overview.pending.reason}; confirm or discard it on the Library page.")

    def link(endpoint: str) -> str:
        return url_for(endpoint, library_id=library.id, _external=True)

    return {
        "id": library.id,
        "name": library.name,
        "updated_at": library.updated_at,
        "next_edition_at": main.next_due_at,
        "problems": problems + catalog_status(instance()).problems,
        "origin": overview.origin and overview.origin.name.lower(),
        "pending": overview.pending and overview.pending.reason,
        "report": overview.report,
        "change": overview.change and _change_json(overview.change),
        "links": {
            "page": page,
            "library": link(".get_library"),
            "recommendations": link(".get_recommendations"),
            "bibtex": link(".get_export"),
            "rss": links().feed(main.feed_token, "rss"),
            "atom": links().feed(main.feed_token, "atom"),
        },
    }


def _change_json(change: Change) -> Json:
    return vars(change.difference) | {"id": change.id, "replaced_at": change.replaced_at}


def _replaced(library_id: str, change: Change | None) -> Json:
    with instance().database.read() as db:
        library = require_library(db, library_id)
    return _describe(library, owner_link()) | {"change": change and _change_json(change)}


def _created(entries: libraries.Upload) -> Json:
    library, token = libraries.create_library(instance(), entries)
    return _describe(library, links().owner(token)) | {"token": token}


@blueprint.post("/libraries")
@blueprint.input(requests.FirstUpload, location="files", arg_name="_upload")
@blueprint.output(replies.NewLibrary, status_code=201)
@guard(Guard.CREATES_LIBRARY | Guard.TAKES_FILES)
def create_library(_upload: Json) -> Json:
    """Make a library from files, pasted text or topics"""
    return _created(upload())


@blueprint.post("/libraries/sample")
@blueprint.output(replies.NewLibrary, status_code=201)
@guard(Guard.CREATES_LIBRARY)
def create_sample_library() -> Json:
    """Make a library from the invented sample"""
    return _created(libraries.from_sample())


@owner_route("GET")
@blueprint.output(replies.Library)
def get_library(library: StoredLibrary) -> Json:
    """A library's report and links"""
    return _describe(library, owner_link())


@owner_route("PUT")
@blueprint.input(requests.Replacement, location="files", arg_name="form")
@blueprint.output(replies.Library)
@guard(Guard.TAKES_FILES)
def replace_library(library: StoredLibrary, form: Json) -> Json:
    """Replace its entries, and keep all else"""
    sent = upload()
    if form["plugin"] is None:
        change = libraries.replace_library(
            instance(), library.id, sent, is_confirmed=form["confirm"]
        )
        return _replaced(library.id, change)
    own = libraries.Upload(sent.name, without_imports(instance(), library.id, sent.content))
    with versions.changing(instance(), library.id) as editor:
        if form["plugin"] == "connect":
            change = editor.connect_plugin(own.version, is_confirmed=form["confirm"])
        else:
            change = editor.follow_plugin(own.version)
    return _replaced(library.id, change)


@owner_route("POST", "/entries")
@blueprint.input(requests.Upload, location="files", arg_name="_upload")
@blueprint.output(replies.Library)
@guard(Guard.TAKES_FILES)
def add_entries(library: StoredLibrary, _upload: Json) -> Json:
    """Add the entries that it lacks"""
    return _replaced(library.id, libraries.add_entries(instance(), library.id, upload()))


@owner_route("POST", "/undo")
@blueprint.input(requests.UndoQuery, location="query", arg_name="query")
@blueprint.output(replies.Library)
def undo_replacement(library: StoredLibrary, query: Json) -> Json:
    """Undo the last replacement of its entries"""
    with versions.changing(instance(), library.id) as editor:
        change = editor.undo(query["change"])
    return _replaced(library.id, change)


@owner_route("GET", "/versions")
@blueprint.output(replies.Versions)
def get_versions(library: StoredLibrary) -> Json:
    """Its earlier versions, the latest first"""
    return {"items": versions.list_changes(instance(), library.id)}


@owner_route("POST", "/versions/<version_id>/restore")
@blueprint.output(replies.Library)
def restore_version(library: StoredLibrary, version_id: str) -> Json:
    """Go back to an earlier version"""
    with versions.changing(instance(), library.id) as editor:
        change = editor.go_back(version_id)
    return _replaced(library.id, change)


@owner_route("DELETE")
@blueprint.output({}, status_code=204)
def delete_library(library: StoredLibrary) -> str:
    """Delete a library and all that belongs to it"""
    libraries.delete_library(instance(), library.id)
    return ""


@owner_route("GET", "/data")
@blueprint.output(FileSchema(), content_type="application/zip")
def get_data(library: StoredLibrary) -> Response:
    """All that is stored of a library"""
    return data_download(library)
