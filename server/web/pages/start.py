"""The start page, and the ways into a library."""

from flask import abort, render_template, request
from flask.typing import ResponseReturnValue

from recommender.errors import BibscoutError
from server.services import libraries
from server.services.sources import catalog_status
from server.services.tokens import library_of
from server.services.versions import is_placeholder
from server.web import access, security
from server.web.context import instance
from server.web.errors import status_of
from server.web.pages.common import blueprint, see
from server.web.security import Guard, guard
from server.web.uploads import look_up_progress, upload


@blueprint.get("/")
def home(problem: str = "") -> str:
    return render_template(
        "home.html",
        libraries=access.owned_libraries(),
        catalog=catalog_status(instance()),
        settings=instance().settings,
        is_invited=security.is_invited(),
        problem=problem,
    )


@blueprint.post("/invite")
@guard(Guard.COSTLY)
def accept_invite() -> ResponseReturnValue:
    if not security.accept_invite(request.form.get("invite", "")):
        return home("That is not the invite code; ask whoever runs this service for it."), 403
    return see(".home")


@blueprint.post("/libraries")
@guard(Guard.CREATES_LIBRARY | Guard.TAKES_FILES)
def create() -> ResponseReturnValue:
    try:
        return _welcome(libraries.from_sample() if "sample" in request.form else upload())
    except BibscoutError as error:
        return home(str(error)), status_of(error)  # with what was typed or pasted still in it


def _welcome(entries: libraries.Upload) -> ResponseReturnValue:
    library, token = libraries.create_library(instance(), entries, request.form.get("zone", ""))
    access.remember(library, token)
    # Typed topics have said what is wanted already, and the sample is only for looking.
    return see(".library" if is_placeholder(library) else ".welcome", library_id=library.id)


@blueprint.get("/progress")
def progress() -> dict[str, str]:
    """How far the look-ups of a form have come."""
    return {"text": look_up_progress(request.args.get("key", ""))}


@blueprint.get("/open/<token>")
def open_(token: str) -> ResponseReturnValue:
    """Store the token in the cookie and redirect, which keeps it out of the address bar."""
    library = library_of(instance(), token)
    if library is None:
        abort(
            404,
            "This link opens no library: it is incomplete, or the library has been deleted. "
            "“bibscout open” prints the links on the machine where bibscout runs.",
        )
    access.remember(library, token)
    endpoint = ".selection" if request.args.get("show") == "selection" else ".library"
    return see(endpoint, library_id=library.id)
