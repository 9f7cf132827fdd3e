"""bibscout serve"""

import os
import socket

import click

from recommender.errors import BibscoutError
from server.cli.links import address_of, open_at_terminal, remember_address
from server.cli.options import LIBRARY_PATH, recency_option, semantic_option
from server.cli.output import summary
from server.cli.reading import check_libraries, follow_libraries
from server.errors import StorageError
from server.services.delivery.links import Links


@click.command()
@click.argument("libraries", metavar="[LIBRARY]...", nargs=-1, type=LIBRARY_PATH)
@click.option("--host", help="Listen here.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8417]")
@click.option(
    "--catalog",
    "sources",
    metavar="SOURCE",
    multiple=True,
    help="Add to the stored sources: icml-2026, a file, a folder or a URL. May be repeated.",
)
@semantic_option
@recency_option
def serve(libraries: tuple[str, ...], sources: tuple[str, ...], **flags: object) -> None:
    """Run the web service. The LIBRARY files make one library, read again when they change.

    “zotero:” or “zotero:COLLECTION” follows the Zotero desktop application instead.
    """
    from server.instance import Instance
    from server.jobs.scheduler import start_scheduler
    from server.services.catalog.sources import register_sources
    from server.services.libraries import overview
    from server.services.tokens import operator_token
    from server.settings import load_settings
    from server.web.app import create_app
    from server.web.serving import run_server

    settings = load_settings(**flags)
    listener = _bind(settings.host, settings.port)
    address = address_of(settings.host, listener.getsockname()[1])
    link = settings.public_url or address
    instance = Instance(settings)
    if libraries and sources:
        check_libraries(instance, libraries)
    try:
        register_sources(instance, sources)
        if libraries:
            library_id = follow_libraries(instance, libraries)
            click.echo(summary(overview(instance, library_id).report), err=True)
            link = Links(link).owner(operator_token(instance, library_id))
    except StorageError as error:
        click.echo(f"{error} Until then, bibscout serves what is already stored.", err=True)
    instance.follow_catalog()

    app = create_app(instance)
    remember_address(settings.data_dir, address)
    click.echo(f"bibscout is running at {address} (Ctrl+C stops it).", err=True)
    click.echo(link)
    scheduler = start_scheduler(instance)
    if libraries:
        open_at_terminal(link)
    run_server(app, listener)
    scheduler.shutdown(wait=False)
    # Python would wait for a download to end. Every write is a transaction, so none has to.
    os._exit(0)


def _bind(host: str, port: int) -> socket.socket:
    """Open the port. This comes first, so that a second start fails before it changes anything."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise BibscoutError(
            f"bibscout cannot listen on {host}:{port} ({cause})",
            "if it is already running, use “bibscout open”, and otherwise choose another --port "
            "or --host",
        ) from None
