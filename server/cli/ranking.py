"""What the commands that rank a library share: their options, the ranking and its output."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

import click

from recommender.errors import BibscoutError
from recommender.export.formats import FORMATS, export
from recommender.hit import Hit
from recommender.interests import choose_interest
from recommender.preprints import is_preprint
from recommender.profile import build_profile
from recommender.ranking import LITTLE_FITS, LITTLE_FITS_SELECTION, Ranker, Ranking
from recommender.reading.library import Library
from recommender.search.filters import FILTERS, Filters
from server.cli.output import as_json, as_table, choose_format, emit, summary
from server.cli.reading import read_libraries
from server.services.catalog import load_embeddings, load_index
from server.settings import Settings

_BY_EXTENSION = {
    **{f".{name}": name for name in FORMATS},
    **{f".{format_.extension}": name for name, format_ in reversed(FORMATS.items())},
    ".json": "json",
    ".txt": "table",
}

interest_option = click.option(
    "--interest", metavar="NAME", help="Rank for one of “bibscout interests” alone."
)
more_option = click.option(
    "--more", metavar="TEXT", multiple=True, help="Bring more on this subject. May be repeated."
)
less_option = click.option(
    "--less", metavar="TEXT", multiple=True, help="Sink papers on this subject. May be repeated."
)
format_option = click.option(
    "--format",
    "format_",
    type=click.Choice(["table", "json", *FORMATS]),
    help="By default, what the output file's extension implies, or else a table.",
)
output_option = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."
)


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, declared in reversed(FILTERS.items()):
        command = click.option(
            f"--{name.replace('_', '-')}",
            metavar=declared.metavar,
            multiple=True,
            help=f"{declared.label}. {declared.hint} May be repeated.",
        )(command)
    return command


def rank_library(
    settings: Settings,
    libraries: Sequence[str],
    sources: Sequence[str],
    interest: str | None,
    typed_filters: Mapping[str, tuple[str, ...]],
    *,
    more: Sequence[str],
    less: Sequence[str],
    skips_failed: bool = False,
) -> tuple[Library, Ranking]:
    """Read the library, rank the catalogue for it, and report on both to stderr."""
    for name, lines in typed_filters.items():
        FILTERS[name].check(lines)
    filters = Filters(**typed_filters)
    load = cache(partial(load_index, settings, sources, skips_failed=skips_failed))
    library, collection = read_libraries(libraries, lambda: load().papers)
    collections = [collection] if collection else []
    profile = build_profile(
        load(),
        library.papers,
        recency=settings.recency,
        collections=collections,
        more=more,
        less=less,
    )
    selected = choose_interest(profile.interests, interest) if interest else None
    embeddings = load_embeddings(settings) if settings.semantic else None
    ranking = Ranker(profile, selected, embeddings).rank(filters=filters)

    hint = " “bibscout inspect” has the details." if library.skipped or library.repaired else ""
    click.echo(summary(library.report()) + hint, err=True)
    click.echo(
        f"Papers ranked: {len(ranking):,}. Already in the library: {ranking.owned:,}.", err=True
    )
    if ranking.owned and any(map(is_preprint, library.papers)):
        click.echo("“bibscout published” lists any preprints among those.", err=True)
    if understood := filters.describe():
        click.echo(understood, err=True)
    if not ranking and filters.narrows:
        click.echo("No paper passes; ask for less.", err=True)
    elif not ranking:
        click.echo("The library has every paper; name another source with --catalog.", err=True)
    elif ranking.little_fits:
        is_selection = filters.narrows or ranking.selected_interest
        click.echo(LITTLE_FITS_SELECTION if is_selection else LITTLE_FITS, err=True)
    for warning in ranking.ranker.levels.warnings:
        click.echo(warning, err=True)
    for name in filters.followed:
        if not load().search.by_author(name).any():
            click.echo(f"The catalogue has no paper by “{name}”.", err=True)
    return library, ranking


def hits_format(format_: str | None, output: Path | None) -> str:
    """Call it before any slow work too, so that a wrong extension is refused at once."""
    return choose_format(format_, output, _BY_EXTENSION)


def write_hits(
    hits: Sequence[Hit], taken_keys: Iterable[str], format_: str | None, output: Path | None
) -> None:
    if output and not hits:
        click.echo(f"{output} was not written.", err=True)
        return
    format_ = hits_format(format_, output)
    if format_ == "table":
        emit(as_table(("#", "Score", "Paper"), map(_row, hits), for_terminal=not output), output)
    elif format_ == "json":
        emit(as_json([hit.as_json() for hit in hits]), output)
    else:
        emit(export(hits, format_, taken_keys), output)


def refuse_to_overwrite(output: Path | None, inputs: list[Path]) -> None:
    if (
        output
        and output.exists()
        and any(path.exists() and path.samefile(output) for path in inputs)
    ):
        raise BibscoutError(
            f"{output} is an input and would be lost", "choose another file with -o"
        )


def _row(hit: Hit) -> tuple[str, str, str]:
    lines = [hit.paper.title, *hit.sentences(), hit.paper.url]
    return str(hit.rank), f"{hit.score:.3f}", "\n".join(filter(None, lines)) + "\n"
