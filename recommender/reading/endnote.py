"""EndNote's tagged format (.enw), as EndNote, Google Scholar, ACM and CNKI write it."""

import re
from collections.abc import Iterable, Iterator

from recommender.identifiers import find_doi, find_identifiers, find_issn, web_address
from recommender.paper import Kind, Paper
from recommender.reading.fields import Values, find_year, split_list, split_records, tagged_values
from recommender.reading.files import File
from recommender.reading.result import ParseResult
from recommender.text.cleaning import clean_text
from recommender.text.names import parse_names

NAME = "EndNote"

_KINDS: dict[str, Kind] = {
    "journal article": "article",
    "electronic article": "article",
    "conference paper": "conference",
    "conference proceedings": "conference",
    "book": "book",
    "edited book": "book",
    "electronic book": "book",
    "book section": "chapter",
}
_TAG = re.compile(r"^[ \t]{0,8}%(\S)(?:[ \t\xa0]|$)", re.MULTILINE)
_TYPE_LINE = re.compile(r"^[ \t]{0,8}%0[ \t\xa0]", re.MULTILINE)
# A second tag tells a record from a BibTeX comment.
_FIRST_RECORD = re.compile(rf"{_TYPE_LINE.pattern}.*\n+{_TAG.pattern}", re.MULTILINE)
# In Refer, the format's older form, %0 is optional and a blank line ends a record.
_AFTER_BLANK_LINE = re.compile(r"(?:\A\n?|(?<=\n\n))%\S ")


def detect(file: File) -> int | None:
    if _is_refer(file.text):
        return 0
    match = "%0" in file.text and _FIRST_RECORD.search(file.text)
    return match.start() if match else None


def _is_refer(text: str) -> bool:
    head = text[:4000].lstrip("\n").partition("\n\n")[0]
    has_tags = re.match("%[A-Z] ", head) and {"A", "T"} <= set(_TAG.findall(head))
    return bool(has_tags) and not re.search(r"^@\w+[{(]", text[:4000], re.MULTILINE)


def read(files: Iterable[File]) -> Iterator[ParseResult]:
    for file in files:
        result = ParseResult(file.name)
        start = _AFTER_BLANK_LINE if _is_refer(file.text) else _TYPE_LINE
        for line, record in split_records(file.text, start, result):
            fields = tagged_values(record, _TAG)
            if sum(tag == "T" for tag, _ in fields) > 1:
                result.repair(line, "The record has a second title, not used. Is a %0 missing?")
            result.add(line, to_paper(fields))
        yield result


def to_paper(fields: Iterable[tuple[str, str]]) -> Paper:
    values = Values(fields)
    text = values.text

    def lines(tag: str) -> list[str]:
        """EndNote writes several names, keywords or links in one field, one to a line."""
        return [line for value in values[tag] for line in value.splitlines()]

    links = list(filter(None, map(web_address, lines("U"))))
    dois = [*lines("R"), *(link for link in links if "doi.org/" in link)]
    return Paper(
        title=text("T"),
        authors=parse_names(*lines("A")),
        abstract=clean_text(" ".join(values["X"])),
        year=find_year(text("D"), text("8")),
        kind=_KINDS.get(text("0").lower(), "other"),
        url=links[0] if links else "",
        doi=find_doi(" ".join(dois)),
        identifiers=find_identifiers(*links, *dois, text("J", "B"), text("V")),
        container=text("J", "B"),
        issn=find_issn(text("@")),
        editors=parse_names(*lines("E")),
        publisher=text("I"),
        series=text("S"),
        volume=text("V"),
        issue=text("N"),
        pages=text("P").replace("-", "–"),
        keywords=split_list(
            ";".join(map(clean_text, lines("K"))), ";" if len(lines("K")) > 1 else ",;"
        ),
    )
