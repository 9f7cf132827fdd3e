"""The library's own page: its report, its interests, and updating or deleting it."""

from flask import flash, render_template, request
from flask.typing import ResponseReturnValue

from recommender.errors import BibscoutError
from server.services import interests, libraries
from server.store.libraries import StoredLibrary
from server.web import access
from server.web.context import instance
from server.web.errors import status_of
from server.web.pages.common import OWNED, blueprint, see
from server.web.transfers import takeout_download, upload


@blueprint.get(f"{OWNED}/about")
def about(library: StoredLibrary, problem: str = "") -> str:
    return render_template(
        "library.html",
        overview=libraries.overview(instance(), library.id),
        portraits=interests.portraits(instance(), library),
        settings=instance().settings,
        owner_url=access.owner_url(library),
        problem=problem,
    )


@blueprint.post(f"{OWNED}/interests")
def change_interest(library: StoredLibrary) -> ResponseReturnValue:
    form = request.form
    muted = form["muted"] == "yes" if "muted" in form else None
    try:
        interests.change_interest(
            instance(), library, form.get("interest", ""), name=form.get("name"), muted=muted
        )
    except BibscoutError as error:
        return about(library, str(error)), status_of(error)
    return see(".about", _anchor=f"interest-{form.get('place', 1, type=int)}")


@blueprint.post(f"{OWNED}/file")
def replace(library: StoredLibrary) -> ResponseReturnValue:
    try:
        libraries.replace_library(instance(), library.id, upload())
    except BibscoutError as error:
        return about(library, str(error)), status_of(error)
    flash("Your library is updated. Your marks, lists and feed addresses are the same.")
    return see(".library")


@blueprint.get(f"{OWNED}/data")
def download_data(library: StoredLibrary) -> ResponseReturnValue:
    return takeout_download(library)


@blueprint.route(f"{OWNED}/delete", methods=["GET", "POST"])
def delete(library: StoredLibrary) -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("delete.html")
    libraries.delete_library(instance(), library.id)
    access.forget(library)
    flash("The library, its marks, its feeds and its links are deleted.")
    return see(".home")
