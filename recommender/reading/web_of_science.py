"""Web of Science's tagged text (savedrecs.txt, .ciw). Its tab-separated form is a table."""

import re
from collections.abc import Iterable, Iterator

from rispy import WokParser

from recommender.identifiers import find_doi, find_identifiers, find_issn
from recommender.paper import Author, Kind, Paper
from recommender.reading.fields import find_year, split_list, split_records
from recommender.reading.files import File
from recommender.reading.result import ParseResult
from recommender.text.cleaning import clean_text
from recommender.text.names import parse_names

NAME = "Web of Science"

_KINDS: dict[str, Kind] = {"J": "article", "C": "conference", "B": "book", "S": "book"}
_TAGS = "PT AU AF BA BF CA GP BE TI AB PY EA PD DT DI SO SN EI PU SE VL IS BP EP AR DE ID".split()
_RECORD_START = re.compile(r"^PT +[A-Z][A-Za-z]{0,11} *$", re.MULTILINE)
_FIRST_RECORD = re.compile(rf"{_RECORD_START.pattern}\n+[A-Z][A-Z0-9] ", re.MULTILINE)
_RECORD_END = re.compile(r"^ER *$", re.MULTILINE)
_PARSER = WokParser(mapping={tag: tag for tag in _TAGS}, list_tags=_TAGS, skip_unknown_tags=True)


def detect(file: File) -> int | None:
    match = "PT " in file.text and _FIRST_RECORD.search(file.text)
    return match.start() if match else None


def read(files: Iterable[File]) -> Iterator[ParseResult]:
    for file in files:
        result = ParseResult(file.name)
        for line, record in split_records(file.text, _RECORD_START, result):
            end = _RECORD_END.search(record)
            # Without ER, a last line that has no line end may be incomplete.
            lines = record[: end.start() if end else None].split("\n")[:-1]
            [tags] = _PARSER.parse_lines(iter(["PT", *filter(str.strip, lines[1:]), "ER"]))
            paper = _paper(record[2:].lstrip()[0], tags)
            result.cut_off = not end
            if paper.title and not end:
                result.repair(line, "The record has no ER line; it was read up to its end.")
            result.add(line, paper)
        yield result


def _paper(publication_type: str, record: dict[str, list[str]]) -> Paper:
    def lines(*tags: str) -> list[str]:
        return next((record[tag] for tag in tags if any(record.get(tag, ()))), [])

    def text(*tags: str) -> str:
        return clean_text(" ".join(lines(*tags)))

    kind = _KINDS.get(publication_type, "other")
    if kind != "article" and "Proceedings Paper" in text("DT"):
        kind = "conference"
    elif kind == "book" and "Chapter" in text("DT"):
        kind = "chapter"
    people = parse_names(*(name for name in lines("AF", "AU", "BF", "BA") if name != "[Anonymous]"))
    # GP is a conference's organiser, such as IEEE, and an author only where no one else is.
    groups = filter(None, map(clean_text, lines("CA") if people else lines("CA", "GP")))
    return Paper(
        title=text("TI"),
        authors=(*people, *map(Author, groups)),
        abstract=text("AB"),
        year=find_year(text("PY"), text("EA"), text("PD")),
        kind=kind,
        doi=find_doi(text("DI")),
        identifiers=find_identifiers(text("DI"), text("AR")),
        container=text("SO"),
        issn=find_issn(text("SN", "EI")),
        editors=parse_names(*lines("BE")),
        publisher=text("PU"),
        series=text("SE"),
        volume=text("VL"),
        issue=text("IS"),
        pages="–".join(filter(None, (text("BP"), text("EP")))),
        keywords=split_list(text("DE", "ID"), ";"),
    )
