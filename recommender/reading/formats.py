"""The table of readers, choosing one by a file's content, and saying why there is none."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Protocol

from recommender.errors import TooLargeError, UnreadableFileError
from recommender.identifiers import find_references
from recommender.reading import (
    bibtex,
    csl,
    csl_yaml,
    endnote,
    endnote_xml,
    pdf,
    plain_text,
    pubmed,
    pubmed_xml,
    ris,
    spreadsheet,
    web_of_science,
    workbook,
    zotero_json,
    zotero_rdf,
)
from recommender.reading.archive import Bundle, is_archive, member_names
from recommender.reading.files import MAX_FILE_BYTES, MAX_LINES, MAX_PDFS, File, Folder
from recommender.reading.result import ParseResult
from recommender.reading.tables import field_of, no_title_column
from recommender.reading.xml_records import root_name


class Reader(Protocol):
    """A module that reads one format, from a file's `text` or, if it is binary, its `data`."""

    NAME: str

    def detect(self, file: File) -> int | None:
        """The offset of the format's first sign, or None. Binary and XML formats return 0."""

    def read(self, files: Iterable[File]) -> Iterable[ParseResult]:
        """One result for each file."""


# Of two readers whose signs are at the same offset, the earlier is chosen.
BIBLIOGRAPHY_READERS: list[Reader] = [
    bibtex,
    ris,
    zotero_rdf,
    zotero_json,
    csl,
    csl_yaml,
    endnote,
    endnote_xml,
    pubmed,
    pubmed_xml,
    web_of_science,
    spreadsheet,
    workbook,
]

_NAMES = [reader.NAME for reader in BIBLIOGRAPHY_READERS]
FORMAT_NAMES = f"{', '.join(_NAMES[:-1])} or {_NAMES[-1]}"

HOW_TO_EXPORT = "use your reference manager's Export command, and choose BibTeX or RIS"

_PASTE = "paste the titles or DOIs, one to a line"
_EXPORT_OR_PASTE = f"{HOW_TO_EXPORT}, or paste titles, links or abstracts"
_GIVE_BIB = "give the .bib file that it uses, or a zip of the whole project"
_UNPACK = "unpack it and give the bibliography in it"
_REMEDIES = {
    "a gzip archive": _UNPACK,
    "a 7z or RAR archive": _UNPACK,
    "a database": f"if it is a reference manager's own, such as zotero.sqlite, {HOW_TO_EXPORT}",
}
# What most of a list's lines match, what the list is, and the remedy.
_LISTS = (
    (r"^\W*https?://\S+$", "a list of links that have no arXiv id, DOI or other id", _PASTE),
    (r"(?i)\.pdf$", "a list of PDF files", "give the files themselves, or their folder"),
    (r"^(?:[A-Z][A-Z\d] +- |RT |T1 |A1 )", "tagged text without RIS's TY lines", HOW_TO_EXPORT),
    (
        plain_text.FORMATTED_REFERENCE.pattern,
        "a list of formatted references",
        f"give the file that it was made from, or {_PASTE}",
    ),
)
_SHORTEST_PARAGRAPH = 500  # a longer line is no formatted reference, even if it has "et al."
_TEX_FILES = (
    (r"\\bibitem|\\begin\{thebibliography|\\entry\{|biblatex bbl", "a typeset .bbl list"),
    (r"\\citation\{|\\bibdata\{|\\abx@aux", "LaTeX's .aux file"),
    (r"\\documentclass|\\begin\{document|\\section\*?\{|\\cite\w*\{", "a LaTeX document"),
    (r"(?m)^FUNCTION ?\{", "a BibTeX style (.bst)"),
)


def with_readers(
    inputs: Iterable[File | Folder], left_out: ParseResult | None = None
) -> Iterator[tuple[File, Reader]]:
    """A library's files with their readers. A zip or a folder gives the useful files in it."""
    unpacked = 0
    for given in inputs:
        if isinstance(given, File) and not _is_zip(given):
            yield given, _reader_of(given)
            continue
        bundle = Bundle(given, MAX_FILE_BYTES - unpacked)
        yield from _members(bundle)
        unpacked += bundle.unpacked_bytes
        if left_out is not None:
            left_out.skipped += bundle.left_out


def _is_zip(file: File) -> bool:
    return len(file.data) <= MAX_FILE_BYTES and is_archive(file)


def _members(bundle: Bundle) -> Iterator[tuple[File, Reader]]:
    if len(bundle.pdfs) > MAX_PDFS:
        raise pdf.too_many()
    notes: list[tuple[File, Reader]] = []
    has_bibliography = False
    for file in bundle.files(bundle.texts):
        _check_size(file)
        reader = None
        with suppress(UnreadableFileError):  # such as a README, or an inner zip
            reader = None if file.binary_type else _reader_of(file)
        if reader is plain_text:
            notes.append((file, reader))
        elif reader:
            has_bibliography = True
            yield file, reader
    if not has_bibliography:  # beside one, plain text is not a list of papers
        yield from notes
    yield from ((file, pdf) for file in bundle.files(bundle.pdfs))
    if not (has_bibliography or notes or bundle.pdfs):
        raise UnreadableFileError(
            f"{bundle.name} has no bibliography or PDF in it",
            "give a .bib, .ris or other exported file, and unpack any workbook or inner zip",
        )


