"""Related work for a draft. The results answer the form itself, since the draft is not kept."""

from flask import render_template, request
from flask.typing import ResponseReturnValue

from recommender.errors import BibscoutError
from recommender.export.choices import DEFAULT_TOP
from server.services.lists.related import related_cards
from server.store.libraries import StoredLibrary
from server.web.context import instance
from server.web.errors import status_of
from server.web.exports import chosen_export
from server.web.pages.common import OWNED, blueprint
from server.web.security import Guard, guard
from server.web.uploads import uploaded_draft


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
