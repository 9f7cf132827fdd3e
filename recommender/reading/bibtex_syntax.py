"""A BibTeX file's blocks: its entries, @strings and @comments, with their fields as written.

bibtexparser parses the whole file once. This module leaves out the blocks that are commented out,
and recovers those that bibtexparser rejects, each from its own start up to the next block's.
"""

import logging
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from bibtexparser.model import Entry, ParsingFailedBlock, String
from bibtexparser.splitter import Splitter

from recommender.reading.files import MAX_ENTRIES
from recommender.reading.result import ParseResult

# Its warnings are about blocks that are then recovered, and the library's report lists those.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)

# BibTeX allows no space in a name, but EndNote writes "Custom 1" and "Type of Work".
_FIELD_NAME = re.compile(r"[\w.:+/-]+(?: [\w.:+/()'-]+){0,4}")
# Most values: a word, or text in braces or quotes with groups at most three deep.
_TEXT = r"[^{}]++(?<!\\)"
_GROUP = rf"\{{(?:{_TEXT}|\{{(?:{_TEXT}|\{{(?:{_TEXT})?\}})*+\}})*+\}}"
_SIMPLE_VALUE = re.compile(rf'{_GROUP}|"(?:[^{{}}"]++(?<!\\)|{_GROUP})*+"|\w+')
_MARK = re.compile(r'(?<!\\)[{}"]')
_BARE = re.compile(r"""[^\s#{}",%=]+""")
_JOIN = re.compile(r"\s*#\s*")


@dataclass
class Block:
    """An entry, a @string or a @comment. Values still have their delimiters."""

    line: int
    type: str
    key: str = ""
    fields: list[tuple[str, str]] = field(default_factory=list)
    comment: str = ""
    error: str = ""  # the syntax error, if the block had to be recovered
    number: int = 0  # how many @ signs come before an entry's own, which finds it in any decoding


Parsed = tuple[str, list[tuple[str, str]], int]  # a block's key, its fields and its end offset


def parse_well_formed(text: str) -> dict[int, Parsed]:
    """The entries and @strings that have no syntax error, by the offset of their @."""
    blocks, end = {}, 0
    for found in Splitter(text).split().blocks:
        # A repeated key or field counts as a failure, but the block is complete.
        block = found.ignore_error_block if isinstance(found, ParsingFailedBlock) else found
        if isinstance(block, String):
            fields = [(_field_name(block.key), block.value.rstrip(", \n"))]
        elif isinstance(block, Entry):
            fields = [(_field_name(pair.key), pair.value) for pair in block.fields]
        else:
            continue
        start = text.index(block.raw or "", end)
        end = start + len(block.raw or "")
        if all(
            name and (_SIMPLE_VALUE.fullmatch(value) or split_value(value))
            for name, value in fields
        ):
            blocks[start] = block.key, fields, end
    return blocks


@lru_cache(maxsize=1000)
def _field_name(source: str) -> str:
    """The name in lower case, or "" if it is not a name."""
    return source.lower() if _FIELD_NAME.fullmatch(source) else ""


def split_value(value: str) -> list[str] | None:
    """The parts that `#` joins, with their delimiters; None if the value is malformed."""
    if _SIMPLE_VALUE.fullmatch(value):
        return [value]
    parts = []
    start = 0
    while end := end_of_part(value, start):
        parts.append(value[start:end])
        if end == len(value):
            return parts
        join = _JOIN.match(value, end)
        if join is None:
            break
        start = join.end()
    return None


def end_of_part(value: str, start: int) -> int | None:
    """The offset after the word, or the text in braces or quotes, that begins at `start`."""
    opening = value[start : start + 1]
    if opening not in {"{", '"'}:
        bare = _BARE.match(value, start)
        return bare.end() if bare else None
    closing = "}" if opening == "{" else '"'
    depth = 0
    for mark in _MARK.finditer(value, start + 1):
        if not depth and mark[0] == closing:
            return mark.end()
        depth += {"{": 1, "}": -1, '"': 0}[mark[0]]
    return None


_HIDDEN_AT_SIGN = "\0"  # replaces an @ at which bibtexparser must not start a block
_MAX_NESTING = 200
_MAX_QUOTED_STARTS = 50  # block starts that one entry may quote, each on a line of its own

