"""XML, parsed one record at a time.

A broken record is skipped with its line. The parser never sees a DTD, so it cannot expand an
entity or open another file.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from recommender.errors import TooLargeError, UnreadableFileError
from recommender.reading.files import MAX_DEPTH, MAX_ENTRIES, MAX_XML_TAGS
from recommender.reading.result import ParseResult

_COMMENT = r"<!--(?s:.*?)(?:-->|\Z)"
_CDATA = r"<!\[CDATA\[(?s:.*?)(?:\]\]>|\Z)"
_ROOT = re.compile(rf"\s*(?>(?:{_COMMENT}|<[?!][^<>]*+>?|\]\s*>)\s*)*+<([\w:.-]+)")
# Exports hold control characters pasted from PDFs, and bare ampersands. XML allows neither.
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#x0*1?[0-9a-fA-F];|&#0*(?:[12]?\d|3[01]);"
)
_LINE_END = re.compile(r"&#(?:x0*[adAD]|0*1[03]);")
_AMPERSAND = re.compile(rf"({_CDATA})|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_MAX_RECORDS = 5 * MAX_ENTRIES  # Zotero writes notes, attachments and journals as records too


def root_name(text: str) -> str:
    """The name of the document's root element. Empty if the text is not XML."""
    return match[1] if (match := _ROOT.match(text[:10_000])) else ""


def text_of(element: Element | None) -> str:
    """An element's text, with that of any formatting elements in it."""
    return "" if element is None else "".join(element.itertext()).strip()


def read_records(text: str, names: str, result: ParseResult) -> Iterator[tuple[int, Element]]:
    """The line and tree of each outermost element whose name matches the pattern `names`.

    Names in the trees have no namespace prefix.
    """
    root = _ROOT.match(text)
    if root and "<!ENTITY" in root[0]:
        raise UnreadableFileError(
            f"{result.name} declares XML entities, which bibscout does not expand",
            "export it again, or remove its DOCTYPE",
        )
    line, seen = 1, 0
    for count, (start, end) in enumerate(_spans(text, names), start=1):
        if count > _MAX_RECORDS:
            result.check_count(count)
        line += text.count("\n", seen, start)
        seen = start
        if end is None:
            result.cut_off = True
            result.skip(line, "The record never ends, so nothing from here on was read.")
            return
        try:
            yield line, _parse(text[start:end], result.name)
        except expat.ExpatError as error:
            cause = f"{expat.ErrorString(error.code)}, line {line + error.lineno - 1}"
            result.skip(line, f"The record is not valid XML: {cause}.")
    result.cut_off = bool(root and f"</{root[1]}" not in text[-10_000:])


def _spans(text: str, names: str) -> Iterator[tuple[int, int | None]]:
    """Where each record starts and ends. The end is None if the text ends first."""
    tags = re.compile(rf"{_COMMENT}|{_CDATA}|<(/?)({names})(?=[\s/>])[^<>]*+>")
    name, start, depth = "", 0, 0
    for tag in tags.finditer(text):
        if not depth and tag[2] and not tag[1]:
            name, start = tag[2], tag.start()
        elif not depth or tag[2] != name:
            continue
        depth += -1 if tag[1] else 0 if tag[0].endswith("/>") else 1
        if not depth:
            yield start, tag.end()
    if depth:
        yield start, None


def _parse(record: str, file_name: str) -> Element:
    too_large = TooLargeError(
        f"{file_name} has a record with over {MAX_XML_TAGS:,} tags or nested {MAX_DEPTH} deep",
        "export the library again",
    )
    if record.count("<") > MAX_XML_TAGS:
        raise too_large
    builder, depth = TreeBuilder(), 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            raise too_large
        builder.start(_local(name), {_local(key): value for key, value in attributes.items()})

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(_local(name))

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    record = _CONTROL.sub(lambda found: found[0] if _LINE_END.match(found[0]) else " ", record)
    parser.Parse(_AMPERSAND.sub(lambda found: found[1] or "&amp;", record), True)
    return builder.close()


def _local(name: str) -> str:
    return name.rpartition(":")[2]
