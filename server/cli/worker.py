"""bibscout worker"""

import click


@click.command(hidden=True)
def worker() -> None:
    raise click.ClickException("This command is not built yet.")
