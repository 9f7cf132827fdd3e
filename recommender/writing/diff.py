"""A unified diff of known edits. Comparing two whole libraries would take quadratic time."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any, NamedTuple

_LINE = re.compile(r"[^\r\n]*(?:\r{0,2}\n|\r)|[^\r\n]+")
_CONTEXT = 3


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    label: str  # shown after the line numbers of its hunks


def apply_edits(text: str, edits: Sequence[Edit], start: int = 0, end: int | None = None) -> str:
    """The part of the text from `start` to `end`, with the edits, which are in order."""
    parts = []
    for edit in edits:
        parts += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join([*parts, text[start:end]])


def unified_diff(text: str, edits: Sequence[Edit], name: str) -> str:
    if not edits:
        return ""
    old = _LINE.findall(text)
    matcher = _EditMatcher(text, old, edits)
    output = [f"--- {name}\n+++ {name}\n"]
    for hunk in matcher.get_grouped_opcodes(_CONTEXT):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        label = next(matcher.labels[opcode] for opcode in hunk if opcode[0] != "equal")
        ranges = f"-{old_start + 1},{old_end - old_start} +{new_start + 1},{new_end - new_start}"
        output.append(f"@@ {ranges} @@ {label}\n")
        for tag, old_start, old_end, new_start, new_end in hunk:
            lines = [(" " if tag == "equal" else "-") + line for line in old[old_start:old_end]]
            if tag != "equal":
                lines += ["+" + line for line in matcher.new[new_start:new_end]]
            output += map(_ended, lines)
    return "".join(output)


class _EditMatcher(SequenceMatcher[str]):
    """Compares only the lines of each edit, and takes those between as equal."""

    def __init__(self, text: str, old: list[str], edits: Sequence[Edit]) -> None:
        super().__init__()
        self.new: list[str] = []
        self.labels: dict[Any, str] = {}  # of each opcode that changes something
        self._opcodes: list[Any] = []
        starts, done = [0, *accumulate(map(len, old))], 0
        for first, last, group in _by_lines(starts, edits):
            self._add_equal(done, old[done:first])
            new = _LINE.findall(apply_edits(text, group, starts[first], starts[last]))
            for tag, start, end, *span in SequenceMatcher(None, old[first:last], new).get_opcodes():
                lines = new[span[0] : span[1]]
                if tag == "equal":
                    self._add_equal(first + start, lines)
                else:
                    self._add(tag, first + start, first + end, lines)
                    self.labels[self._opcodes[-1]] = group[0].label
            done = last
        self._add_equal(done, old[done:])

    def get_opcodes(self) -> list[Any]:
        return self._opcodes

    def _add(self, tag: str, start: int, end: int, lines: list[str]) -> None:
        self._opcodes.append((tag, start, end, len(self.new), len(self.new) + len(lines)))
        self.new += lines

    def _add_equal(self, start: int, lines: list[str]) -> None:
        """Hunks are split at long equal runs, so two runs in a row must become one."""
        if lines:
            self._add("equal", start, start + len(lines), lines)
            if len(self._opcodes) > 1 and self._opcodes[-2][0] == "equal":
                before, after = self._opcodes[-2:]
                self._opcodes[-2:] = [("equal", before[1], after[2], before[3], after[4])]


def _by_lines(starts: list[int], edits: Sequence[Edit]) -> list[tuple[int, int, list[Edit]]]:
    """The edited ranges of lines. Edits that share a line are in one."""
    ranges: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        first, last = bisect_right(starts, edit.start) - 1, bisect_right(starts, edit.end - 1)
        group: list[Edit] = []
        if ranges and first < ranges[-1][1]:
            first, _, group = ranges.pop()
        group.append(edit)
        ranges.append((first, last, group))
    return ranges


def _ended(line: str) -> str:
    if line.endswith(("\r", "\n")):
        return line if line.endswith("\n") else line + "\n"
    return line + "\n\\ No newline at end of file\n"
