"""Preprints that have been published."""

from apiflask import Schema
from apiflask.fields import File, Integer, List, Nested, String
from apiflask.validators import OneOf
from flask import Response

from recommender.writing.fields import match_json
from server.services.published import published_preprints, update_upload
from server.store.libraries import StoredLibrary
from server.web.api.common import Json, blueprint, exports, owner_route
from server.web.api.requests import about
from server.web.context import instance
from server.web.rendering.updated_files import FORMATS, update_download
from server.web.security import Guard, guard
from server.web.uploads import uploaded_files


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