_TYPES = (
    "article|book|booklet|collection|conference|dataset|electronic|inbook|incollection|"
    "inproceedings|manual|mastersthesis|misc|online|patent|phdthesis|proceedings|report|"
    "software|techreport|thesis|unpublished"
)
# It begins with a set of characters, which `re` skips to much faster than to a `^`.
_START = re.compile(
    r"[@\n](?i:"
    rf"(?<=@)[ \t]*(?:(?P<known>{_TYPES}|string|preamble|comment)\s{{0,20}}[{{(]"
    r"|(?P<other>[a-z][\w-]{1,30})\s{0,20}[{(](?=[^{}()=,@]{0,200},\s*[\w-]+\s*=)"
    r"|(?P<bare>comment)\b)"
    # At the start of a line, an entry of an unknown type needs no key.
    r"|(?<=\n)[ \t]*+(?:@[ \t]*(?!comment)(?P<any>[a-z][\w-]{1,30}(?: [a-z]{1,30})?)"
    r"\s{0,20}[{(](?=[^{}@]{0,300}=)"
    rf"|(?=[a-z]++\{{)(?P<lacks_at>{_TYPES})\{{(?=[^\s{{}},]{{1,200}},)))"
)
_REST_OF_VALUE = re.compile(r"[^\w%\n]*+\w[^\n]*\}")


class _Start(NamedTuple):
    offset: int
    body: int  # the offset after the opening delimiter
    line: int
    type: str
    commented_out: bool
    lacks_at: bool


def read_blocks(text: str, result: ParseResult) -> list[Block]:
    text = text.replace(_HIDDEN_AT_SIGN, "")
    starts = _find_starts(text, result)
    offsets = [start.offset for start in starts] + [len(text)]
    # bibtexparser makes an object of every "@x{}", which the limit on entries does not count.
    well_formed = parse_well_formed(text) if text.count("@") <= 2 * MAX_ENTRIES else {}
    depth_of = cache(lambda index: brace_depth(text[offsets[index] : offsets[index + 1]]))
    blocks = []
    index = counted = at_signs = 0
    while index < len(starts):
        start, following = starts[index], index + 1
        if start.type == "comment":
            block, following = _read_comment(text, starts, index)
            blocks.append(block)
        elif start.lacks_at and not start.commented_out:
            result.skip(start.line, "The entry has no @ before its type, so BibTeX ignores it.")
        elif start.type != "preamble" and not start.commented_out:
            block, following = _read_entry(text, start, offsets, index, well_formed, depth_of)
            at_signs, counted = at_signs + text.count("@", counted, start.offset), start.offset
            block.number = at_signs
            blocks.append(block)
            if block.error and following == len(starts):
                result.cut_off = is_cut_off(text[start.body - 1 :])
        index = following
    if re.search(r"\n@[a-zA-Z]*\Z", text[-40:]):
        result.cut_off = True
        result.skip(text.count("\n") + 1, "The file ends at the start of an entry.")
    return blocks


def _find_starts(text: str, result: ParseResult) -> list[_Start]:
    starts: list[_Start] = []
    line, seen, commented = 1, 0, False
    for match in _START.finditer(f"\n{text}"):
        offset = match.start() - (match[0][0] == "@")  # in the text without the added line end
        between = text[seen:offset]
        earlier_lines, new_line, before = between.rpartition("\n")
        commented = (commented and not new_line) or (bool(before) and _is_commented(before))
        line += between.count("\n")
        line_start, seen = seen + len(earlier_lines), offset
        if commented and new_line and starts and _follows_first_line(text, starts[-1], line_start):
            continue
        kind = match.lastgroup or ""
        starts.append(
            _Start(seen, match.end() - 1, line, match[kind].lower(), commented, kind == "lacks_at")
        )
        result.check_count(len(starts))
    return starts


def _is_commented(before: str) -> bool:
    """Whether this text comments out an entry that follows it on the same line."""
    if before.lstrip().startswith("%"):
        return brace_depth(before) >= 0  # otherwise it is the end of a wrapped value
    after_last_entry = before.rpartition("}")[2].strip(", \t").lower()
    return after_last_entry.startswith("%") or after_last_entry == "@comment"


def _follows_first_line(text: str, previous: _Start, end: int) -> bool:
    """Whether only an entry's first line comes before, so that the % line is its old one."""
    return not previous.commented_out and bool(
        re.fullmatch(r"[^,\n]*,\s*", text[previous.body : min(end, previous.body + 300)])
    )


