"""bibscout open"""

import click

from server.cli.links import address_of, is_listening, open_at_terminal, owner_link, past_addresses


@click.command("open")
def open_() -> None:
    """Print the owner link of each library, and open the newest."""
    from server.services.instance import Instance
    from server.services.libraries import all_libraries
    from server.services.tokens import operator_token
    from server.settings import load_settings

    settings = load_settings()
    instance = Instance(settings)
    addresses = past_addresses(settings.data_dir) or [address_of(settings.host, settings.port)]
    running = next(filter(is_listening, addresses), None)
    address = running or addresses[0]
    links = []
    for library in all_libraries(instance):
        links.append(owner_link(address, operator_token(instance, library.id)))
        click.echo(f"{links[-1]}  {library.name}")
    if not links:
        click.echo("There is no library yet; upload one on the start page.", err=True)
        click.echo(address)
    if running:
        open_at_terminal(links[0] if links else address)
    else:
        click.echo("bibscout is not running; start it with “bibscout serve” first.", err=True)
