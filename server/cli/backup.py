"""bibscout backup"""

import signal
from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
def backup(file: Path) -> None:
    """Write all that is stored to one zip file, also while serving."""
    from server.runtime.backups import back_up
    from server.settings import load_settings

    # An exception removes the temporary file, which the default handler would leave.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    back_up(load_settings(), file)
    click.echo(f"Wrote {file}. Keep it private: it holds every library and key.", err=True)
