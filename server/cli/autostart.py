"""bibscout autostart"""

import click


@click.command(hidden=True)
def autostart() -> None:
    raise click.ClickException("This command is not built yet.")
