"""A paper as a PDF: the title, abstract and id on its first page."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from recommender.errors import TooLargeError
from recommender.identifiers import find_references
from recommender.paper import Paper
from recommender.reading.files import MAX_FILE_BYTES, MAX_PDFS, File
from recommender.reading.native import Worker
from recommender.reading.result import ParseResult, Reference
from recommender.text.cleaning import fold, tidy

NAME = "PDF"

_MAX_SECONDS = 10  # for one file
_PROBLEMS = {
    "password": "has a password. Save a copy without one, or paste its title or link.",
    "damaged": "is damaged, or is not a PDF. Download it again, or paste its title or link.",
    "too large": "is too large to read. Paste its title or link.",
    "no text": "has no text on its first page, like a scan. Paste its title or link.",
    "no title": "has no title on its first page. Paste its title or link.",
}
_MIN_PAGE_LETTERS = 20
_SIZE_TOLERANCE = 0.04
_LONGEST_TITLE = 300
_MIN_ABSTRACT_WORDS = 40
_LONGEST_ABSTRACT = 3000
_TOP_OF_PAGE = 600  # characters

# A journal's name and labels, which can be in larger type than the title.
_MASTHEAD = re.compile(
    r"(?:(?:the |international |\w+ )?journal\b|proceedings of|(?:ieee|acm)\b.* (?:on|of) "
    r"|physical review|published |under review|accepted |arxiv:|www\.|https?:|volume \d|vol\. ?\d"
    r"|(?:\w+ )?(?:articles?|papers?|reports?|letters?|reviews?)(?: open(?: access)?)?$"
    r"|open access$|nature \w+$|\w+ (?:public access|author manuscript)|author manuscript"
    r"|abstract$|(?:\d\.? )?introduction$|contents)",
    re.IGNORECASE,
)
_AFTER_MASTHEAD = re.compile(r"journal ?homepage", re.IGNORECASE)
_ABSTRACT_HEADING = re.compile(
    r"(?:A ?(?i:b ?s ?t ?r ?a ?c ?t)|S(?:ummary|UMMARY))(?: ?[-–—:.]+ ?|$| (?=[A-Z]))"
)
_AFTER_ABSTRACT = re.compile(
    r"(?:[1I]\.? )?I ?(?:ntroduction|NTRODUCTION)\b|(?:1|I)\.? [A-Z][A-Za-z ]{3,40}$|©"
    r"|(?i:key ?words?|index terms|ccs concepts|categories and subject|jel |pacs |doi:)"
)
_FOOTNOTE_MARKS = " *∗⋆†‡§¶✩☆"
_LINE_END_HYPHEN = re.compile(r"([\w-]*)[\x02\ufffe]\s*")  # as PDFium marks it
_LOOSE_ACCENT = re.compile(r"([¨´ˆ˜ˇ])([aeiouyncszrAEIOU])")  # TeX sets it before the letter
_ACCENTS = dict(zip("¨´ˆ˜ˇ", "\u0308\u0301\u0302\u0303\u030c", strict=True))


@dataclass(frozen=True)
class _Line:
    text: str
    size: float  # of its type, in points


def detect(file: File) -> int | None:
    return 0 if b"%PDF-" in file.data[:1024] and file.data.lstrip()[:1] == b"%" else None


def read(files: Iterable[File]) -> Iterator[ParseResult]:
    """A file that cannot be read is reported, so that the others are still used."""
    with Worker("pdf", _MAX_SECONDS) as worker:
        for count, file in enumerate(files, start=1):
            if count > MAX_PDFS:
                raise too_many()
            is_whole = len(file.data) <= MAX_FILE_BYTES
            yield _read_page(file.name, worker.read(file) if is_whole else {"error": "too large"})


def too_many() -> TooLargeError:
    return TooLargeError(
        f"There are more than {MAX_PDFS:,} PDFs, which is the limit", "give the most recent ones"
    )


def _read_page(name: str, page: dict[str, Any]) -> ParseResult:
    result = ParseResult(name)
    lines = [_Line(_plain(text), size) for text, size in page.get("lines", ()) if size]
    text = " ".join(line.text for line in lines)
    if "error" in page or sum(map(str.isalpha, text)) < _MIN_PAGE_LETTERS:
        result.skip(1, f"{name} {_PROBLEMS[page.get('error', 'no text')]}")
        return result

    title, after_title = _title(lines)
    stated = tidy(page["title"])
    if len(stated.split()) > 2 and _letters(stated) in _letters(text[:_TOP_OF_PAGE]):
        # It has the right case and spaces, but can be a running head or the title's first part.
        is_worse = _letters(stated) in _letters(title)[:-1] or _MASTHEAD.match(stated)
        title = title if is_worse else stated
    paper = Paper(title=title, abstract=_abstract(lines[after_title:])) if title else None

    # arXiv stamps a paper's own id in the margin. Any other id may be that of a cited work.
    stamps = [found for found in find_references(page["sideways"]) if found.startswith("arxiv:")]
    others = [found for found in find_references(text) if found.startswith(("doi:", "arxiv:"))]
    if stamps or others:
        heading = "" if stamps else f"{title} {text[:_TOP_OF_PAGE]}"
        result.references.append(Reference(1, [*stamps, *others][0], paper, heading))
    elif paper:
        result.add(1, paper)
    else:
        result.skip(1, f"{name} {_PROBLEMS['no title']}")
    return result


def _plain(text: str) -> str:
    # Only a compound keeps the hyphen at the end of a line.
    text = _LINE_END_HYPHEN.sub(lambda word: word[1] + "-" * ("-" in word[1]), text)
    text = _LOOSE_ACCENT.sub(lambda pair: pair[2] + _ACCENTS[pair[1]], text)
    return tidy(text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _blocks(lines: list[_Line]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of lines in one size of type."""
    start = 0
    for index in range(1, len(lines) + 1):
        if index == len(lines) or abs(lines[index].size / lines[start].size - 1) > _SIZE_TOLERANCE:
            yield start, index
            start = index


