"""Reading a draft with its bibliography, and telling the cited entries from the others."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from recommender.errors import UnreadableFileError
from recommender.paper import Paper
from recommender.reading.archive import is_archive
from recommender.reading.files import File, load_file
from recommender.reading.library import parse_files
from recommender.reading.result import ParseResult
from recommender.writing.document import EVERY_KEY, Document
from recommender.writing.formats import (
    choose_main,
    has_entries,
    is_bibliography,
    may_be_draft,
    read_document,
)
from recommender.writing.latex import read_bbl
from recommender.writing.projects import Archive, Folder, Project, Uploads, joined, suffix_of

PASTED = "Pasted text"

_MAX_WARNINGS = 10
_MOST_NAMED = 5
_MIN_TITLE_WORDS = 3
_MAX_REFERENCE_PARTS = 20_000
_BETWEEN_PARTS = re.compile(r"[.?!](?:\s+|$)|,? ?[“”\"]")


@dataclass(frozen=True)
class Draft:
    name: str  # of the main file
    title: str
    abstract: str
    body: str
    cited: list[Paper]
    uncited: list[Paper]  # the other entries of its bibliography
    listed: list[Paper]  # what may be the titles in a formatted list of references
    citation_keys: frozenset[str]  # those in use, which an export must avoid
    warnings: list[str]
    paths: tuple[Path, ...] = ()  # the files that were read from a disk

    @property
    def words(self) -> int:
        return sum(len(part.split()) for part in (self.title, self.abstract, self.body))


def load_draft(path: Path, given: Sequence[ParseResult] = ()) -> Draft:
    """Read a file, with those in its folder that it refers to, or a zip of them."""
    file = load_file(path)
    if is_archive(file):
        return replace(parse_draft([file], given), paths=(path,))
    folder = Folder(path.parent)
    return replace(_read(file, path.name, folder, [], given), paths=(path, *folder.opened))


def parse_draft(files: Sequence[File], given: Sequence[ParseResult] = ()) -> Draft:
    """Read a draft from files in any order: its parts and bibliographies, or a zip of them."""
    archives = [file for file in files if is_archive(file)]
    bibliographies = [file for file in files if is_bibliography(file)]
    if archives and (len(archives) + len(bibliographies) < len(files) or archives[1:]):
        raise UnreadableFileError("There are two drafts", "give one zip, or the draft by itself")
    project = Archive(archives[0]) if archives else Uploads(files)
    main = choose_main(project, archives[0].name if archives else "")
    draft = _read(project.read(main), main, project, bibliographies, given)
    unused = project.unused() if isinstance(project, Uploads) else []
    if others := [name for name in unused if name != main and may_be_draft(name)]:
        draft.warnings.append(f"Not read, since {main} does not include it: {_some_of(others)}.")
    return draft


def _read(
    file: File, path: str, project: Project, extra: list[File], given: Sequence[ParseResult]
) -> Draft:
    """An `extra` or `given` bibliography is cited whole, unless the draft cites keys from it."""
    document = read_document(file, path, project)
    keys = {key.lower(): key for key in document.keys}
    named, missing = _named_bibliographies(document, posixpath.dirname(path), project)
    own = _parse_own(named, document)
    given = [*given, *parse_files([other for other in extra if other not in named])]
    if _unknown(keys, [*own, *given]) and not named:
        own = _bibliographies_nearby(project, keys)
    if unknown := _unknown(keys, [*own, *given]):
        document.warnings += [f"“{name[:100]}” {project.absent}." for name in missing]
        document.references = document.references or read_bbl(path, project)
        if not document.references:
            document.warnings.append(_unknown_keys_warning(unknown))

    cited: list[Paper] = []
    uncited: list[Paper] = []
    for position, result in enumerate([*own, *given]):
        is_whole = EVERY_KEY in keys or (position >= len(own) and not _has_any(result, keys))
        for _, entry in result.entries:
            (cited if is_whole or entry.citation_key.lower() in keys else uncited).append(entry)
    in_use = frozenset(document.keys).union(*(result.citation_keys for result in [*own, *given]))
    return Draft(
        name=file.name,
        title=document.title,
        abstract=document.abstract,
        body=document.body,
        cited=_once_each(cited),
        uncited=_once_each(uncited),
        listed=_possible_titles(document.references),
        citation_keys=in_use,
        warnings=_capped(list(dict.fromkeys(document.warnings))),
    )


def _named_bibliographies(
    document: Document, folder: str, project: Project
) -> tuple[list[File], list[str]]:
    """The files that were found, and the names of the others."""
    paths = {name: project.find(joined(folder, name)) for name in document.bibliographies}
    files = [project.read(path) for path in dict.fromkeys(paths.values()) if path]
    return files, [name for name, path in paths.items() if not path]


def _parse_own(files: list[File], document: Document) -> list[ParseResult]:
    """A new paper's .bib may be empty, and that must not stop the search."""
    readable = []
    for file in files:
        if has_entries(file):
            readable.append(file)
        elif document.keys:
            document.warnings.append(f"{file.name} has no entries.")
    return parse_files(readable)


def _bibliographies_nearby(project: Project, keys: dict[str, str]) -> list[ParseResult]:
    """For a draft that names none, as a chapter does: the .bib files that have keys of it."""
    files = [project.read(path) for path in project.paths() if suffix_of(path) == ".bib"]
    return [result for result in parse_files(filter(has_entries, files)) if _has_any(result, keys)]


def _has_any(result: ParseResult, keys: dict[str, str]) -> bool:
    return any(key.lower() in keys for key in result.citation_keys)


def _unknown(keys: dict[str, str], results: list[ParseResult]) -> list[str]:
    known = {key.lower() for result in results for key in result.citation_keys} | {EVERY_KEY}
    return [key for folded, key in keys.items() if folded not in known]


def _unknown_keys_warning(unknown: list[str]) -> str:
    return (
        f"Cited, but in no bibliography that was found: {_some_of(unknown)}. "
        "Give the bibliography too, or those papers may be listed."
    )


def _some_of(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
    return ", ".join(name[:60] for name in names[:_MOST_NAMED]) + more


def _once_each(entries: list[Paper]) -> list[Paper]:
    return list({(entry.citation_key, entry.title): entry for entry in entries}.values())


def _possible_titles(references: str) -> list[Paper]:
    """Each sentence, and each two in a row, since a title may have a stop or a question in it."""
    parts = _BETWEEN_PARTS.split(references, _MAX_REFERENCE_PARTS)[:_MAX_REFERENCE_PARTS]
    titles = dict.fromkeys([*parts, *map(" ".join, pairwise(parts))])
    return [Paper(title=title) for title in titles if len(title.split()) >= _MIN_TITLE_WORDS]


def _capped(warnings: list[str]) -> list[str]:
    if len(warnings) <= _MAX_WARNINGS:
        return warnings
    left_out = len(warnings) - _MAX_WARNINGS + 1
    return [*warnings[: _MAX_WARNINGS - 2], f"{left_out:,} more files were not read.", warnings[-1]]
