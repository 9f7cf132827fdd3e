"""Arguments that several commands take."""

from pathlib import Path

import click

LIBRARY_PATH = click.Path(path_type=Path, readable=False)  # the reader explains what is wrong

libraries_argument = click.argument(
    "libraries", metavar="LIBRARY...", nargs=-1, required=True, type=LIBRARY_PATH
)
