"""The shapes of replies, from which they are written and the OpenAPI document is made."""

from typing import get_args

from apiflask import Schema
from apiflask.fields import Boolean, DateTime, Float, Integer, List, Nested, String

from recommender.interests import Kind, Level
from server.web.api.requests import ListChoices, about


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
    cut_off = Boolean(dump_default=False, metadata=about("Whether a file ends within an entry."))
    merged = List(Nested(Note))
    repaired = List(Nested(Note))
    skipped = List(Nested(Note))
    columns = List(Nested(Note), dump_default=list, metadata=about("Those used, for each table."))
    failed_look_ups = List(
        String(), dump_default=list, metadata=about("Add these as `text` to try them again.")
    )


class PaperLinks(Schema):
    recommendations = String()
    bibtex = String()
    rss = String()
    atom = String()


class Links(PaperLinks):
    page = String(metadata=about("The owner link. It holds the token."))
    library = String()


class Change(Schema):
    id = String()
    replaced_at = DateTime()
    added = Integer()
    removed = Integer()
    added_titles = List(String(), metadata=about("The first 50."))
    removed_titles = List(String(), metadata=about("The first 50."))


class Version(Schema):
    id = String(metadata=about("That of the change which replaced it."))
    name = String(attribute="previous_name")
    entries = Integer(attribute="previous_entries")
    replaced_at = DateTime()


class Versions(Schema):
    items = List(Nested(Version))


class Library(Schema):
    id = String()
    name = String()
    updated_at = DateTime()
    next_edition_at = DateTime()
    problems = List(String(), metadata=about("With a watched file, Zotero or a source."))
    origin = String(allow_none=True, metadata=about("What it follows: file, zotero or plugin."))
    pending = String(allow_none=True, metadata=about("Why a change waits to be confirmed."))
    report = Nested(Report)
    change = Nested(
        Change,
        allow_none=True,
        metadata=about("The last replacement. Null after a PUT that changed no entry."),
    )
    links = Nested(Links)


class NewLibrary(Library):
    token = String()


class InterestState(Schema):
    id = String()
    name = String()
    kind = String(metadata={"enum": list(get_args(Kind))})
    level = String(metadata={"enum": list(get_args(Level))})
    muted = Boolean()
    size = Integer()
    phrases = List(String())


class Interest(InterestState):
    strong_matches = Integer()
    good_matches = Integer()


class Interests(Schema):
    items = List(Nested(Interest))
    suggested = List(String())


class Catalog(Schema):
    sources = List(String())
    venues = List(String())
    topics = List(String())


class Slot(Schema):
    venue = String()
    kind = String(metadata={"enum": ["poster", "oral"]})
    session = String()
    room = String()
    board = String()
    start = String(allow_none=True, metadata=about("ISO 8601, with the offset of `zone`."))
    end = String(allow_none=True)
    zone = String(metadata=about("The venue's, or UTC if that is unknown."))


class Paper(Schema):
    id = String()
    title = String()
    authors = List(String())
    abstract = String()
    year = Integer(allow_none=True)
    venue = String()
    topic = String()
    distinctions = List(String())
    slots = List(Nested(Slot))
    url = String()
    pdf_url = String()
    code_url = String()
    page_url = String(metadata=about("Its public page on this instance."))


class Reasons(Schema):
    phrases = List(String())
    similar_to = List(String())
    authors = List(String())


class Mark(Schema):
    state = String(allow_none=True)
    note = String()
    marked_at = DateTime()


class Card(Paper):
    """The fields from `rank` on are there where the paper was ranked."""

    mark = Nested(Mark, allow_none=True)
    rank = Integer()
    score = Float()
    strength = String(metadata={"enum": ["strong", "fair", "weak"]})
    interest = String(allow_none=True)
    reasons = Nested(Reasons)
    owned = Boolean(metadata=about("Whether the library has it."))


class Item(Card):
    pass  # APIFlask would list a schema twice that is both a reply and a part of one


class Cards(Schema):
    items = List(Nested(Item))


class CardPage(Cards):
    page = Integer()
    per_page = Integer()
    total = Integer()
    next = String(allow_none=True)
    as_of = String(metadata=about("For lists and searches: give it to an export for this order."))


class MarkEffect(Schema):
    risen = Integer(metadata=about("How many of the top 50 would not be there without marks."))
    more = String(allow_none=True, metadata=about("A subject that the likes brought in."))
    less = String(allow_none=True, metadata=about("A subject that the dismissals pushed out."))


class Recommendations(CardPage):
    owned = Integer(metadata=about("Papers left out because the library has them."))
    little_fits = Boolean(metadata=about("Whether the best are nearly all weak."))
    mark_effect = Nested(MarkEffect, allow_none=True, metadata=about("Null if nothing is marked."))
    sample = Boolean(metadata=about("Whether the papers are the invented sample."))


class Selection(Schema):
    page = String(metadata=about("An owner link that opens the papers like these."))


class ListLinks(PaperLinks):
    list = String()


class PaperList(ListChoices):
    id = String()
    main = Boolean()
    group = String(allow_none=True, metadata=about("The collection that its interest is."))
    filtered = Boolean(metadata=about("Whether more than its interest decides its papers."))
    next_edition_at = DateTime()
    links = Nested(ListLinks)


class Lists(Schema):
    items = List(Nested(PaperList))


class Edition(Schema):
    published_at = DateTime()
    size = Integer()


class Notice(Schema):
    title = String()
    text = String()


class ListWithFeed(PaperList):
    last_edition = Nested(Edition, allow_none=True)
    quiet = Nested(Notice, allow_none=True, metadata=about("Why nothing more would be sent."))


class SearchPage(CardPage):
    by_similarity = Boolean()
