"""Field values that several formats write alike, and records that are runs of tagged lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice, pairwise

from recommender.reading.files import MAX_ENTRIES
from recommender.reading.result import ParseResult
from recommender.text.cleaning import clean_text

ZOTERO_PRIVATE_TYPES = {"note", "attachment", "annotation"}

_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)")
_DAY = re.compile(r"(\d{4})[-./](\d\d?)[-./](\d\d?)")


def find_year(*texts: str) -> int | None:
    return next((int(match[0]) for text in texts if (match := _YEAR.search(text))), None)


def find_day(text: str) -> str:
    """A day written year first, as ISO 8601. Day and month in any other order are ambiguous."""
    match = _DAY.search(text)
    try:
        return date(*map(int, match.groups())).isoformat() if match else ""
    except ValueError:
        return ""


def split_list(text: str, separators: str = ",;") -> tuple[str, ...]:
    if not text:
        return ()
    parts = (part.strip() for part in re.split(f"[{separators}]", text))
    return tuple(dict.fromkeys(part for part in parts if part))


class Values(defaultdict[str, list[str]]):
    """A record's values by tag, without the empty ones."""

    def __init__(self, fields: Iterable[tuple[str, str]]) -> None:
        super().__init__(list)
        for tag, value in fields:
            if value:
                self[tag].append(value)

    def text(self, *tags: str) -> str:
        """The first value of the first of these tags that has one, as plain text."""
        return clean_text(next((self[tag][0] for tag in tags if self[tag]), ""))


def split_records(
    text: str, start: re.Pattern[str], result: ParseResult
) -> Iterator[tuple[int, str]]:
    """Each record's line and text. A record ends where the next one starts."""
    offsets = [match.start() for match in islice(start.finditer(text), MAX_ENTRIES + 1)]
    result.check_count(len(offsets))
    line = text.count("\n", 0, offsets[0]) + 1 if offsets else 1
    for begin, end in pairwise([*offsets, len(text)]):
        yield line, text[begin:end]
        line += text.count("\n", begin, end)


def tagged_values(record: str, tag: re.Pattern[str]) -> list[tuple[str, str]]:
    """Tags and their values, in order. A value runs up to the next tag, over any line ends."""
    parts = tag.split(record)
    return list(zip(parts[1::2], map(str.strip, parts[2::2]), strict=True))
