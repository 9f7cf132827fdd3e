"""A BibTeX field's value: delimiters, `#` concatenation and @string macros."""

import re

from recommender.errors import TooLargeError
from recommender.reading.findings import Findings

_MAX_MACRO_LENGTH = 20_000
_EXPANSION_PER_BYTE = 20

_MARK = re.compile(r'(?<!\\)[{}"]')
_BARE = re.compile(r"""[^\s#{}",%=]+""")
_JOIN = re.compile(r"\s*#\s*")


def split_value(value: str) -> list[str] | None:
    """The parts that `#` joins, with their delimiters; None if the value is malformed."""
    if value.rfind("{") == 0 and value.find("}") == len(value) - 1 and value[-2] != "\\":
        return [value]  # most values
    parts = []
    start = 0
    while end := _end_of_part(value, start):
        parts.append(value[start:end])
        if end == len(value):
            return parts
        join = _JOIN.match(value, end)
        if join is None:
            break
        start = join.end()
    return None


def _end_of_part(value: str, start: int) -> int | None:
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


class Macros:
    """The @string definitions of a library, which its files share."""

    def __init__(self, library_bytes: int) -> None:
        self._values: dict[str, str] = {}
        self._reported: set[str] = set()
        self._budget = _EXPANSION_PER_BYTE * library_bytes + 10_000_000

    def define(self, name: str, value: str, findings: Findings) -> bool:
        """False if the definition is too long to keep, as those that double each time become."""
        parts, _ = self._resolve(value)
        fits = sum(map(len, parts)) <= _MAX_MACRO_LENGTH
        if fits:
            self._values[name] = self._join(parts, findings)
        return fits

    def expand(self, value: str, line: int, findings: Findings) -> str:
        """A value's text. A name that nothing defines stands for itself, and is reported once."""
        parts, undefined = self._resolve(value)
        for name in undefined:
            if name not in self._reported:
                self._reported.add(name)
                findings.repair(line, f"No @string defines “{name[:80]}”; it was kept as text.")
        return self._join(parts, findings)

    def _resolve(self, value: str) -> tuple[list[str], list[str]]:
        parts, undefined = [], []
        for part in split_value(value) or []:
            if part[0] in '{"':
                parts.append(part[1:-1])
            elif (known := self._values.get(part.lower())) is not None:
                parts.append(known)
            else:
                parts.append(part)
                if part[0].isalpha():
                    undefined.append(part)
        return parts, undefined

    def _join(self, parts: list[str], findings: Findings) -> str:
        self._budget -= sum(map(len, parts))
        if self._budget < 0:
            raise TooLargeError(
                f"The @string definitions in {findings.name} expand to more than "
                f"{_EXPANSION_PER_BYTE} times its size; remove those that repeat one another."
            )
        return "".join(parts)
