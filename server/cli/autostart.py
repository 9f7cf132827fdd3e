"""bibscout autostart"""

import click

from server.autostart import LOG_NAME, this_system, turn_off, turn_on
from server.cli.links import address_of, is_listening
from server.settings import load_settings


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]))
def autostart(state: str) -> None:
    """Start the service at login.

    It keeps the BIBSCOUT_* settings that are set now.
    """

    system = this_system()
    if state == "off":
        turn_off(system)
        click.echo("bibscout does not start at login, and one that did is stopped.", err=True)
        return
    settings = load_settings()
    turn_on(system, settings)
    address = address_of(settings.host, settings.port)
    if is_listening(address):
        now = "That address is in use now, so nothing is started before the next one."
    elif system.start_now():
        now = "It is starting now; “bibscout open” opens your library."
    else:
        now = "Until the next one, run “bibscout serve”."
    click.echo(f"bibscout starts at each login, at {address}. {now}", err=True)
    click.echo(f"Its messages go to {settings.data_dir / LOG_NAME}.", err=True)
