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
_LISTS = ["AU", "A1", "A2", "ED", "KW", "UR", "L1", "AB", "N2"]
_SINGLES = "TY TI T1 CT BT PY Y1 DA DO T2 JF JO C3 T3 PB VL SP EP ID".split()
_PARSER = RisParser(
    mapping={tag: tag for tag in _LISTS + _SINGLES},
    list_tags=_LISTS,
    delimiter_tags_mapping={},
    skip_unknown_tags=True,
)

# Mail and word processors turn the spaces into no-break spaces, and the hyphen into a dash.
_SEPARATOR = r"[ \t\xa0]{1,2}[-–](?:[ \xa0]|$)"
_TAG = re.compile(rf"^[ \t]*([A-Z][A-Z0-9]){_SEPARATOR}", re.MULTILINE)
_STANDARD_TAG = re.compile(rf"^[ \t]*([A-Z][A-Z0-9])(?![ \xa0][-–]){_SEPARATOR}", re.MULTILINE)
_RECORD_END = re.compile(rf"^[ \t]*ER{_SEPARATOR}[ \t]*$", re.MULTILINE)
_STRAYS = {
    re.compile(rf"^[ \t]*(?!ER)[A-Z][A-Z0-9]{_SEPARATOR}", re.MULTILINE): (
        "The record does not start with a TY line."
    ),
    re.compile(r"@[a-zA-Z]+\s?[{(]"): "This is BibTeX among RIS; save it as a file of its own.",
}
# A record that lacks its ER line ends where the next one starts.
RECORD_START = re.compile(rf"^(?=[ \t]*TY{_SEPARATOR})", re.MULTILINE)


def read_ris(text: str, findings: Findings) -> None:
    preamble, *records = RECORD_START.split(text)
    findings.check_count(len(records))
    _report_strays(preamble, 1, findings)
    line = preamble.count("\n") + 1
    for number, record in enumerate(records, start=1):
        end = _RECORD_END.search(record)
        # With two spaces in the first tag, a wrapped line such as "US - China trade" is text.
        tag = _TAG if record.lstrip()[3] in "-–" else _STANDARD_TAG
        _, *pieces = tag.split(record[: end.start()] if end else record)
        tagged = list(zip(pieces[::2], pieces[1::2], strict=True))
        if not end and number == len(records):
            findings.cut_off = True
            if not record.endswith("\n"):  # the last value may be half of itself
                tagged = tagged[:-1] or tagged
        paper = _paper(_parse(tagged))
        if paper.title and not end:
            findings.repair(line, "The record has no ER line; it was read up to its end.")
        for title in [value for name, value in tagged if name == "TI"][1:]:
            findings.repair(
                line, f"The record has a second title, “{tidy(title)[:120]}”, not used."
            )
        findings.add(line, paper)
        if end:
            _report_strays(record[end.end() :], line + record.count("\n", 0, end.end()), findings)
        line += record.count("\n")


def _report_strays(between_records: str, line: int, findings: Findings) -> None:
    for pattern, reason in _STRAYS.items():
        if stray := pattern.search(between_records):
            findings.skip(line + between_records.count("\n", 0, stray.start()), reason)


def _parse(tagged: list[tuple[str, str]]) -> dict[str, str | list[str]]:
    """Give rispy one line for each value: it takes a wrapped name for two."""
    lines = [
        f"{tag}  - {tidy(part)}"
        for tag, value in tagged[1:]
        for part in (value.split("\n") if tag in {"KW", "UR", "L1"} else [value])
        if part.strip() and tag not in {"TY", "ER"}
    ]
    opening = f"TY  - {tidy(tagged[0][1])}"
    record: dict[str, str | list[str]] = _PARSER.parse("\n".join([opening, *lines, "ER  - "]))[0]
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
        abstract=clean_text(" ".join(values("AB", "N2"))),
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
