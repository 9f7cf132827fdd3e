"""bibscout rank"""

from pathlib import Path

import click

from recommender.export.choices import DEFAULT_TOP, parse_top
from recommender.export.formats import FORMATS
from server.cli.options import catalog_option, libraries_argument, recency_option, semantic_option
from server.cli.ranking import (
    filter_options,
    format_option,
    hits_format,
    interest_option,
    less_option,
    more_option,
    output_option,
    rank_library,
    refuse_to_overwrite,
    write_hits,
)
from server.cli.reading import record_for_zotero
from server.settings import load_settings


@click.command()
@libraries_argument
@catalog_option
@interest_option
@more_option
@less_option
@filter_options
@semantic_option
@recency_option
@click.option(
    "--top", metavar="N|all", type=parse_top, default=str(DEFAULT_TOP), show_default=True,
    help="How many papers.",
)  # fmt: skip
@format_option
@output_option
def rank(
    libraries: tuple[str, ...],
    sources: tuple[str, ...],
    interest: str | None,
    more: tuple[str, ...],
    less: tuple[str, ...],
    semantic: bool | None,
    recency: bool | None,
    top: int | None,
    format_: str | None,
    output: Path | None,
    **typed_filters: tuple[str, ...],
) -> None:
    """Print the papers that best fit a library.

    A library is one or more files, “zotero:” or “zotero:COLLECTION”.
    """
    settings = load_settings(semantic=semantic, recency=recency)
    hits_format(format_, output)
    refuse_to_overwrite(output, list(map(Path, [*libraries, *sources])))
    library, ranking = rank_library(
        settings, libraries, sources, interest, typed_filters, more=more, less=less
    )
    hits = ranking.hits(0, top)
    write_hits(hits, library.citation_keys, format_, output)
    if hits_format(format_, output) in FORMATS:
        record_for_zotero(libraries, [hit.paper for hit in hits])
