"""bibscout open"""

import click

from server.cli.links import is_listening, open_at_terminal, service_address
from server.cli.options import open_instance
from server.services.delivery.links import Links


@click.command("open")
def open_() -> None:
    """Print the owner link of each library, and open the newest."""
    from server.services.libraries import all_libraries
    from server.services.tokens import operator_token

    instance = open_instance()
    address, links = service_address(instance.settings), []
    for library in all_libraries(instance):
        links.append(Links(address).owner(operator_token(instance, library.id)))
        click.echo(f"{links[-1]}  {library.name}")
    if not links:
        click.echo("There is no library yet; upload one on the start page.", err=True)
        click.echo(address)
    if instance.settings.public_url or is_listening(address):
        open_at_terminal(links[0] if links else address)
    else:
        click.echo("bibscout is not running; start it with “bibscout serve” first.", err=True)
