"""Zotero RDF, with its collections."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

from recommender.reading.files import MAX_TITLE_LENGTH, File
from recommender.reading.result import ParseResult
from recommender.reading.xml_records import read_records, root_name, text_of
from recommender.reading.zotero import groups_by_collection, paper_from_item

NAME = "Zotero RDF"

_NAMESPACES = ("http://www.zotero.org/namespaces/export#", "http://purl.org/net/biblio#")
_NODE_NAMES = r"(?!rdf:RDF)[\w.-]++:[\w.-]++"
# The item types of nodes that have no z:itemType.
_TYPES = {"Article": "journalArticle", "BookSection": "bookSection", "Thesis": "thesis"}
_FIELDS = {
    "title": "title",
    "abstract": "abstractNote",
    "date": "date",
    "description": "extra",
    "pages": "pages",
    "volume": "volume",
    "number": "archiveID",
    "citationKey": "citationKey",
}


def detect(file: File) -> int | None:
    # An RSS 1.0 feed has the same root, but neither namespace.
    is_rdf = root_name(file.text) == "rdf:RDF"
    return 0 if is_rdf and any(name in file.text[:10_000] for name in _NAMESPACES) else None


def read(files: Iterable[File]) -> list[ParseResult]:
    return [_read_file(file) for file in files]


def _read_file(file: File) -> ParseResult:
    result = ParseResult(file.name)
    items = []
    collections: list[Element] = []
    containers: dict[str, dict[str, str]] = {}
    for line, node in read_records(file.text, _NODE_NAMES, result):
        if node.tag == "Collection":
            collections += node.iter("Collection")
        elif node.find("itemType") is not None or node.tag in _TYPES:
            # A journal with an ISSN or a book with an ISBN is a node of its own, further on.
            links = [link.get("resource", "") for link in node.iterfind(".//isPartOf[@resource]")]
            if text_of(node.find("itemType")) not in {"attachment", "note"}:
                items.append((line, node.get("about", ""), links, _item(node)))
                result.check_count(len(items))
        elif node.tag not in {"Memo", "Attachment"}:
            containers[node.get("about", "")] = _container(node)
    groups = _groups(collections)
    for line, address, links, item in items:
        for link in links:
            item = containers.get(link, {}) | item
        if paper := paper_from_item(item):
            result.add(line, replace(paper, groups=tuple(sorted(groups.get(address, ())))))
    return result


def _item(node: Element) -> dict[str, Any]:
    item: dict[str, Any] = {}
    for container in node.iterfind("isPartOf/*"):
        item |= _container(container)
    item |= _identifiers(node)
    fields = {name: text_of(node.find(path)) for path, name in _FIELDS.items()} | {
        "itemType": text_of(node.find("itemType")) or _TYPES.get(node.tag, ""),
        "publisher": text_of(node.find("publisher/*/name")),
        "conferenceName": text_of(node.find("presentedAt/*/title")),
    }
    item |= {name: value for name, value in fields.items() if value}
    # A subject can also be a call number, which is not a tag.
    tags = [subject.text for subject in node.iterfind("subject") if len(subject) == 0]
    item["tags"] = tags + list(map(text_of, node.iterfind("subject/AutomaticTag")))
    item["creators"] = [
        {
            "creatorType": role.tag.removesuffix("s"),
            "lastName": person.findtext("surname"),
            "firstName": person.findtext("givenName") or person.findtext("givenname"),
        }
        for role in node
        for person in role.iterfind("Seq/li/Person")
    ]
    return item


def _container(node: Element) -> dict[str, str]:
    """The fields that Zotero moves from an item to its journal, book or series."""
    fields: dict[str, str] = {}
    for parent in node.iterfind("isPartOf/*"):
        fields |= _container(parent)
    if node.tag != "Part":  # a newspaper's section
        fields["series" if node.tag == "Series" else "publicationTitle"] = text_of(
            node.find("title")
        )
    fields |= _identifiers(node) | {"volume": text_of(node.find("volume"))}
    # Shortened, since any number of items can refer to one container.
    return {name: value[:MAX_TITLE_LENGTH] for name, value in fields.items() if value}


def _identifiers(node: Element) -> dict[str, str]:
    """The URL, and values such as "DOI 10.5555/1" by their labels."""
    labelled = (text_of(element).partition(" ") for element in node.iterfind("identifier"))
    found = {label: value for label, _, value in labelled if label in {"DOI", "ISSN"}}
    url = text_of(node.find("identifier/URI"))
    return found | {"url": url} if url else found


def _groups(collections: list[Element]) -> dict[str, set[str]]:
    """The groups of each item, by its address."""
    names = {node.get("about", ""): text_of(node.find("title")) for node in collections}
    parts = [
        (node.get("about", ""), part.get("resource") or (len(part) and part[0].get("about")) or "")
        for node in collections
        for part in node.iterfind("hasPart")
    ]
    within = groups_by_collection(names, {part: key for key, part in parts if part in names})
    groups = defaultdict(set)
    for key, part in parts:
        if part:
            groups[part].update(within[key])
    return groups
