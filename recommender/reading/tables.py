"""The rows of a table, from a text file or a workbook: its columns, its dates and its papers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import chain, islice

from recommender.errors import UnreadableFileError
from recommender.identifiers import (
    arxiv_note,
    find_arxiv_category,
    find_doi,
    find_identifiers,
    find_issn,
    web_address,
)
from recommender.paper import Kind, Paper
from recommender.reading.fields import ZOTERO_PRIVATE_TYPES, find_day, find_year, split_list
from recommender.reading.result import Note, ParseResult
from recommender.text.cleaning import clean_text, fold, tidy
from recommender.text.names import parse_names, split_joined_names

# For each field, its names in order of preference, without case, accents, spaces or punctuation.
# The names in capitals are Web of Science's tags.
_NAMES = {
    "title": "title documenttitle articletitle itemtitle papertitle papername primarytitle "
    "studytitle displayname titles titel titre titulo titolo TI",
    "authors": "authorfullnames AF author authors authornames authorname authorlist "
    "authorshipsauthordisplayname authorshipsrawauthorname authordisplaynames creators creator "
    "contributors autor autoren autores auteur auteurs autori AU bookauthors BF BA groupauthors "
    "corporateauthor CA firstauthor",
    "abstract": "abstractnote abstract abstracts abstracttext resume resumen resumo AB",
    "year": "publicationyear year publishedyear pubyear yearpublished yearofpublication jahr annee "
    "ano anno PY",
    "date": "date publicationdate dateofpublication datepublished pubdate published coverdate "
    "onlinedate earlyaccessdate EA",
    "kind": "itemtype documenttype contenttype doctype DT publicationtype pubtype type "
    "documentidentifier",
    "doi": "doi itemdoi doilink doiurl DI",
    "url": "url link articleurl primarylocationlandingpageurl fulltextlink plink documenturl",
    "pdf": "pdf pdflink pdfurl primarylocationpdfurl",
    "container": "publicationtitle sourcetitle journal journaltitle journalname journalbook "
    "booktitle primarylocationsourcedisplayname hostvenuedisplayname pubtitle publication venue "
    "SO source",
    "issn": "issn primarylocationsourceissnl SN eissn EI",
    "editors": "editor editors bookeditors BE",
    "publisher": "publisher bookpublisher PU",
    "series": "series seriestitle bookseriestitle SE",
    "volume": "volume journalvolume bibliovolume VL",
    "issue": "issue journalissue biblioissue IS",
    "pages": "pages",
    "first_page": "startpage pagestart firstpage bibliofirstpage BP",
    "last_page": "endpage pageend lastpage bibliolastpage EP",
    "venue": "conferencename conferencetitle CT",
    "keywords": "manualtags automatictags authorkeywords keywords tags indexkeywords keywordsplus "
    "keywordsdisplayname subjects DE ID",
    "date_added": "dateadded added addedon",
    "citation_key": "citationkey citekey bibtexkey key",
    "extra": "extra",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}
_RANKS = {name: rank for rank, name in enumerate(_FIELDS)}
_NOT_IN_NAME = re.compile(r"[\W_]")
_SYNTAX = re.compile(r"[={}<>\[\]]")  # of BibTeX, JSON or XML, where "title" also occurs
_MAX_NAME_LENGTH = 60
_MIN_TAGS = 3  # fewer could be a person's own abbreviations


@dataclass(frozen=True)
class Columns:
    """What a header row says. `positions` has each field's columns, the preferred one first."""

    headings: Sequence[str]
    names: list[str]
    positions: dict[str, list[int]]

    @property
    def title_position(self) -> int:
        return self.positions["title"][0]

    def describe(self) -> str:
        """A sentence for the report."""
        used = sorted(index for indexes in self.positions.values() for index in indexes)
        headings = dict.fromkeys(tidy(self.headings[index]) for index in used)
        found = self.positions.keys() | ({"year"} if "date" in self.positions else set())
        missing = [field for field in ("authors", "abstract", "year") if field not in found]
        absent = f" None was recognised for: {', '.join(missing)}." if missing else ""
        return f"Columns used: {', '.join(headings)}.{absent}"


