"""What the readers of LaTeX, Markdown and Typst share: parts, headings and included files."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from recommender.errors import TooLargeError
from recommender.reading.files import File
from recommender.text.cleaning import clean_bibtex
from recommender.writing.projects import Project

Part = Literal["title", "abstract", "body", "references", "dropped"]

MAX_DRAFT_BYTES = 4 * 1024 * 1024  # of text, with the included files; a thesis has about 0.5 MiB
EVERY_KEY = "*"  # as in \nocite{*}
BREAK = " . "  # stands for what was dropped, so that no phrase spans it

_APPENDIX = re.compile(r"(?:appendi|supplementary (?:mat|inf)).*|.*paper checklist")
_PART_OF_HEADING: dict[Part, re.Pattern[str]] = {
    "abstract": re.compile(r"abstracts?|key ?words"),
    "references": re.compile(r"references|bibliography|(?:works|literature) cited"),
    # These say nothing of the subject.
    "dropped": re.compile(
        rf"{_APPENDIX.pattern}|(?:.* and )?acknowledge?ments?\b.*|thanks|dedication|epigraph"
        r"|danksagung|remerciements|agradecim(?:ie|e)ntos|ringraziamenti|dankwoord|致谢|謝辞"
        r"|funding(?: (?:information|statement|sources?))?|declarations?(?: of .*)?|copyright"
        r"|(?:author'?s?'? contributions?|competing interests?|conflicts? of interests?"
        r"|(?:data|code)(?: and \w+)? availability|broader impacts?)(?: statement)?"
        r"|(?:impact|ethics|reproducibility) statement|(?:curriculum )?vitae?"
        r"|biography|biographical sketch"
        r"|(?:table of )?contents|list of (?:figures|tables|symbols|abbreviations|publications)"
    ),
}
_MOST_FILES = 5000
_MAX_FILE_DEPTH = 30
_MAX_HEADING_LENGTH = 120
_MOST_SECTIONS = 40


class Section(NamedTuple):
    title: str  # empty for the text before the first heading
    text: str


@dataclass
class _Passage:
    """A heading, and the text up to the next heading of any level."""

    level: int
    title: str
    pieces: list[str] = field(default_factory=list)


class Document:
    """Collects a draft as a reader goes through it. Text is added as TeX, and comes out plain."""

    def __init__(self, project: Project, main: str) -> None:
        self.project, self.main = project, main
        self.part: Part = "body"  # where text goes, as the last heading decided
        self.keys: list[str] = []  # those that it cites
        self.bibliographies: list[tuple[str, str]] = []  # a name, and the file that gives it
        self.embedded: dict[str, File] = {}  # files that are written out within the draft
        self.warnings: list[str] = []
        self.seen: set[str] = set()  # a file is read once, which also ends a cycle
        self._parts: defaultdict[Part, list[str]] = defaultdict(list)
        self._passages = [_Passage(0, "")]
        self._appendix_level: int | None = None
        self._bytes = self._depth = 0

    def add(self, tex: str, part: Part | None = None) -> None:
        part = part or self.part
        if part == "body":
            self._passages[-1].pieces.append(tex)
        elif part != "dropped":
            self._parts[part].append(tex)

    def has(self, part: Part) -> bool:
        return bool(self._parts[part])

    def heading(self, level: int, tex: str) -> None:
        """A chapter's level is 1, and smaller parts have larger numbers."""
        title = plain(tex)
        self.add(BREAK)
        self.part = part_named(title)
        if self._appendix_level is not None and level > self._appendix_level:
            self.part = "references" if self.part == "references" else "dropped"
            return
        self._appendix_level = level if _APPENDIX.fullmatch(_heading_words(title)) else None
        if self.part == "body":
            self.start_passage(level, tex)
            self.add(tex + BREAK)

    def start_passage(self, level: int, title: str) -> None:
        self._passages.append(_Passage(level, plain(title)[:_MAX_HEADING_LENGTH]))

    def start_appendix(self) -> None:
        self.part, self._appendix_level = "dropped", -1

    def start_body(self) -> None:
        self.part, self._appendix_level = "body", None

    def find(self, name: str, parent: str, suffixes: Sequence[str] = ("",)) -> str | None:
        """Tools differ on where a path starts: at the main file, at `parent`, or further up."""
        name = name.strip().strip('"').replace("\\", "/")
        beside_main, *above = PurePosixPath(self.main).parents
        beside_parent = PurePosixPath(parent).parent
        if parent.endswith(".tex"):
            folders = [beside_main, beside_parent, *above]
        else:
            folders, name = [beside_parent, beside_main, *above], name.lstrip("/")
        for folder in dict.fromkeys(folders):
            for suffix in suffixes:
                if path := self.project.find(posixpath.normpath(folder / f"{name}{suffix}")):
                    return path
        return None

    def include(
        self, name: str, parent: str, read: "Reader", suffixes: Sequence[str] = ("",)
    ) -> None:
        if name in self.embedded:
            self.read(self.embedded[name], name, read)
        elif (path := self.find(name, parent, suffixes)) is None:
            self.warnings.append(f"“{name[:100]}” {self.project.absent}, so it was not read.")
        elif self._depth > _MAX_FILE_DEPTH:
            self.warnings.append(f"“{name[:100]}” is included too deeply, so it was not read.")
        elif path not in self.seen:
            self.read(self.project.read(path), path, read)

    def read(self, file: File, path: str, read: "Reader") -> None:
        if path in self.seen:
            return
        self.seen.add(path)
        self._bytes += len(file.data)
        if len(self.seen) > _MOST_FILES:
            raise TooLargeError(
                f"{posixpath.basename(self.main)} includes more than {_MOST_FILES:,} files",
                "give one chapter, or paste the abstract",
            )
        if self._bytes > MAX_DRAFT_BYTES:
            raise too_large(posixpath.basename(self.main))
        self._depth += 1
        read(file.text, path)
        self._depth -= 1
        self.add(" ")

    def text(self, part: Part) -> str:
        return plain("".join(self._parts[part]))

    def sections(self) -> list[Section]:
        """The body, cut at the highest level that has several headings."""
        opening, *passages = self._passages
        counts = Counter(passage.level for passage in passages)
        levels = [level for level in sorted(counts) if counts[level] > 1] or sorted(counts)[:1]
        groups = [[opening]]
        for passage in passages:
            if passage.level <= levels[0] and len(groups) <= _MOST_SECTIONS:
                groups.append([])
            groups[-1].append(passage)
        texts = (plain("".join(piece for one in group for piece in one.pieces)) for group in groups)
        sections = map(Section, (group[0].title for group in groups), texts)
        return [section for section in sections if section.text]


Reader = Callable[[str, str], None]  # takes a file's text and path


def part_named(heading: str) -> Part:
    words = _heading_words(heading)
    named = (part for part, pattern in _PART_OF_HEADING.items() if pattern.fullmatch(words))
    return next(named, "body")


def _heading_words(heading: str) -> str:
    return heading[:_MAX_HEADING_LENGTH].strip(" :.0123456789").lower().replace("’", "'")


def plain(tex: str) -> str:
    return re.sub(r"\.?(?: \.)+(?= |$)", ".", f" {clean_bibtex(tex)}").strip(". ")


def escaped(text: str) -> str:
    """Text in which a % is a percentage and a $ a dollar, as TeX."""
    return re.sub(r"(?<!\\)([%$])", r"\\\1", text)


def too_large(name: str) -> TooLargeError:
    return TooLargeError(
        f"{name} has more than the limit of {MAX_DRAFT_BYTES >> 20} MiB of text",
        "give one chapter, or paste the abstract",
    )
