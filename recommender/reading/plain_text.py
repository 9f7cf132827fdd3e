"""Titles, abstracts, links and ids, mixed freely. Such text has no sign, so it is tried last."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from recommender.identifiers import find_references
from recommender.paper import UNTITLED_MARK, Paper
from recommender.reading.files import MAX_ENTRIES, File
from recommender.reading.result import ParseResult, Reference
from recommender.text.cleaning import clean_text, without_markdown

NAME = "plain text"

_SAMPLE_CHARACTERS = 200_000
_MIN_SHARE = 0.7  # of the lines, for a list of titles
_LONGEST_TITLE = 400
_MIN_ABSTRACT_LENGTH = 150  # characters; a heading or a line of navigation is shorter
_MIN_LENGTH_WITH_ID = 500  # a shorter paragraph with an id is a note about that paper
_MAX_WRAPPED_LINE = 200
_LABEL_LENGTH = 110
_MOST_TOPIC_LINES, _MOST_TOPIC_WORDS = 20, 4

_BLOCK = re.compile(r"\S[^\n]*+(?:\n[^\S\n]*+\S[^\n]*+)*+")  # lines up to a blank one
_MARKER = re.compile(r"^(?:(?:[-*•·–]|\d{1,5}[.)]|\[\d{1,5}\])\s+|•)(?:\[[ xX]\] )?")
_QUOTED = re.compile(r'^["“]([^"“”]+)["”],?$')
_LINK_AT_END = re.compile(r"(?: [-–—|])? \(?https?://\S+$")
_MARKDOWN_LINK = re.compile(r"^\[([^\[\]]+)\]\(https?://\S+\)$")
_HEADING = re.compile(r"#+ .*|titles?|abstracts?|.{1,40}:|[-=*_]{3,}", re.IGNORECASE)
_LABEL = re.compile(r"^(?:title|abstract)[:.—] *", re.IGNORECASE)
# Links, paths, addresses, table cells and code.
_NOT_IN_A_TITLE = re.compile(
    r"://|\b10\.\d{4,9}/|^[~.]?/|^[A-Z]:\\|\w@\w|\t|^[\\%<@{}]|[;{,]$|^[\w.-]+ ?=|\.(?:pdf|docx?)$"
)
FORMATTED_REFERENCE = re.compile(
    r"\((?:19|20)\d\d[a-z]?\)[.,:]|et al\.|[.,] (?:19|20)\d\d[a-z]?[.;]|\bpp\. ?\d"
)
# What people write between links, and hardly ever in a title.
_REMARK = re.compile(
    r"^(?:also|see|ask|check|read|maybe|todo|notes?|papers|things|some|here|hi|dear|thanks)\b"
    r"|\b(?:i|my|me|to read|reading (?:list|group))\b|[.!:]$",
    re.IGNORECASE,
)
_SENTENCE_BREAK = re.compile(r"[a-z)]{3}[.?!] [A-Z]|。.")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{4}")
_CONTRIBUTION = re.compile(
    r"\b[Ww]e (?:\w+ )?(?:propose|introduce|present|develop|study|show|argue|prove)\b"
)


@dataclass(frozen=True)
class _Piece:
    """A line, or the lines of a wrapped paragraph. It is a title, an abstract or neither."""

    line: int
    text: str
    references: list[str]
    title: str
    abstract: str


def detect(file: File) -> int | None:
    pieces = list(_pieces(file.text[:_SAMPLE_CHARACTERS]))
    is_library = any(piece.references or piece.abstract for piece in pieces)
    return 0 if is_library or _is_list_of_titles(pieces) else None


def read(files: Iterable[File]) -> Iterator[ParseResult]:
    return map(_read_file, files)


def read_abstracts(text: str) -> list[Paper]:
    """Every long paragraph, for a catalogue, where titles alone and ids are of no use."""
    long_enough = (piece for piece in _pieces(text) if len(piece.text) >= _MIN_ABSTRACT_LENGTH)
    return [_untitled(_cleaned(piece.text)) for piece in long_enough]


def single_title(text: str) -> str:
    """The title if the text is one and nothing else. A file needs two, to be told from a note."""
    pieces = list(islice(_pieces(text), 2))
    is_single = len(pieces) == 1 and not pieces[0].references
    return clean_text(pieces[0].title) if is_single else ""


def is_list_of_topics(text: str) -> bool:
    """Whether typed text names subjects, which are short or in lower case, and not papers."""
    pieces = list(islice(_pieces(text), _MOST_TOPIC_LINES + 1))
    if len(pieces) > _MOST_TOPIC_LINES or any(one.references or one.abstract for one in pieces):
        return False
    if any(_NOT_IN_A_TITLE.search(piece.text.rstrip(",;")) for piece in pieces):
        return False
    parts = [part.split() for piece in pieces for part in re.split("[,;]", piece.text)]
    if len(pieces) == 1:
        starts_small = parts[0] and parts[0][0].islower() and ":" not in pieces[0].text
        return bool(starts_small) or max(map(len, parts)) <= _MOST_TOPIC_WORDS
    is_short = all(len(part) <= _MOST_TOPIC_WORDS for part in parts)
    return bool(pieces) and is_short and not _is_in_title_case(parts)


def _is_in_title_case(parts: list[list[str]]) -> bool:
    later_words = [word for part in parts for word in part[1:]]
    return 2 * sum(word.istitle() for word in later_words) > len(later_words)


def _read_file(file: File) -> ParseResult:
    result = ParseResult(file.name)
    pieces = list(islice(_pieces(file.text), MAX_ENTRIES + 1))
    result.check_count(len(pieces))
    is_list = _is_list_of_titles(pieces)
    abstracts = [index for index, piece in enumerate(pieces) if piece.abstract]
    # One line above a run of abstracts is the page's heading, and not the first one's title.
    is_page = bool(abstracts) and all(piece.abstract for piece in pieces[1:]) and len(pieces) > 2

    def title_of(piece: _Piece) -> str:
        is_remark = not is_list and (is_page or _is_remark(piece.title))
        return "" if is_remark else clean_text(piece.title)

    paired = {
        index - 1
        for index in abstracts
        if index and title_of(pieces[index - 1]) and not pieces[index - 1].references
    }
    for index, piece in enumerate(pieces):
        title = title_of(piece)
        stand_in = Paper(title=title) if title and len(piece.references) == 1 else None
        result.references += [Reference(piece.line, found, stand_in) for found in piece.references]
        if index in paired:
            result.add(piece.line, Paper(title=title, abstract=pieces[index + 1].abstract))
        elif piece.abstract:
            if index - 1 not in paired:
                result.add(piece.line, _untitled(piece.abstract))
        elif piece.references or is_page:
            continue
        elif title:
            result.add(piece.line, Paper(title=title))
        elif "://" in piece.text:
            result.skip(piece.line, "The link has no arXiv id, DOI or other id. Paste the title.")
        else:
            result.skip(piece.line, "The line is not a title, an abstract, a link or an id.")
    result.check_count(len(result.references))
    return result


def _pieces(text: str) -> Iterator[_Piece]:
    number, seen = 1, 0
    for block in _BLOCK.finditer(text):
        number += text.count("\n", seen, block.start())
        seen = block.start()
        lines = [line.strip() for line in block[0].split("\n", MAX_ENTRIES)]
        first = _start_of_paragraph(lines)
        if first is not None:
            lines[first:] = [" ".join(lines[first:])]
        for offset, line in enumerate(lines):
            piece = _piece(number + offset, line)
            if piece.references or not _HEADING.fullmatch(line):
                yield piece


def _start_of_paragraph(lines: list[str]) -> int | None:
    """The first line of the wrapped paragraph that these lines end with, if they do."""
    if len(lines) < 2 or max(map(len, lines)) > _MAX_WRAPPED_LINE:
        return None
    run_on = sum(
        before[-1] not in ".?!" and line.split(maxsplit=1)[0].rstrip(",.").isalpha()
        for before, line in pairwise(lines)
        if line[0].islower()
    )
    if 3 * run_on < len(lines) - 1 or not any("." in line for line in lines):
        return None
    if len(" ".join(lines)) < _MIN_ABSTRACT_LENGTH or len(find_references("\n".join(lines))) > 1:
        return None
    if not (lines[-1].endswith(".") or any(map(_SENTENCE_BREAK.search, lines))):
        return None
    # A title or a heading stands above the paragraph if its line is not full.
    is_short = len(lines[0]) + len(lines[1].split()[0]) < 0.9 * max(map(len, lines))
    return 1 if is_short and lines[1][0].isupper() else 0


def _piece(number: int, line: str) -> _Piece:
    text = _LABEL.sub("", _MARKER.sub("", line))
    references = find_references(text)
    is_long = len(text) >= (_MIN_LENGTH_WITH_ID if references else _MIN_ABSTRACT_LENGTH)
    if is_long and len(references) < 2 and _is_running_text(text):
        return _Piece(number, text, references, "", _cleaned(text))
    title = _QUOTED.sub(r"\1", _LINK_AT_END.sub("", _MARKDOWN_LINK.sub(r"\1", text[:1000])))
    is_title = (
        len(title) <= _LONGEST_TITLE
        and 2 * sum(map(str.isalpha, title)) > len(title)
        and not _NOT_IN_A_TITLE.search(title)
        and not (references and find_references(title))
    )
    return _Piece(number, text, references, title if is_title else "", "")


def _is_running_text(text: str) -> bool:
    """Whether a long line is made of sentences, unlike a title or a formatted reference."""
    sample = text[:1000]
    if _UNSPACED_SCRIPT.search(sample):
        return "。" in sample or len(text) > _LONGEST_TITLE
    words = sample.split()
    share = sum(word.islower() and word[0].isalpha() for word in words) / len(words)
    if len(words) < 15 or share < (0.7 if FORMATTED_REFERENCE.search(sample) else 0.5):
        return False
    return len(text) > _LONGEST_TITLE or bool(_SENTENCE_BREAK.search(text))


def _is_remark(line: str) -> bool:
    """Whether a line among links or abstracts is not meant as a title."""
    if _UNSPACED_SCRIPT.search(line):
        return False
    words = line.split()
    is_phrase = len(words) > 1 and not (words[0].islower() and words[0].isalpha())
    is_in_title_case = 2 * sum(word[0].isupper() for word in words) > len(words) > 3
    is_sentence = _REMARK.search(line) and not is_in_title_case
    return not is_phrase or bool(is_sentence or FORMATTED_REFERENCE.search(line))


def _is_list_of_titles(pieces: list[_Piece]) -> bool:
    titles = [piece.title for piece in pieces if piece.title]
    phrases = [title for title in titles if " " in title or _UNSPACED_SCRIPT.search(title)]
    if len(phrases) < max(2, len(pieces) / 2) or len(titles) < _MIN_SHARE * len(pieces):
        return False
    if any(piece.references for piece in pieces):
        return sum(map(_is_remark, titles)) <= (1 - _MIN_SHARE) * len(titles)
    return not _is_prose([piece.text for piece in pieces if not piece.abstract])


def _is_prose(lines: list[str]) -> bool:
    """Whether sentences end inside the lines, or run on from one line to the next."""
    several_sentences = sum(bool(_SENTENCE_BREAK.search(line)) for line in lines)
    run_on = sum(line.partition(" ")[0].islower() for line in lines)
    has_full_stops = several_sentences or any(line.endswith(".") for line in lines)
    return 2 * several_sentences > len(lines) or (bool(has_full_stops) and 3 * run_on >= len(lines))


def _cleaned(abstract: str) -> str:
    return without_markdown(clean_text(abstract))


def _untitled(abstract: str) -> Paper:
    """Its label is the sentence that starts at “we propose” or the like, or else the first one."""
    found = _CONTRIBUTION.search(abstract)
    sentence = _SENTENCE_END.split(abstract[found.start() if found else 0 :], maxsplit=1)[0]
    label = textwrap.shorten(sentence[:1000], _LABEL_LENGTH, placeholder="…")
    if len(label) < _LABEL_LENGTH // 4:  # a script that has no spaces to break at
        label = abstract[: _LABEL_LENGTH - 1] + "…"
    return Paper(title=UNTITLED_MARK + label[0].upper() + label[1:], abstract=abstract)