def find_columns(cells: Sequence[str]) -> Columns | None:
    """The columns that this row names, or None if it names no title column."""
    names = list(map(_name, cells))
    if sum(cell.strip().isupper() and cell.strip() in _FIELDS for cell in cells) >= _MIN_TAGS:
        names = [name.upper() if len(name) == 2 else name for name in names]
    known = [index for index, name in enumerate(names) if name in _FIELDS]
    positions: dict[str, list[int]] = {}
    for index in sorted(known, key=lambda index: _RANKS[names[index]]):
        indexes = positions.setdefault(_FIELDS[names[index]], [])
        # Beside a journal's column, "Source" names the database or holds the whole citation.
        if not (indexes and names[index] == "source"):
            indexes.append(index)
    return Columns(cells, names, positions) if "title" in positions else None


def field_of(heading: str) -> str | None:
    return _FIELDS.get(_name(heading))


def _name(heading: str) -> str:
    if len(heading) > _MAX_NAME_LENGTH or _SYNTAX.search(heading):
        return ""
    return _NOT_IN_NAME.sub("", fold(heading))


_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)(?![\d:])"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_NUMERIC = re.compile(rf"(\d\d?)([-./]) ?(\d\d?)\2 ?{_YEAR}")
_WITH_MONTH_NAME = (
    re.compile(rf"(?<!\d){_DAY}[- /]{_MONTH}[- /,]+{_YEAR}", re.IGNORECASE | re.ASCII),
    re.compile(rf"{_MONTH}[- ]{_DAY}[- ,]+{_YEAR}", re.IGNORECASE | re.ASCII),
)
_MONTH_AND_YEAR = re.compile(
    rf"{_MONTH}-{_YEAR}", re.IGNORECASE | re.ASCII
)  # Excel's form of 2020-03
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_SERIAL = re.compile(r"([1-5]\d{4})(?:[.,]\d+)?")  # a date in a cell that is formatted as a number
_SERIAL_ZERO = date(1899, 12, 30)
_GROUPED_YEAR = re.compile(r"^(\d)\D(?=\d{3})")  # "2,020" or "2 020"


def possible_days(column: Sequence[str]) -> list[set[str]]:
    """The ISO days that each cell can mean. Two, if the column does not settle the order."""
    readings = list(map(_readings, column))
    orders = {bool(day_first) for day_first, other in readings if bool(day_first) != bool(other)}
    if len(orders) == 1:
        index = 0 if orders.pop() else 1
        return [{pair[index]} - {""} for pair in readings]
    return [set(pair) - {""} for pair in readings]


def year_of(cell: str) -> int | None:
    if year := find_year(_GROUPED_YEAR.sub(r"\1", cell)):
        return year
    if month := _MONTH_AND_YEAR.fullmatch(cell):
        return _full_year(month["year"])
    return find_year(cell[:4] if _COMPACT.fullmatch(cell) else "", *_readings(cell))


def _readings(cell: str) -> tuple[str, str]:
    """The day if the cell has the day first, and if it has the month first. Either can be ""."""
    if match := _NUMERIC.match(cell):
        year, first, second = _full_year(match["year"]), match[1], match[3]
        day_first = find_day(f"{year}-{second}-{first}")
        if day_first and match[2] == ".":  # no country writes the month first with full stops
            return day_first, day_first
        return day_first, find_day(f"{year}-{first}-{second}")
    day = _unambiguous_day(cell)
    return day, day


def _unambiguous_day(cell: str) -> str:
    if match := _SERIAL.fullmatch(cell):
        return (_SERIAL_ZERO + timedelta(int(match[1]))).isoformat()
    if match := _COMPACT.fullmatch(cell):
        return find_day("-".join(match.groups()))
    for pattern in _WITH_MONTH_NAME:
        if match := pattern.search(cell[:60]):
            month = _MONTHS.index(match["month"].lower()) + 1
            return find_day(f"{_full_year(match['year'])}-{month}-{match['day']}")
    return find_day(cell)


