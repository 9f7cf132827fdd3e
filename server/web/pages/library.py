"""The library's own page: its report, its interests, and updating or deleting it."""

import contextlib

from flask import flash, get_flashed_messages, render_template, request, session
from flask.typing import ResponseReturnValue

from recommender.errors import BibscoutError
from server.errors import NotFoundError
from server.services import interests, libraries, versions
from server.services.writing import published_preprints
from server.store.libraries import StoredLibrary
from server.store.versions import Change
from server.web import access
from server.web.context import instance
from server.web.errors import status_of
from server.web.pages.common import OWNED, blueprint, network_links, see
from server.web.security import Guard, guard
from server.web.uploads import data_download, upload

_SEEN_CHANGES, _MOST_SEEN_CHANGES = "changes", 5
_DELETED = "deleted"


@blueprint.app_template_global()
def see_change(change: Change) -> bool:
    """Notes that this browser is shown a change. True the first time."""
    seen = session.get(_SEEN_CHANGES, [])
    if is_new := change.id not in seen:
        session[_SEEN_CHANGES] = [*seen, change.id][-_MOST_SEEN_CHANGES:]
    return is_new


@blueprint.get(f"{OWNED}/about")
def about(library: StoredLibrary, problem: str = "") -> str:
    network = network_links()
    return render_template(
        "library.html",
        overview=libraries.overview(instance(), library.id),
        summaries=interests.interest_summaries(instance(), library),
        matches=published_preprints(instance(), library),
        settings=instance().settings,
        owner_url=access.owner_url(library),
        phone_url=network and access.owner_url(library, network),
        phrases=interests.suggested_phrases(instance(), library),
        problem=problem,
    )


@blueprint.get(f"{OWNED}/interests")
@blueprint.get(f"{OWNED}/file")
@blueprint.get(f"{OWNED}/undo")
def reopen_form(library: StoredLibrary) -> ResponseReturnValue:
    """These addresses stay in the browser after one of the page's forms is refused."""
    return see(".about")


@blueprint.post(f"{OWNED}/file")
@guard(Guard.TAKES_FILES)
def update(library: StoredLibrary) -> ResponseReturnValue:
    """Add or Replace, as the button says. With neither, a file replaces and text adds."""
    form = request.form
    replaces = "replace" in form or "topics" in form or any(request.files.getlist("file"))
    apply = libraries.replace_library if replaces and "add" not in form else libraries.add_entries
    try:
        sent = upload()
        change = apply(instance(), library.id, sent)
    except versions.UnconfirmedError:
        return see(".confirm")
    except BibscoutError as error:
        return about(library, str(error)), status_of(error)
    if sent.is_typed and apply is libraries.add_entries:
        flash("That was read as subjects, not as papers, so each is now among your interests.")
    elif change is None:
        flash("Your library has these entries already, so none came or went.")
    return see(".library")


@blueprint.route(f"{OWNED}/confirm", methods=["GET", "POST"])
def confirm(library: StoredLibrary) -> ResponseReturnValue:
    if request.method != "POST":
        overview = libraries.overview(instance(), library.id)
        if overview.pending is None:
            return see(".about")
        return render_template("confirm.html", overview=overview)
    upload_id = request.form.get("upload", "")
    try:
        with versions.changing(instance(), library.id) as editor:
            if "discard" in request.form:
                editor.discard(upload_id)
            elif "add" in request.form:
                editor.add_instead(upload_id)
            else:
                editor.confirm(upload_id)
    except NotFoundError as error:
        flash(str(error), "warning")
        return see(".about")
    if "discard" in request.form:
        flash("Your library is kept as it was.")
        return see(".about")
    return see(".library")


@blueprint.post(f"{OWNED}/undo")
def undo(library: StoredLibrary) -> ResponseReturnValue:
    try:
        with versions.changing(instance(), library.id) as editor:
            editor.undo(request.form.get("change", ""))
    except NotFoundError as error:
        flash(str(error), "warning")
    return see(".about")


@blueprint.route(f"{OWNED}/versions", methods=["GET", "POST"])
def earlier_versions(library: StoredLibrary) -> ResponseReturnValue:
    if request.method != "POST":
        changes = versions.list_changes(instance(), library.id)
        return render_template("versions.html", changes=changes, kept_for=versions.KEPT_FOR)
    with versions.changing(instance(), library.id) as editor:
        change = editor.go_back(request.form.get("version", ""))
    if change is None:
        flash("Your library has the entries of that version.")
    return see(".about")


@blueprint.get(f"{OWNED}/data")
def download_data(library: StoredLibrary) -> ResponseReturnValue:
    return data_download(library)


@blueprint.get(f"{OWNED}/delete")
def delete(library: StoredLibrary) -> ResponseReturnValue:
    return render_template("delete.html")


@blueprint.post("/libraries/<deleted_id>/delete")
def delete_now(deleted_id: str) -> ResponseReturnValue:
    """Checks the owner itself, because a second click finds no library and is answered alike."""
    was_held = access.has_token(deleted_id) or session.get(_DELETED) == deleted_id
    if not was_held or libraries.find_library(instance(), deleted_id):
        access.owned_library(deleted_id)
        with contextlib.suppress(NotFoundError):
            libraries.delete_library(instance(), deleted_id)
    access.forget(deleted_id)
    session[_DELETED] = deleted_id
    get_flashed_messages()  # or the first click's message would be shown too
    flash("The library, its reading list, its feeds and its links are deleted.")
    return see(".home")
