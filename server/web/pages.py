"""The pages."""

from apiflask import APIBlueprint
from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from recommender.errors import UnknownInterestError
from recommender.export.choices import DEFAULT_TOP, FORMATS
from recommender.ranking.ranking import LITTLE_FITS
from server.services import libraries
from server.services.recommendations import recommendations
from server.services.sources import catalog_status
from server.services.tokens import library_of
from server.store.libraries import StoredLibrary
from server.web import access
from server.web.context import instance
from server.web.public import feed_url
from server.web.transfers import export_response, uploaded_files

blueprint = APIBlueprint("pages", __name__, enable_openapi=False)


@blueprint.get("/")
def home() -> str:
    return render_template(
        "home.html",
        libraries=access.owned_libraries(),
        catalog=catalog_status(instance()),
        settings=instance().settings,
    )


@blueprint.post("/libraries")
def create() -> ResponseReturnValue:
    return _enter(*libraries.import_library(instance(), uploaded_files()))


@blueprint.post("/libraries/sample")
def create_sample() -> ResponseReturnValue:
    return _enter(*libraries.import_sample_library(instance()))


@blueprint.get("/open/<token>")
def open_(token: str) -> ResponseReturnValue:
    """Trades the owner link for a cookie, which keeps the token out of the address bar."""
    owned = library_of(instance(), token)
    if owned is None:
        abort(
            404,
            "This link opens no library: it is incomplete, or the library has been deleted. "
            "“bibscout open” prints the links on the machine where bibscout runs.",
        )
    return _enter(owned, token)


def _enter(owned: StoredLibrary, token: str) -> ResponseReturnValue:
    access.remember(owned, token)
    return redirect(url_for(".library", library_id=owned.id), 303)


@blueprint.get("/libraries/<library_id>")
def library(library_id: str) -> ResponseReturnValue:
    owned = access.owned_library(library_id)
    interest, number = request.args.get("interest"), request.args.get("page", 1, type=int)
    try:
        page = recommendations(instance(), owned, interest, max(number, 1))
    except UnknownInterestError:
        flash("That interest is no longer among your library's, so here are all the papers.")
        return redirect(url_for(".library", library_id=library_id))
    if page.number > page.pages:
        return redirect(
            url_for(".library", library_id=library_id, interest=interest, page=page.pages)
        )
    overview = libraries.overview(instance(), library_id)
    return render_template(
        "library.html",
        library=owned,
        page=page,
        overview=overview,
        catalog=catalog_status(instance()),
        settings=instance().settings,
        rss_url=feed_url(overview.main_list.feed_token, "rss"),
        atom_url=feed_url(overview.main_list.feed_token, "atom"),
        owner_url=url_for(".open_", token=access.owner_token(owned), _external=True),
        little_fits=LITTLE_FITS,
        formats=FORMATS,
        default_top=DEFAULT_TOP,
    )


@blueprint.get("/libraries/<library_id>/export")
def export(library_id: str) -> ResponseReturnValue:
    return export_response(access.owned_library(library_id))


@blueprint.post("/libraries/<library_id>/file")
def replace(library_id: str) -> ResponseReturnValue:
    libraries.replace_library(instance(), access.owned_library(library_id).id, uploaded_files())
    flash("Your library is updated. The feed's address is the same.")
    return redirect(url_for(".library", library_id=library_id), 303)


@blueprint.route("/libraries/<library_id>/delete", methods=["GET", "POST"])
def delete(library_id: str) -> ResponseReturnValue:
    owned = access.owned_library(library_id)
    if request.method != "POST":
        return render_template("delete.html", library=owned)
    libraries.delete_library(instance(), owned.id)
    access.forget(owned)
    flash("The library, its feed and its links are deleted.")
    return redirect(url_for(".home"), 303)