def _full_year(digits: str) -> int:
    """Two digits mean 1950 to 2049."""
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 50 else 1900)


Row = tuple[int, Sequence[str]]  # with its line

HEADER_SEARCH_ROWS = 20

_KINDS: dict[Kind, re.Pattern[str]] = {
    "conference": re.compile("conference|proceedings ?paper|inproceedings|proceedings-article"),
    "chapter": re.compile("chapter|book ?section|incollection"),
    "article": re.compile("^(?!magazine|newspaper|encyclopedia).*(?:article|journal)|^review$"),
    "book": re.compile("^book$"),
}
# The apostrophe that keeps a cell from becoming a formula is not part of its text.
_FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@])")
_RULES = " \t\n\xa0-:=`"  # a row of only these is blank, or one of Markdown's rules or fences
_PLACEHOLDERS = {"[No abstract available]", "[No title available]", "NA", "N/A", "#N/A", "nan"}
_INVERTED_NAME = re.compile(r"(?:^|[;|] ?| and )(?:[a-z]+ ){0,2}[^\s,;|]+,")


def find_header(rows: Sequence[Row]) -> tuple[int, Columns] | None:
    """The index of the row that names the columns, below any heading or blank rows."""
    candidates = []
    at_top = True
    for index, (_, cells) in enumerate(rows):
        filled = sum(1 for cell in cells if cell.strip())
        if columns := find_columns(cells):
            # Further down, the word "title" may be part of a text, so it needs a table around it.
            widths_below = {len(below) for _, below in rows[index + 1 : index + 3]}
            if at_top or len(columns.positions) > 1 or (filled > 1 and len(cells) in widths_below):
                candidates.append((index, columns))
        at_top = at_top and not filled
    return max(candidates, key=lambda candidate: len(candidate[1].positions), default=None)


def read_rows(name: str, rows: Iterable[Row]) -> ParseResult | None:
    """The papers of a table, or None if it has no title column."""
    rows = iter(rows)
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if (header := find_header(top)) is None:
        return None
    result = ParseResult(name)
    add_rows(chain(top[header[0] :], rows), result)
    return result


def add_rows(rows: Iterator[Row], result: ParseResult) -> None:
    """Add the papers of a table that starts with its header."""
    filled: Iterator[Row] = (row for row in rows if any(cell.strip(_RULES) for cell in row[1]))
    top = list(islice(filled, 3))
    filled = chain(top, filled)
    if _has_field_per_row(top):
        filled = _transposed(filled, result)
    line, headings = next(filled, (0, ()))
    if (columns := find_columns(headings)) is None:
        return
    result.columns.append(Note(line, columns.describe(), result.name))
    records = list(_records(filled, columns, result))
    days = _days_added(records, result)
    # "Ana Vel, Ida Ash" is two people in a column where no name is written "Vel, Ana".
    reading_order = "itemtype" not in columns.names and not any(
        _INVERTED_NAME.search(record.get("authors", "")) for _, record in records
    )
    for (line, record), day in zip(records, days, strict=True):
        result.add(line, _paper(record, day, reading_order))


def _has_field_per_row(top: list[Row]) -> bool:
    """Whether the first column names the fields, as in one of Embase's two layouts."""
    fields = [field_of(cells[0]) for _, cells in top]
    return (
        fields[:1] == ["title"]
        and any(field not in {None, "title"} for field in fields)
        and not any(map(field_of, top[0][1][1:]))
    )


def _transposed(rows: Iterable[Row], result: ParseResult) -> Iterator[Row]:
    """A header and a row for each record, from rows of a field's name and then its values."""
    records: list[tuple[int, dict[str, str]]] = []
    headings: dict[str, str] = {}
    for line, (heading, *values) in rows:
        if field := field_of(heading):
            if field == "title":
                records.append((line, {}))
                result.check_count(len(records))
            headings.setdefault(field, heading)
            records[-1][1].setdefault(field, "; ".join(filter(None, values)))
    yield records[0][0], list(headings.values())
    for line, record in records:
        yield line, [record.get(field, "") for field in headings]


