"""RIS, as Zotero, EndNote, Scopus and publishers write it."""

import re
from collections.abc import Iterable

from rispy import RisParser

from recommender.identifiers import find_doi, find_identifiers, find_issn, web_address
from recommender.paper import Kind, Paper
from recommender.reading.fields import find_year
from recommender.reading.files import File
from recommender.reading.result import ParseResult
from recommender.text.cleaning import clean_text, repair_mojibake, tidy
from recommender.text.names import parse_names

NAME = "RIS"

_KINDS: dict[str, Kind] = {
    "CONF": "conference",
    "CPAPER": "conference",
    "JOUR": "article",
    "EJOUR": "article",
    "BOOK": "book",
    "CHAP": "chapter",
}
_TAGS = (
    "TY TI T1 CT BT A2 ED AB N2 KW UR L1 PY Y1 DA DO T2 JF JO C3 T3 PB VL IS SP EP ID SN".split()
)

# Mail and word processors turn the spaces into no-break spaces, and the hyphen into a dash.
_SEPARATOR = r"[ \t\xa0]{1,2}[-–](?:[ \xa0]|$)"
_WRAP = re.compile(rf"\n(?![ \t]*[A-Z][A-Z0-9]{_SEPARATOR})", re.MULTILINE)
# Where tags have the standard two spaces, a wrapped line such as "US - China trade" is text.
_STANDARD_WRAP = re.compile(rf"{_WRAP.pattern}|\n(?=[ \t]*..[ \xa0][-–])", re.MULTILINE)
_RECORD_END = re.compile(rf"^[ \t]*ER{_SEPARATOR}[ \t]*$", re.MULTILINE)
_TAG = re.compile(rf"^[ \t]*(?!ER)[A-Z][A-Z0-9]{_SEPARATOR}", re.MULTILINE)
_TYPE_TAG = re.compile(f"TY{_SEPARATOR}", re.MULTILINE)
_TITLE = re.compile(rf"^[ \t]*T[I1]{_SEPARATOR}", re.MULTILINE)
_STRAY_TEXT = {
    _TAG: "The record has no TY line.",
    re.compile(r"@[a-zA-Z]+\s?[{(]"): "This is BibTeX among RIS; save it as a file of its own.",
}
# A record that lacks its ER line ends where the next one starts.
_RECORD_START = re.compile(rf"^(?=[ \t]*TY{_SEPARATOR})", re.MULTILINE)


class _Parser(RisParser):  # type: ignore[misc]
    END_TAG = "END"  # not ER, since a line with text after ER does not end a record

    def parse_line(self, line: str) -> tuple[str, str]:
        tag, value = re.split("[-–]", line, maxsplit=1)
        return tag.strip(), value


_PARSER = _Parser(
    mapping={tag: tag for tag in _TAGS},
    list_tags=_TAGS,
    delimiter_tags_mapping={},
    skip_unknown_tags=True,
)


def detect(file: File) -> int | None:
    if not _TYPE_TAG.search(file.text):  # many times faster than a search for line starts
        return None
    return match.start() if (match := _RECORD_START.search(file.text)) else None


def read(files: Iterable[File]) -> list[ParseResult]:
    return [_read_file(file) for file in files]


def _read_file(file: File) -> ParseResult:
    result = ParseResult(file.name)
    preamble, *records = _RECORD_START.split(file.text)
    result.check_count(len(records))
    between, line = preamble, 1
    for number, record in enumerate(records, start=1):
        end = _RECORD_END.search(record)
        body = record[: end.start() if end else None].lstrip()
        stray, early_tags = _split_early_tags(between, body)
        _report_stray_text(stray, line, result)
        line += stray.count("\n")
        if early_tags:
            type_line, _, rest = body.partition("\n")
            body = f"{type_line}\n{early_tags}{rest}"
        # rispy takes a wrapped name for two names, so wrapped lines are joined with \r.
        lines = (_WRAP if body[3] in "-–" else _STANDARD_WRAP).sub("\r", body).split("\n")
        if not end and number == len(records):
            result.cut_off = True
            if not record.endswith("\n"):  # the last value may be incomplete
                lines = lines[:-1] or lines
        [tags] = _PARSER.parse_lines(iter([*lines, "END -"]))
        paper = _paper(tidy(tags.pop("TY")), tags, _author_values(lines))
        if paper.title and not end:
            result.repair(line, "The record has no ER line; it was read up to its end.")
        for title in tags.get("TI", [])[1:]:
            result.repair(line, f"The record has a second title, “{tidy(title)[:120]}”, not used.")
        result.add(line, paper)
        between = record[end.end() :] if end else ""
        line += early_tags.count("\n") + record.count("\n") - between.count("\n")
    _report_stray_text(between, line, result)
    return result


def _split_early_tags(between: str, record: str) -> tuple[str, str]:
    """The text before a TY line, cut where the tags of that line's own record begin."""
    after_last_record = max((end.end() for end in _RECORD_END.finditer(between)), default=0)
    tag = _TAG.search(between, after_last_record)
    if tag is None or (_TITLE.search(between, tag.start()) and _TITLE.search(record)):
        return between, ""
    return between[: tag.start()], between[tag.start() :]


def _author_values(lines: list[str]) -> list[str]:
    """The values of AU and A1 in the order of their lines. Some exports repeat names under both."""
    tagged = [_PARSER.parse_line(line) for line in lines if line.lstrip().startswith(("AU", "A1"))]
    first_tag: dict[str, str] = {}
    return [name for tag, name in tagged if first_tag.setdefault(name.strip(), tag) == tag]


def _report_stray_text(between_records: str, line: int, result: ParseResult) -> None:
    for pattern, reason in _STRAY_TEXT.items():
        if stray := pattern.search(between_records):
            result.skip(line + between_records.count("\n", 0, stray.start()), reason)


def _paper(record_type: str, record: dict[str, list[str]], authors: list[str]) -> Paper:
    def values(*tags: str) -> list[str]:
        """The values of the first of these tags that has any."""
        for tag in tags:
            texts = list(map(repair_mojibake, record.get(tag, [])))
            if tag in {"KW", "UR", "L1"}:  # one value to a line
                texts = "\r".join(texts).split("\r")
            if found := list(filter(None, map(tidy, texts))):
                return found
        return []

    def first(*tags: str) -> str:
        return next(iter(values(*tags)), "")

    kind = _KINDS.get(record_type.upper(), "other")
    return Paper(
        title=clean_text(first("TI", "T1", "CT") or (first("BT") if kind == "book" else "")),
        authors=parse_names(*authors),
        abstract=clean_text(" ".join(values("AB", "N2"))),
        year=find_year(first("PY"), first("Y1"), first("DA")),
        kind=kind,
        url=web_address(first("UR")),
        pdf_url=web_address(first("L1")),
        doi=find_doi(first("DO")),
        identifiers=find_identifiers(
            *values("UR"), first("DO"), first("T2", "JF", "JO"), first("VL")
        ),
        container=clean_text(first("C3", "T2", "JF", "JO")),
        issn=find_issn(" ".join(values("SN"))),
        editors=parse_names(*dict.fromkeys(values("ED") + values("A2"))),
        publisher=clean_text(first("PB")),
        series=clean_text(first("T3")),
        volume=clean_text(first("VL")),
        issue=clean_text(first("IS")),
        pages="–".join(filter(None, (first("SP").replace("-", "–"), first("EP")))),
        keywords=tuple(dict.fromkeys(filter(None, map(clean_text, values("KW"))))),
        citation_key=first("ID"),
    )
