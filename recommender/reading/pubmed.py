"""PubMed's own format (.nbib, or .txt from Save), which is also called MEDLINE."""

import re
from collections.abc import Iterable, Iterator

from recommender.identifiers import find_doi, find_issn
from recommender.paper import Author, Kind, Paper
from recommender.reading.fields import Values, find_year, split_records, tagged_values
from recommender.reading.files import File
from recommender.reading.result import ParseResult
from recommender.text.cleaning import clean_text
from recommender.text.names import parse_names

NAME = "PubMed"

_RECORD_START = re.compile(r"^[ \t]{0,4}PMID ?[-–][ \xa0]*\d", re.MULTILINE)
# Tags are padded to four characters, and wrapped lines are indented by six. Word processors turn
# the spaces into no-break spaces, and the hyphen into a dash.
_TAG = re.compile(
    r"^[ \t]{0,4}(?=[A-Z \xa0]{3,5}[-–])([A-Z]{2,4})[ \xa0]*[-–](?:[ \xa0]|$)", re.MULTILINE
)


def detect(file: File) -> int | None:
    start = "PMID" in file.text and _RECORD_START.search(file.text)
    return start.start() if start and _TAG.search(file.text, start.end()) else None


def read(files: Iterable[File]) -> Iterator[ParseResult]:
    for file in files:
        result = ParseResult(file.name)
        if _TAG.search(file.text, 0, detect(file) or 0):
            result.skip(1, "The first record does not start with a PMID line.")
        have_source = []
        for line, record in split_records(file.text, _RECORD_START, result):
            fields = tagged_values(record, _TAG)
            have_source.append(any(tag in {"SO", "BTI"} for tag, _ in fields))
            if sum(tag == "TI" for tag, _ in fields) > 1:
                result.repair(line, "The record has a second title, not used. Is a PMID missing?")
            result.add(line, to_paper(fields))
        # No line ends a record, but PubMed writes SO last in every article.
        if len(have_source) > 1 and all(have_source[:-1]) and not have_source[-1]:
            result.cut_off = True
            result.repair(line, "The record has no SO line, so the file seems to be cut off.")
        yield result


def to_paper(fields: list[tuple[str, str]]) -> Paper:
    values = Values(fields)
    text = values.text
    title, pmid = text("TI"), text("PMID")
    if title.startswith("[Not Available"):  # an article with no English title
        title = text("TT") or title
    kind: Kind = "article" if not values["BTI"] else "chapter" if title else "book"
    # A star marks a major topic, and qualifiers follow a slash.
    headings = (heading.partition("/")[0].lstrip("*") for heading in values["MH"])
    return Paper(
        title=title or text("BTI", "TT"),
        authors=tuple(_people(fields, "FAU", "AU", "CN")),
        abstract=clean_text(" ".join(values["AB"] or values["OAB"][:1])),
        year=find_year(text("DP"), text("DEP")[:4]),
        kind=kind,
        url=f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/" if pmid.isdigit() else "",
        doi=find_doi(" ".join(id_ for id_ in values["LID"] + values["AID"] if "[doi]" in id_)),
        container=text("JT", "TA", "BTI") if kind != "book" else "",
        issn=find_issn(" ".join(values["IS"])),
        editors=tuple(_people(fields, "FED", "ED")),
        publisher=text("PB"),
        volume=text("VI"),
        issue=text("IP"),
        pages=text("PG").replace("-", "–"),
        keywords=tuple(
            dict.fromkeys(clean_text(word.lstrip("*")) for word in [*values["OT"], *headings])
        ),
    )


def _people(
    fields: list[tuple[str, str]], full: str, short: str, group: str = ""
) -> Iterator[Author]:
    """A short name follows its full name, except in old records, which have only short ones."""
    after_full = False
    for tag, value in fields:
        if tag == full or (tag == short and not after_full):
            yield from parse_names(value)
        elif tag == group and value:
            yield Author(clean_text(value))
        if tag in (full, short):
            after_full = tag == full
