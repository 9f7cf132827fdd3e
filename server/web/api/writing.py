"""Related work for a draft, and preprints that have been published."""

from urllib.parse import quote

from apiflask import Schema
from apiflask.fields import File, Integer, List, Nested, String
from apiflask.validators import Length, OneOf, Range
from flask import Response

from recommender.export.choices import DEFAULT_TOP
from recommender.writing.published import Match
from recommender.writing.published_fields import match_json
from server.services.writing import (
    look_up_preprints,
    published_preprints,
    related_cards,
    update_upload,
    venues_without_records,
)
from server.store.libraries import StoredLibrary
from server.web.api import replies
from server.web.api.common import Json, blueprint, card_json, exports, owner_route
from server.web.api.requests import FormatQuery, about
from server.web.context import instance
from server.web.exports import chosen_export, update_download
from server.web.security import Guard, guard
from server.web.uploads import look_ups_of_request, uploaded_draft, uploaded_files

_MOST_PAPERS = 500
_MOST_KEYS_IN_HEADER = 50


class DraftUpload(Schema):
    file = List(File(), metadata=about("The draft, its parts and its bibliography, or a zip."))
    text = String(metadata=about("An abstract or a draft, pasted."))
    top = Integer(load_default=DEFAULT_TOP, validate=Range(min=1, max=_MOST_PAPERS))


class ChosenQuery(FormatQuery):
    paper = List(String(), required=True, validate=Length(max=_MOST_PAPERS), metadata=about("Ids."))
    taken = List(String(), metadata=about("Citation keys to avoid, besides the library's."))


class RelatedPaper(replies.Card):
    section = String(
        allow_none=True, metadata=about("The part of the draft that it is closest to.")
    )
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
    paper_id = String(metadata=about("Empty for a record that was looked up."))


class DoubtfulVersion(PublishedVersion):
    doubt = String()
    accept = List(String(), metadata=about("For each version that fits, the value to accept it."))


class Venue(Schema):
    name = String()
    preprints = Integer()
    source = String(metadata=about("The source to add for their records, if there is one."))


class PublishedPreprints(Schema):
    preprints = Integer(metadata=about("How many entries are preprints."))
    items = List(Nested(PublishedVersion))
    doubtful = List(Nested(DoubtfulVersion))
    venues = List(Nested(Venue), metadata=about("Where others appeared, by Semantic Scholar."))
    warnings = List(String(), metadata=about("What a look-up could not do."))


class BibUpload(Schema):
    file = File(metadata=about("One BibTeX or BibLaTeX file. It is not stored."))
    accept = List(String(), load_default=list, metadata=about("Keys of doubtful matches to apply."))


class UpdateQuery(Schema):
    format = String(load_default="bibtex", validate=OneOf(["bibtex", "diff"]))


@owner_route("GET", "/published")
@blueprint.output(PublishedPreprints)
def get_published(library: StoredLibrary) -> Json:
    """The library's preprints that have been published"""
    return _published_json(library, [])


@owner_route("POST", "/published/look-up")
@blueprint.output(PublishedPreprints)
@guard(Guard.COSTLY)
def look_up_published(library: StoredLibrary) -> Json:
    """Send the ids of the other preprints to Semantic Scholar and Crossref, and list again"""
    with look_ups_of_request() as look_ups:
        return _published_json(library, look_up_preprints(instance(), library, look_ups))


def _published_json(library: StoredLibrary, warnings: list[str]) -> Json:
    def as_json(match: Match) -> Json:
        more = {"paper_id": match.paper.id, "doubt": match.doubt, "accept": list(match.choices)}
        return match_json(match) | more

    matches = published_preprints(instance(), library)
    return {
        "preprints": matches.preprints,
        "items": list(map(as_json, matches.sure)),
        "doubtful": list(map(as_json, matches.doubtful)),
        "venues": venues_without_records(instance(), library, matches),
        "warnings": warnings,
    }


@owner_route("POST", "/published")
@blueprint.input(UpdateQuery, location="query", arg_name="query")
@blueprint.input(BibUpload, location="files", arg_name="form")
@exports
@guard(Guard.TAKES_FILES)
def update_bib(library: StoredLibrary, query: Json, form: Json) -> Response:
    """A .bib with its preprints updated, or the diff

    The header Skipped-Count says how many doubtful matches were not applied, and Skipped-Keys has
    the first keys of those, percent-encoded.
    """
    update = update_upload(instance(), library, uploaded_files(), form["accept"])
    keys = [
        quote(match.entry.citation_key[:60], errors="replace") for match in update.matches.doubtful
    ]
    reply = update_download(update, query["format"])
    reply.headers["Skipped-Count"] = str(len(keys))
    reply.headers["Skipped-Keys"] = ", ".join(keys[:_MOST_KEYS_IN_HEADER])
    return reply
