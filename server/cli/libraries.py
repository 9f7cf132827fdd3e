"""bibscout libraries"""

import click

from server.cli.links import service_address
from server.cli.options import open_instance
from server.cli.output import as_table, emit
from server.services.libraries import all_libraries, delete_library, overview
from server.services.links import Links
from server.services.lists import get_list
from server.services.recipients import add_recipients
from server.services.tokens import Revoked, reissue_token, revoke_access

_id_argument = click.argument("library_id", metavar="ID")


@click.group()
def libraries() -> None:
    """Manage the service's libraries and their owner links."""


@libraries.command("list")
def list_() -> None:
    """Show each library's id, size and last change, the latest first."""
    instance = open_instance()
    rows = [
        (
            library.id,
            f"{overview(instance, library.id).report['entries']:,}",
            f"{library.created_at.astimezone():%Y-%m-%d %H:%M}",
            f"{library.updated_at.astimezone():%Y-%m-%d %H:%M}",
            library.name,
        )
        for library in all_libraries(instance)
    ]
    if rows:
        emit(as_table(("Id", "Entries", "Made", "Updated", "Name"), rows, for_terminal=True))
    else:
        click.echo("There is no library yet; upload one on the start page.", err=True)


@libraries.command()
@_id_argument
@click.option(
    "--revoke",
    is_flag=True,
    help="Also end every earlier link, share, calendar and feed address, recipient and Zotero key.",
)
def reissue(library_id: str, revoke: bool) -> None:
    """Print a new owner link."""
    instance = open_instance()
    if revoke:
        click.echo(_describe(revoke_access(instance, library_id)), err=True)
    token = reissue_token(instance, library_id)
    click.echo(Links(service_address(instance.settings)).owner(token))


def _describe(revoked: Revoked) -> str:
    return (
        "Every earlier owner link has ended, also in browsers and the plugin. So have these:\n"
        f"  Shared links: {revoked.shares}\n"
        f"  Calendar addresses: {revoked.calendars}\n"
        f"  Feed addresses: {revoked.feeds}\n"
        f"  Recipients of mail and chat: {revoked.recipients}\n"
        f"  Zotero keys: {revoked.zotero_keys}\n"
        "Open the new link to subscribe, share and connect again."
    )


@libraries.command()
@_id_argument
@click.option("--list", "list_id", metavar="ID", help="By default, the main list.")
def notify(library_id: str, list_id: str | None) -> None:
    """Send a list's new editions to an Apprise address, which is asked for."""
    instance = open_instance()
    stored = get_list(instance, library_id, list_id).stored
    address = click.prompt("Apprise address", hide_input=True, err=True)
    added = add_recipients(instance, stored.id, address, is_operator=True)
    labels = ", ".join(recipient.label for recipient in added)
    click.echo(f"“{stored.options.name}” is now sent to {labels}.")


@libraries.command()
@_id_argument
@click.confirmation_option("--yes", prompt="Delete it with its marks, notes and feeds, for good?")
def delete(library_id: str) -> None:
    """Delete a library and all that belongs to it."""
    delete_library(open_instance(), library_id)
    click.echo(f"Deleted {library_id}.")
