"""Workbooks: .xlsx, .ods, and the .xls that Web of Science writes."""

from collections.abc import Iterable, Iterator
from typing import Any

from recommender.errors import TooLargeError, UnreadableFileError
from recommender.reading import archive
from recommender.reading.files import File
from recommender.reading.native import Worker
from recommender.reading.result import ParseResult
from recommender.reading.tables import no_title_column, read_rows

NAME = "Excel"

_MAX_SECONDS = 30
_XLS_STREAM = "Workbook".encode("utf-16-le")
_ODS_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"


def detect(file: File) -> int | None:
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        return 0 if _XLS_STREAM in file.data else None
    names = archive.member_names(file)
    if "mimetype" in names:
        return 0 if archive.unpack(file, ["mimetype"])["mimetype"].startswith(_ODS_TYPE) else None
    return 0 if "xl/workbook.xml" in names else None


def read(files: Iterable[File]) -> Iterator[ParseResult]:
    with Worker("workbook", _MAX_SECONDS) as worker:
        for file in files:
            yield _read_sheets(file, worker.read(file))


def _read_sheets(file: File, answer: dict[str, Any]) -> ParseResult:
    """Every visible sheet that has a title column. The report's lines are row numbers."""
    if answer.get("error") == "too large":
        raise TooLargeError(
            f"{file.name} has too many cells or too much text",
            "save the sheet with your references as CSV",
        )
    if "error" in answer:
        raise UnreadableFileError(
            f"{file.name} is a workbook that is damaged or has a password",
            "open it in a spreadsheet and save it as CSV",
        )
    result = ParseResult(file.name)
    for name, rows in answer["sheets"]:
        if sheet := read_rows(f"{file.name}, sheet {name[:40]}", rows):
            result.entries += sheet.entries
            result.skipped += sheet.skipped
            result.repaired += sheet.repaired
            result.columns += sheet.columns
            result.citation_keys |= sheet.citation_keys
            result.check_count(len(result.entries) + len(result.skipped))
    if not result.columns:
        raise no_title_column(file.name)
    return result
