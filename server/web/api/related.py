"""Related work for a draft."""

from apiflask import Schema
from apiflask.fields import File, Integer, List, Nested, String
from apiflask.validators import Length, Range
from flask import Response

from recommender.export.choices import DEFAULT_TOP
from server.services.lists.related import related_cards
from server.store.libraries import StoredLibrary
from server.web.api import replies
from server.web.api.common import Json, blueprint, card_json, exports, owner_route
from server.web.api.requests import FormatQuery, about
from server.web.context import instance
from server.web.exports import chosen_export
from server.web.security import Guard, guard
from server.web.uploads import uploaded_draft

_MOST_PAPERS = 500


class DraftUpload(Schema):
    file = List(File(), metadata=about("The draft, its parts and its bibliography, or a zip."))
    text = String(metadata=about("An abstract or a draft, pasted."))
    top = Integer(load_default=DEFAULT_TOP, validate=Range(min=1, max=_MOST_PAPERS))


class ChosenQuery(FormatQuery):
    paper = List(String(), required=True, validate=Length(max=_MOST_PAPERS), metadata=about("Ids."))
    taken = List(String(), metadata=about("Citation keys to avoid, besides the library's."))


class RelatedPaper(replies.Card):
    uncited_key = String(metadata=about("Its key, if the draft's bibliography has it."))


class UncitedEntry(Schema):
    key = String(attribute="citation_key")
    title = String()


class Related(Schema):
    items = List(Nested(RelatedPaper))
    summary = String(metadata=about("What was read, and how many cited papers were left out."))
    warnings = List(String())
    uncited = List(Nested(UncitedEntry), metadata=about("The closest entries that are not cited."))
    taken = List(String(), metadata=about("The draft's keys to pass to an export of these papers."))


@owner_route("POST", "/related")
@blueprint.input(DraftUpload, location="files", arg_name="upload")
@blueprint.output(Related)
@guard(Guard.TAKES_FILES)
def find_related(library: StoredLibrary, upload: Json) -> Json:
    """Papers that a draft may have missed. The draft is not stored"""
    found = related_cards(instance(), library, uploaded_draft(), upload["top"])
    return {
        "items": list(map(card_json, found.cards)),
        "summary": found.work.summary,
        "warnings": found.work.warnings,
        "uncited": found.work.uncited,
        "taken": found.taken,
    }


@owner_route("GET", "/related/export")
@blueprint.input(ChosenQuery, location="query", arg_name="_query")
@exports
def get_related_export(library: StoredLibrary, _query: Json) -> Response:
    """Chosen papers as a file"""
    return chosen_export(library)
