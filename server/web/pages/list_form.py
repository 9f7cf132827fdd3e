"""The form that makes and edits a list."""

from dataclasses import replace
from typing import Any

from flask import flash, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import (
    BooleanField,
    Field,
    Form,
    IntegerField,
    SelectChoice,
    SelectField,
    SelectMultipleField,
    StringField,
    TextAreaField,
)

from feeds.schedule import DAYS, Schedule
from recommender.conference.venues import zone_names
from recommender.errors import BibscoutError
from recommender.search.filters import FILTERS, Filter
from server.services import lists
from server.services.interests import interests_of, require_interest
from server.services.lists import Choices, NamedList
from server.services.schedules import EditionSettings
from server.services.sources import source_names
from server.store.libraries import StoredLibrary
from server.store.lists import ListOptions
from server.web.context import instance
from server.web.errors import status_of
from server.web.pages.common import LIST, OWNED, blueprint, see

_TIME_OF_INTERVALS = "07:00"  # the form has no way to show an interval


class ListForm(Form):
    """Binds the fields. The service validates them, as it does for the API."""

    name = StringField("Name")
    interest = StringField("Ranked for")
    sources = SelectMultipleField(
        "Only from", description="Tick none for all of your library's sources."
    )
    days = SelectMultipleField("Days", choices=[SelectChoice(day, day.title()) for day in DAYS])
    edition_size = IntegerField("Papers each time")
    time = StringField("Time")
    zone = SelectField("Time zone")
    repeats = BooleanField("Also send papers that my other lists have sent")


def _filter_field(declared: Filter) -> Field:
    if declared.choices:
        choices = [SelectChoice(choice, choice.capitalize()) for choice in declared.choices]
        return SelectMultipleField(declared.label, description=declared.hint, choices=choices)
    kind = TextAreaField if declared.multiline else StringField
    return kind(declared.label, description=declared.hint)


for _name, _declared in FILTERS.items():
    setattr(ListForm, _name, _filter_field(_declared))


@blueprint.route(f"{OWNED}/lists/new", methods=["GET", "POST"])
@blueprint.route(f"{LIST}/edit", methods=["GET", "POST"])
def edit_list(library: StoredLibrary, list_id: str | None = None) -> ResponseReturnValue:
    """Without an id, it makes a new list."""
    edited = lists.get_list(instance(), library.id, list_id) if list_id else None
    form, problem, status = _bind(edited or _blank_list(library)), "", 200
    if request.method == "POST":
        try:
            choices = _choices_of(form, library)
            if list_id:
                saved = lists.change_list(instance(), library, list_id, choices)
            else:
                saved = lists.create_list(instance(), library, choices)
        except BibscoutError as error:
            problem, status = str(error), status_of(error)
        else:
            return see(".library", list_id=saved.stored.id)
    page = render_template(
        "list_form.html",
        form=form,
        edited=edited,
        problem=problem,
        interests=interests_of(instance(), library),
        filters=FILTERS,
    )
    return page, status


@blueprint.post(f"{LIST}/delete")
def delete_list(library: StoredLibrary, list_id: str) -> ResponseReturnValue:
    lists.delete_list(instance(), library.id, list_id)
    flash("The list and its feed are deleted. Your reading list and notes stay.")
    return see(".library")


def _blank_list(library: StoredLibrary) -> NamedList:
    main = lists.get_list(instance(), library.id).stored
    options = ListOptions(name="", zone=main.options.zone)
    edition = EditionSettings.of(options, instance().settings)
    return NamedList(replace(main, options=options), False, None, None, [], edition)


def _bind(shown: NamedList) -> ListForm:
    options, schedule = shown.stored.options, shown.edition.schedule
    values: dict[str, Any] = {
        "name": options.name,
        "interest": shown.interest or "",
        "sources": shown.sources,
        "repeats": options.repeats,
        "edition_size": shown.edition.size,
        "days": [DAYS[day] for day in sorted(schedule.days)] or list(DAYS),
        "time": _TIME_OF_INTERVALS if schedule.interval else f"{schedule.at:%H:%M}",
        "zone": str(shown.edition.zone),
    }
    for name, declared in FILTERS.items():
        lines, separator = getattr(options, name), "\n" if declared.multiline else ", "
        values[name] = lines if declared.choices else separator.join(lines)
    form = ListForm(request.form if request.method == "POST" else None, data=values)
    sources = dict.fromkeys(source_names(instance()).values())
    form.sources.choices = [SelectChoice(source) for source in sources]
    form.zone.choices = [SelectChoice(zone) for zone in sorted({values["zone"], *zone_names()})]
    return form


def _choices_of(form: ListForm, library: StoredLibrary) -> Choices:
    """A size, schedule or zone that is left as shown goes on following the instance's settings."""
    changed = {field.name for field in form if field.data != field.object_data}
    choices: Choices = {name: form[name].data for name in ("name", "sources", "repeats")}
    for name, declared in FILTERS.items():
        choices[name] = form[name].data if declared.choices else form[name].data.splitlines()
    if not form.interest.data:
        choices["interest"] = None
    elif "interest" in changed:
        choices["interest"] = require_interest(instance(), library, form.interest.data).id
    if "edition_size" in changed:
        choices["edition_size"] = form.edition_size.data or 0
    if "zone" in changed:
        choices["zone"] = form.zone.data
    if changed & {"days", "time"}:
        if not form.days.data:
            raise BibscoutError("No day is ticked", "choose at least one on which papers come")
        choices["schedule"] = Schedule.text_for(form.days.data, form.time.data or "")
    return choices
