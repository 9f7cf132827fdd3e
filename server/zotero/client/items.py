"""Zotero's items as papers, and papers as items."""

import hashlib
from typing import Annotated, Any

from pydantic import BaseModel, StringConstraints

from recommender.identifiers import identifier_of
from recommender.paper import Author, Paper
from recommender.reading.zotero import first_text, paper_from_item

_IMPORT_MARK = "bibscout"  # the plugin writes it into Library Catalog
_KEY_CHARACTERS = "23456789ABCDEFGHIJKLMNPQRSTUVWXYZ"
_KEY_LENGTH = 8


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