def _read_comment(text: str, starts: list[_Start], index: int) -> tuple[Block, int]:
    """A @comment, and the index of the first block after its closing brace."""
    start, following = starts[index], index + 1
    depth, seen = 1, start.body
    while text[start.body - 1] == "{" and not start.commented_out:
        end = starts[following].offset if following < len(starts) else len(text)
        for brace in BRACE.finditer(text, seen, end):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                comment = text[start.body : brace.start()]
                return Block(start.line, "comment", comment=comment), following
        if following == len(starts) or starts[following].type == "comment":
            break
        seen, following = end, following + 1
    return Block(start.line, "comment"), index + 1


def _read_entry(
    text: str,
    start: _Start,
    offsets: list[int],
    index: int,
    well_formed: dict[int, Parsed],
    depth_of: Callable[[int], int],
) -> tuple[Block, int]:
    """An entry or a @string, and the index of the block after it."""
    source = text[start.body - 1 : offsets[index + 1]]
    if _nests_too_deep(source):
        error = f"Its braces nest more than {_MAX_NESTING} deep"
        return Block(start.line, start.type, error=error), index + 1
    if parsed := well_formed.get(text.index("@", start.offset)):
        key, fields, end = parsed
        following = bisect_left(offsets, end)
        if not _continues_entry(text[end : offsets[following]]):
            return Block(start.line, start.type, key, fields), following
    if block := _parse(start, source):
        return block, index + 1
    # What looks like the next entry may be quoted in one of this entry's values.
    depth = brace_depth(source)
    for following in range(index + 2, min(index + 2 + _MAX_QUOTED_STARTS, len(offsets))):
        if depth <= 0:
            break
        depth += depth_of(following - 1)
        if not depth and (block := _parse(start, text[start.body - 1 : offsets[following]])):
            return block, following
    uncommented = without_comments(source)
    if uncommented != source and (block := _parse(start, uncommented)):
        return block, index + 1
    key, fields, error = recover_fields(uncommented, has_key=start.type != "string")
    return Block(start.line, start.type, key, fields, error=error), index + 1


def _nests_too_deep(source: str) -> bool:
    if source.count("{") <= _MAX_NESTING:
        return False
    depths = accumulate(1 if brace[0] == "{" else -1 for brace in BRACE.finditer(source))
    return any(depth > _MAX_NESTING for depth in depths)


def _parse(start: _Start, source: str) -> Block | None:
    """The block, if the source is well formed once its type is normalised and its @ are hidden."""
    opening = "@string" if start.type == "string" else "@entry"
    text = opening + source.replace("@", _HIDDEN_AT_SIGN)
    if parsed := parse_well_formed(text).get(0):
        key, fields, end = parsed
        if not _continues_entry(text[end:]):
            fields = [(name, value.replace(_HIDDEN_AT_SIGN, "@")) for name, value in fields]
            return Block(start.line, start.type, key.replace(_HIDDEN_AT_SIGN, "@"), fields)
    return None


def _continues_entry(after: str) -> bool:
    """Whether fields or part of a value follow an entry, which a stray brace ended early."""
    if after.isspace():
        return False
    return has_field(after) or bool(_REST_OF_VALUE.match(after))


BRACE = re.compile(r"(?<!\\)[{}]")

_FIELDS = (
    "title|subtitle|author|editor|abstract|year|date|month|journal|journaltitle|booktitle|"
    "publisher|series|volume|number|pages|url|doi|eprint|keywords|note|annote|file|crossref"
)
_FIELD_START = re.compile(
    rf"""(?:^|(?<=[,}}"]))[ \t]*+(?:(?P<known>{_FIELDS})\s*+="""
    r"""|(?P<other>[a-z][\w.:+-]{0,60}+)\s*+=(?=\s*+(?:[{"]|\w++,?$))"""
    r"""|(?P<spaced>[a-z][\w-]{0,30}+(?: [\w()-]{1,30}+){1,4}+)[ \t]*+=(?=[ \t]*+[{"]))""",
    re.IGNORECASE | re.MULTILINE,
)
_KEY = re.compile(r"\s*([^,={}\n]*?)[ \t]*(?:,|\n|[})]\s*$|$)")
_CLOSING_LINE = re.compile(r"^[ \t]*[})][ \t,]*$", re.MULTILINE)
_COMMENT_MARK = re.compile(
    rf"(?P<field>^[ \t]*+%*+[ \t]*+(?:{_FIELDS})[ \t]*+=)|(?<!\\)[{{}}\"]|(?<![\\\d])%",
    re.IGNORECASE | re.MULTILINE,
)


