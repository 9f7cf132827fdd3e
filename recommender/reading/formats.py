"""Telling a file's format by its content."""

import re
from typing import Literal

from recommender.errors import UnreadableFileError
from recommender.reading.ris import RECORD_START
from recommender.reading.spreadsheet import find_header

Format = Literal["BibTeX", "RIS", "CSL-JSON", "CSV"]

HOW_TO_EXPORT = "in Zotero, choose File > Export Library and the format BibTeX"

_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive (or an Office document)",
    b"\x1f\x8b": "a gzip archive",
    b"SQLite format 3": "a database, such as Zotero's zotero.sqlite",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "an RTF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
_MARKUP = re.compile(r"\s*(?><!--(?s:.*?)-->\s*)*+<(?:[!?]|[\w:]+[\s>])")
_JSON = re.compile(r'\s*(?:\[\s*(?:[\[\]{"]|null|$)|\{\s*["}])')
_BIBTEX = re.compile(
    r"@[ \t]*[a-z][\w -]{1,30}\s{0,20}[{(][^{}=@]{0,300}=|@comment\s*\{", re.IGNORECASE
)


def not_a_bibliography(name: str, what: str) -> UnreadableFileError:
    return UnreadableFileError(f"{name} is {what}, not a bibliography; {HOW_TO_EXPORT}.")


def refuse_binary(data: bytes, name: str) -> None:
    for signature, what in _SIGNATURES.items():
        if data.startswith(signature):
            raise not_a_bibliography(name, what)


def detect_format(text: str, name: str) -> Format | None:
    """The format, or None for other text. Raises for what is plainly something else."""
    head = text[:4000]
    if not text or text.isspace():
        raise UnreadableFileError(f"{name} is empty; {HOW_TO_EXPORT}.")
    if head.count("\0") + head.count("\ufffd") > len(head) / 10:
        raise not_a_bibliography(name, "binary data")
    if _MARKUP.match(head):
        raise not_a_bibliography(name, _kind_of_markup(head.lower()))
    if _JSON.match(head):
        return "CSL-JSON"
    # The earliest sign wins, as an abstract or a note can quote another format.
    bibtex, ris = _BIBTEX.search(text), RECORD_START.search(text)
    starts: dict[Format, int | None] = {
        "BibTeX": bibtex.start() if bibtex else None,
        "RIS": ris.start() if ris else None,
        "CSV": header.offset if (header := find_header(text)) else None,
    }
    found = {format_: start for format_, start in starts.items() if start is not None}
    return min(found, key=found.__getitem__, default=None)


def _kind_of_markup(head: str) -> str:
    if "<rdf:rdf" in head:
        return "a Zotero RDF export"
    if head.lstrip().startswith("<?xml") and "<html" not in head:
        return "an XML file"
    return "a web page (HTML)"
