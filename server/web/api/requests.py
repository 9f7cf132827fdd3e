"""The shapes of requests, from which they are checked and the OpenAPI document is made."""

from datetime import UTC
from typing import get_args

from apiflask import Schema
from apiflask.fields import AwareDateTime, Boolean, Dict, File, Integer, List, String
from apiflask.validators import OneOf, Range

from recommender.export.choices import DEFAULT_TOP
from recommender.export.formats import FORMATS
from recommender.interests import Level
from recommender.search.filters import FILTERS
from server.services.paging import PER_PAGE
from server.store.marks import State

_MOST_PER_PAGE = 500


def about(description: str) -> dict[str, str]:
    return {"description": description}


class Files(Schema):
    file = List(File(), metadata=about("One or more bibliographies."))
    text = String(metadata=about("A bibliography, pasted."))


class Upload(Files):
    topics = String(metadata=about("In place of a bibliography: topics, with commas between."))


class FirstUpload(Upload):
    invite = String(metadata=about("The invite code, if the instance has one."))


class Replacement(Upload):
    confirm = Boolean(load_default=False, metadata=about("Go on with an upload that asks first."))
    plugin = String(
        load_default=None,
        validate=OneOf(["connect", "update"]),
        metadata=about("Set by the Zotero plugin: whether its user or a change caused the upload."),
    )


class UndoQuery(Schema):
    change = String(load_default=None, metadata=about("Undo only if this is the last change's id."))


class PageQuery(Schema):
    page = Integer(load_default=1, validate=Range(min=1))
    per_page = Integer(load_default=PER_PAGE, validate=Range(min=1, max=_MOST_PER_PAGE))


class InterestQuery(Schema):
    interest = String(load_default=None, metadata=about("Rank for this one alone."))


def _set_by_next(description: str) -> AwareDateTime:
    metadata = about(f"{description} The address of the next page has it.")
    return AwareDateTime(load_default=None, default_timezone=UTC, metadata=metadata)


class HeldPageQuery(PageQuery):
    as_of = _set_by_next("Later marks do not change the order.")


class RankingQuery(InterestQuery, HeldPageQuery):
    pass


class FormatQuery(Schema):
    format = String(validate=OneOf(list(FORMATS)), metadata=about("By default, bibtex."))


class RankedExportQuery(FormatQuery):
    top = String(metadata=about(f"A number, or “all”. By default, {DEFAULT_TOP}."))
    as_of = AwareDateTime(
        load_default=None,
        default_timezone=UTC,
        metadata=about("That of a page of papers, to export them in that page's order."),
    )
    remember = String(
        validate=OneOf(["true", "false"]),
        metadata=about("If false, these papers count as your own when Zotero sends them back."),
    )


class ListExportQuery(InterestQuery, RankedExportQuery):
    pass


class MarkQuery(Schema):
    state = String(validate=OneOf(get_args(State)), metadata=about("By default, saved and read."))
    q = String(metadata=about("Words of the paper or of its note."))


class ReadingQuery(MarkQuery, PageQuery):
    before = _set_by_next("In place of “page”: go on with what was marked earlier.")


class ReadingExportQuery(MarkQuery, FormatQuery):
    pass


class SearchFields(Schema):
    q = String(metadata=about("Words, “phrases” in quotation marks, OR, and -word."))
    author = String()
    venue = String()
    topic = String()
    distinction = String(validate=OneOf(["oral", "spotlight"]))


class SearchQuery(SearchFields, HeldPageQuery):
    pass


class SearchExportQuery(SearchFields, RankedExportQuery):
    pass


class SelectedItem(Schema):
    item = Dict(required=True, metadata=about("One item of CSL-JSON, with a title."))


class MarkChange(Schema):
    state = String(
        allow_none=True, validate=OneOf(get_args(State)), metadata=about("Null takes it back.")
    )
    note = String()
    previous_note = String(
        metadata=about("The text that was edited. If the note has changed since, both are kept.")
    )


class TypedInterest(Schema):
    text = String(required=True, metadata=about("A few words or a sentence."))
    level = String(load_default="more", validate=OneOf(get_args(Level)))


class InterestChange(Schema):
    interest = String(required=True, metadata=about("Its id, or its present name."))
    name = String()
    level = String(validate=OneOf(get_args(Level)))
    muted = Boolean(metadata=about("Short for the level “off”, or “normal”."))


_FILTER_FIELDS = {
    name: List(
        String(validate=OneOf(declared.choices) if declared.choices else None),
        metadata=about(f"{declared.label}. {declared.hint}"),
    )
    for name, declared in FILTERS.items()
}


class ListChoices(Schema):
    class Meta:
        include = _FILTER_FIELDS

    name = String()
    interest = String(allow_none=True, metadata=about("Null for the whole library."))
    sources = List(String(), metadata=about("Empty for all."))
    repeats = Boolean(metadata=about("Whether it may send what other lists have sent."))
    edition_size = Integer(allow_none=True, metadata=about("Null for the instance's."))
    schedule = String(allow_none=True, metadata=about("Such as “weekdays 08:30”."))
    zone = String(allow_none=True, metadata=about("Such as “Europe/Berlin”."))
