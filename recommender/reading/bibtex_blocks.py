"""BibTeX syntax: bibtexparser, with one recovery step around it.

The file is cut at every entry's start, so that a fault stays inside its entry. bibtexparser reads
each piece, and a piece that it cannot read whole is read again field by field.
"""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bibtexparser.model import DuplicateFieldKeyBlock, Entry, ImplicitComment, String
from bibtexparser.splitter import Splitter

from recommender.reading.bibtex_values import split_value
from recommender.reading.findings import MAX_ENTRIES, Findings

# Its warnings are about pieces that are then recovered, and the import report has those.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)

MAX_NESTING = 200
_MAX_QUOTED_STARTS = 4  # how many things that look like entries one entry's text may hold

_TYPES = (
    "article|book|booklet|collection|conference|dataset|electronic|inbook|incollection|"
    "inproceedings|manual|mastersthesis|misc|online|patent|phdthesis|proceedings|report|"
    "software|techreport|thesis|unpublished"
)
_FIELDS = (
    "title|subtitle|author|editor|abstract|year|date|month|journal|journaltitle|booktitle|"
    "publisher|series|volume|number|pages|url|doi|eprint|keywords|note|annote|file|crossref"
)
_START = re.compile(
    rf"@[ \t]*(?:(?P<known>{_TYPES}|string|preamble|comment)\s{{0,20}}[{{(]"
    r"|(?P<other>[a-z]{2,30})\s{0,20}[{(](?=[^{}()=,@]{0,200},\s*[\w-]+\s*=)"
    r"|(?P<bare>comment)\b)"
    rf"|^[ \t]*(?P<unmarked>{_TYPES})\{{(?=[^\s{{}},]{{1,200}},)",
    re.IGNORECASE | re.MULTILINE,
)
_KEY = re.compile(r"\s*([^,={}\n]*?)[ \t]*(?:,|\n|[})]\s*$|$)")
_FIELD_NAME = re.compile(r"[\w.:+/-]+")
_FIELD_START = re.compile(
    r"""(?:^|(?<=[,}"])|\A)[ \t]*+"""
    rf"""(?:(?P<known>{_FIELDS})\s*+=|(?P<other>[a-z][\w.:+-]{{0,60}}+)\s*+=(?=\s*+(?:[{{"]|\w++,?$)))""",
    re.IGNORECASE | re.MULTILINE,
)
_COMMENT_LINE = re.compile(r"^[ \t]*%.*", re.MULTILINE)
_TRAILING_COMMENT = re.compile(
    r'(?<=[}"]),?[ \t]*%[^\n{}]*$|,[ \t]*%[^\n{}]*$|(?<=[}"]),[ \t]*%.*$', re.MULTILINE
)
_CLOSING_LINE = re.compile(r"^[ \t]*[})][ \t,]*$", re.MULTILINE)
_BRACE = re.compile(r"(?<!\\)[{}]")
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
                findings.cut_off = _depth(text[start.body - 1 :]) > 0
        place = following
    if re.search(r"\n@[a-zA-Z]*\Z", text[-40:]):
        findings.cut_off = True
        findings.skip(text.count("\n") + 1, "The file ends at the start of an entry.")
    return blocks


def _find_starts(text: str, findings: Findings) -> list[_Start]:
    starts: list[_Start] = []
    line, seen, in_comment_line = 1, 0, False
    for match in _START.finditer(text):
        line_start = text.rfind("\n", seen, match.start()) + 1
        if line_start or not seen:
            in_comment_line = text[line_start : match.start()].lstrip().startswith("%")
        line += text.count("\n", seen, match.start())
        seen = match.start()
        kind = match.lastgroup or ""
        if in_comment_line and starts and _opens_live_entry(text, starts[-1], line_start):
            continue
        if starts and text[starts[-1].offset : match.start()].rstrip(" \t").lower() == "@comment":
            in_comment_line = True
        starts.append(
            _Start(
                seen, match.end(), line, match[kind].lower(), in_comment_line, kind == "unmarked"
            )
        )
        if len(starts) > MAX_ENTRIES:
            findings.check_count(len(starts))
    return starts


def _opens_live_entry(text: str, previous: _Start, end: int) -> bool:
    """Whether only an entry's first line comes before, as when an old first line is kept with %."""
    return not previous.switched_off and bool(
        re.fullmatch(r"[^,\n]*,\s*", text[previous.body : min(end, previous.body + 300)])
    )


