"""Steering a library's interests: once after the first upload, and from chips or its page."""

import contextlib
from typing import cast, get_args

from flask import abort, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from recommender.errors import BibscoutError, UnknownInterestError
from recommender.interests import Level
from server.services import interests, libraries, lists
from server.services.sources import catalog_status
from server.store.libraries import StoredLibrary
from server.web import access
from server.web.context import instance
from server.web.errors import status_of
from server.web.pages.common import OWNED, blueprint, see, way_back
from server.web.pages.library import about

_INTERESTS = f"{OWNED}/interests"
_LEVEL_OF = "level-"  # and an interest's id


@blueprint.get(f"{OWNED}/welcome")
def welcome(library: StoredLibrary, problem: str = "") -> str:
    return render_template(
        "welcome.html",
        summaries=interests.interest_summaries(instance(), library),
        phrases=interests.suggested_phrases(instance(), library),
        overview=libraries.overview(instance(), library.id),
        catalog=catalog_status(instance()),
        owner_url=access.owner_url(library),
        problem=problem,
    )


@blueprint.post(f"{OWNED}/welcome")
def answer_welcome(library: StoredLibrary) -> ResponseReturnValue:
    fields = (name for name in request.form if name.startswith(_LEVEL_OF))
    levels = {name.removeprefix(_LEVEL_OF): _level(name) for name in fields}
    texts = filter(str.strip, request.form.getlist("words"))
    more = [one for text in texts for one in interests.subjects_in(instance(), library, text)]
    try:
        interests.steer(instance(), library, levels, more, is_first=True)
    except BibscoutError as error:
        return welcome(library, str(error)), status_of(error)
    return see(".library")


@blueprint.post(_INTERESTS)
def change_interest(library: StoredLibrary) -> ResponseReturnValue:
    """A form has `words` to add, or else names an `interest` by its id."""
    form, interest_id = request.form, request.form.get("interest", "")
    level = _level("level") if "level" in form else None
    try:
        if "words" in form:
            for subject in interests.subjects_in(instance(), library, form["words"]):
                interests.add_interest(instance(), library, subject, level or "more")
        elif "remove" in form:
            with contextlib.suppress(UnknownInterestError):  # as after a double click
                interests.remove_interest(instance(), library, interest_id)
        else:
            name = form.get("name")
            interests.change_interest(instance(), library, interest_id, name=name, level=level)
    except BibscoutError as error:
        return about(library, str(error)), status_of(error)  # with what was typed still in it
    return redirect(way_back(), 303)


@blueprint.post(f"{_INTERESTS}/again")
def find_interests_again(library: StoredLibrary) -> ResponseReturnValue:
    interests.find_interests_again(instance(), library)
    flash("The interests were found anew. Those that you typed, changed or follow stay.")
    return see(".about")


@blueprint.post(f"{OWNED}/lists")
def follow_interest(library: StoredLibrary) -> ResponseReturnValue:
    """One click from an interest to its list. A second click finds the same list."""
    made = lists.follow_interest(instance(), library, request.form.get("interest", ""))
    flash("This interest has a list of its own, with its own feed.")
    return see(".library", list_id=made.stored.id)


def _level(field: str) -> Level:
    if request.form[field] not in get_args(Level):
        abort(400, f"There is no such level; choose one of {', '.join(get_args(Level))}.")
    return cast("Level", request.form[field])
