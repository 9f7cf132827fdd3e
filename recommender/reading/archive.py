"""Zip archives, such as an Overleaf project. Nothing is written to disk."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from recommender.errors import TooLargeError, UnreadableFileError
from recommender.reading.files import MAX_ARCHIVE_MEMBERS, MAX_FILE_BYTES, File
from recommender.text.cleaning import tidy

_SUFFIXES = set(
    ".bib .bibtex .biblatex .ris .json .rdf .xml .enw .nbib .ciw .yaml .yml .csv .tsv .txt".split()
)
# macOS's metadata, hidden files, and the attachments of a Zotero export.
_IGNORED = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|files/\d+/)")
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype"}  # of Office and OpenDocument files


def member_names(file: File) -> list[str]:
    """Empty unless the file is a zip archive."""
    if not file.data.startswith(b"PK\x03\x04"):
        return []
    return Archive(file).names


def is_archive(file: File) -> bool:
    names = member_names(file)
    return bool(names) and _DOCUMENT_PARTS.isdisjoint(names)


def possible_bibliographies(file: File, max_bytes: int) -> list[File]:
    """The members that may be bibliographies, named without their folders, which are private."""
    paths = {
        name: PurePosixPath(path)
        for name in sorted(member_names(file))
        if not _IGNORED.search(path := name.replace("\\", "/")) and not path.endswith("/")
    }
    suffixes = {path.suffix.lower() for path in paths.values()}
    # A LaTeX project's tables and JSON are its data, not its references.
    wanted = {".bib"} if {".tex", ".bib"} <= suffixes else _SUFFIXES
    names = [name for name, path in paths.items() if path.suffix.lower() in wanted]
    if {"library.json", "everything.json"} <= {path.name for path in paths.values()}:
        names = [name for name in names if paths[name].name == "library.json"]  # our own download
    return [
        File(f"{tidy(paths[name].name)[:100]} in {file.name}", data)
        for name, data in unpack(file, names, max_bytes).items()
    ]


def unpack(file: File, names: Iterable[str], max_bytes: int = MAX_FILE_BYTES) -> dict[str, bytes]:
    return Archive(file, max_bytes).unpack(names)


class Archive:
    """A zip whose directory is read once. `max_bytes` limits all that is unpacked from it."""

    def __init__(self, file: File, max_bytes: int = MAX_FILE_BYTES) -> None:
        if file.data.count(b"PK\x01\x02") > MAX_ARCHIVE_MEMBERS:  # starts each directory entry
            raise TooLargeError(
                f"{file.name} holds more than {MAX_ARCHIVE_MEMBERS:,} files, which is the limit",
                "give only the file with your references",
            )
        self._name, self._room = file.name, max_bytes
        with _reporting_damage(file.name):
            self._zip = zipfile.ZipFile(io.BytesIO(file.data))
        self.names = self._zip.namelist()

    def unpack(self, names: Iterable[str]) -> dict[str, bytes]:
        members = [self._zip.getinfo(name) for name in dict.fromkeys(names)]
        self._room -= sum(member.file_size for member in members)
        if self._room < 0:
            raise TooLargeError(
                f"{self._name} unpacks to more than the limit of {MAX_FILE_BYTES >> 20} MiB",
                "give only the file or sheet with your references",
            )
        with _reporting_damage(self._name):
            return {member.filename: _read(self._zip, member, self._name) for member in members}


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    is_encrypted = member.flag_bits & 1
    # zipfile cannot limit how far the other methods expand.
    if is_encrypted or member.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        cause = "has a password" if is_encrypted else "is compressed in an unusual way"
        raise UnreadableFileError(f"{name} {cause}", "unpack it and give the files in it")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # bounded, since the stated size may be false


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError):
        raise UnreadableFileError(
            f"{name} is a zip archive or workbook that is damaged or cut off",
            "download or save it again",
        ) from None
