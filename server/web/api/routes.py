"""/api/v1"""

from typing import Any, cast

from apiflask import APIBlueprint, FileSchema, HTTPTokenAuth
from flask import Response, abort, url_for

from server.services import libraries
from server.services.recommendations import interests_of, recommendations
from server.services.sources import catalog_status
from server.services.tokens import library_of
from server.store.libraries import StoredLibrary
from server.web.api import schemas
from server.web.context import instance
from server.web.public import feed_url
from server.web.transfers import export_response, uploaded_files

blueprint = APIBlueprint("api", __name__, url_prefix="/api/v1", tag="Libraries")
auth = HTTPTokenAuth()

Json = dict[str, Any]


def _owner(token: str) -> tuple[StoredLibrary, str] | None:
    library = library_of(instance(), token or "")
    return (library, token) if library else None


auth.verify_token(_owner)


def _owned(library_id: str) -> tuple[StoredLibrary, str]:
    library, token = cast(tuple[StoredLibrary, str], auth.current_user)
    if library.id != library_id:
        abort(404, "This token opens no library with that id; use the links that came with it.")
    return library, token


def _describe(library: StoredLibrary, token: str) -> Json:
    overview = libraries.overview(instance(), library.id)
    file_problems = [overview.watch.problem] if overview.watch and overview.watch.problem else []

    def link(endpoint: str) -> str:
        return url_for(endpoint, library_id=library.id, _external=True)

    return {
        "id": library.id,
        "name": library.name,
        "token": token,
        "updated_at": library.updated_at,
        "next_edition_at": overview.main_list.next_due_at,
        "problems": file_problems + catalog_status(instance()).problems,
        "report": overview.report,
        "links": {
            "page": url_for("pages.open_", token=token, _external=True),
            "library": link(".get_library"),
            "recommendations": link(".get_recommendations"),
            "bibtex": link(".get_export"),
            "rss": feed_url(overview.main_list.feed_token, "rss"),
            "atom": feed_url(overview.main_list.feed_token, "atom"),
        },
    }


@blueprint.post("/libraries")
@blueprint.input(schemas.Upload, location="files", arg_name="_upload")
@blueprint.output(schemas.NewLibrary, status_code=201)
def create_library(_upload: Json) -> Json:
    """Upload a library"""
    return _describe(*libraries.import_library(instance(), uploaded_files()))


@blueprint.post("/libraries/sample")
@blueprint.output(schemas.NewLibrary, status_code=201)
def create_sample_library() -> Json:
    """Make a library from the invented sample"""
    return _describe(*libraries.import_sample_library(instance()))


@blueprint.get("/libraries/<library_id>")
@blueprint.auth_required(auth)
@blueprint.output(schemas.Library)
def get_library(library_id: str) -> Json:
    """A library's report and links"""
    return _describe(*_owned(library_id))


@blueprint.put("/libraries/<library_id>")
@blueprint.auth_required(auth)
@blueprint.input(schemas.Upload, location="files", arg_name="_upload")
@blueprint.output(schemas.Library)
def replace_library(library_id: str, _upload: Json) -> Json:
    """Upload a newer file, and keep the links"""
    library, token = _owned(library_id)
    return _describe(libraries.replace_library(instance(), library.id, uploaded_files()), token)


@blueprint.delete("/libraries/<library_id>")
@blueprint.auth_required(auth)
@blueprint.output({}, status_code=204)
def delete_library(library_id: str) -> str:
    """Delete a library, its feed and its tokens"""
    libraries.delete_library(instance(), _owned(library_id)[0].id)
    return ""


@blueprint.get("/libraries/<library_id>/recommendations")
@blueprint.auth_required(auth)
@blueprint.input(schemas.PageQuery, location="query", arg_name="query")
@blueprint.output(schemas.Recommendations)
def get_recommendations(library_id: str, query: Json) -> Json:
    """Ranked papers, best first"""
    library, _ = _owned(library_id)
    page = recommendations(instance(), library, query["interest"], query["page"], query["per_page"])
    following = url_for(
        ".get_recommendations",
        library_id=library_id,
        interest=query["interest"],
        page=page.number + 1,
        per_page=query["per_page"],
        _external=True,
    )
    return query | {
        "items": [hit.as_json() | {"id": hit.paper.id} for hit in page.hits],
        "total": len(page.ranking),
        "owned": page.ranking.owned,
        "little_fits": page.ranking.little_fits,
        "sample": page.is_sample,
        "next": following if page.number < page.pages else None,
    }


@blueprint.get("/libraries/<library_id>/interests")
@blueprint.auth_required(auth)
@blueprint.output(schemas.Interests)
def get_interests(library_id: str) -> Json:
    """A library's groups and topics"""
    return {"items": [one.as_json() for one in interests_of(instance(), _owned(library_id)[0])]}


@blueprint.get("/libraries/<library_id>/export")
@blueprint.auth_required(auth)
@blueprint.input(schemas.ExportQuery, location="query", arg_name="_query")
@blueprint.output(FileSchema(), content_type="*/*")
def get_export(library_id: str, _query: Json) -> Response:
    """Ranked papers as a file"""
    return export_response(_owned(library_id)[0])
