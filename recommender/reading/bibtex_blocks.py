"""BibTeX syntax: bibtexparser, with one recovery step around it.

The file is cut at every entry's start, so that a fault stays inside its entry. bibtexparser reads
each piece, and a piece that it cannot read whole is read again field by field.
"""

import logging
import re
from dataclasses import dataclass, field

from bibtexparser.model import DuplicateFieldKeyBlock, Entry, ImplicitComment, String
from bibtexparser.splitter import Splitter

from recommender.reading.bibtex_recovery import (
    BRACE,
    depth_of,
    has_field,
    is_cut_off,
    salvage,
    without_comments,
)
from recommender.reading.bibtex_values import split_value
from recommender.reading.findings import Findings

# Its warnings are about pieces that are then recovered, and the import report has those.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)

MAX_NESTING = 200
_MAX_QUOTED_STARTS = 4  # how many things that look like entries one entry's text may hold

_TYPES = (
    "article|book|booklet|collection|conference|dataset|electronic|inbook|incollection|"
    "inproceedings|manual|mastersthesis|misc|online|patent|phdthesis|proceedings|report|"
    "software|techreport|thesis|unpublished"
)
_START = re.compile(
    rf"@[ \t]*(?:(?P<known>{_TYPES}|string|preamble|comment)\s{{0,20}}[{{(]"
    r"|(?P<other>[a-z][\w-]{1,30})\s{0,20}[{(](?=[^{}()=,@]{0,200},\s*[\w-]+\s*=)"
    r"|(?P<bare>comment)\b)"
    # At the start of a line, less is asked of an entry of an unknown type.
    r"|^[ \t]*@[ \t]*(?!comment)(?P<any>[a-z][\w-]{1,30}(?: [a-z]{1,30})?)"
    r"\s{0,20}[{(](?=[^{}@]{0,300}=)"
    rf"|^[ \t]*(?P<unmarked>{_TYPES})\{{(?=[^\s{{}},]{{1,200}},)",
    re.IGNORECASE | re.MULTILINE,
)
_FIELD_NAME = re.compile(r"[\w.:+/-]+")
_REST_OF_VALUE = re.compile(r"[^\w%\n]*+\w[^\n]*\}")
_AT_SIGN = "\0"  # hides an @ in the text from bibtexparser, which would start an entry there


@dataclass
class Block:
    """An entry, a @string or a @comment. Values still have their delimiters."""

    line: int
    type: str
    key: str = ""
    fields: list[tuple[str, str]] = field(default_factory=list)
    comment: str = ""
    fault: str = ""


@dataclass(frozen=True, slots=True)
class _Start:
    offset: int
    body: int  # the offset after the opening delimiter
    line: int
    type: str
    switched_off: bool
    unmarked: bool


def read_blocks(text: str, findings: Findings) -> list[Block]:
    text = text.replace(_AT_SIGN, "")
    starts = _find_starts(text, findings)
    offsets = [start.offset for start in starts] + [len(text)]
    blocks = []
    place = 0
    while place < len(starts):
        start, following = starts[place], place + 1
        if start.type == "comment":
            block, following = _read_comment(text, starts, place)
            blocks.append(block)
        elif start.unmarked and not start.switched_off:
            findings.skip(start.line, "The entry has no @ before its type, so BibTeX ignores it.")
        elif start.type != "preamble" and not start.switched_off:
            block, following = _read_entry(text, start, offsets, place)
            blocks.append(block)
            if block.fault and following == len(starts):
                findings.cut_off = is_cut_off(text[start.body - 1 :])
        place = following
    if re.search(r"\n@[a-zA-Z]*\Z", text[-40:]):
        findings.cut_off = True
        findings.skip(text.count("\n") + 1, "The file ends at the start of an entry.")
    return blocks


def _find_starts(text: str, findings: Findings) -> list[_Start]:
    starts: list[_Start] = []
    line, seen, off = 1, 0, False
    for match in _START.finditer(text):
        between = text[seen : match.start()]
        earlier_lines, new_line, before = between.rpartition("\n")
        off = (off and not new_line) or _is_commented(before)
        line += between.count("\n")
        line_start, seen = seen + len(earlier_lines), match.start()
        if off and new_line and starts and _opens_live_entry(text, starts[-1], line_start):
            continue
        kind = match.lastgroup or ""
        starts.append(_Start(seen, match.end(), line, match[kind].lower(), off, kind == "unmarked"))
        findings.check_count(len(starts))
    return starts


