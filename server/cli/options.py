"""What several commands take: arguments, and the instance."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from server.instance import Instance

LIBRARY_PATH = click.Path(readable=False)  # the reader explains what is wrong

libraries_argument = click.argument(
    "libraries", metavar="LIBRARY...", nargs=-1, required=True, type=LIBRARY_PATH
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


def open_instance() -> "Instance":
    from server.instance import Instance
    from server.settings import load_settings

    return Instance(load_settings())
