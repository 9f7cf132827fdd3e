"""The shapes of requests and replies, from which the OpenAPI document is made."""

from apiflask import Schema
from apiflask.fields import Boolean, DateTime, File, Float, Integer, List, Nested, String
from apiflask.validators import Range

from recommender.export.choices import DEFAULT_TOP, FORMATS
from server.services.recommendations import PER_PAGE

_MOST_PER_PAGE = 500


class Upload(Schema):
    file = List(File(), metadata={"description": "One or more files that make one library."})


class InterestQuery(Schema):
    interest = String(load_default=None, metadata={"description": "Rank for this one alone."})


class PageQuery(InterestQuery):
    page = Integer(load_default=1, validate=Range(min=1))
    per_page = Integer(load_default=PER_PAGE, validate=Range(min=1, max=_MOST_PER_PAGE))


class ExportQuery(InterestQuery):
    format = String(metadata={"enum": list(FORMATS), "description": "By default, bibtex."})
    top = String(metadata={"description": f"A number, or “all”. By default, {DEFAULT_TOP}."})


class Error(Schema):
    code = String()
    message = String()


class ErrorReply(Schema):
    error = Nested(Error)


class Note(Schema):
    file = String()
    line = Integer()
    reason = String()


class Report(Schema):
    entries = Integer()
    with_abstract = Integer()
    duplicates = Integer()
    merged = List(Nested(Note))
    repaired = List(Nested(Note))
    skipped = List(Nested(Note))


class Links(Schema):
    page = String(metadata={"description": "The owner link. It holds the token."})
    library = String()
    recommendations = String()
    bibtex = String()
    rss = String()
    atom = String()


class Library(Schema):
    id = String()
    name = String()
    updated_at = DateTime()
    next_edition_at = DateTime()
    problems = List(String(), metadata={"description": "With a watched file or a source."})
    report = Nested(Report)
    links = Nested(Links)


class NewLibrary(Library):
    token = String()


class Interest(Schema):
    name = String()
    kind = String(metadata={"enum": ["topic", "group"]})
    size = Integer()
    phrases = List(String())


class Interests(Schema):
    items = List(Nested(Interest))


class Reasons(Schema):
    phrases = List(String())
    similar_to = List(String())
    authors = List(String())


class Recommendation(Schema):
    id = String()
    rank = Integer()
    score = Float()
    strength = String(metadata={"enum": ["strong", "fair", "weak"]})
    interest = String(allow_none=True)
    title = String()
    authors = List(String())
    abstract = String()
    year = Integer(allow_none=True)
    venue = String()
    url = String()
    pdf_url = String()
    reasons = Nested(Reasons)


class Recommendations(Schema):
    items = List(Nested(Recommendation))
    page = Integer()
    per_page = Integer()
    total = Integer()
    owned = Integer(metadata={"description": "Papers left out because the library has them."})
    little_fits = Boolean(metadata={"description": "Whether the best are nearly all weak."})
    sample = Boolean(metadata={"description": "Whether the papers are the invented sample."})
    next = String(allow_none=True)
