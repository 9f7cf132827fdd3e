"""CSL-JSON."""

import json
from collections.abc import Sequence
from typing import Any

from recommender.export.entries import Entry, annotation, archive_id, event, outlet
from recommender.paper import Author, Kind, Paper
from recommender.text.cleaning import tidy

_TYPES: dict[Kind, str] = {
    "conference": "paper-conference",
    "article": "article-journal",
    "book": "book",
    "chapter": "chapter",
    "proceedings": "book",
    "other": "article",
}


def write_csl(entries: Sequence[Entry]) -> str:
    return json.dumps(list(map(_item, entries)), ensure_ascii=False, indent=2) + "\n"


def _item(entry: Entry) -> dict[str, Any]:
    paper = entry.paper
    return _without_empty(
        {
            "id": paper.citation_key,
            "citation-key": paper.citation_key,
            "type": _TYPES[paper.kind],
            "title": paper.title,
            "author": list(map(_name, paper.authors)),
            "editor": list(map(_name, paper.editors)),
            "issued": {"date-parts": [_date_parts(paper)]} if paper.year else None,
            "container-title": paper.container,
            "event-title": event(paper),
            "collection-title": paper.series,
            "volume": paper.volume,
            "issue": paper.issue,
            "page": paper.pages.replace("–", "-"),
            "publisher": paper.publisher or outlet(paper),
            "number": archive_id(paper),
            "DOI": paper.doi,
            "URL": paper.url,
            "abstract": paper.abstract,
            "annote": annotation(entry),
            "note": _extra(entry),
            "custom": _custom(paper),
        }
    )


def _custom(paper: Paper) -> dict[str, Any]:
    """What bibscout and its Zotero plugin read back. Zotero would make tags of CSL's `keyword`."""
    return _without_empty(
        {
            "pdf-url": paper.pdf_url,
            "groups": paper.groups,
            "keywords": paper.keywords,
            "date-added": paper.date_added,
        }
    )


def _date_parts(paper: Paper) -> list[int]:
    return list(map(int, paper.date.split("-")))


def _extra(entry: Entry) -> str:
    """Zotero's importer drops `annote`, and CSL has no field for a PDF. `note` becomes Extra.

    Zotero reads a line such as "DOI: …" in Extra as a field, so the note is one labelled line.
    """
    lines = {"Annotation": tidy(annotation(entry)), "PDF": entry.paper.pdf_url}
    return "\n".join(f"{label}: {text}" for label, text in lines.items() if text)


def _name(author: Author) -> dict[str, Any]:
    if not author.given:
        return {"literal": author.name}
    return _without_empty({"family": author.family, "given": author.given, "suffix": author.suffix})


def _without_empty(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