def _depth(text: str) -> int:
    return sum(1 if brace == "{" else -1 for brace in _BRACE.findall(text))


def _read_comment(text: str, starts: list[_Start], place: int) -> tuple[Block, int]:
    """A @comment, and the place of the first block after all that its braces switch off."""
    start, following = starts[place], place + 1
    depth, seen = 1, start.body
    while text[start.body - 1] == "{" and not start.switched_off:
        end = starts[following].offset if following < len(starts) else len(text)
        for brace in _BRACE.finditer(text, seen, end):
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
    for following in range(place + 2, min(place + 2 + _MAX_QUOTED_STARTS, len(offsets))):
        longer = text[start.body - 1 : offsets[following]]
        if _depth(source) > 0 and _depth(longer) == 0 and (block := _parse(start, longer)):
            return block, following
    uncommented = _TRAILING_COMMENT.sub(",", _COMMENT_LINE.sub("", source))
    block = _parse(start, uncommented) if uncommented != source else None
    return block or _salvage(start, uncommented), place + 1


def _nests_too_deep(source: str) -> bool:
    if source.count("{") <= MAX_NESTING:
        return False
    depth = 0
    for brace in _BRACE.finditer(source):
        depth += 1 if brace[0] == "{" else -1
        if depth > MAX_NESTING:
            return True
    return False


def _parse(start: _Start, source: str) -> Block | None:
    """What bibtexparser reads, if that is the whole of a well-formed block."""
    first, *rest = Splitter(f"@{start.type}{source.replace('@', _AT_SIGN)}").split().blocks
    for after in rest:  # a stray closing brace leaves fields behind the entry
        if not isinstance(after, ImplicitComment):
            return None
        if _FIELD_START.search(_COMMENT_LINE.sub("", after.comment)):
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


def _salvage(start: _Start, source: str) -> Block:
    """Take each field to run up to the next thing that looks like a field."""
    body = source[1:]
    key = _KEY.match(body[:300])
    block = Block(start.line, start.type, key[1] if key else "")
    body = body[key.end() :] if key else body
    found = list(_field_starts(body))
    ends = [match.start() for match in found[1:]]
    values = [body[match.end() : end] for match, end in zip(found, ends, strict=False)]
    last = _last_value(body[found[-1].end() :]) if found else None
    if last is not None:
        values.append(last)
    elif found and (found[-1]["known"] or "").lower() == "abstract":
        values.append(body[found[-1].end() :])  # half an abstract is of use; half a title is not
    for match, value in zip(found, values, strict=False):
        block.fields.append((match[match.lastgroup or 0].lower(), _closed(value)))

    if last is None and _depth(source) > 0:
        block.fault = "It is cut off"
    elif source[0] == "{" and _depth(source):
        block.fault = "Its braces do not balance"
    elif not block.key and start.type != "string":
        block.fault = "It has no citation key"
    else:
        block.fault = "A comma, quote or brace is missing or out of place"
    return block


def _field_starts(body: str) -> Iterator[re.Match[str]]:
    """Where fields start. Inside open braces, only a known name or a new line starts one."""
    depth, seen = 0, 0
    for match in _FIELD_START.finditer(body):
        depth = max(depth + _depth(body[seen : match.start()]), 0)
        seen = match.start()
        if not depth or match["known"] or body[seen - 1] == "\n":
            depth = 0
            yield match


def _last_value(rest: str) -> str | None:
    """The last field's value without the end of the entry, or None if it is cut off."""
    if closing := _CLOSING_LINE.search(rest):
        return rest[: closing.start()]
    ended = rest.rstrip().endswith((",", "}", '"'))
    rest = rest.strip(", \t\n")
    if ended and split_value(rest):
        return rest
    return rest[:-1] if rest.endswith(("}", ")")) and _depth(rest) <= 0 else None


def _closed(value: str) -> str:
    """A value in braces, whatever is wrong with its own delimiters."""
    value = value.strip(", \t\n")
    if split_value(value):
        return value
    before_stray_text = value[: max(value.rfind("},"), value.rfind('",')) + 1]
    if not value.endswith(("}", '"')) and split_value(before_stray_text):
        return before_stray_text
    if value.endswith(("}", '"')):
        value = value[:-1]
    value = value[1:] if value.startswith(("{", '"')) else value
    value = value.removesuffix("\\")
    if _depth(value) or not split_value(f"{{{value} }}"):
        value = _BRACE.sub("", value)
    return f"{{{value} }}"
