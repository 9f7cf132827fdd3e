"""bibscout interests"""

from functools import cache, partial

import click

from recommender.profile import build_profile
from server.cli.options import catalog_option, libraries_argument, table_or_json_option
from server.cli.output import as_json, as_table, emit
from server.cli.reading import read_libraries
from server.services.catalog import load_index
from server.settings import load_settings


@click.command()
@libraries_argument
@catalog_option
@table_or_json_option
def interests(libraries: tuple[str, ...], sources: tuple[str, ...], format_: str) -> None:
    """List a library's topics and groups, for `rank --interest`."""
    load = cache(partial(load_index, load_settings(), sources))
    library, _ = read_libraries(libraries, lambda: load().papers)
    found = build_profile(load(), library.papers).interests
    if format_ == "json":
        emit(as_json([interest.as_json() for interest in found]))
    else:
        rows = (
            (f"{interest.size:,}", interest.kind, f"{interest.name}\n{', '.join(interest.phrases)}")
            for interest in found
        )
        emit(as_table(("Entries", "Kind", "Interest"), rows, for_terminal=True))