def _joined(lines: list[_Line]) -> str:
    return re.sub(r"(?<=\w-) (?!and |or )", "", " ".join(line.text for line in lines))


def _title(lines: list[_Line]) -> tuple[str, int]:
    """The text in the largest type that can be a title, and the number of the line after it."""
    for start, end in sorted(_blocks(lines), key=lambda block: -round(lines[block[0]].size, 1)):
        if end < len(lines) and _AFTER_MASTHEAD.match(lines[end].text):
            continue
        while start < end and _MASTHEAD.match(lines[start].text):
            start += 1
        if len(_joined(lines[start:end])) > _LONGEST_TITLE:  # it is no larger than the text
            end = start + 1
        title = _joined(lines[start:end]).rstrip(_FOOTNOTE_MARKS)
        is_phrase = " " in title or (len(title) > 3 and not title.isascii())
        if is_phrase and len(title) <= _LONGEST_TITLE and 2 * len(_letters(title)) > len(title):
            return title, end
    return "", 0


def _abstract(lines: list[_Line]) -> str:
    """What follows the heading "Abstract", or else the first paragraph of running text."""
    for index, line in enumerate(lines):
        if heading := _ABSTRACT_HEADING.match(line.text):
            rest = line.text[heading.end() :]
            lines = [_Line(rest, line.size)] * bool(rest) + lines[index + 1 :]
            return _paragraph(lines[: next(_blocks(lines), (0, 0))[1]])
    for start, end in _blocks(lines):
        while start < end and not _is_running_text(lines[start].text):  # authors and addresses
            start += 1
        if len((text := _paragraph(lines[start:end])).split()) >= _MIN_ABSTRACT_WORDS:
            return text
    return ""


def _paragraph(lines: list[_Line]) -> str:
    ends = (index for index, line in enumerate(lines) if _AFTER_ABSTRACT.match(line.text))
    return _joined(lines[: next(ends, None)])[:_LONGEST_ABSTRACT]


def _is_running_text(line: str) -> bool:
    words = line.split()
    return len(words) > 4 and 2 * sum(w.islower() and "@" not in w for w in words) > len(words)
