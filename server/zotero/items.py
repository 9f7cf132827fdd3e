"""Zotero's items and collections as papers with groups, and papers as items."""

import hashlib
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import BaseModel, StringConstraints

from recommender.errors import BibscoutError
from recommender.identifiers import identifier_of
from recommender.paper import Author, Paper
from recommender.reading.library import Library, library_from
from recommender.reading.result import ParseResult
from recommender.reading.zotero import first_text, paper_from_item
from recommender.text.cleaning import tidy
from server.store.zotero import Collection

_IMPORT_MARK = "bibscout"  # the plugin writes it into Library Catalog
_KEY_CHARACTERS = "23456789ABCDEFGHIJKLMNPQRSTUVWXYZ"
_KEY_LENGTH = 8
_NAMES_IN_A_MESSAGE = 30
_RECOMMENDATIONS = "bibscout recommendations"  # the collection that the plugin imports into


class ZoteroError(BibscoutError):
    """Zotero cannot be read or written to."""


class ApiObject(BaseModel):
    """An item or a collection. Its fields are read leniently, so that an odd one stops nothing."""

    key: Annotated[str, StringConstraints(pattern=r"^\w{1,32}$")]
    data: dict[str, Any]

    @property
    def is_trashed(self) -> bool:
        return bool(self.data.get("deleted"))

    @property
    def is_import(self) -> bool:
        """Whether the plugin made this item from one of bibscout's papers."""
        return self.field("libraryCatalog") == _IMPORT_MARK

    def field(self, *names: str) -> str:
        return first_text(self.data, *names)


def paper_of(item: ApiObject) -> Paper | None:
    """None for a note, an attachment or what is in the trash. `groups` holds collections' keys."""
    return paper_from_item(item.data | {"key": item.key})


def new_object(origin: str, fields: dict[str, Any]) -> dict[str, Any]:
    """An object to create. Its key follows from `origin`, so a retry makes no duplicate."""
    digest = hashlib.sha256(f"bibscout {origin}".encode()).digest()[:_KEY_LENGTH]
    key = "".join(_KEY_CHARACTERS[byte % len(_KEY_CHARACTERS)] for byte in digest)
    return {"key": key, "version": 0} | {name: value for name, value in fields.items() if value}


def item_of(paper: Paper, collection_key: str) -> dict[str, Any]:
    fields = {
        "title": paper.title,
        "creators": list(map(_creator, paper.authors)),
        "abstractNote": paper.abstract,
        "date": paper.date,
        "DOI": paper.doi,
        "url": paper.url,
        "collections": [collection_key],
    }
    return new_object(f"paper {paper.id}", _fields_by_type(paper) | fields)


def _fields_by_type(paper: Paper) -> dict[str, str]:
    """Zotero refuses an item that has a field of another type."""
    arxiv = identifier_of("arxiv", paper.identifiers)
    # An article that is ahead of print has a day and no volume.
    in_journal = paper.kind == "article" and (paper.volume or paper.published)
    if arxiv and paper.kind != "conference" and not in_journal:
        return {"itemType": "preprint", "repository": "arXiv", "archiveID": f"arXiv:{arxiv}"}
    if paper.kind == "other" and not paper.container:
        return {"itemType": "preprint", "repository": paper.venue}
    published = {
        "series": paper.series,
        "volume": paper.volume,
        "pages": paper.pages.replace("–", "-"),
        "extra": f"arXiv: {arxiv}" if arxiv else "",
    }
    if paper.kind == "article":
        journal = {"publicationTitle": paper.container, "issue": paper.issue, "ISSN": paper.issn}
        return published | journal | {"itemType": "journalArticle"}
    return published | {
        "itemType": "conferencePaper",
        "proceedingsTitle": paper.container,
        "conferenceName": paper.venue,
        "publisher": paper.publisher,
    }


