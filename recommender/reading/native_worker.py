"""The process that `native.Worker` starts. It imports nothing of bibscout, and so starts quickly.

It reads each file's length and bytes from its input, and answers with a line of JSON.
"""

import ctypes
import io
import json
import math
import statistics
import sys
from collections import Counter
from datetime import date
from typing import Any

import pypdfium2
from pypdfium2 import raw as pdfium
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

if sys.platform == "linux":  # where shared instances run
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

_MAX_PAGE_CHARACTERS = 20_000
_MAX_COLUMNS = 256
_MAX_CHARACTERS = 2**27  # in a workbook, where any number of cells can refer to one stored string


def read_pdf(data: bytes) -> dict[str, Any]:
    """The first page's lines with their sizes of type, its sideways text, and the stated title."""
    with pypdfium2.PdfDocument(data) as document:
        page = document[0].get_textpage()
        count = min(page.count_chars(), _MAX_PAGE_CHARACTERS)
        characters = [_character(page, index) for index in range(count)]
        title = document.get_metadata_value("Title")
    angles = Counter(angle for text, _, angle in characters if text.strip())
    upright = max(angles, key=angles.__getitem__, default=0)
    lines: list[list[tuple[str, float]]] = [[]]
    sideways = ""
    for text, size, angle in characters:
        if text.isspace() or angle != upright:
            sideways += text
        if text == "\n":
            lines.append([])
        elif text.isspace() or angle == upright:
            lines[-1].append((text, size))
    return {"lines": list(map(_line, lines)), "sideways": sideways, "title": title}


def _character(page: Any, index: int) -> tuple[str, float, int]:
    """A character, its size in points, and its angle in degrees."""
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(page, index, ctypes.byref(matrix))
    size = pdfium.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d)
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a)))
    return chr(pdfium.FPDFText_GetUnicode(page, index)), abs(size), angle


def _line(characters: list[tuple[str, float]]) -> tuple[str, float]:
    """The size is the median, so that a large initial or a footnote's mark does not count."""
    sizes = [size for text, size in characters if text.isalpha()]
    return "".join(text for text, _ in characters), statistics.median_high(sizes or [0])


def read_workbook(data: bytes) -> dict[str, Any]:
    """Each visible sheet's name, and its rows that are not blank, with their numbers."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets, characters = [], 0
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible or about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet, rows = book.get_sheet_by_name(about.name), []
        for number, values in enumerate(sheet.iter_rows() if sheet.height else (), start=1):
            cells = list(map(_cell_text, values[:_MAX_COLUMNS]))
            if (characters := characters + len(values) + sum(map(len, cells))) > _MAX_CHARACTERS:
                raise MemoryError
            if any(cells):
                rows.append((number, cells))
        sheets.append((about.name, rows))
    return {"sheets": sheets}


def _cell_text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()[:10]
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _answer(kind: str, data: bytes) -> dict[str, Any]:
    try:
        return read_pdf(data) if kind == "pdf" else read_workbook(data)
    except Exception as error:  # a damaged file raises errors of many types
        if isinstance(error, MemoryError) or "limit exceeded" in str(error):
            return {"error": "too large"}
        is_locked = getattr(error, "err_code", None) == pdfium.FPDF_ERR_PASSWORD
        return {"error": "password" if is_locked or isinstance(error, PasswordError) else "damaged"}


if __name__ == "__main__":
    while length := sys.stdin.buffer.readline():
        print(json.dumps(_answer(sys.argv[1], sys.stdin.buffer.read(int(length)))), flush=True)
