"""Results, to stdout or to a file."""

import io
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from recommender.atomic_write import replace_file
from recommender.errors import BibscoutError, unwritable

_WIDTH_OF_FILES = 120


def choose_format(format_: str | None, path: Path | None, by_extension: Mapping[str, str]) -> str:
    """The format that was named, or else that of the file's extension, or else "table"."""
    extension = path.suffix.lower() if path else ""
    if format_ or not extension:
        return format_ or "table"
    if extension not in by_extension:
        raise BibscoutError(
            f"This command cannot write a {extension} file",
            f"end the name in one of {', '.join(sorted(by_extension))}, or give --format",
        )
    return by_extension[extension]


def as_json(value: Any) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode(errors="replace")


def as_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], *, for_terminal: bool
) -> bytes:
    """The last column wraps. A cell's lines after its first are dimmed."""

    table = Table(box=None, pad_edge=False)
    for heading in headings[:-1]:
        table.add_column(heading, no_wrap=True)
    table.add_column(headings[-1], overflow="fold")
    for row in rows:
        # As Text, so that brackets in a title are not taken for styles.
        cells = (cell.partition("\n") for cell in row)
        table.add_row(*(Text.assemble(first, end, (rest, "dim")) for first, end, rest in cells))
    terminal = Console()
    styled = for_terminal and terminal.is_terminal and not terminal.legacy_windows
    width = terminal.width if for_terminal and terminal.is_terminal else _WIDTH_OF_FILES
    buffer = io.StringIO()
    Console(file=buffer, width=width, force_terminal=styled).print(table)
    return "".join(line.rstrip() + "\n" for line in buffer.getvalue().splitlines()).encode()


def emit(data: bytes, path: Path | None = None) -> None:
    """As UTF-8 bytes, whatever code page Windows would choose. A file is whole or unchanged."""
    if path is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        replace_file(path, data)
    except OSError as error:
        raise unwritable(path, error) from None


def summary(report: dict[str, Any]) -> str:
    return (
        f"Entries read: {report['entries']:,} ({report['with_abstract']:,} with an abstract). "
        f"Merged: {report['duplicates']:,}. Repaired: {len(report['repaired']):,}. "
        f"Skipped: {len(report['skipped']):,}."
    )
