"""Any table with a title column, separated by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from recommender.errors import TooLargeError, UnreadableFileError
from recommender.reading.files import MAX_FILE_BYTES, File
from recommender.reading.result import ParseResult
from recommender.reading.tables import HEADER_SEARCH_ROWS, Columns, Row, add_rows, find_header

NAME = "CSV"

_MAX_LINES = 2**21  # twice a full sheet
_MAX_CELLS = 2**25
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


@dataclass(frozen=True)
class _Header:
    offset: int
    delimiter: str
    columns: Columns


def detect(file: File) -> int | None:
    return header.offset if (header := _find_header(file.text)) else None


def read(files: Iterable[File]) -> list[ParseResult]:
    # Zotero's Notes column can exceed csv's default limit, which can only be set process-wide.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    return [_read_file(file) for file in files]


def _find_header(text: str) -> _Header | None:
    """The header under the delimiter that gives the most known columns, then the most columns."""
    lines = text[:100_000].split("\n", HEADER_SEARCH_ROWS)[:HEADER_SEARCH_ROWS]
    headers = []
    for delimiter in "\t,;|":  # the tab is first, so that a lone column of titles keeps its commas
        rows = [(0, _cells(line, delimiter)) for line in lines]
        if found := find_header(rows):
            offset = sum(len(line) + 1 for line in lines[: found[0]])
            headers.append(_Header(offset, delimiter, found[1]))
    return max(
        headers,
        key=lambda header: (len(header.columns.positions), len(header.columns.names)),
        default=None,
    )


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _read_file(file: File) -> ParseResult:
    result, header = ParseResult(file.name), _find_header(file.text)
    if header is None:
        raise UnreadableFileError(f"{file.name} has no Title column", "export it again")
    if file.text.count("\n") > _MAX_LINES or file.text.count(header.delimiter) > _MAX_CELLS:
        raise TooLargeError(
            f"{file.name} has more than {_MAX_LINES:,} lines or {_MAX_CELLS:,} cells",
            "delete its empty rows and columns, or export one collection",
        )
    add_rows(_rows(file.text, header, result), result)
    return result


def _rows(text: str, header: _Header, result: ParseResult) -> Iterator[Row]:
    """Rows with their line numbers. Of a row with a bad quote, only the first line is read."""
    lines = io.StringIO(text).readlines()
    index = text.count("\n", 0, header.offset)
    width = len(header.columns.names)
    after_error = False
    blank = f" \n{header.delimiter}"
    while index < len(lines):
        if not lines[index].strip(blank):
            index += 1
            continue
        # Web of Science never quotes a cell, so a title can start with a quotation mark.
        if "TI" in header.columns.names and (cells := _unquoted_cells(lines[index], header)):
            index += 1
            yield index, cells
            continue
        rest = (lines[number] for number in range(index, len(lines)))
        reader = csv.reader(rest, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error as error:
            index += 1
            if cells := _unquoted_cells(lines[index - 1], header):
                yield index, cells
                continue
            cells = _cells(lines[index - 1], header.delimiter)
            result.cut_off = "end of data" in str(error)
            if result.cut_off and len(cells) <= header.columns.title_position + 1:
                result.skip(index, "The row is cut off before the end of its title.")
            else:
                result.repair(index, "A quote is open or misplaced; only this line was read.")
                yield index, cells
            after_error = True
            continue
        after_error = after_error and len(cells) < width
        if after_error and any(cells):
            result.skip(index + 1, "The line seems to be the rest of the broken row above.")
        else:
            yield index + 1, cells
        index += reader.line_num


def _unquoted_cells(line: str, header: _Header) -> list[str]:
    """A whole line of tab-separated cells, in which a stray quote is text. Otherwise nothing."""
    if header.delimiter != "\t" or not line.endswith("\n"):
        return []
    cells = line[:-1].split("\t")
    if len(cells) < len(header.columns.names):
        return []
    return [
        quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell
        for cell in cells
    ]
