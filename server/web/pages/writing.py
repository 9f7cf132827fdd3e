"""Related work and published preprints. Results answer their form, since no file is kept."""

from flask import render_template, request
from flask.typing import ResponseReturnValue

from recommender.errors import BibscoutError
from recommender.export.choices import DEFAULT_TOP
from recommender.writing.bib_update import Update
from recommender.writing.published_fields import new_entry
from server.services.writing import published_preprints, related_cards, update_upload
from server.store.libraries import StoredLibrary
from server.web.context import instance
from server.web.errors import status_of
from server.web.exports import chosen_export
from server.web.pages.common import OWNED, blueprint
from server.web.rendering.updated_files import update_download
from server.web.security import Guard, guard
from server.web.uploads import uploaded_draft, uploaded_files


@blueprint.route(f"{OWNED}/related", methods=["GET", "POST"])
@guard(Guard.TAKES_FILES)
def related(library: StoredLibrary) -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("related.html")
    try:
        found = related_cards(instance(), library, uploaded_draft(), DEFAULT_TOP)
    except BibscoutError as error:
        return render_template("related.html", problem=error), status_of(error)
    return render_template("related.html", found=found)


@blueprint.get(f"{OWNED}/related/export")
def export_related(library: StoredLibrary) -> ResponseReturnValue:
    return chosen_export(library)


blueprint.add_app_template_filter(new_entry)


@blueprint.get(f"{OWNED}/published")
def published(library: StoredLibrary, problem: str = "", update: Update | None = None) -> str:
    return render_template(
        "published.html",
        matches=update.matches if update else published_preprints(instance(), library),
        update=update,
        settings=instance().settings,
        problem=problem,
    )


@blueprint.post(f"{OWNED}/published")
@guard(Guard.TAKES_FILES)
def update_bib(library: StoredLibrary) -> ResponseReturnValue:
    try:
        update = update_upload(instance(), uploaded_files(), request.form.getlist("accept"))
    except BibscoutError as error:
        return published(library, str(error)), status_of(error)
    if "diff" in request.form or not update.matches.sure:
        return published(library, update=update)
    return update_download(update, "bibtex")
