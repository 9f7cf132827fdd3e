"""Related work and published preprints. Results answer their form, since no file is kept."""

from base64 import b64decode, b64encode

from flask import flash, render_template, request
from flask.typing import ResponseReturnValue

from recommender.errors import BibscoutError
from recommender.export.choices import DEFAULT_TOP
from recommender.reading.files import File
from recommender.text.cleaning import tidy
from recommender.writing.bib_update import Update
from recommender.writing.published_fields import new_entry
from server.services.writing import (
    look_up_preprints,
    published_preprints,
    related_cards,
    update_upload,
    venues_without_records,
)
from server.store.libraries import StoredLibrary
from server.web.context import instance
from server.web.errors import status_of
from server.web.exports import chosen_export, update_download
from server.web.pages.common import OWNED, blueprint, see
from server.web.security import Guard, guard, may_manage_sources
from server.web.uploads import look_ups_of_request, uploaded_draft, uploaded_files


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
    matches = update.matches if update else published_preprints(instance(), library)
    return render_template(
        "published.html",
        matches=matches,
        venues=venues_without_records(instance(), library, matches),
        may_add_sources=may_manage_sources(),
        update=update,
        carried=b64encode(update.file.data).decode() if update else "",
        settings=instance().settings,
        problem=problem,
    )


@blueprint.post(f"{OWNED}/published")
@guard(Guard.TAKES_FILES)
def update_bib(library: StoredLibrary) -> ResponseReturnValue:
    """A file with a doubtful match comes back only from the page that shows what is skipped."""
    form = request.form
    try:
        files = [_carried_file()] if "carried" in form else uploaded_files()
        update = update_upload(instance(), library, files, form.getlist("accept"))
    except BibscoutError as error:
        return published(library, str(error)), status_of(error)
    has_unseen_doubts = update.matches.doubtful and "carried" not in form
    if "diff" in form or has_unseen_doubts or not update.matches.sure:
        return published(library, update=update)
    return update_download(update, "bibtex")


def _carried_file() -> File:
    """The page of changes holds the file, since the service does not keep it."""
    try:
        return File(tidy(request.form["name"])[:100], b64decode(request.form["carried"]))
    except ValueError:
        raise BibscoutError("The file arrived damaged", "choose it again") from None


@blueprint.post(f"{OWNED}/published/look-up")
@guard(Guard.COSTLY)
def look_up_published(library: StoredLibrary) -> ResponseReturnValue:
    try:
        with look_ups_of_request() as look_ups:
            warnings = look_up_preprints(instance(), library, look_ups)
    except BibscoutError as error:
        return published(library, str(error)), status_of(error)
    for warning in warnings:
        flash(warning, "warning")
    if not warnings:
        flash("The look-up is done.")
    return see(".published")
