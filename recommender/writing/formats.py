"""Telling what a file is: LaTeX, Markdown or text, a bibliography, or nothing that can be read."""

import posixpath
import re

from recommender.errors import TooLargeError, UnreadableFileError
from recommender.reading.archive import member_names
from recommender.reading.files import File
from recommender.reading.formats import find_reader
from recommender.writing.document import MAX_DRAFT_BYTES, Document, too_large
from recommender.writing.latex import read_latex
from recommender.writing.markdown import read_markdown
from recommender.writing.projects import Project, suffix_of

_LATEX = {".tex", ".ltx", ".latex", ".rnw"}
_MARKDOWN = {".md", ".markdown", ".qmd", ".rmd"}
_BIBLIOGRAPHIES = {".bib", ".bibtex", ".ris", ".json", ".yaml", ".yml", ".csv", ".nbib", ".enw"}
_LATEX_SIGN = re.compile(r"\\documentclass|\\begin\s*\{(?:document|abstract)\}|\\section\*?\{")
# The class of a file that is compiled by itself, and is not a chapter or a figure of another.
_MAIN_CLASS = re.compile(
    r"^[ \t]*\\documentclass\s*+(?:\[[^\]]{0,2000}\])?+\s*+\{(?!subfiles|standalone)", re.MULTILINE
)
_SIDE_DOCUMENT = re.compile(r"rebuttal|response|reply|letter|supp|appendix|slides|poster|readme")
_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html|\?xml)", re.IGNORECASE)
_MAX_MAIN_CANDIDATES = 300
_WHAT_TO_GIVE = "paste its title and abstract, or give a .tex, Markdown or text file"


def may_be_draft(path: str) -> bool:
    return suffix_of(path) in {*_LATEX, *_MARKDOWN, ".txt", ""}


def is_bibliography(file: File) -> bool:
    return suffix_of(file.name) in _BIBLIOGRAPHIES


def has_entries(file: File) -> bool:
    try:
        return find_reader(file) is not None
    except TooLargeError:
        raise
    except UnreadableFileError:
        return False


def choose_main(project: Project, archive_name: str) -> str:
    """The LaTeX file with a class, or else any draft. Of several, main.tex or the longest."""
    paths = [path for path in project.paths() if suffix_of(path) not in _BIBLIOGRAPHIES]
    drafts = list(filter(may_be_draft, paths))
    if archive_name and not (drafts := list(filter(suffix_of, drafts))):
        raise UnreadableFileError(f"{archive_name} is a zip with no draft in it", _WHAT_TO_GIVE)
    if not drafts:
        return (paths or project.paths())[0]  # to be read as text, or refused by name

    def preference(path: str) -> tuple[bool, bool, bool, bool, int]:
        file, name = project.read(path), posixpath.basename(path).lower()
        is_latex = suffix_of(path) in _LATEX and len(file.data) <= MAX_DRAFT_BYTES
        has_class = is_latex and bool(_MAIN_CLASS.search(file.text))
        is_side = bool(_SIDE_DOCUMENT.search(name))
        return has_class, not is_side, name == "main.tex", ".txt" not in name, len(file.data)

    # A project's text files may be large data, so those are opened only if there is nothing else.
    drafts = [path for path in drafts if suffix_of(path) != ".txt"] or drafts
    nearest = sorted(drafts, key=lambda path: path.count("/"))[:_MAX_MAIN_CANDIDATES]
    return max(nearest, key=preference)


def read_document(file: File, path: str, project: Project) -> Document:
    if kind := _other_kind(file):
        raise UnreadableFileError(f"{file.name} is {kind}, not a draft's text", _WHAT_TO_GIVE)
    suffix = suffix_of(path)
    if suffix in _LATEX or (suffix not in _MARKDOWN and _LATEX_SIGN.search(file.text)):
        document = read_latex(file, path, project)
    else:
        document = read_markdown(file.text, file.name)
    if not any(map(str.isalpha, document.title + document.abstract + document.body)):
        cause = " ".join([*document.warnings[:1], f"{file.name} has no text"])
        raise UnreadableFileError(cause, _WHAT_TO_GIVE)
    return document


def _other_kind(file: File) -> str:
    """Such as "a PDF". Empty for what can be read as a draft."""
    if file.binary_type:
        return "a Word document" if "word/document.xml" in member_names(file) else file.binary_type
    if is_bibliography(file):
        return "a bibliography"
    if len(file.data) > MAX_DRAFT_BYTES:
        raise too_large(file.name)
    head = file.text[:4000]
    if head.count("\0") + head.count("\ufffd") > len(head) / 10:
        return "binary data (or UTF-16 with no byte-order mark)"
    if re.match(r"\s*@\w+\s*\{[^\s,]*,\s*\w+\s*=", head):
        return "a bibliography"
    return "a web page or XML" if _WEB_PAGE.match(head) else ""
