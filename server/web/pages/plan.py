"""The plan for a conference, its choices and its files."""

from typing import Any

from flask import flash, render_template, request
from flask.typing import ResponseReturnValue

from recommender.conference.plan import MAX_POSTERS
from recommender.conference.venues import zone_names
from recommender.errors import BibscoutError
from server.services import plans
from server.store.libraries import StoredLibrary
from server.web.context import instance, links
from server.web.pages.common import OWNED, blueprint, from_query, see
from server.web.plan_files import plan_download

PLAN = f"{OWNED}/plan"


@blueprint.app_template_global()
def has_coming_conference() -> bool:
    return plans.has_coming_conference(instance())


@blueprint.get(PLAN)
def plan(library: StoredLibrary) -> ResponseReturnValue:
    found = plans.get_plan(
        instance(), library, _conference(), from_query("as_of"), with_reasons=False
    )
    return render_template(
        "plan.html",
        plan=found.plan,
        marks=found.ranked.marks,
        saved_before=plans.saved_before(instance(), library.id),
        conferences=found.conferences,
        as_of=found.ranked.as_of,
        has_new_marks=found.ranked.has_new_marks,
        warnings=found.plan.warnings(instance().now()),
        zones=sorted(zone_names()),
        max_posters=MAX_POSTERS,
        calendar_url=found.feed_token and links().calendar(found.feed_token),
    )


@blueprint.post(PLAN)
def change_plan(library: StoredLibrary) -> ResponseReturnValue:
    form = request.form
    changes: dict[str, Any] = {
        name: form[name] for name in ("city", "zone", "room", "leave") if name in form
    }
    if "top" in form:
        changes["top"] = form.get("top", 0, type=int)
    try:
        plans.change_choices(instance(), library.id, _conference(), **changes)
    except BibscoutError as error:
        flash(f"{error} Nothing was changed.", "error")
    return see(".plan", conference=_conference(), _anchor=form.get("anchor"))


@blueprint.post(f"{PLAN}/calendar")
def new_calendar_address(library: StoredLibrary) -> ResponseReturnValue:
    # After Back or in another tab, the page still offers a first address.
    replaces = "replace" in request.form
    plans.new_calendar_token(instance(), library.id, _conference(), replaces=replaces)
    return see(".plan", conference=_conference(), take="open")


@blueprint.get(f"{PLAN}/export")
def export_plan(library: StoredLibrary) -> ResponseReturnValue:
    found = plans.get_plan(instance(), library, _conference(), from_query("as_of"))
    return plan_download(found.plan, request.args.get("format", "ics"))


def _conference() -> str | None:
    return request.args.get("conference")
