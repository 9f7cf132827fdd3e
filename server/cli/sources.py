"""bibscout sources"""

import click


@click.command(hidden=True)
def sources() -> None:
    raise click.ClickException("This command is not built yet.")