def _creator(author: Author) -> dict[str, str]:
    if not author.given:
        return {"creatorType": "author", "name": author.name}
    given = ", ".join(filter(None, [author.given, author.suffix]))
    return {"creatorType": "author", "firstName": given, "lastName": author.family}


@dataclass(frozen=True)
class Contents:
    library: Library
    collections: list[Collection]

    def with_library(self, library: Library) -> "Contents":
        """The same collections, with the sizes that they have in this library."""
        sizes = Counter(group for paper in library.papers for group in paper.groups)
        return Contents(library, [replace(one, size=sizes[one.group]) for one in self.collections])


def contents_of(
    papers: Iterable[Paper], collections: Iterable[ApiObject], import_keys: Container[str]
) -> Contents:
    """`papers` come from `paper_of`. The report's line numbers are places by date added.

    As in the plugin, an imported recommendation counts as the user's own paper only once it is
    in a collection outside the one that it was imported into.
    """
    by_key = {collection.key: collection for collection in collections}
    lineages = {key: line for key in by_key if (line := _lineage(key, by_key))}
    names = {key: tidy(by_key[key].field("name")) or "Untitled" for key in lineages}
    lineages = {
        key: line for key, line in lineages.items() if _RECOMMENDATIONS not in map(names.get, line)
    }
    names = {key: names[key] for key in lineages}
    paths = {key: "/".join(names[step] for step in line) for key, line in lineages.items()}
    uses = Counter(name.casefold() for name in names.values())
    groups = {key: paths[key] if uses[name.casefold()] > 1 else name for key, name in names.items()}

    result = ParseResult("Zotero")
    own = (
        paper
        for paper in papers
        if paper.id not in import_keys or not lineages.keys().isdisjoint(paper.groups)
    )
    ordered = sorted(own, key=lambda paper: (paper.date_added, paper.id))
    result.check_count(len(ordered))
    for place, paper in enumerate(ordered, start=1):
        within = {groups[step] for key in paper.groups for step in lineages.get(key, ())}
        result.add(place, replace(paper, groups=tuple(sorted(within))))
    if not result.entries:
        raise ZoteroError(
            "The Zotero library has no item with a title, apart from any imported recommendations",
            "add some papers, and if it is read with a key, let Zotero sync them to zotero.org",
        )
    library = library_from([result])
    found = [Collection(key, paths[key], group, size=0) for key, group in groups.items()]
    found.sort(key=lambda collection: (collection.path.casefold().split("/"), collection.key))
    return Contents(library, found).with_library(library)


def _lineage(key: str, by_key: dict[str, ApiObject]) -> list[str]:
    """The keys from the top down to this collection; none if one of them is in the trash."""
    line: list[str] = []
    while key in by_key and key not in line:
        if by_key[key].is_trashed:
            return []
        line.insert(0, key)
        key = by_key[key].field("parentCollection")
    return line


def collection_named(collections: Sequence[Collection], wanted: str) -> Collection:
    """By its path or the end of its path. Case counts only where it tells two apart."""
    name = tidy(wanted)
    exact = [one for one in collections if one.path == name]
    any_case = [one for one in collections if one.path.casefold() == name.casefold()]
    below = [one for one in collections if one.path.casefold().endswith(f"/{name.casefold()}")]
    matches = exact or any_case or below
    if len({collection.group for collection in matches}) != 1:
        problem = "Several Zotero collections are" if matches else "No Zotero collection is"
        paths = [f"“{collection.path}”" for collection in matches or collections if collection.size]
        shown = ", ".join(paths[:_NAMES_IN_A_MESSAGE]) + ", …" * (len(paths) > _NAMES_IN_A_MESSAGE)
        remedy = f"choose one of {shown}" if paths else "give “zotero:” for the whole library"
        raise ZoteroError(f"{problem} named “{name}”", remedy)
    if not matches[0].size:
        raise ZoteroError(f"The Zotero collection “{name}” has no papers", "choose another")
    return matches[0]
