"""A file to be read, from a disk or an upload, and the limits on files of any format."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from recommender.errors import TooLargeError, UnreadableFileError
from recommender.text.decoding import decode

MAX_FILE_BYTES = 128 * 1024 * 1024
MAX_ENTRIES = 200_000
MAX_LINES = 10_000_000
MAX_PDFS = 2_000
MAX_TITLE_LENGTH = 2_000
MAX_ABSTRACT_LENGTH = 100_000
MAX_DEPTH = 100  # of XML elements and YAML values
MAX_XML_TAGS = 500_000  # in one record; a collection has one for each of its items
MAX_ARCHIVE_MEMBERS = 50_000


_BINARY_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\x1f\x8b": "a gzip archive",
    b"SQLite format 3": "a database",
    b"7z\xbc\xaf": "a 7z or RAR archive",
    b"Rar!\x1a": "a 7z or RAR archive",
    b"PK\x05\x06": "an empty zip archive",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "an RTF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}


class InaccessibleFileError(UnreadableFileError):
    """A file cannot be opened, whatever is in it."""


@dataclass(frozen=True)
class File:
    name: str
    data: bytes

    @property
    def binary_type(self) -> str:
        """Such as "a PDF". Empty unless the file starts with a known signature."""
        types = (name for start, name in _BINARY_SIGNATURES.items() if self.data.startswith(start))
        return next(types, "")

    @cached_property
    def decoded(self) -> tuple[str, str]:
        """The text and its encoding. Both are empty for a file of a binary type."""
        return ("", "") if self.binary_type else decode(self.data)

    @property
    def text(self) -> str:
        return self.decoded[0]


@dataclass(frozen=True)
class Folder:
    """Its files are loaded one at a time, since PDFs can add up to gigabytes."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.resolve().name

    def paths(self) -> list[str]:
        """Those of its visible files, relative to it."""
        found: list[str] = []
        for parent, folders, names in os.walk(self.path):
            folders[:] = [name for name in folders if not name.startswith(".")]
            paths = (Path(parent, name) for name in names if not name.startswith("."))
            found += [path.relative_to(self.path).as_posix() for path in paths if path.is_file()]
            if len(found) > MAX_ARCHIVE_MEMBERS:
                raise TooLargeError(
                    f"{self.name} holds more than {MAX_ARCHIVE_MEMBERS:,} files",
                    "give the folder with your papers",
                )
        return found


def load_path(path: Path) -> File | Folder:
    return Folder(path) if os.path.isdir(path) else load_file(path)  # noqa: PTH112 (never raises)


def load_file(path: Path) -> File:
    try:
        with path.open("rb") as stream:
            return File(path.name, stream.read(MAX_FILE_BYTES + 1))
    except FileNotFoundError:
        raise InaccessibleFileError(f"{path} does not exist", "check the path") from None
    except OSError as error:
        if path.is_dir():
            raise InaccessibleFileError(f"{path} is a folder", "name the files in it") from None
        raise InaccessibleFileError(
            f"{path} cannot be read ({error.strerror})",
            "check its permissions, and close any program that holds it",
        ) from None