def _is_commented(before: str) -> bool:
    """Whether this text switches off an entry that follows it on the same line."""
    if before.lstrip().startswith("%"):
        return depth_of(before) >= 0  # otherwise it is the end of a wrapped value
    after_last_entry = before.rpartition("}")[2].strip(", \t").lower()
    return after_last_entry.startswith("%") or after_last_entry == "@comment"


def _opens_live_entry(text: str, previous: _Start, end: int) -> bool:
    """Whether only an entry's first line comes before, as when an old first line is kept with %."""
    return not previous.switched_off and bool(
        re.fullmatch(r"[^,\n]*,\s*", text[previous.body : min(end, previous.body + 300)])
    )


def _read_comment(text: str, starts: list[_Start], place: int) -> tuple[Block, int]:
    """A @comment, and the place of the first block after all that its braces switch off."""
    start, following = starts[place], place + 1
    depth, seen = 1, start.body
    while text[start.body - 1] == "{" and not start.switched_off:
        end = starts[following].offset if following < len(starts) else len(text)
        for brace in BRACE.finditer(text, seen, end):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                return Block(
                    start.line, "comment", comment=text[start.body : brace.start()]
                ), following
        if following == len(starts) or starts[following].type == "comment":
            break
        seen, following = end, following + 1
    return Block(start.line, "comment"), place + 1


def _read_entry(text: str, start: _Start, offsets: list[int], place: int) -> tuple[Block, int]:
    """An entry or a @string, and the place of the block after it."""
    source = text[start.body - 1 : offsets[place + 1]]
    if _nests_too_deep(source):
        fault = f"Its braces nest more than {MAX_NESTING} deep"
        return Block(start.line, start.type, fault=fault), place + 1
    if block := _parse(start, source):
        return block, place + 1
    # What looked like the next entry may be text inside this one.
    quoted_starts = _MAX_QUOTED_STARTS if depth_of(source) > 0 else 0
    for following in range(place + 2, min(place + 2 + quoted_starts, len(offsets))):
        longer = text[start.body - 1 : offsets[following]]
        if depth_of(longer) == 0 and (block := _parse(start, longer)):
            return block, following
    uncommented = without_comments(source)
    if uncommented != source and (block := _parse(start, uncommented)):
        return block, place + 1
    key, fields, fault = salvage(uncommented, has_key=start.type != "string")
    return Block(start.line, start.type, key, fields, fault=fault), place + 1


def _nests_too_deep(source: str) -> bool:
    if source.count("{") <= MAX_NESTING:
        return False
    depth = 0
    for brace in BRACE.finditer(source):
        depth += 1 if brace[0] == "{" else -1
        if depth > MAX_NESTING:
            return True
    return False


def _parse(start: _Start, source: str) -> Block | None:
    """What bibtexparser reads, if that is the whole of a well-formed block."""
    opening = "@string" if start.type == "string" else "@entry"
    first, *rest = Splitter(opening + source.replace("@", _AT_SIGN)).split().blocks
    if not all(isinstance(block, ImplicitComment) for block in rest):
        return None
    # A stray closing brace ends the entry early, and leaves fields or half a value behind it.
    behind = source[len(first.raw or "") - len(opening) :]
    if rest and (has_field(behind) or _REST_OF_VALUE.match(behind)):
        return None
    parsed = first.ignore_error_block if isinstance(first, DuplicateFieldKeyBlock) else first
    if isinstance(parsed, String):
        fields = [(parsed.key, parsed.value.rstrip(", \n"))]
    elif isinstance(parsed, Entry):
        fields = [(one.key, one.value) for one in parsed.fields]
    else:
        return None
    if not all(_FIELD_NAME.fullmatch(name) and split_value(value) for name, value in fields):
        return None
    fields = [(name.lower(), value.replace(_AT_SIGN, "@")) for name, value in fields]
    return Block(start.line, start.type, parsed.key.replace(_AT_SIGN, "@"), fields)
