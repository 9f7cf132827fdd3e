"""RIS, as Zotero, EndNote, Scopus and publishers write it."""

import re

from rispy import RisParser

from recommender.identifiers import find_doi, find_identifiers, web_address
from recommender.paper import Author, Kind, Paper
from recommender.reading.findings import Findings, find_year
from recommender.text.cleaning import clean_text, tidy
from recommender.text.names import name_from_citation

_KINDS: dict[str, Kind] = {
    "CONF": "conference",
    "CPAPER": "conference",
    "JOUR": "article",
    "EJOUR": "article",
    "BOOK": "book",
    "CHAP": "chapter",
}
_LISTS = ["AU", "A1", "A2", "ED", "KW", "UR", "L1"]
_SINGLES = "TY TI T1 CT BT AB N2 PY Y1 DA DO T2 JF JO C3 T3 PB VL SP EP ID".split()
_PARSER = RisParser(
    mapping={tag: tag for tag in _LISTS + _SINGLES},
    list_tags=_LISTS,
    delimiter_tags_mapping={},
    skip_unknown_tags=True,
)

# Mail and word processors turn the spaces into no-break spaces, and the hyphen into a dash.
_SEPARATOR = r"[ \t\xa0]{1,2}[-–](?:[ \xa0]|$)"
_TAG = re.compile(rf"^[ \t]*([A-Z][A-Z0-9]){_SEPARATOR}", re.MULTILINE)
# A record that lacks its ER line ends where the next one starts.
RECORD_START = re.compile(rf"^(?=[ \t]*TY{_SEPARATOR})", re.MULTILINE)


def read_ris(text: str, findings: Findings) -> None:
    preamble, *records = RECORD_START.split(text)
    findings.check_count(len(records))
    _report_stray_tags(preamble, 1, findings)
    line = preamble.count("\n") + 1
    for number, record in enumerate(records, start=1):
        _, *pieces = _TAG.split(record)
        tags, values = pieces[::2], pieces[1::2]
        ended = "ER" in tags
        if not ended and number == len(records):
            findings.cut_off = True
            if not record.endswith("\n"):  # the last value may be half of itself
                tags = tags[:-1] or tags
        paper = _paper(_parse(tags, values))
        if paper.title and not ended:
            findings.repair(line, "The record has no ER line; it was read up to its end.")
        findings.add(line, paper)
        if end := next((tag for tag in _TAG.finditer(record) if tag[1] == "ER"), None):
            end_line = line + record.count("\n", 0, end.end())
            _report_stray_tags(record[end.end() :], end_line, findings)
        line += record.count("\n")


def _report_stray_tags(between_records: str, line: int, findings: Findings) -> None:
    if stray := next((tag for tag in _TAG.finditer(between_records) if tag[1] != "ER"), None):
        line += between_records.count("\n", 0, stray.start())
        findings.skip(line, "The record does not start with a TY line.")


def _parse(tags: list[str], values: list[str]) -> dict[str, str | list[str]]:
    """Give rispy one line for each value: it takes a wrapped name for two."""
    lines = [
        f"{tag}  - {part}"
        for tag, value in zip(tags, values, strict=False)
        for part in (value.split("\n") if tag == "KW" else [tidy(value)])
        if part or tag in {"TY", "ER"}
    ]
    record: dict[str, str | list[str]] = _PARSER.parse("\n".join([*lines, "ER  - "]))[0]
    return record


def _paper(record: dict[str, str | list[str]]) -> Paper:
    def values(*tags: str) -> list[str]:
        found = next((record[tag] for tag in tags if record.get(tag)), [])
        return [found] if isinstance(found, str) else found

    def first(*tags: str) -> str:
        return next(iter(values(*tags)), "")

    def people(*tags: str) -> tuple[Author, ...]:
        return tuple(filter(None, map(name_from_citation, values(*tags))))

    kind = _KINDS.get(first("TY").upper(), "other")
    return Paper(
        title=clean_text(first("TI", "T1", "CT") or (first("BT") if kind == "book" else "")),
        authors=people("AU", "A1"),
        abstract=clean_text(first("AB", "N2")),
        year=find_year(first("PY"), first("Y1"), first("DA")),
        kind=kind,
        url=web_address(first("UR")),
        pdf_url=web_address(first("L1")),
        doi=find_doi(first("DO")),
        identifiers=find_identifiers(*values("UR"), first("DO"), first("T2", "JF", "JO")),
        container=clean_text(first("C3", "T2", "JF", "JO")),
        editors=people("ED", "A2"),
        publisher=clean_text(first("PB")),
        series=clean_text(first("T3")),
        volume=clean_text(first("VL")),
        pages="–".join(filter(None, (first("SP").replace("-", "–"), first("EP")))),
        keywords=tuple(dict.fromkeys(filter(None, map(clean_text, values("KW"))))),
        citation_key=first("ID"),
    )
