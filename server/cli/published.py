"""bibscout published"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from recommender.errors import BibscoutError
from server.cli.options import LIBRARY_PATH, catalog_option
from server.cli.output import as_json, as_table, choose_format, emit
from server.cli.ranking import refuse_to_overwrite
from server.cli.reading import is_zotero, read_libraries

if TYPE_CHECKING:
    from recommender.writing.bib_update import Update
    from recommender.writing.published import Match, Matches

_BY_EXTENSION = {
    ".bib": "bibtex", ".bibtex": "bibtex", ".diff": "diff", ".patch": "diff", ".json": "json",
    ".txt": "table",
}  # fmt: skip


@click.command()
@click.argument("library", type=LIBRARY_PATH)
@catalog_option
@click.option(
    "--accept", "accepted", metavar="KEY", multiple=True,
    help="Apply this entry's doubtful match too. May be repeated.",
)  # fmt: skip
@click.option(
    "--format", "format_", type=click.Choice(["table", "json", "diff", "bibtex"]),
    help="What to print. By default a table, or the diff when a .bib is written.",
)  # fmt: skip
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path),
    help="FILE.bib gets the updated library; it may be LIBRARY itself.",
)  # fmt: skip
def published(
    library: str,
    sources: tuple[str, ...],
    accepted: tuple[str, ...],
    format_: str | None,
    output: Path | None,
) -> None:
    """List preprints that have been published, and update a .bib."""
    from recommender.writing.fields import match_json

    refuse_to_overwrite(output, list(map(Path, sources)))
    new_library = output if output and _names_library(output, library, format_) else None
    if new_library:
        format_, output = ("diff" if format_ in {None, "bibtex"} else format_), None
    format_ = choose_format(format_, output, _BY_EXTENSION)
    refuse_to_overwrite(output, [Path(library)])
    rewrites = bool(new_library or accepted or format_ in {"diff", "bibtex"})
    matches, update = _find(library, sources, accepted, rewrites=rewrites)

    if update and new_library:
        _save(update, Path(library), new_library)
    if update and format_ in {"diff", "bibtex"}:
        emit(update.patch if format_ == "diff" else update.data, output)
    elif format_ == "json":
        emit(as_json(list(map(match_json, matches.sure))), output)
    elif matches.sure or output:
        emit(_table(matches.sure, for_terminal=not output), output)
    _report(matches, can_rewrite=bool(update), is_rewritten=rewrites, written=new_library)


def _names_library(output: Path, library: str, format_: str | None) -> bool:
    """Whether the output is a .bib, or is the library itself whatever its extension."""
    is_input = output.exists() and Path(library).exists() and output.samefile(library)
    is_bib = _BY_EXTENSION.get(output.suffix.lower()) == "bibtex"
    return is_bib or format_ == "bibtex" or (is_input and format_ is None)


def _find(
    library: str, sources: tuple[str, ...], accepted: tuple[str, ...], *, rewrites: bool
) -> tuple["Matches", "Update | None"]:
    """The library is checked first, since the catalogue may have to be downloaded."""
    from recommender.reading.library import load_file, parse_library
    from recommender.writing.bib_update import ONLY_BIBTEX, is_bibtex, require_bibtex, update_file
    from recommender.writing.published import find_published
    from server.services.catalog import load_index
    from server.settings import load_settings

    if is_zotero(library):
        if rewrites:
            raise BibscoutError(
                f"{ONLY_BIBTEX}, and bibscout changes no item in Zotero",
                "list them without -o and change them there, or export a .bib",
            )
        entries = read_libraries([library])[0].papers
    else:
        file = load_file(Path(library))
        if rewrites:
            require_bibtex(file)
        if is_bibtex(file):
            update = update_file(load_index(load_settings(), sources), file, accepted)
            applied = {match.entry.citation_key for match in update.matches.sure}
            for key in sorted(set(accepted) - applied):
                click.echo(f"--accept {key}: no match of this key can be applied.", err=True)
            return update.matches, update
        entries = parse_library([file]).papers
    return find_published(load_index(load_settings(), sources), entries), None


def _save(update: "Update", library: Path, output: Path) -> None:
    """An existing file is replaced in one step, so that a full disk cannot leave half a library."""
    from recommender.atomic_write import atomic_write

    if not output.is_file():
        emit(update.data, output)
        return
    target = output.resolve()
    if library.exists() and target.samefile(library):
        if not update.matches.sure:
            return
        if target.read_bytes() != update.file.data:  # loading a catalogue can take minutes
            raise BibscoutError(f"{library} was changed meanwhile", "run the command again")
    try:
        target.open("ab").close()  # or a read-only file would be replaced all the same
        with atomic_write(target) as stream:
            stream.write(update.data)
            mode = target.stat().st_mode
        target.chmod(mode)
    except OSError as error:
        raise BibscoutError(
            f"{output} cannot be written ({error.strerror})", "choose another file with -o"
        ) from None


def _table(matches: list["Match"], *, for_terminal: bool) -> bytes:
    def row(match: "Match") -> tuple[str, str]:
        retitled = f", as “{match.paper.title}”" if match.is_retitled else ""
        key = match.entry.citation_key
        lines = [match.entry.title, match.venue_and_year + retitled, match.doubt, match.paper.url]
        return key, "\n".join(filter(None, lines)) + "\n"

    return as_table(("Key", "Paper"), map(row, matches), for_terminal=for_terminal)


def _report(
    matches: "Matches", *, can_rewrite: bool, is_rewritten: bool, written: Path | None
) -> None:
    """To stderr. Doubtful matches are here, so that no script takes one for a result."""
    from recommender.writing.bib_update import ONLY_BIBTEX

    lines = []
    if matches.doubtful:
        how = " Check them, and apply one with --accept KEY." if can_rewrite else ""
        table = _table(matches.doubtful, for_terminal=False).decode()
        lines += [f"Doubtful, and not applied.{how}", table.rstrip("\n") + "\n"]
    lines.append(
        f"Preprints: {matches.preprints:,}. Published: {len(matches.sure):,}. "
        f"Doubtful: {len(matches.doubtful):,}."
    )
    if not matches.preprints:
        lines.append("No entry names arXiv, bioRxiv or another preprint server as its outlet.")
    elif not matches.sure:
        lines.append(
            "Only the catalogue is searched. Add the conferences or journals where they may "
            "have appeared, with --catalog or “bibscout sources add”."
        )
    elif not can_rewrite:
        lines.append(f"{ONLY_BIBTEX}; change these entries in your reference manager.")
    elif not is_rewritten:
        lines.append("See the change with --format diff, and write it with -o FILE.bib.")
    if written:
        lines.append(f"{written} has the {'updated' if matches.sure else 'unchanged'} library.")
    click.echo("\n".join(lines), err=True)
