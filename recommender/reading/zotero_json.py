"""Zotero's items as JSON: from its API, or from Better BibTeX with their collections."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from recommender.reading.files import File
from recommender.reading.json_items import is_json, read_items
from recommender.reading.result import ParseResult
from recommender.reading.zotero import (
    first_text,
    groups_by_collection,
    listed,
    paper_from_item,
)

NAME = "Zotero JSON"

_ITEM_TYPE = re.compile(r'"itemType"\s*:\s*"(?!note"|attachment"|annotation")')


def detect(file: File) -> int | None:
    return 0 if is_json(file.text) and _ITEM_TYPE.search(file.text) else None


def read(files: Iterable[File]) -> list[ParseResult]:
    return [_read_file(file) for file in files]


def _read_file(file: File) -> ParseResult:
    result = ParseResult(file.name)
    wrapper: dict[str, Any] = {}
    papers = []
    for line, item in read_items(file.text, result, wrapper):
        data = item["data"] if isinstance(item.get("data"), dict) else item
        if paper := paper_from_item(data):
            papers.append((line, first_text(data, "itemID"), paper))

    collections = _collections(wrapper.get("collections"))
    groups = groups_by_collection(
        {key: first_text(collection, "name") for key, collection in collections.items()},
        {key: first_text(collection, "parent") for key, collection in collections.items()}
        | {
            child: key
            for key, collection in collections.items()
            for child in listed(collection, "collections", str)
        },
    )
    keys_by_item = defaultdict(list)
    for key, collection in collections.items():
        for item_id in listed(collection, "items", str):
            keys_by_item[item_id].append(key)
    for line, item_id, paper in papers:
        # The API gives only keys, which are no use as groups without their names.
        keys = [*paper.groups, *keys_by_item.pop(item_id, ())]
        names = {name for key in keys for name in groups.get(key, ())}
        result.add(line, replace(paper, groups=tuple(sorted(names))))
    return result


def _collections(value: Any) -> dict[str, dict[str, Any]]:
    if isinstance(value, list):
        value = {first_text(entry, "key", "id"): entry for entry in value if type(entry) is dict}
    entries = value.items() if isinstance(value, dict) else ()
    return {key: entry for key, entry in entries if isinstance(entry, dict)}