def _records(
    rows: Iterable[Row], columns: Columns, result: ParseResult
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's values by field. Columns that are not used, such as notes, are dropped here."""
    for count, (line, cells) in enumerate(rows, start=1):
        result.check_count(count)
        if any(map(str.strip, cells[len(columns.names) :])):
            result.skip(line, "The row has more cells than the header: a quote is out of place.")
        elif not _repeats_header(cells, columns):
            record = _record(cells, columns)
            if record.get("kind") not in ZOTERO_PRIVATE_TYPES:
                yield line, record


def _repeats_header(cells: Sequence[str], columns: Columns) -> bool:
    if field_of("".join(cells[columns.title_position :][:1])) != "title" and "TI" not in cells:
        return False
    repeated = find_columns(cells)
    return repeated is not None and repeated.positions == columns.positions


def _record(cells: Sequence[str], columns: Columns) -> dict[str, str]:
    record = {}
    for field, indexes in columns.positions.items():
        texts = (cells[index].strip() for index in indexes if index < len(cells))
        values = [_FORMULA_GUARD.sub("", text) for text in texts if text]
        if values := [value for value in values if value not in _PLACEHOLDERS]:
            record[field] = ";".join(values) if field == "keywords" else values[0]
    if "itemtitle" in columns.names and "authors" in record:  # Springer's layout
        record["authors"] = "; ".join(split_joined_names(record["authors"]))
    if "manualtags" not in columns.names and "keywords" in record:  # Zotero's tags can have commas
        keywords = record["keywords"].replace("|", ";")
        record["keywords"] = keywords if ";" in keywords else keywords.replace(",", ";")
    return record


def _days_added(records: list[tuple[int, dict[str, str]]], result: ParseResult) -> list[str]:
    """Each record's date added. Dates that are ambiguous or unreadable are reported once."""
    cells = [record.get("date_added", "") for _, record in records]
    days = possible_days(cells)
    for meanings, problem in (
        (2, "can be day first or month first, and the column does not settle which"),
        (0, "is not a date"),
    ):
        if found := [i for i, cell in enumerate(cells) if cell and len(days[i]) == meanings]:
            others = f", like {len(found) - 1:,} more" if len(found) > 1 else ""
            result.repair(
                records[found[0]][0],
                f"The date added “{tidy(cells[found[0]])[:40]}” {problem}. It was left out"
                f"{others}; write dates year first, as in 2025-03-24.",
            )
    return [min(possible) if len(possible) == 1 else "" for possible in days]


def _paper(record: dict[str, str], date_added: str, reading_order: bool) -> Paper:
    def raw(field: str) -> str:
        return record.get(field, "")

    def text(field: str) -> str:
        return clean_text(raw(field))

    kind = raw("kind")[:100].lower()
    pages = text("pages") or "–".join(filter(None, (text("first_page"), text("last_page"))))
    return Paper(
        title=text("title"),
        authors=parse_names(raw("authors"), reading_order=reading_order),
        abstract=text("abstract"),
        year=year_of(raw("year")) or year_of(raw("date")),
        kind=next((name for name, sign in _KINDS.items() if sign.search(kind)), "other"),
        url=web_address(raw("url")),
        pdf_url=web_address(raw("pdf")),
        doi=find_doi(raw("doi")),
        identifiers=find_identifiers(
            *map(raw, ("url", "doi", "container", "volume")), arxiv_note(raw("extra"))
        ),
        container=text("container"),
        issn=find_issn(raw("issn")),
        editors=parse_names(raw("editors"), reading_order=reading_order),
        publisher=text("publisher"),
        series=text("series"),
        volume=text("volume"),
        issue=text("issue"),
        pages=pages.replace("-", "–"),
        venue=text("venue"),
        topic=find_arxiv_category(raw("extra"), raw("container")),
        keywords=split_list(text("keywords"), ";"),
        date_added=date_added,
        citation_key=tidy(raw("citation_key")),
    )


def no_title_column(name: str) -> UnreadableFileError:
    return UnreadableFileError(
        f"{name} is a table with no title column",
        "put “Title” above the column of titles, in the first row",
    )
