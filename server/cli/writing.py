"""bibscout related, and bibscout published"""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path

import click

from recommender.errors import BibscoutError
from recommender.export.choices import DEFAULT_TOP, parse_top
from recommender.index import CatalogIndex
from recommender.paper import Paper
from recommender.reading.files import MAX_FILE_BYTES, File
from recommender.reading.library import load_file, parse_files
from recommender.reading.result import ParseResult
from recommender.writing.bib_update import (
    ONLY_BIBTEX,
    Update,
    is_bibtex,
    update_file,
)
from recommender.writing.drafts import MIN_WORDS, PASTED, Draft, load_draft, parse_draft
from recommender.writing.published import Match, Matches, find_published, with_looked_up
from recommender.writing.published_fields import match_json
from recommender.writing.related import find_related
from seeds import publications, semantic_scholar
from server.cli.options import LIBRARY_PATH, catalog_option
from server.cli.output import as_json, as_table, choose_format, emit
from server.cli.ranking import (
    format_option,
    hits_format,
    output_option,
    refuse_to_overwrite,
    write_hits,
)
from server.cli.reading import CatalogLoader, is_zotero, read_libraries
from server.services.catalog import load_index
from server.settings import load_settings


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

    DRAFT is a LaTeX, Markdown, Quarto, Typst or text file, a zip of a project, an abstract in
    quotes, or “-” to read standard input.
    """
    hits_format(format_, output)
    load = cache(partial(load_index, load_settings(), sources))
    draft = _read_draft(source, _read_cited(cited, lambda: load().papers))
    refuse_to_overwrite(output, [*draft.paths, *map(Path, [*cited, *sources])])
    work = find_related(load(), draft, top)
    for line in [work.summary, *work.warnings]:
        click.echo(line, err=True)
    if work.uncited:
        click.echo("Close to the draft and in your bibliography, but not cited:", err=True)
    for entry in work.uncited:
        click.echo(f"  {entry.citation_key}  {entry.title}", err=True)
    write_hits(work.hits, draft.citation_keys, format_, output)


def _read_cited(arguments: tuple[str, ...], load_catalog: CatalogLoader) -> list[ParseResult]:
    """Bibliographies are kept apart and unmerged, since the draft may cite any of their keys."""
    if all(map(os.path.isfile, arguments)):
        results = parse_files(load_file(Path(name)) for name in arguments)
        if not any(result.references for result in results):
            return results
    library, group = read_libraries(arguments, load_catalog)
    papers = [paper for paper in library.papers if not group or group in paper.groups]
    return [ParseResult("--cited", list(enumerate(papers)), citation_keys={*library.citation_keys})]


def _read_draft(source: str, given: list[ParseResult]) -> Draft:
    if source == "-":
        return parse_draft([File(PASTED, sys.stdin.buffer.read(MAX_FILE_BYTES + 1))], given)
    # Unlike Path.exists, this does not raise for a name that is too long.
    if len(source.split()) > 1 and not os.path.exists(source):  # noqa: PTH110
        if len(source.split()) < MIN_WORDS:
            raise BibscoutError(
                f"{source} does not exist",
                f"check the path, or give a text of {MIN_WORDS} words or more",
            )
        return parse_draft([File(PASTED, source.encode(errors="replace"))], given)
    if os.path.isdir(source):  # noqa: PTH112
        raise BibscoutError(f"{source} is a folder", "name the draft's main file, such as main.tex")
    return load_draft(Path(source), given)


_BY_EXTENSION = {
    ".bib": "bibtex", ".bibtex": "bibtex", ".diff": "diff", ".patch": "diff", ".json": "json",
    ".txt": "table",
}  # fmt: skip


@click.command()
@click.argument("library", type=LIBRARY_PATH)
@catalog_option
@click.option(
    "--look-up", "asks_outside", is_flag=True,
    help="Send the ids of those that the catalogue lacks to Semantic Scholar and Crossref.",
)  # fmt: skip
@click.option(
    "--accept", "accepted", metavar="KEY[=VENUE]", multiple=True,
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
    asks_outside: bool,
    accepted: tuple[str, ...],
    format_: str | None,
    output: Path | None,
) -> None:
    """List preprints that have been published, and update a .bib."""
    refuse_to_overwrite(output, list(map(Path, sources)))
    new_library = output if output and _names_library(output, library, format_) else None
    if new_library:
        format_, output = ("diff" if format_ in {None, "bibtex"} else format_), None
    format_ = choose_format(format_, output, _BY_EXTENSION)
    refuse_to_overwrite(output, [Path(library)])
    rewrites = bool(new_library or accepted or format_ in {"diff", "bibtex"})
    finder = _Finder(sources, asks_outside)
    matches, update = _find(library, finder, accepted, rewrites=rewrites)

    if update and new_library:
        _save(update, Path(library), new_library)
    if update and format_ in {"diff", "bibtex"}:
        emit(update.patch if format_ == "diff" else update.data, output)
    elif format_ == "json":
        emit(as_json(list(map(match_json, matches.sure))), output)
    elif matches.sure or output:
        emit(_table(matches.sure, for_terminal=not output), output)
    _report(matches, finder, can_rewrite=bool(update), is_rewritten=rewrites)
    if new_library:
        state = "updated" if matches.sure else "unchanged"
        click.echo(f"{new_library} has the {state} library.", err=True)


@dataclass
class _Finder:
    sources: tuple[str, ...]
    asks_outside: bool
    looked_up: publications.LookUp = field(default_factory=publications.LookUp)

    @cached_property
    def index(self) -> CatalogIndex:
        return load_index(load_settings(), self.sources)

    def find(self, entries: Sequence[Paper]) -> Matches:
        matches = find_published(self.index, entries)
        if self.asks_outside:
            self.looked_up = publications.look_up(
                list(matches.unmatched.values()),
                load_settings().fetcher().context(),
                lambda text: click.echo(f"{text}.", err=True),
            )
        return with_looked_up(matches, self.looked_up.found)


def _names_library(output: Path, library: str, format_: str | None) -> bool:
    """Whether the output is a .bib, or is the library itself whatever its extension."""
    is_input = output.exists() and Path(library).exists() and output.samefile(library)
    is_bib = _BY_EXTENSION.get(output.suffix.lower()) == "bibtex"
    return is_bib or format_ == "bibtex" or (is_input and format_ is None)


def _find(
    library: str, finder: _Finder, accepted: tuple[str, ...], *, rewrites: bool
) -> tuple[Matches, Update | None]:
    """The library is checked first, since the catalogue may have to be downloaded."""
    if rewrites and is_zotero(library):
        raise BibscoutError(
            f"{ONLY_BIBTEX}, and bibscout changes no item in Zotero",
            "list them without -o and change them there, or export a .bib",
        )
    file = load_file(Path(library)) if rewrites or os.path.isfile(library) else None  # noqa: PTH113
    if not (file and (rewrites or is_bibtex(file))):
        entries = read_libraries([library], lambda: finder.index.papers)[0].papers
        return finder.find(entries), None
    update = update_file(file, finder.find, accepted)
    for value in accepted:
        if not any(match.accepted([value]) for match in update.matches.sure):
            click.echo(f"--accept {value}: no such match can be applied.", err=True)
    return update.matches, update


def _save(update: Update, library: Path, output: Path) -> None:
    if output.is_file() and library.exists() and output.samefile(library):
        if not update.matches.sure:
            return
        if output.read_bytes() != update.file.data:  # loading a catalogue can take minutes
            raise BibscoutError(f"{library} was changed meanwhile", "run the command again")
    emit(update.data, output)


def _table(matches: list[Match], *, for_terminal: bool) -> bytes:
    def row(match: Match) -> tuple[str, str]:
        retitled = f", as “{match.paper.title}”" if match.is_retitled else ""
        key = match.entry.citation_key
        lines = [match.entry.title, match.venue_and_year + retitled, match.doubt, match.paper.url]
        if match.doubt and match.others:
            lines.append(" or ".join(f'--accept "{value}"' for value in match.choices))
        return key, "\n".join(filter(None, lines)) + "\n"

    return as_table(("Key", "Paper"), map(row, matches), for_terminal=for_terminal)


def _report(matches: Matches, finder: _Finder, *, can_rewrite: bool, is_rewritten: bool) -> None:
    """To stderr. Doubtful matches are here, so that no script takes one for a result."""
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
    elif matches.sure and not can_rewrite:
        lines.append(f"{ONLY_BIBTEX}; change these entries in your reference manager.")
    elif matches.sure and not is_rewritten:
        lines.append("See the change with --format diff, and write it with -o FILE.bib.")
    click.echo("\n".join([*lines, *_next_steps(matches, finder)]), err=True)


def _next_steps(matches: Matches, finder: _Finder) -> Iterator[str]:
    """How to find more of the preprints."""
    for failure in finder.looked_up.failures:
        yield f"{failure} Try again later."
    venues = publications.venues_of(finder.looked_up.found.values())
    add = "--catalog" if finder.sources else "bibscout sources add"
    for venue in venues:
        yield f"{venue} For the records: {add} {venue.source}" if venue.source else str(venue)
    if venues:
        yield semantic_scholar.CREDIT
    elif matches.can_be_looked_up and not finder.asks_outside:
        yield "Only the catalogue was searched. --look-up asks where the others appeared."
    elif matches.unmatched and not (matches.sure or finder.looked_up.failures):
        yield f"Add the conferences or journals where they may have appeared, with “{add}”."
