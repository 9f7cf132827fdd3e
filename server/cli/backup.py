"""bibscout backup, and bibscout restore"""

import signal
from pathlib import Path

import click

from server.backup import back_up
from server.backup import restore as restore_backup
from server.settings import load_settings


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
def backup(file: Path) -> None:
    """Write all that is stored to one zip file, also while serving."""
    # An exception removes the temporary file, which the default handler would leave.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    back_up(load_settings(), file)
    click.echo(f"Wrote {file}. Keep it private: it holds every library and key.", err=True)


@click.command()
@click.argument("file", type=click.Path(readable=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace what is stored, after backing that up.")
def restore(file: Path, replace: bool) -> None:
    """Bring back a backup, into SQLite or PostgreSQL."""
    restore_backup(load_settings(), file, replace=replace)
    click.echo(f"Restored {file}. Start bibscout, or restart it if it is running.", err=True)
