"""bibscout restore"""

import click


@click.command(hidden=True)
def restore() -> None:
    raise click.ClickException("This command is not built yet.")
