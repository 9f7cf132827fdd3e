"""Reading files as one library, with duplicates merged and a report."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import groupby
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any

from recommender.errors import UnreadableFileError
from recommender.identifiers import reference_text
from recommender.identity import PaperFinder, merged_with, words
from recommender.paper import Paper
from recommender.reading import bibtex
from recommender.reading.files import File, Folder, load_file, load_path
from recommender.reading.formats import HOW_TO_EXPORT, with_readers
from recommender.reading.result import Answer, Note, ParseResult

__all__ = [
    "File", "Library", "library_from", "load_file", "parse_files", "parse_library", "read_library",
]  # fmt: skip

_log = logging.getLogger(__name__)

_SLOW_BYTES = 10_000_000  # which take some seconds to read
_ENCODING_NAMES = {"utf-8": "Windows-1252", "mac-roman": "Mac Roman", "gb18030": "GB 18030"}
_MIN_TITLE_SHARE = 0.8
_NOTES_IN_ERROR = 3


@dataclass(frozen=True)
class Library:
    papers: list[Paper]  # in file order
    merged: list[Note]
    repaired: list[Note]
    skipped: list[Note]
    citation_keys: frozenset[str]  # of every entry, merged and skipped ones too
    cut_off: bool  # a file ends in the middle of an entry
    columns: list[Note] = field(default_factory=list)  # those used, for each table
    # Each link or id, as text that can be added again, and whether asking again may help.
    look_ups: dict[str, bool] = field(default_factory=dict)

    @property
    def failed_look_ups(self) -> list[str]:
        return [text for text, has_failed in self.look_ups.items() if has_failed]

    def report(self) -> dict[str, Any]:
        """What was read, merged, repaired and skipped, as JSON values."""
        report = {
            "entries": len(self.papers),
            "with_abstract": sum(1 for paper in self.papers if paper.abstract),
            "duplicates": len(self.merged),
            "merged": list(map(asdict, self.merged)),
            "repaired": list(map(asdict, self.repaired)),
            "skipped": list(map(asdict, self.skipped)),
        }
        optional = {
            "columns": list(map(asdict, self.columns)),
            "looked_up": [text for text, has_failed in self.look_ups.items() if not has_failed],
            "failed_look_ups": self.failed_look_ups,
        }
        return report | {name: value for name, value in optional.items() if value}


def joined_report(old: dict[str, Any], added: dict[str, Any]) -> dict[str, Any]:
    """A library's report with the notes on added entries. A look-up's latest outcome counts."""
    failed = added.get("failed_look_ups", [])
    asked = {*added.get("looked_up", ()), *failed}
    report = dict(old)
    for outcome in ("merged", "repaired", "skipped"):
        kept = [note for note in old[outcome] if note["reason"].partition(" ")[0] not in asked]
        known = {tuple(note.values()) for note in kept}
        report[outcome] = kept + [n for n in added[outcome] if tuple(n.values()) not in known]
    still_failed = [text for text in report.pop("failed_look_ups", ()) if text not in asked]
    return report | ({"failed_look_ups": still_failed + failed} if still_failed or failed else {})


def read_library(path: str | os.PathLike[str], *more: str | os.PathLike[str]) -> Library:
    """Read bibliographies, PDFs, plain text or folders as one library. Nothing is looked up.

    Raises `BibscoutError` if a file cannot be opened, is none of these or is too large.
    """
    return parse_library(load_path(Path(name)) for name in (path, *more))


def parse_library(files: Iterable[File | Folder], *, keep_markup: bool = False) -> Library:
    """Read files of any formats. `keep_markup` also keeps each abstract as it was typed."""
    return library_from(parse_files(files, keep_markup=keep_markup))


def parse_files(files: Iterable[File | Folder], *, keep_markup: bool = False) -> list[ParseResult]:
    """The entries of each file, before references are looked up and duplicates are merged."""
    left_out = ParseResult("")
    results: dict[int, ParseResult] = {}
    encodings: list[Note | None] = []
    bibs: dict[int, File] = {}  # read last and together, since they share definitions

    def noted(file: File) -> File:
        if len(file.data) >= _SLOW_BYTES and not file.binary_type:
            _log.info("Reading %s MB of entries.", len(file.data) // 10**6)
        encodings.append(_encoding_note(file))
        return file

    for reader, group in groupby(with_readers(files, left_out), key=itemgetter(1)):
        run = (noted(file) for file, _ in group)
        if reader is bibtex:
            bibs |= enumerate(run, start=len(encodings))
        else:
            position = len(encodings)
            results |= enumerate(reader.read(run), start=position)
    results |= zip(bibs, bibtex.read(bibs.values()), strict=True)

    for position, result in results.items():
        if note := encodings[position]:
            result.repaired.append(note)
        if not keep_markup:
            result.entries = [
                (line, replace(paper, markup="") if paper.markup else paper)
                for line, paper in result.entries
            ]
    return [results[position] for position in sorted(results)] + [left_out] * bool(left_out.skipped)


def _encoding_note(file: File) -> Note | None:
    """Say which encoding was guessed, on the first line that is not UTF-8."""
    encoding = file.decoded[1]
    if not encoding or encoding.startswith("utf-16") or "\0" in file.text[:4000]:
        return None
    try:
        file.data.decode()
    except UnicodeDecodeError as error:
        valid = file.data[: error.start]
        line = (valid.count(b"\n") or valid.count(b"\r")) + 1
        name = _ENCODING_NAMES.get(encoding, encoding.replace("cp", "Windows-"))
        reason = (
            f"This line is not UTF-8, and was read as {name}. "
            "If letters look wrong, save the file as UTF-8."
        )
        return Note(line, reason, file.name)
    return None


def library_from(results: list[ParseResult], answers: Mapping[str, Answer] = {}) -> Library:
    """Join the results. `answers` has the outcome of looking up each reference."""
    results = [_with_answers(result, answers) for result in results]
    papers, merged = _merge_duplicates(results)
    by_line = attrgetter("line")
    skipped = [note for result in results for note in sorted(result.skipped, key=by_line)]
    if not papers:
        raise _nothing_read(results, skipped)
    return Library(
        papers=papers,
        merged=merged,
        repaired=[note for result in results for note in sorted(result.repaired, key=by_line)],
        skipped=skipped,
        citation_keys=frozenset(key for result in results for key in result.citation_keys if key),
        cut_off=any(result.cut_off for result in results),
        columns=[note for result in results for note in result.columns],
        look_ups={reference_text(one): answer.failed for one, answer in answers.items()},
    )


def _with_answers(result: ParseResult, answers: Mapping[str, Answer]) -> ParseResult:
    if not result.references:
        return result
    result = replace(
        result, entries=[*result.entries], skipped=[*result.skipped], repaired=[*result.repaired]
    )
    for reference in result.references:
        line, stand_in = reference.line, reference.stand_in
        answer = answers.get(reference.identifier) or Answer(
            note=f"{reference_text(reference.identifier)} was not looked up."
        )
        papers = [paper for paper in answer.papers if _is_named_in(reference.heading, paper)]
        if stand_in and len(papers) == 1 and not papers[0].abstract:
            papers = [replace(papers[0], abstract=stand_in.abstract)]
        elif stand_in and not papers:
            # With its id, the entry is merged with the full record when that is added.
            ids = () if reference.heading else (reference.identifier,)
            papers = [replace(stand_in, identifiers=ids)]
        for paper in papers:
            result.add(line, paper)
        if not papers:
            result.skip(line, answer.note or f"{result.name} has no title on its first page.")
        elif answer.note:
            used = "" if answer.papers else f" It was read as “{papers[0].title[:120]}”."
            result.repair(line, answer.note + used)
    result.entries.sort(key=itemgetter(0))
    return result


def _is_named_in(heading: str, paper: Paper) -> bool:
    title = set(words(paper.title))
    return not heading or len(title.intersection(words(heading))) >= _MIN_TITLE_SHARE * len(title)


def _nothing_read(results: list[ParseResult], skipped: list[Note]) -> UnreadableFileError:
    named = [result.name for result in results if result.name]
    names = ", ".join(named[:_NOTES_IN_ERROR]) + ", …" * (len(named) > _NOTES_IN_ERROR)
    references = {(result.name, one.line) for result in results for one in result.references}
    # The notes on PDFs and ids name their subject and their remedy.
    reasons = [
        note.reason
        for note in skipped
        if (note.file, note.line) in references or note.reason.startswith(f"{note.file} ")
    ]
    if reasons:
        more = len(reasons) - _NOTES_IN_ERROR
        rest = [f"{more:,} more failed too."] if more > 0 else []
        return UnreadableFileError(
            " ".join([f"No paper was read from {names}.", *reasons[:_NOTES_IN_ERROR], *rest])
        )
    detail = f" (line {skipped[0].line}: {skipped[0].reason.rstrip('.')})" if skipped else ""
    return UnreadableFileError(f"No entry with a title is in {names}{detail}", HOW_TO_EXPORT)


def _merge_duplicates(results: list[ParseResult]) -> tuple[list[Paper], list[Note]]:
    papers: list[Paper] = []
    origins: list[tuple[str, int]] = []
    merged = []
    finder = PaperFinder()
    for result in results:
        for line, paper in result.entries:
            index = finder.find(paper)
            finder.add(len(papers) if index is None else index, paper)
            if index is None:
                papers.append(paper)
                origins.append((result.name, line))
                continue
            fuller, other = sorted((papers[index], paper), key=_completeness, reverse=True)
            papers[index] = merged_with(fuller, other)
            name, first_line = origins[index]
            where = f"line {first_line}" + ("" if name == result.name else f" of {name}")
            reason = f"“{paper.title[:120]}” repeats the entry on {where}."
            merged.append(Note(line, reason, result.name))
    return papers, merged


def _completeness(paper: Paper) -> tuple[int, int, int]:
    filled = sum(1 for field in fields(paper) if getattr(paper, field.name))
    return len(paper.abstract), filled, len(paper.authors)
