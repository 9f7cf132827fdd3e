"""What several commands take: arguments, and the instance."""

import glob
import os

import click

from server.instance import Instance
from server.settings import load_settings

LIBRARY_PATH = click.Path(readable=False)  # the reader explains what is wrong


def expand_wildcards(
    _context: click.Context, _parameter: click.Parameter, names: tuple[str, ...]
) -> tuple[str, ...]:
    """Windows' shells leave * and ? to the program. Brackets are ordinary in a file's name."""
    expanded: list[str] = []
    for name in names:
        pattern = name.replace("[", "[[]")
        matches = [] if os.path.exists(name) else sorted(glob.glob(pattern))  # noqa: PTH110, PTH207
        expanded += matches or [name]
    return tuple(expanded)


libraries_argument = click.argument(
    "libraries",
    metavar="LIBRARY...",
    nargs=-1,
    required=True,
    type=LIBRARY_PATH,
    callback=expand_wildcards,
)
catalog_option = click.option(
    "--catalog",
    "sources",
    metavar="SOURCE",
    multiple=True,
    help="Use only this: icml-2026, sample, a file, a folder or a URL. May be repeated.",
)
table_or_json_option = click.option(
    "--format", "format_", type=click.Choice(["table", "json"]), default="table"
)
semantic_option = click.option(
    "--semantic/--no-semantic", default=None, help="Blend in embeddings; needs the semantic extra."
)
recency_option = click.option(
    "--recency/--no-recency", default=None, help="Weigh recent entries more.  [default: on]"
)


def open_instance() -> Instance:
    return Instance(load_settings())
