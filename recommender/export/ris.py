"""RIS."""

from collections.abc import Sequence

from recommender.export.entries import Entry, annotation, archive_id, is_on_server, outlet
from recommender.paper import Author, Kind
from recommender.text.cleaning import tidy

_TYPES: dict[Kind, str] = {
    "conference": "CONF",
    "article": "JOUR",
    "book": "BOOK",
    "chapter": "CHAP",
    "proceedings": "BOOK",
    "other": "GEN",
}


def write_ris(entries: Sequence[Entry]) -> str:
    return "".join(map(_record, entries))


def inverted_name(author: Author) -> str:
    """ "Family, Given, Suffix"; an organisation's name stands alone."""
    return ", ".join(filter(None, (author.family, author.given, author.suffix)))


def _record(entry: Entry) -> str:
    paper = entry.paper
    first_page, _, last_page = paper.pages.partition("–")
    tagged = [
        ("TY", _TYPES[paper.kind]),
        ("ID", paper.citation_key),
        ("TI", paper.title),
        *(("AU", inverted_name(author)) for author in paper.authors),
        *(("A2", inverted_name(editor)) for editor in paper.editors),
        ("PY", str(paper.year or "")),
        # For a conference paper Zotero takes T2 for the event, and C3 for the proceedings.
        ("T2", paper.container),
        ("C3", paper.container if paper.kind == "conference" else ""),
        ("T3", paper.series),
        ("VL", paper.volume),
        ("IS", paper.issue),
        ("SP", first_page),
        ("EP", last_page),
        ("PB", paper.publisher or outlet(paper)),
        # RIS has no type for preprints. Zotero puts M2 in Extra, where it reads the type.
        ("M2", "type: preprint" if is_on_server(paper) else ""),
        ("M2", archive_id(paper).replace(":", ": ")),
        ("DO", paper.doi),
        ("UR", paper.url),
        ("L1", paper.pdf_url),
        ("AB", paper.abstract),
        ("N1", annotation(entry)),
    ]
    lines = [f"{tag}  - {tidy(value)}" for tag, value in tagged if value]
    return "\r\n".join([*lines, "ER  - ", "", ""])
