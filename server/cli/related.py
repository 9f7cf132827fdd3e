"""bibscout related"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recommender.errors import BibscoutError
from recommender.export.choices import DEFAULT_TOP, parse_top
from server.cli.options import LIBRARY_PATH, catalog_option
from server.cli.ranking import (
    format_option,
    hits_format,
    output_option,
    refuse_to_overwrite,
    write_hits,
)
from server.cli.reading import is_zotero, read_libraries

if TYPE_CHECKING:
    from recommender.reading.result import ParseResult
    from recommender.writing.drafts import Draft

_MIN_PASTED_WORDS = 12  # fewer may be a mistyped path


@click.command()
@click.argument("source", metavar="DRAFT")
@click.option(
    "--cited", metavar="LIBRARY", multiple=True, type=LIBRARY_PATH,
    help="Leave out its papers; if the draft cites keys from it, only those. May be repeated.",
)  # fmt: skip
@catalog_option
@click.option(
    "--top", metavar="N|all", type=parse_top, default=str(DEFAULT_TOP), show_default=True,
    help="How many papers.",
)  # fmt: skip
@format_option
@output_option
def related(
    source: str,
    cited: tuple[str, ...],
    sources: tuple[str, ...],
    top: int | None,
    format_: str | None,
    output: Path | None,
) -> None:
    """Print papers that a draft may have missed.

    DRAFT is a .tex, Markdown or text file, a zip of a project, an abstract in quotes, or “-” to
    read standard input.
    """
    from recommender.writing.related import find_related
    from server.services.catalog import load_index
    from server.settings import load_settings

    hits_format(format_, output)
    draft = _read_draft(source, _read_cited(cited))
    refuse_to_overwrite(output, [*draft.paths, *map(Path, [*cited, *sources])])
    work = find_related(load_index(load_settings(), sources), draft, top)
    for line in [work.summary, *work.warnings]:
        click.echo(line, err=True)
    if work.uncited:
        click.echo("Close to the draft and in your bibliography, but not cited:", err=True)
    for entry in work.uncited:
        click.echo(f"  {entry.citation_key}  {entry.title}", err=True)
    write_hits(work.hits, draft.citation_keys, format_, output)


def _read_cited(arguments: tuple[str, ...]) -> list["ParseResult"]:
    from recommender.reading.library import load_file, parse_files
    from recommender.reading.result import ParseResult

    if not any(map(is_zotero, arguments)):
        return parse_files([load_file(Path(name)) for name in arguments])
    library, group = read_libraries(arguments)
    papers = [paper for paper in library.papers if not group or group in paper.groups]
    return [ParseResult("Zotero", list(enumerate(papers)), citation_keys={*library.citation_keys})]


def _read_draft(source: str, given: list["ParseResult"]) -> "Draft":
    from recommender.reading.files import MAX_FILE_BYTES
    from recommender.reading.library import File
    from recommender.writing.drafts import PASTED, load_draft, parse_draft

    if source == "-":
        return parse_draft([File(PASTED, sys.stdin.buffer.read(MAX_FILE_BYTES + 1))], given)
    # Unlike Path.exists, this does not raise for a name that is too long.
    if len(source.split()) > 1 and not os.path.exists(source):  # noqa: PTH110
        if len(source.split()) < _MIN_PASTED_WORDS:
            raise BibscoutError(
                f"{source} does not exist",
                f"check the path, or give a text of {_MIN_PASTED_WORDS} words or more",
            )
        return parse_draft([File(PASTED, source.encode(errors="replace"))], given)
    if os.path.isdir(source):  # noqa: PTH112
        raise BibscoutError(f"{source} is a folder", "name the draft's main file, such as main.tex")
    return load_draft(Path(source), given)
