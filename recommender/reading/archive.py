"""Zip archives and folders, such as an Overleaf project. Nothing is written to disk."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from recommender.errors import TooLargeError, UnreadableFileError
from recommender.reading.files import MAX_ARCHIVE_MEMBERS, MAX_FILE_BYTES, File, Folder, load_file
from recommender.reading.result import Note
from recommender.text.cleaning import tidy

_SUFFIXES = (
    ".bib .bibtex .biblatex .ris .json .rdf .xml .enw .nbib .ciw .yaml .yml .csv .tsv .txt".split()
)
# macOS's metadata, hidden files, the attachments of a Zotero export, and text about the files.
_IGNORED = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|files/\d+/|(?i:readme|licen[cs]e)\.txt$)")
_TEX_COMMENT = re.compile(r"%(?<!\\%).*")
_BIBLIOGRAPHY = re.compile(
    r"\\(?:(?:no)?bibliography(?!style)[A-Za-z]{0,20}|add(?:bibresource|globalbib|sectionbib)|putbib)"
    r"\s{0,9}(?:\[[^\]]{0,200}\]\s{0,9})?[{\[]([^{}\]]{1,2000})[}\]]"
)
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype"}  # of Office and OpenDocument files


def member_names(file: File) -> list[str]:
    """Empty unless the file is a zip archive."""
    if not file.data.startswith(b"PK\x03\x04"):
        return []
    return Archive(file).names


def is_archive(file: File) -> bool:
    names = member_names(file)
    return bool(names) and _DOCUMENT_PARTS.isdisjoint(names)


class Bundle:
    """The files of a zip or a folder that may belong to a library."""

    def __init__(self, source: File | Folder, max_unpacked_bytes: int) -> None:
        self._source, self._max_bytes = source, max_unpacked_bytes
        self.name = source.name
        self.unpacked_bytes = 0
        self.left_out: list[Note] = []
        names = source.paths() if isinstance(source, Folder) else member_names(source)
        self._paths = {
            name: PurePosixPath(path)
            for name in sorted(names)
            if not _IGNORED.search(path := name.replace("\\", "/")) and not path.endswith("/")
        }
        self.texts, self.pdfs = self._with_suffix(*_SUFFIXES), self._with_suffix(".pdf")
        documents, bibs = self._with_suffix(".tex"), self._with_suffix(".bib")
        if {"library.json", "everything.json"} <= {path.name for path in self._paths.values()}:
            # bibscout's own download.
            self.texts = [name for name in self.texts if self._paths[name].name == "library.json"]
        elif documents and bibs:
            # A LaTeX project's tables, JSON and PDFs are its data and figures.
            projects = {self._paths[name].parent for name in documents}
            self.pdfs = [n for n in self.pdfs if projects.isdisjoint(self._paths[n].parents)]
            self.texts = self._named_by(documents, bibs) or bibs
            for name in sorted(set(bibs) - set(self.texts)):
                label = self._label(name)
                self.left_out.append(Note(1, f"No .tex file names {label}.", label))

    def files(self, names: list[str]) -> Iterator[File]:
        if isinstance(self._source, Folder):
            folder = self._source.path
            return (File(self._label(name), load_file(folder / name).data) for name in names)
        members = unpack(self._source, names, self._max_bytes - self.unpacked_bytes)
        self.unpacked_bytes += sum(map(len, members.values()))
        return (File(self._label(name), members[name]) for name in names)

    def _label(self, name: str) -> str:
        """It has no folders, which are private."""
        return f"{tidy(self._paths[name].name)[:100]} in {self.name}"

    def _with_suffix(self, *suffixes: str) -> list[str]:
        return [name for name, path in self._paths.items() if path.suffix.lower() in suffixes]

    def _named_by(self, documents: list[str], bibs: list[str]) -> list[str]:
        """The .bib files that the documents use. Empty if a macro hides which those are."""
        wanted = set()
        for name, file in zip(documents, self.files(documents), strict=True):
            for names in _BIBLIOGRAPHY.findall(_TEX_COMMENT.sub("", file.text)):
                if "\\" in names or "*" in names:
                    return []
                stems = (part.strip().lower().removesuffix(".bib") for part in names.split(","))
                folder = str(self._paths[name].parent).lower()
                wanted |= {(folder, f"{stem}.bib") for stem in stems}
        paths = {name: str(self._paths[name]).lower() for name in bibs}
        existing, exact, anywhere = set(paths.values()), set(), set()
        for folder, path in wanted:
            if (beside := posixpath.normpath(f"{folder}/{path}")) in existing:
                exact.add(beside)
            else:  # the document is included from another folder
                anywhere.add(posixpath.basename(path))
        return [n for n in bibs if paths[n] in exact or posixpath.basename(paths[n]) in anywhere]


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
                "give only your references, or unpack it and give the folder",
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
