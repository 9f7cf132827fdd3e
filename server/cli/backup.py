"""bibscout backup"""

import click


@click.command(hidden=True)
def backup() -> None:
    raise click.ClickException("This command is not built yet.")
