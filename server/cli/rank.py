"""bibscout rank"""

from pathlib import Path

import click

from recommender.errors import BibscoutError
from recommender.export.choices import DEFAULT_TOP, FORMATS, parse_top
from recommender.hit import Hit
from server.cli.options import catalog_option, libraries_argument, recency_option, semantic_option
from server.cli.output import as_json, as_table, emit, summary
from server.cli.reading import read_libraries

_BY_EXTENSION = {
    **{f".{name}": name for name in FORMATS},
    **{f".{one.extension}": name for name, one in reversed(FORMATS.items())},
    ".json": "json",
}


@click.command()
@libraries_argument
@catalog_option
@click.option("--interest", metavar="NAME", help="Rank for one of “bibscout interests” alone.")
@click.option("--require", metavar="WORDS", multiple=True, help="Only papers with this; “a OR b”.")
@click.option("--exclude", metavar="WORDS", multiple=True, help="No papers with this.")
@click.option("--follow", metavar="AUTHOR", multiple=True, help="This author's papers come first.")
@semantic_option
@recency_option
@click.option(
    "--top", metavar="N|all", type=parse_top, default=str(DEFAULT_TOP), show_default=True,
    help="How many papers.",
)  # fmt: skip
@click.option(
    "--format",
    "format_",
    type=click.Choice(["table", "json", *FORMATS]),
    help="By default, what the output file's extension implies, or else a table.",
)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."
)
def rank(
    libraries: tuple[str, ...],
    sources: tuple[str, ...],
    interest: str | None,
    semantic: bool | None,
    recency: bool | None,
    top: int | None,
    format_: str | None,
    output: Path | None,
    **terms: tuple[str, ...],
) -> None:
    """Print the papers that best fit a library: files, “zotero:” or “zotero:COLLECTION”."""
    from recommender.export.formats import export
    from recommender.ranking.finding import Filters
    from recommender.ranking.ranking import LITTLE_FITS, LITTLE_FITS_SELECTION
    from recommender.ranking.scoring import Query
    from server.services.one_off import load_index, semantic_scorer
    from server.settings import load_settings

    settings = load_settings(semantic=semantic, recency=recency)
    _refuse_to_overwrite(output, list(map(Path, [*libraries, *sources])))
    filters = Filters(require=terms["require"], exclude=terms["exclude"], follow=terms["follow"])
    library, collection = read_libraries(libraries)
    if collection and interest:
        raise BibscoutError("A collection is an interest already; give “zotero:” with --interest.")
    index = load_index(settings, sources)
    query = Query(
        interest or collection,
        semantic=semantic_scorer(settings, index) if settings.semantic else None,
    )
    ranking = index.ranking(index.taste(library.papers, recency=settings.recency), query, filters)
    hits = ranking.hits(0, top)

    hint = " “bibscout inspect” has the details." if library.skipped or library.repaired else ""
    click.echo(summary(library.report()) + hint, err=True)
    click.echo(
        f"Papers ranked: {len(ranking):,}. Already in the library: {ranking.owned:,}.", err=True
    )
    is_filtered = bool(filters.require or filters.exclude)
    if not hits and is_filtered:
        click.echo("No paper passes; ask for less with --require and --exclude.", err=True)
    elif not hits:
        click.echo("The library has every paper; name another source with --catalog.", err=True)
    elif ranking.little_fits:
        click.echo(
            LITTLE_FITS_SELECTION if is_filtered or query.interest else LITTLE_FITS, err=True
        )
    for name in filters.follow:
        if not index.finder.by_authors([name]).any():
            click.echo(f"The catalogue has no paper by “{name}”.", err=True)

    format_ = format_ or _BY_EXTENSION.get(output.suffix.lower() if output else "", "table")
    if format_ == "table":
        emit(as_table(("#", "Score", "Paper"), map(_row, hits), for_terminal=not output), output)
    elif format_ == "json":
        emit(as_json([hit.as_json() for hit in hits]), output)
    else:
        emit(export(hits, format_, library.citation_keys), output)


def _refuse_to_overwrite(output: Path | None, inputs: list[Path]) -> None:
    if output and output.exists() and any(one.exists() and one.samefile(output) for one in inputs):
        raise BibscoutError(f"{output} is an input and would be lost; choose another file with -o.")


def _row(hit: Hit) -> tuple[str, str, str]:
    lines = [hit.paper.title, *hit.sentences(), hit.paper.url]
    return str(hit.rank), f"{hit.score:.3f}", "\n".join(filter(None, lines)) + "\n"
