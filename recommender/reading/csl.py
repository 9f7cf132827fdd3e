"""CSL-JSON."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import Any

from recommender.identifiers import (
    arxiv_note,
    find_arxiv_category,
    find_doi,
    find_identifiers,
    find_issn,
    web_address,
)
from recommender.paper import Author, Kind, Paper
from recommender.preprints import stated_venue
from recommender.reading.fields import ZOTERO_PRIVATE_TYPES, find_day, find_year, split_list
from recommender.reading.files import File
from recommender.reading.json_items import is_json, read_items
from recommender.reading.result import ParseResult
from recommender.text.cleaning import clean_text, tidy
from recommender.text.names import NOT_A_NAME, names_from_literal, parse_names

NAME = "CSL-JSON"

_KINDS: dict[str, Kind] = {
    "paper-conference": "conference",
    "article-journal": "article",
    "book": "book",
    "chapter": "chapter",
}
_ZOTERO_ID = re.compile(r"(?:https?://zotero\.org/.+/items|\d+)/[A-Z0-9]{8}")
_ATTACHMENT_FIELDS = {"id", "type", "title", "URL", "accessed"}


def detect(file: File) -> int | None:
    return 0 if is_json(file.text) else None


def read(files: Iterable[File]) -> list[ParseResult]:
    return [_read_file(file) for file in files]


def _read_file(file: File) -> ParseResult:
    result = ParseResult(file.name)
    for line, item in read_items(file.text, result, {}):
        add_item(item, line, result)
    return result


def add_item(item: dict[str, Any], line: int, result: ParseResult) -> None:
    if _string(item.get("itemType")) in ZOTERO_PRIVATE_TYPES:
        return
    if _may_be_note_or_attachment(item):
        result.skip(
            line,
            "The item has no author or date, like a note or a file in Zotero. "
            "If it is a paper, give it one of them.",
        )
    else:
        result.add(line, _paper(item))


def _may_be_note_or_attachment(item: dict[str, Any]) -> bool:
    """Whether Zotero may have exported a note or a file, whose title is private.

    CSL has no type for these. Zotero writes a "document" ("article" in older versions) with no
    author, date or other detail.
    """
    return (
        _string(item.get("type")) in {"document", "article"}
        and item.keys() <= _ATTACHMENT_FIELDS
        and bool(_ZOTERO_ID.fullmatch(_string(item.get("id"))))
    )


def _string(value: Any) -> str:
    """A field as a string. Crossref wraps a title in a list, and any field can be null."""
    if isinstance(value, list) and value:
        value = value[0]
    return value if isinstance(value, str) else ""


def _paper(item: dict[str, Any]) -> Paper:
    def raw(name: str) -> str:
        return _string(item.get(name))

    def text(name: str) -> str:
        return clean_text(raw(name))

    outlet = raw("container-title") or raw("publisher")
    # CSL has no field for groups, the date added or the PDF, so bibscout puts them in `custom`.
    custom = item["custom"] if isinstance(item.get("custom"), dict) else {}
    return Paper(
        title=text("title"),
        authors=_authors(item.get("author")),
        abstract=text("abstract"),
        year=_year(item.get("issued")),
        kind=_KINDS.get(raw("type"), "other"),
        url=web_address(raw("URL")),
        pdf_url=web_address(_string(custom.get("pdf-url"))),
        doi=find_doi(raw("DOI")),
        identifiers=find_identifiers(
            *map(raw, ("URL", "DOI", "number", "container-title", "volume")),
            arxiv_note(raw("note")),
        ),
        container=text("container-title"),
        issn=find_issn(raw("ISSN")),
        editors=_authors(item.get("editor")),
        publisher=text("publisher"),
        series=text("collection-title"),
        volume=text("volume"),
        issue=text("issue"),
        pages=text("page").replace("-", "–"),
        venue=text("event-title") or stated_venue(outlet, *map(raw, ("note", "genre", "status"))),
        topic=find_arxiv_category(raw("note"), raw("container-title")),
        keywords=_names(custom.get("keywords") or item.get("keyword"))
        or split_list(text("keyword")),
        groups=_names(custom.get("groups")),
        date_added=find_day(_string(custom.get("date-added"))),
        citation_key=tidy(raw("citation-key") or raw("id")),
        id=tidy(raw("id")),
    )


def _names(values: Any) -> tuple[str, ...]:
    names = (tidy(_string(name)) for name in values) if isinstance(values, list) else ()
    return tuple(dict.fromkeys(filter(None, names)))


def _year(issued: Any) -> int | None:
    if isinstance(issued, list) and issued:  # CSL-YAML has a list of dates with named parts
        issued = issued[0]
    if not isinstance(issued, dict):
        return find_year(_string(issued))
    parts = issued.get("date-parts")
    first_date = parts[0] if isinstance(parts, list) and parts else None
    return find_year(*map(_string, (first_date, *map(issued.get, ("year", "raw", "literal")))))


def _authors(people: Any) -> tuple[Author, ...]:
    if isinstance(people, str):
        return parse_names(people)
    if isinstance(people, dict):
        people = [people]
    authors = chain.from_iterable(map(_named, people)) if isinstance(people, list) else ()
    return tuple(author for author in authors if author.name.lower() not in NOT_A_NAME)


def _named(person: Any) -> tuple[Author, ...]:
    """The author that an item of a list names, or several if they were put into one."""
    if not isinstance(person, dict):
        return parse_names(_string(person))

    def joined(*names: str) -> str:
        return clean_text(" ".join(_string(person[name]) for name in names if name in person))

    family, given = joined("dropping-particle", "non-dropping-particle", "family"), joined("given")
    if family and (given or "suffix" in person):
        return (Author(family, given, joined("suffix")),)
    return names_from_literal(family or joined("literal") or joined("name") or given)