def brace_depth(text: str) -> int:
    return text.count("{") - text.count("\\{") - text.count("}") + text.count("\\}")


def is_cut_off(source: str) -> bool:
    """Whether the entry's end is missing, as opposed to one brace inside it being unclosed."""
    closed = source.count("{") <= source.count("}") or _CLOSING_LINE.search(source)
    return brace_depth(source) > 0 and not closed


def has_field(text: str) -> bool:
    return any(_FIELD_START.search(line) for line in text.split("\n") if "%" not in line)


def without_comments(source: str) -> str:
    """Without `%` comments between fields. Inside a value, `%` is text."""
    kept = []
    depth, quoted, kept_from, position = 0, False, 0, 1
    while mark := _COMMENT_MARK.search(source, position):
        position = mark.end()
        if mark["field"]:
            depth, quoted = 0, False  # a new field closes any value that was left open
        if "%" in mark[0] and not depth and not quoted:
            kept.append(source[kept_from : mark.start()])
            line_end = source.find("\n", position)
            kept_from = position = len(source) if line_end < 0 else line_end
        elif mark[0] in {"{", "}"}:
            depth = depth + 1 if mark[0] == "{" else max(depth - 1, 0)
        elif mark[0] == '"' and not depth:
            quoted = not quoted
    return "".join(kept) + source[kept_from:]


def recover_fields(source: str, *, has_key: bool) -> tuple[str, list[tuple[str, str]], str]:
    """The key, the fields and the syntax error. A value ends where the next field starts."""
    key = _KEY.match(source[1:300]) if has_key else None
    body = source[1 + key.end() :] if key else source[1:]
    found = list(_field_starts(body))
    values = [body[match.end() : following.start()] for match, following in pairwise(found)]
    last = _last_value(body[found[-1].end() :]) if found else None
    if last is not None:
        values.append(last)
    elif found and (found[-1]["known"] or "").lower() == "abstract":
        values.append(body[found[-1].end() :])  # only an abstract is kept when incomplete
    fields = [
        (match[match.lastgroup or 0].lower(), _balanced(value))
        for match, value in zip(found, values, strict=False)
    ]

    if last is None and brace_depth(source) > 0:
        error = "It is cut off"
    elif source[0] == "{" and brace_depth(source):
        error = "Its braces do not balance"
    elif has_key and not (key and key[1]):
        error = "It has no citation key"
    else:
        error = "A comma, quote or brace is missing or out of place"
    return key[1] if key else "", fields, error


def _field_starts(body: str) -> Iterator[re.Match[str]]:
    """Inside open braces, an unknown name starts a field only on a new line or after a value."""
    depth, seen = 0, 0
    for match in _FIELD_START.finditer(body):
        depth = max(depth + brace_depth(body[seen : match.start()]), 0)
        seen = match.start()
        if depth and match["spaced"] and not body[max(seen - 9, 0) : seen].rstrip().endswith("},"):
            continue  # a wrapped line such as "the set S = {a, b}"
        if not depth or match["known"] or body.endswith(("\n", "},", '",'), 0, seen):
            depth = 0
            yield match


def _last_value(rest: str) -> str | None:
    """The last field's value without the end of the entry, or None if it is cut off."""
    if closing := _CLOSING_LINE.search(rest):
        return rest[: closing.start()]
    for candidate in (rest.strip(), rest.strip().partition("\n")[0].rstrip()):
        if candidate.endswith((",", "}", '"')) and split_value(candidate.rstrip(", \t\n")):
            return candidate
    rest = rest.strip(", \t\n")
    return rest[:-1] if rest.endswith(("}", ")")) and brace_depth(rest) <= 0 else None


def _balanced(value: str) -> str:
    """The value with balanced delimiters."""
    value = value.strip(", \t\n")
    if split_value(value):
        return value
    if value.endswith(("}", '"')):
        value = value[:-1]
    elif split_value(before_stray_text := value[: max(value.rfind("},"), value.rfind('",')) + 1]):
        return before_stray_text
    value = (value[1:] if value.startswith(("{", '"')) else value).removesuffix("\\")
    return f"{{{value} }}" if split_value(f"{{{value} }}") else f"{{{BRACE.sub('', value)} }}"
