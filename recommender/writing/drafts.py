"""Reading a draft with its bibliography, and telling the cited entries from the others."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from recommender.errors import TooLargeError, UnreadableFileError
from recommender.paper import Paper
from recommender.reading.archive import is_archive, member_names
from recommender.reading.files import File, load_file
from recommender.reading.formats import find_reader
from recommender.reading.library import parse_files
from recommender.reading.result import ParseResult
from recommender.writing.document import (
    EVERY_KEY,
    MAX_DRAFT_BYTES,
    Document,
    Section,
    too_large,
)
from recommender.writing.latex import LatexReader, read_bbl
from recommender.writing.markdown import MarkdownReader
from recommender.writing.projects import (
    BIBLIOGRAPHIES,
    DRAFTS,
    LATEX,
    MAIN_CLASS,
    Folder,
    Project,
    Uploads,
    Zip,
    suffix_of,
)
from recommender.writing.typst import TypstReader, read_hayagriva

PASTED = "Pasted text"
MIN_WORDS = 12  # fewer say too little of a subject to rank for it

_LATEX_SIGN = re.compile(
    r"\\documentclass|\\begin\s*\{(?:document|abstract)\}|\\(?:section|chapter)\*?\{"
)
_BIBTEX_SIGN = re.compile(r"\s*@\w+\s*\{[^\s,]*,\s*\w+\s*=")
_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html|\?xml)", re.IGNORECASE)
_INCLUDES = re.compile(r"\\(?:input|include)\b|#include\b|\{\{< *include|\bchild *[=:]")
_SIDE_DOCUMENT = re.compile(
    r"^_|rebuttal|response|reply|letter|supp|appendix|slides|poster|readme|template"
)
_MAX_MAIN_CANDIDATES = 300
_WHAT_TO_GIVE = "paste its title and abstract, or give a LaTeX, Markdown, Typst or text file"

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
    sections: list[Section] = field(default_factory=list)
    cited: list[Paper] = field(default_factory=list)
    uncited: list[Paper] = field(default_factory=list)  # the other entries of its bibliography
    listed: list[Paper] = field(default_factory=list)  # what may be titles, in typed references
    citation_keys: frozenset[str] = frozenset()  # those in use, which an export must avoid
    warnings: list[str] = field(default_factory=list)
    paths: tuple[Path, ...] = ()  # the files that were read from a disk

    @property
    def body(self) -> str:
        return ". ".join(section.text for section in self.sections)

    @property
    def words(self) -> int:
        return sum(len(part.split()) for part in (self.title, self.abstract, self.body))


def load_draft(path: Path, given: Sequence[ParseResult] = ()) -> Draft:
    """Read a file, with those of its project that it refers to, or a zip of them."""
    file = load_file(path)
    if is_archive(file):
        return replace(parse_draft([file], given), paths=(path,))
    _require_text(file)
    folder = Folder(path, file.text)
    document = Document(folder, folder.main)
    _read(document, file, folder.main)
    return replace(_draft(file.name, document, [], given), paths=(path, *folder.opened))


def parse_draft(files: Sequence[File], given: Sequence[ParseResult] = ()) -> Draft:
    """Read a draft from files in any order: its parts, a zip, pasted text and bibliographies."""
    archives = [file for file in files if is_archive(file)]
    bibliographies = [file for file in files if _is_bibliography(file)]
    texts = [file for file in files if file not in [*archives, *bibliographies]]
    pasted = [file for file in texts if file.name == PASTED and (archives or _has_draft(texts))]
    texts = [file for file in texts if file not in pasted]
    if archives and (texts or archives[1:]):
        raise UnreadableFileError("There are two drafts", "give one zip, or the draft by itself")
    project = Zip(archives[0]) if archives else Uploads([f for f in files if f not in pasted])
    main = _choose_main(project, archives[0].name if archives else "")
    file, document = project.read(main), Document(project, main)
    _read(document, file, main)
    _read_other_uploads(document, texts, is_whole=bool(MAIN_CLASS.search(file.text)))
    for text in pasted:  # the page asks for the title and abstract there
        document.start_body()
        document.part = "abstract"
        _read(document, text, PASTED)
    name = f"{file.name} and the pasted text" if pasted else file.name
    return _draft(name, document, bibliographies, given)


# The text


def _may_be_draft(path: str) -> bool:
    return suffix_of(path) in {*DRAFTS, ".txt", ""}


def _has_draft(files: list[File]) -> bool:
    return any(_may_be_draft(file.name) and file.name != PASTED for file in files)


def _is_bibliography(file: File) -> bool:
    if file.name.startswith(("_quarto.", "_metadata.", "_bookdown.")):
        return False
    return suffix_of(file.name) in BIBLIOGRAPHIES or bool(_BIBTEX_SIGN.match(file.text[:4000]))


def _choose_main(project: Project, archive_name: str) -> str:
    """The LaTeX file with a class, or else any draft. Of several, "main" or the longest."""
    paths = [path for path in project.paths() if suffix_of(path) not in BIBLIOGRAPHIES]
    drafts = list(filter(_may_be_draft, paths))
    if archive_name and not (drafts := list(filter(suffix_of, drafts))):
        raise UnreadableFileError(f"{archive_name} is a zip with no draft in it", _WHAT_TO_GIVE)
    if not drafts:
        return (paths or project.paths())[0]  # to be read as text, or refused by name

    def preference(path: str) -> tuple[int, ...]:
        file, name = project.read(path), posixpath.basename(path).lower()
        text = file.text if len(file.data) <= MAX_DRAFT_BYTES else ""
        has_class = suffix_of(path) in LATEX and bool(MAIN_CLASS.search(text))
        return (
            not _is_bibliography(file),
            has_class,
            not _SIDE_DOCUMENT.search(name),
            name.startswith(("main.", "index.")),
            not has_class and bool(_INCLUDES.search(text)),
            0 if has_class else -path.count("/"),
            len(file.data),
        )

    # A project's text files may be large data, so those are opened only if there is nothing else.
    drafts = [path for path in drafts if suffix_of(path) != ".txt"] or drafts
    nearest = sorted(drafts, key=lambda path: path.count("/"))[:_MAX_MAIN_CANDIDATES]
    return max(nearest, key=preference)


def _read(document: Document, file: File, path: str) -> None:
    _require_text(file)
    suffix = suffix_of(path)
    if suffix in LATEX or (suffix not in DRAFTS and _LATEX_SIGN.search(file.text)):
        reader = LatexReader(document).read
    else:
        reader = (TypstReader if suffix == ".typ" else MarkdownReader)(document).read_main
    try:
        document.read(file, path, reader)
    except RecursionError:
        raise UnreadableFileError(
            f"The braces or macros of {file.name} are nested too deeply", "close those left open"
        ) from None


def _read_other_uploads(document: Document, files: list[File], *, is_whole: bool) -> None:
    """Chapters that come without a main document are all read."""
    names = Counter(file.name for file in files if _may_be_draft(file.name))
    if repeated := [name for name, count in names.items() if count > 1]:
        document.warnings.append(
            f"Only one file of each name was read: {_some_of(repeated)}. A zip keeps them apart."
        )
    for name in sorted(names) if not is_whole else ():
        document.start_body()
        _read(document, document.project.read(name), name)
    if unused := [name for name in names if name not in document.seen]:
        document.warnings.append(
            f"Not read, since {document.main} does not include it: {_some_of(unused)}."
        )


def _require_text(file: File) -> None:
    if kind := _other_kind(file):
        raise UnreadableFileError(f"{file.name} is {kind}, not a draft's text", _WHAT_TO_GIVE)


def _other_kind(file: File) -> str:
    """Such as "a PDF". Empty for what can be read as a draft."""
    if file.binary_type:
        return "a Word document" if "word/document.xml" in member_names(file) else file.binary_type
    if file.name.startswith(("_quarto.", "_bookdown.")):
        return "the settings of the project whose main file is index.qmd or index.Rmd"
    if _is_bibliography(file):
        return "a bibliography"
    if len(file.data) > MAX_DRAFT_BYTES:
        raise too_large(file.name)
    head = file.text[:4000]
    if head.count("\0") + head.count("\ufffd") > len(head) / 10:
        return "binary data"
    return "a web page or XML" if _WEB_PAGE.match(head) else ""


# The citations


def _draft(name: str, document: Document, extra: list[File], given: Sequence[ParseResult]) -> Draft:
    """An `extra` or `given` bibliography is cited whole, unless the draft cites keys from it."""
    draft = Draft(name, document.text("title"), document.text("abstract"), document.sections())
    if not any(map(str.isalpha, draft.title + draft.abstract + draft.body)):
        cause = " ".join([*document.warnings[:1], f"{name} has no text"])
        raise UnreadableFileError(cause, _WHAT_TO_GIVE)

    keys = {key.lower(): key for key in document.keys}
    named, missing = _named_bibliographies(document)
    own = _parse_own(named, document)
    given = [*given, *parse_files([other for other in extra if other not in named])]
    if _unknown(keys, [*own, *given]) and not named:
        own = _bibliographies_nearby(document.project, keys)
    if unknown := _unknown(keys, [*own, *given]):
        document.warnings += [f"“{one[:100]}” {document.project.absent}." for one in missing]
        if not document.has("references"):
            read_bbl(document)
        if not document.text("references"):
            document.warnings.append(_unknown_keys_warning(unknown))

    cited: list[Paper] = []
    uncited: list[Paper] = []
    for position, result in enumerate([*own, *given]):
        is_whole = EVERY_KEY in keys or (position >= len(own) and not _has_any(result, keys))
        for _, entry in result.entries:
            (cited if is_whole or entry.citation_key.lower() in keys else uncited).append(entry)
    in_use = frozenset(document.keys).union(*(result.citation_keys for result in [*own, *given]))
    return replace(
        draft,
        cited=_once_each(cited),
        uncited=_once_each(uncited),
        listed=_possible_titles(document.text("references")),
        citation_keys=in_use,
        warnings=_capped(list(dict.fromkeys(document.warnings))),
    )


def _named_bibliographies(document: Document) -> tuple[list[File], list[str]]:
    """The files that were found, and the names of the others."""
    files: dict[str, File] = {}
    missing = []
    for name, parent in dict.fromkeys(document.bibliographies):
        if name in document.embedded:
            files[name] = document.embedded[name]
        elif (path := document.find(name, parent)) is None:
            missing.append(name)
        elif path not in files:
            files[path] = document.project.read(path)
    return list(files.values()), missing


def _parse_own(files: list[File], document: Document) -> list[ParseResult]:
    """A new paper's .bib may be empty, and that must not stop the search."""
    readable, results = [], []
    for file in files:
        if suffix_of(file.name) in {".yml", ".yaml"} and (result := read_hayagriva(file)):
            results.append(result)
        elif _has_entries(file):
            readable.append(file)
        elif document.keys:
            document.warnings.append(f"{file.name} has no entries.")
    return results + parse_files(readable)


def _has_entries(file: File) -> bool:
    try:
        return find_reader(file) is not None
    except TooLargeError:
        raise
    except UnreadableFileError:
        return False


def _bibliographies_nearby(project: Project, keys: dict[str, str]) -> list[ParseResult]:
    """For a draft that names none, as a chapter does: the .bib files that have keys of it."""
    files = [project.read(path) for path in project.paths() if suffix_of(path) == ".bib"]
    results = parse_files(file for file in files if _has_entries(file))
    return [result for result in results if _has_any(result, keys)]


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