def _reader_of(file: File) -> Reader:
    if pdf.detect(file) is not None:
        return pdf
    is_named_pdf = file.name.lower().endswith(".pdf")  # it is reported with the other PDFs
    try:
        if reader := find_reader(file):
            return reader
        if not is_named_pdf:
            _check_plain_text(file)
    except UnreadableFileError:
        if not is_named_pdf:
            raise
    return pdf if is_named_pdf else plain_text


def find_reader(file: File) -> Reader | None:
    """A bibliography's reader, or None for plain text. Raises for any other file."""
    _check_size(file)
    if not file.binary_type and (not file.text or file.text.isspace()):
        raise UnreadableFileError(f"{file.name} is empty", HOW_TO_EXPORT)
    # The earliest sign decides, since an abstract, a note or a web page can quote another format.
    offsets = {}
    for reader in BIBLIOGRAPHY_READERS:
        if (start := reader.detect(file)) == 0:
            return reader
        if start is not None:
            offsets[reader] = start
    if error := _non_text_refusal(file):
        raise error
    return min(offsets, key=offsets.__getitem__, default=None)


def _check_size(file: File) -> None:
    remedy = "export one collection, or export without notes and files"
    if len(file.data) > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES >> 20} MiB"
        raise TooLargeError(f"{file.name} is larger than the limit of {limit}", remedy)
    if file.text.count("\n") > MAX_LINES:
        raise TooLargeError(f"{file.name} has more than the limit of {MAX_LINES:,} lines", remedy)


def _check_plain_text(file: File) -> None:
    """Refuse text of a known kind, which could otherwise pass for titles or abstracts."""
    head = file.text[:20_000]
    for pattern, description in _TEX_FILES:
        if re.search(pattern, head):
            raise _refusal(file, description, _GIVE_BIB)
    lines = [line.strip()[:1000] for line in head.split("\n") if line.strip()] or [""]
    if _is_header(lines[0]):
        raise no_title_column(file.name)
    if not find_references(head):
        short = [line for line in lines if len(line) < _SHORTEST_PARAGRAPH]
        for pattern, description, remedy in _LISTS:
            if 2 * sum(bool(re.search(pattern, line)) for line in short) > len(lines):
                raise _refusal(file, description, remedy)
        if _is_table(lines):
            raise no_title_column(file.name)
    if plain_text.detect(file) is None:
        raise _refusal(file, "text with no entries, titles, abstracts or ids")


def _refusal(file: File, description: str, remedy: str = _EXPORT_OR_PASTE) -> UnreadableFileError:
    return UnreadableFileError(f"{file.name} is {description}, not a bibliography", remedy)


def _non_text_refusal(file: File) -> UnreadableFileError | None:
    """The refusal for binary data or markup. None for plain text."""
    if "word/document.xml" in member_names(file):
        return _refusal(file, "a Word document")
    if file.binary_type:
        return _refusal(file, file.binary_type, _REMEDIES.get(file.binary_type, _EXPORT_OR_PASTE))
    head = file.text[:4000].lower()
    if head.count("\0") + head.count("\ufffd") > len(head) / 10:
        return _refusal(file, "binary data", f"save it as UTF-8, or {HOW_TO_EXPORT}")
    if not re.match(r"\s*(?><!--(?s:.*?)-->\s*)*+<(?:[!?]|[\w:]+[\s>])", head):
        return None
    root = root_name(file.text).lower()
    if root in {"rss", "feed"} or 'purl.org/rss/1.0/"' in head:
        return _refusal(file, "a feed", "add it as a source, and give your own references here")
    if root == "style" and "xbiblio" in head:
        return _refusal(file, "a citation style (.csl)", HOW_TO_EXPORT)
    if "<html" not in head and (head.lstrip().startswith("<?xml") or "xmlns" in head):
        return _refusal(file, "XML or RDF of a kind that bibscout does not read", HOW_TO_EXPORT)
    return _refusal(
        file, "a web page (HTML)", "sign in if the site asks, then use its Export or Cite button"
    )


def _is_table(lines: list[str]) -> bool:
    """Whether the first lines have the same number of separators, which no space follows."""
    rows = [re.sub(r'"[^"]*"', "x", line) for line in lines[:5]]
    return len(rows) > 1 and any(
        re.search(rf"{separator}\S", rows[0]) and len({row.count(separator) for row in rows}) == 1
        for separator in ",;\t"
    )


def _is_header(line: str) -> bool:
    return sum(bool(field_of(cell)) for cell in re.split("[,;\t]", line)) > 2
