"""Files to a library: each work once, with a report of what happened on the way."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from recommender.errors import TooLargeError, UnreadableFileError
from recommender.identity import WorkFinder
from recommender.paper import Paper
from recommender.reading.bibtex import read_bibtex
from recommender.reading.csl import read_csl
from recommender.reading.encodings import decode
from recommender.reading.findings import MAX_FILE_BYTES, Findings, Note
from recommender.reading.formats import (
    HOW_TO_EXPORT,
    detect_format,
    not_a_bibliography,
    refuse_binary,
)
from recommender.reading.ris import RECORD_START, read_ris
from recommender.reading.spreadsheet import read_spreadsheet

_READERS = {"RIS": read_ris, "CSL-JSON": read_csl, "CSV": read_spreadsheet}


@dataclass(frozen=True)
class File:
    name: str
    data: bytes


@dataclass(frozen=True)
class Library:
    papers: list[Paper]  # in file order
    merged: list[Note]
    repaired: list[Note]
    skipped: list[Note]
    citation_keys: frozenset[str]  # of every entry, merged and skipped ones too
    cut_off: bool  # a file ends in the middle of an entry

    def report(self) -> dict[str, Any]:
        """What was read, merged, repaired and skipped, as JSON values."""
        return {
            "entries": len(self.papers),
            "with_abstract": sum(1 for paper in self.papers if paper.abstract),
            "duplicates": len(self.merged),
            "merged": list(map(asdict, self.merged)),
            "repaired": list(map(asdict, self.repaired)),
            "skipped": list(map(asdict, self.skipped)),
        }


def read_library(path: str | os.PathLike[str], *more: str | os.PathLike[str]) -> Library:
    """Read one or more bibliographies as one library.

    Raises `BibscoutError` if a file cannot be opened, is not a bibliography or is too large.
    """
    return parse_library([load_file(Path(one)) for one in (path, *more)])


def load_file(path: Path) -> File:
    try:
        with path.open("rb") as stream:
            return File(path.name, stream.read(MAX_FILE_BYTES + 1))
    except FileNotFoundError:
        raise UnreadableFileError(f"{path} does not exist; check the path.") from None
    except OSError as error:
        if path.is_dir():
            raise UnreadableFileError(f"{path} is a folder; name the files in it.") from None
        raise UnreadableFileError(
            f"{path} cannot be read ({error.strerror}); check its permissions, "
            "and close any program that holds it."
        ) from None


def file_text(file: File, findings: Findings) -> str:
    if len(file.data) > MAX_FILE_BYTES:
        raise TooLargeError(
            f"{file.name} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB; "
            "export one collection, or export without notes and files."
        )
    refuse_binary(file.data, file.name)
    return decode(file.data, findings)


def parse_library(files: Iterable[File], *, keep_markup: bool = False) -> Library:
    found, bibtex = [], []
    for file in files:
        findings = Findings(file.name)
        found.append(findings)
        text = file_text(file, findings)
        format_ = detect_format(text, file.name)
        if format_ is None:
            raise not_a_bibliography(file.name, "text with no BibTeX, RIS, CSL-JSON or CSV entries")
        if format_ == "BibTeX":
            bibtex.append((text, findings))
            if stray := RECORD_START.search(text):
                line = text.count("\n", 0, stray.start()) + 1
                findings.skip(line, "This is RIS among BibTeX; save it as a file of its own.")
        else:
            _READERS[format_](text, findings)
    read_bibtex(bibtex, keep_markup=keep_markup)
    return library_from(found)


def library_from(found: list[Findings]) -> Library:
    papers, merged = _merge_repeats(found)
    if not papers:
        raise _nothing_read(found)
    return Library(
        papers=papers,
        merged=merged,
        repaired=[note for one in found for note in sorted(one.repaired, key=_line)],
        skipped=[note for one in found for note in sorted(one.skipped, key=_line)],
        citation_keys=frozenset(key for one in found for key in one.citation_keys if key),
        cut_off=any(one.cut_off for one in found),
    )


def _line(note: Note) -> int:
    return note.line


def _nothing_read(found: list[Findings]) -> UnreadableFileError:
    names = ", ".join(one.name for one in found)
    first = next((note for one in found for note in one.skipped), None)
    detail = f" (line {first.line}: {first.reason.rstrip('.')})" if first else ""
    return UnreadableFileError(f"No entry with a title is in {names}{detail}; {HOW_TO_EXPORT}.")


def _merge_repeats(found: list[Findings]) -> tuple[list[Paper], list[Note]]:
    papers: list[Paper] = []
    origins: list[tuple[str, int]] = []
    merged = []
    finder = WorkFinder()
    for findings in found:
        for line, paper in findings.entries:
            place = finder.find(paper)
            finder.add(len(papers) if place is None else place, paper)
            if place is None:
                papers.append(paper)
                origins.append((findings.name, line))
                continue
            fuller, other = sorted((papers[place], paper), key=_fullness, reverse=True)
            papers[place] = fuller.filled_from(other)
            name, first_line = origins[place]
            where = f"line {first_line}" + ("" if name == findings.name else f" of {name}")
            reason = f"“{paper.title[:120]}” repeats the entry on {where}."
            merged.append(Note(line, reason, findings.name))
    return papers, merged


def _fullness(paper: Paper) -> tuple[int, int, int]:
    filled = sum(1 for field in fields(paper) if getattr(paper, field.name))
    return len(paper.abstract), filled, len(paper.authors)
