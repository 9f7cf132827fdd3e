"""CSL-YAML, as pandoc and Better BibTeX write it. Each item is parsed by itself."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from recommender.errors import TooLargeError
from recommender.reading import csl
from recommender.reading.fields import split_records
from recommender.reading.files import MAX_DEPTH, File
from recommender.reading.result import ParseResult
from recommender.text.cleaning import without_markdown

NAME = "CSL-YAML"

_FILLER = r"(?:[ \t]*+(?:#.*|---[ \t]*|%YAML.*)?\n)*+"
_FIRST_KEY = "id|type|title|author|abstract|accessed|citation-key|container-title|DOI|URL|issued"
# The group is the list's indentation, and the match ends where its first item starts.
_UNDER_REFERENCES = re.compile(rf"^references:{_FILLER}(?=( *)-\s+[{{&\w\"'])", re.MULTILINE)
_BARE_LIST = re.compile(rf"{_FILLER}(?=( *)-\s+\{{?(?:{_FIRST_KEY}):\s)")
_PANDOC_SPAN = re.compile(r"\[([^\[\]]*)\]\{\.[\w-]+\}")  # "[Bayes]{.nocase}"
_MAX_ALIAS_GROWTH = 20


def detect(file: File) -> int | None:
    return match.start() if (match := _find_list(file.text)) else None


def _find_list(text: str) -> re.Match[str] | None:
    return _BARE_LIST.match(text) or (
        _UNDER_REFERENCES.search(text) if "references:" in text else None
    )


def read(files: Iterable[File]) -> list[ParseResult]:
    return [_read_file(file) for file in files]


def _read_file(file: File) -> ParseResult:
    result, text = ParseResult(file.name), file.text
    if (start := _find_list(text)) is None:
        return result
    indent = len(start[1])
    # The list ends at the next key or document marker that is indented no further than it is.
    end = re.compile(rf"^ {{0,{indent}}}(?:[\w-]+:(?:\s|$)|---|\.\.\.)", re.MULTILINE)
    stop = end.search(text, start.end())
    body = "\n" * text.count("\n", 0, start.end()) + text[start.end() : stop and stop.start()]
    builder = _Builder(file)
    for line, record in split_records(body, re.compile(rf"^ {{{indent}}}-\s", re.M), result):
        try:
            item = builder.build(record)
        except yaml.YAMLError as error:
            cause = getattr(error, "problem", "it has a control character")
            result.skip(line, f"The item is not valid YAML: {cause}.")
            continue
        if not isinstance(item, dict):
            result.skip(line, "The item has no fields.")
            continue
        for name in item.keys() & {"title", "container-title", "abstract"}:
            if isinstance(item[name], str):
                item[name] = without_markdown(_PANDOC_SPAN.sub(r"\1", item[name]))
        csl.add_item({"DOI": item.get("doi"), "URL": item.get("url")} | item, line, result)
    return result


class _Builder:
    """Builds strings, lists and dicts from the parser's events.

    PyYAML's own loader limits neither nesting nor the growth that aliases cause.
    """

    def __init__(self, file: File) -> None:
        self._name = file.name
        self._anchors: dict[str, tuple[Any, int]] = {}  # values, with their expanded sizes
        self._size = 0
        self._max_size = _MAX_ALIAS_GROWTH * len(file.text)

    def build(self, record: str) -> Any:
        """The first item of a YAML list."""
        events = yaml.parse(record, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        first = next(event for event in events if isinstance(event, yaml.NodeEvent))
        items = self._value(first, events, 0)
        return items[0] if isinstance(items, list) and items else None

    def _value(self, event: Any, events: Iterator[Any], depth: int) -> Any:
        kind, before = type(event).__name__, self._size
        if depth > MAX_DEPTH or self._size > self._max_size:
            raise TooLargeError(
                f"{self._name} nests or repeats its values far more than CSL-YAML does",
                "export the library again",
            )
        value: Any
        if kind == "AliasEvent":
            value, size = self._anchors.get(event.anchor, (None, 0))
            self._size += size
            return value
        if kind == "ScalarEvent":
            value = "" if not event.style and event.value in {"null", "~"} else event.value
            self._size += len(value) + 1
        else:
            value = []
            while not type(child := next(events)).__name__.endswith("EndEvent"):
                value.append(self._value(child, events, depth + 1))
            self._size += 1
            if kind == "MappingStartEvent":
                pairs = zip(value[::2], value[1::2], strict=True)
                value = {key: field for key, field in pairs if isinstance(key, str)}
                if isinstance(merged := value.pop("<<", None), dict):
                    value = merged | value
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before
        return value
