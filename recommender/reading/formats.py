"""The table of readers, and choosing one by a file's content."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Protocol

from recommender.errors import TooLargeError, UnreadableFileError
from recommender.reading import (
    archive,
    bibtex,
    csl,
    csl_yaml,
    endnote,
    endnote_xml,
    pubmed,
    pubmed_xml,
    ris,
    spreadsheet,
    titles,
    web_of_science,
    workbook,
    zotero_json,
    zotero_rdf,
)
from recommender.reading.files import MAX_FILE_BYTES, File
from recommender.reading.refusals import HOW_TO_EXPORT, non_text_refusal, refusal, text_refusal
from recommender.reading.result import ParseResult


class Reader(Protocol):
    """A module that reads one format, from a file's `text` or, if it is binary, its `data`."""

    NAME: str

    def detect(self, file: File) -> int | None:
        """The offset of the format's first sign, or None. Binary and XML formats return 0."""

    def read(self, files: list[File]) -> Iterable[ParseResult]:
        """One result for each of a library's files of this format, which may share definitions."""


# Of two readers whose signs are at the same offset, the earlier is chosen.
READERS: list[Reader] = [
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

FORMAT_NAMES = f"{', '.join(reader.NAME for reader in READERS[:-1])} or {READERS[-1].NAME}"


def with_readers(files: Iterable[File]) -> Iterator[tuple[File, Reader]]:
    """A library's files with their readers. An archive gives the bibliographies in it."""
    unpacked = 0
    for file in files:
        _check_size(file)
        if not archive.is_archive(file):
            yield file, find_reader(file) or _plain_text_reader(file)
            continue
        members = archive.possible_bibliographies(file, MAX_FILE_BYTES - unpacked)
        unpacked += sum(len(member.data) for member in members)
        found = [(member, reader) for member in members if (reader := _member_reader(member))]
        if not found:
            raise UnreadableFileError(
                f"{file.name} is a zip archive with no bibliography in it",
                "give a .bib, .ris or other exported file, and unpack any workbook or inner zip",
            )
        yield from found


def find_reader(file: File) -> Reader | None:
    """The file's reader, or None for plain text in no known format. Raises for any other file."""
    _check_size(file)
    if not file.binary_type and (not file.text or file.text.isspace()):
        raise UnreadableFileError(f"{file.name} is empty", HOW_TO_EXPORT)
    # The earliest sign decides, since an abstract, a note or a web page can quote another format.
    offsets = {}
    for reader in READERS:
        if (start := reader.detect(file)) == 0:
            return reader
        if start is not None:
            offsets[reader] = start
    if error := non_text_refusal(file):
        raise error
    return min(offsets, key=offsets.__getitem__, default=None)


def _check_size(file: File) -> None:
    if len(file.data) > MAX_FILE_BYTES:
        raise TooLargeError(
            f"{file.name} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB",
            "export one collection, or export without notes and files",
        )


def _plain_text_reader(file: File) -> Reader:
    if error := text_refusal(file):
        raise error
    if titles.detect(file) is None:
        raise refusal(file, "text with no BibTeX, RIS or other entries")
    return titles


def _member_reader(member: File) -> Reader | None:
    """None for what is not a bibliography, such as a README, or is an archive itself."""
    with suppress(UnreadableFileError):
        return None if member.binary_type else find_reader(member)
    return None
