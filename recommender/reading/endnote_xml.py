"""EndNote's XML, which Mendeley and Zotero also write."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from recommender.reading import endnote
from recommender.reading.files import File
from recommender.reading.result import ParseResult
from recommender.reading.xml_records import read_records, root_name, text_of

NAME = "EndNote XML"

# Paths to the tags of EndNote's tagged format.
_PATHS = {
    "titles/title": "T",
    "contributors/authors/author": "A",
    "contributors/secondary-authors/author": "E",
    "abstract": "X",
    "dates/year": "D",
    "dates/pub-dates/date": "8",
    "titles/secondary-title": "J",
    "periodical/full-title": "B",
    "titles/tertiary-title": "S",
    "urls/related-urls/url": "U",
    "urls/web-urls/url": "U",
    "electronic-resource-num": "R",
    "isbn": "@",
    "publisher": "I",
    "volume": "V",
    "number": "N",
    "issue": "N",
    "pages": "P",
    "keywords/keyword": "K",
}
_TYPE_NUMBERS = {
    "17": "Journal Article",
    "10": "Conference Proceedings",
    "47": "Conference Paper",
    "6": "Book",
    "5": "Book Section",
}
_OWN_ELEMENT = re.compile(r"<(?:ref-type|titles|contributors|source-app)[\s>]|<records\s*/>")


def detect(file: File) -> int | None:
    is_list = root_name(file.text) in {"xml", "records"}
    return 0 if is_list and _OWN_ELEMENT.search(file.text) else None


def read(files: Iterable[File]) -> Iterator[ParseResult]:
    for file in files:
        result = ParseResult(file.name)
        for count, (line, record) in enumerate(read_records(file.text, "record", result), start=1):
            result.check_count(count)
            result.add(line, endnote.to_paper(_fields(record)))
        yield result


def _fields(record: Element) -> Iterator[tuple[str, str]]:
    if (kind := record.find("ref-type")) is not None:
        yield "0", kind.get("name") or _TYPE_NUMBERS.get(text_of(kind), "")
    for path, tag in _PATHS.items():
        yield from ((tag, text_of(element)) for element in record.iterfind(path))
