"""Related work for a draft, and preprints that have been published."""

from apiflask import Schema
from apiflask.fields import File, Integer, List, Nested, String
from apiflask.validators import Length, OneOf, Range
from flask import Response

from recommender.export.choices import DEFAULT_TOP
from recommender.writing.published_fields import match_json
from server.services.writing import published_preprints, related_cards, update_upload
from server.store.libraries import StoredLibrary
from server.web.api import replies
from server.web.api.common import Json, blueprint, card_json, exports, owner_route
from server.web.api.requests import FormatQuery, about
from server.web.context import instance
from server.web.exports import chosen_export
from server.web.rendering.updated_files import FORMATS, update_download
from server.web.security import Guard, guard
from server.web.uploads import uploaded_draft, uploaded_files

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


class PublishedVersion(Schema):
    key = String(metadata=about("The entry's citation key. Empty if it has none."))
    title = String(metadata=about("As the library has it."))
    venue = String()
    year = Integer(allow_none=True)
    published_title = String()
    authors = List(String())
    doi = String()
    url = String()
    bibtex = String(metadata=about("The published version, under the entry's key."))
    paper_id = String()


class DoubtfulVersion(PublishedVersion):
    doubt = String()


class PublishedPreprints(Schema):
    preprints = Integer(metadata=about("How many entries are preprints."))
    items = List(Nested(PublishedVersion))
    doubtful = List(Nested(DoubtfulVersion))


class BibUpload(Schema):
    file = File(metadata=about("One BibTeX or BibLaTeX file. It is not stored."))
    accept = List(String(), load_default=list, metadata=about("Keys of doubtful matches to apply."))


class UpdateQuery(Schema):
    format = String(load_default="bibtex", validate=OneOf(FORMATS))


@owner_route("GET", "/published")
@blueprint.output(PublishedPreprints)
def get_published(library: StoredLibrary) -> Json:
    """The library's preprints that have been published"""
    matches = published_preprints(instance(), library)
    items, doubtful = (
        [match_json(match) | {"paper_id": match.paper.id, "doubt": match.doubt} for match in found]
        for found in (matches.sure, matches.doubtful)
    )
    return {"preprints": matches.preprints, "items": items, "doubtful": doubtful}


@owner_route("POST", "/published")
@blueprint.input(UpdateQuery, location="query", arg_name="query")
@blueprint.input(BibUpload, location="files", arg_name="form")
@exports
@guard(Guard.TAKES_FILES)
def update_bib(library: StoredLibrary, query: Json, form: Json) -> Response:
    """A .bib with its preprints updated, or the diff"""
    update = update_upload(instance(), uploaded_files(), form["accept"])
    return update_download(update, query["format"])
