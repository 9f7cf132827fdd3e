"""bibscout restore"""

from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(readable=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace what is stored, after backing that up.")
def restore(file: Path, replace: bool) -> None:
    """Bring back a backup, into SQLite or PostgreSQL."""
    from server.runtime import backups
    from server.settings import load_settings

    backups.restore(load_settings(), file, replace=replace)
    click.echo(f"Restored {file}. Start bibscout, or restart it if it is running.", err=True)
