"""Reading an entry that is not well formed, field by field.

Each function takes an entry's source from its opening delimiter on.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from recommender.reading.bibtex_values import split_value

BRACE = re.compile(r"(?<!\\)[{}]")

_FIELDS = (
    "title|subtitle|author|editor|abstract|year|date|month|journal|journaltitle|booktitle|"
    "publisher|series|volume|number|pages|url|doi|eprint|keywords|note|annote|file|crossref"
)
_FIELD_START = re.compile(
    rf"""(?:^|(?<=[,}}"]))[ \t]*+(?:(?P<known>{_FIELDS})\s*+="""
    r"""|(?P<other>[a-z][\w.:+-]{0,60}+)\s*+=(?=\s*+(?:[{"]|\w++,?$)))""",
    re.IGNORECASE | re.MULTILINE,
)
_KEY = re.compile(r"\s*([^,={}\n]*?)[ \t]*(?:,|\n|[})]\s*$|$)")
_CLOSING_LINE = re.compile(r"^[ \t]*[})][ \t,]*$", re.MULTILINE)
_COMMENT_MARK = re.compile(
    rf"(?P<field>^[ \t]*+%*+[ \t]*+(?:{_FIELDS})[ \t]*+=)|(?<!\\)[{{}}\"]|(?<![\\\d])%",
    re.IGNORECASE | re.MULTILINE,
)


def depth_of(text: str) -> int:
    return sum(1 if brace == "{" else -1 for brace in BRACE.findall(text))


def is_cut_off(source: str) -> bool:
    """Whether the entry has no end. One that only has a brace too many does."""
    closed = source.count("{") <= source.count("}") or _CLOSING_LINE.search(source)
    return depth_of(source) > 0 and not closed


def has_field(text: str) -> bool:
    return any(_FIELD_START.search(line) for line in text.split("\n") if "%" not in line)


def without_comments(source: str) -> str:
    """Without `%` comments between fields. Inside a value, `%` is text."""
    kept = []
    depth, quoted, kept_from, position = 0, False, 0, 1
    while mark := _COMMENT_MARK.search(source, position):
        position = mark.end()
        if mark["field"]:
            depth, quoted = 0, False  # whatever the value before it left open
        if "%" in mark[0] and not depth and not quoted:
            kept.append(source[kept_from : mark.start()])
            line_end = source.find("\n", position)
            kept_from = position = len(source) if line_end < 0 else line_end
        elif mark[0] in {"{", "}"}:
            depth = depth + 1 if mark[0] == "{" else max(depth - 1, 0)
        elif mark[0] == '"' and not depth:
            quoted = not quoted
    return "".join(kept) + source[kept_from:]


def salvage(source: str, *, has_key: bool) -> tuple[str, list[tuple[str, str]], str]:
    """The key, the fields and the fault. A field runs up to the next thing that looks like one."""
    key = _KEY.match(source[1:300]) if has_key else None
    body = source[1 + key.end() :] if key else source[1:]
    found = list(_field_starts(body))
    values = [body[match.end() : following.start()] for match, following in pairwise(found)]
    last = _last_value(body[found[-1].end() :]) if found else None
    if last is not None:
        values.append(last)
    elif found and (found[-1]["known"] or "").lower() == "abstract":
        values.append(body[found[-1].end() :])  # half an abstract is of use; half a title is not
    fields = [
        (match[match.lastgroup or 0].lower(), _closed(value))
        for match, value in zip(found, values, strict=False)
    ]

    if last is None and depth_of(source) > 0:
        fault = "It is cut off"
    elif source[0] == "{" and depth_of(source):
        fault = "Its braces do not balance"
    elif has_key and not (key and key[1]):
        fault = "It has no citation key"
    else:
        fault = "A comma, quote or brace is missing or out of place"
    return key[1] if key else "", fields, fault


def _field_starts(body: str) -> Iterator[re.Match[str]]:
    """Inside open braces, an unknown name starts a field only on a new line or after a value."""
    depth, seen = 0, 0
    for match in _FIELD_START.finditer(body):
        depth = max(depth + depth_of(body[seen : match.start()]), 0)
        seen = match.start()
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
    return rest[:-1] if rest.endswith(("}", ")")) and depth_of(rest) <= 0 else None


def _closed(value: str) -> str:
    """A value in braces, whatever is wrong with its own delimiters."""
    value = value.strip(", \t\n")
    if split_value(value):
        return value
    if value.endswith(("}", '"')):
        value = value[:-1]
    elif split_value(before_stray_text := value[: max(value.rfind("},"), value.rfind('",')) + 1]):
        return before_stray_text
    value = (value[1:] if value.startswith(("{", '"')) else value).removesuffix("\\")
    return f"{{{value} }}" if split_value(f"{{{value} }}") else f"{{{BRACE.sub('', value)} }}"
