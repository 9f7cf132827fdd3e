"""Zotero's items and collections, as its API and its exports give them."""

import re
from collections import Counter
from collections.abc import Iterator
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
from recommender.reading.fields import ZOTERO_PRIVATE_TYPES, find_day, find_year
from recommender.text.cleaning import clean_text, tidy
from recommender.text.names import NOT_A_NAME, names_from_literal

_KINDS: dict[str, Kind] = {
    "conferencePaper": "conference",
    "journalArticle": "article",
    "book": "book",
    "bookSection": "chapter",
}
_EDITORS = {"editor"}
_NOT_AUTHORS = _EDITORS | {
    "contributor",
    "translator",
    "seriesEditor",
    "bookAuthor",
    "reviewedAuthor",
    "attorneyAgent",
    "counsel",
    "recipient",
}
# Such as the journal "arXiv preprint arXiv:2105.01234", or CoRR's volume "abs/2105.01234".
_MAY_NAME_PREPRINT = ("archiveID", "publicationTitle", "proceedingsTitle", "volume", "reportNumber")
_MAX_COLLECTION_DEPTH = 20
_MAX_COLLECTION_NAME = 255  # Zotero's own limit


def first_text(values: dict[str, Any], *names: str) -> str:
    return next((text for name in names if (text := values.get(name)) and type(text) is str), "")


def listed(values: dict[str, Any], name: str, kind: type) -> list[Any]:
    found = values.get(name)
    return [value for value in found if isinstance(value, kind)] if type(found) is list else []


def paper_from_item(item: dict[str, Any]) -> Paper | None:
    """None for a note, an attachment or what is in the trash. `groups` holds collections' keys."""
    if item.get("deleted") or first_text(item, "itemType") in ZOTERO_PRIVATE_TYPES:
        return None

    def field(*names: str) -> str:
        return first_text(item, *names)

    def text(*names: str) -> str:
        return clean_text(field(*names))

    extra, url = field("extra"), field("url")
    doi = find_doi(field("DOI") or _line_of(extra, "DOI"))
    outlet = field("publicationTitle", "proceedingsTitle", "bookTitle", "publisher", "university")
    creators = list(_creators(item))
    tags = [first_text(tag, "tag") for tag in listed(item, "tags", dict)]
    tags += listed(item, "tags", str)
    return Paper(
        title=text("title", "caseName", "nameOfAct", "subject"),
        authors=tuple(person for role, person in creators if role not in _NOT_AUTHORS),
        abstract=text("abstractNote"),
        year=find_year(field("date", "issueDate", "dateDecided", "dateEnacted")),
        kind=_KINDS.get(field("itemType"), "other"),
        url=web_address(url),
        doi=doi,
        identifiers=find_identifiers(
            url,
            doi,
            *map(field, _MAY_NAME_PREPRINT),
            *map(arxiv_note, extra.splitlines()),
        ),
        container=text("publicationTitle", "proceedingsTitle", "bookTitle"),
        issn=find_issn(field("ISSN")),
        editors=tuple(person for role, person in creators if role in _EDITORS),
        publisher=text("publisher"),
        series=text("series"),
        volume=text("volume"),
        pages=text("pages").replace("-", "–"),
        venue=text("conferenceName") or stated_venue(outlet, field("itemType"), extra),
        topic=find_arxiv_category(*extra.splitlines(), field("publicationTitle")),
        keywords=tuple(dict.fromkeys(filter(None, map(clean_text, tags)))),
        groups=tuple(map(tidy, listed(item, "collections", str))),
        date_added=find_day(field("dateAdded")),
        citation_key=tidy(field("citationKey", "citekey") or _line_of(extra, "Citation Key")),
        id=tidy(field("key", "itemKey")),
    )


def _line_of(extra: str, label: str) -> str:
    """Fields that an item's type lacks are kept in Extra, a line each."""
    line = re.search(rf"^{label}:(.*)", extra, re.IGNORECASE | re.MULTILINE)
    return line[1] if line else ""


def _creators(item: dict[str, Any]) -> Iterator[tuple[str, Author]]:
    for creator in listed(item, "creators", dict):
        family = clean_text(first_text(creator, "lastName", "name"))
        given = clean_text(first_text(creator, "firstName"))
        # A BibTeX import turns "and others" into an author, which is no one's name.
        if f"{given} {family}".strip().lower() not in NOT_A_NAME:
            people = (
                (Author(family, given),)
                if family and given
                else names_from_literal(family or given)
            )
            for person in people:
                yield first_text(creator, "creatorType"), person


def groups_by_collection(names: dict[str, str], parents: dict[str, str]) -> dict[str, list[str]]:
    """The groups that each collection puts its items in: its own and those above it.

    A group has its collection's name, or its path where two collections share a name.
    """
    names = {key: tidy(name)[:_MAX_COLLECTION_NAME] or "Untitled" for key, name in names.items()}
    uses = Counter(name.casefold() for name in names.values())
    lineages, groups = {}, {}
    for key, name in names.items():
        line = [key]
        while len(line) < _MAX_COLLECTION_DEPTH:
            if (parent := parents.get(line[0], "")) not in names or parent in line:
                break
            line.insert(0, parent)
        lineages[key] = line
        groups[key] = "/".join(names[step] for step in line) if uses[name.casefold()] > 1 else name
    return {key: [groups[step] for step in line] for key, line in lineages.items()}
