"""The commands that run the service or reach it: serve, open, refresh, worker and mcp."""

import errno
import logging
import os
import signal
import socket
from importlib.util import find_spec
from typing import Any
from wsgiref.types import WSGIApplication

import click
import waitress

from recommender.errors import BibscoutError
from server.cli.links import (
    address_of,
    is_listening,
    open_at_terminal,
    remember_address,
    service_address,
)
from server.cli.options import (
    LIBRARY_PATH,
    expand_wildcards,
    open_instance,
    recency_option,
    semantic_option,
)
from server.cli.output import summary
from server.cli.reading import check_libraries, follow_libraries
from server.data_folder import missing_extra
from server.errors import StorageError
from server.instance import Instance
from server.jobs import EDITIONS, JOBS, SOURCES, start_scheduler
from server.services.libraries import all_libraries, overview
from server.services.links import Links
from server.services.sources import register_sources, source_names
from server.services.tokens import operator_token
from server.settings import load_settings
from server.web.app import create_app

_THREADS = 8


@click.command()
@click.argument(
    "libraries", metavar="[LIBRARY]...", nargs=-1, type=LIBRARY_PATH, callback=expand_wildcards
)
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
    _run_server(app, listener)
    scheduler.shutdown(wait=False)
    # Python would wait for a download to end. Every write is a transaction, so none has to.
    os._exit(0)


def _bind(host: str, port: int) -> socket.socket:
    """Open the port. This comes first, so that a second start fails before it changes anything."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        # Windows refuses a port that another program holds exclusively as "access denied".
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            raise BibscoutError(
                f"Port {port} on {host} is in use or reserved",
                "if bibscout is already running, use “bibscout open”, and otherwise choose another "
                "--port",
            ) from None
        raise BibscoutError(
            f"bibscout cannot listen on {host}:{port}",
            "give --host a name or an address of this machine",
        ) from None


def _run_server(app: WSGIApplication, listener: socket.socket) -> None:
    """Serves requests until Ctrl+C."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no fault
    server = waitress.create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        clear_untrusted_proxy_headers=False,  # the application decides what they are worth
    )
    server.run()


@click.command("open")
def open_() -> None:
    """Print the owner link of each library, and open the newest."""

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


@click.command()
def refresh() -> None:
    """Do what is due, once. For cron.

    It refreshes sources, changed files and Zotero, and sends editions.
    """

    instance = open_instance()
    results: dict[object, Any] = {job: job.run(instance) for job in JOBS if job.in_refresh}
    if not results[EDITIONS]:
        click.echo("No edition is due.", err=True)
    if failed := results[SOURCES]:
        raise BibscoutError(
            f"{', '.join(failed)} could not be refreshed, for the cause given above",
            "the stored papers are kept, so run this again later",
        )


@click.command()
def worker() -> None:
    """Run the scheduled jobs of web processes that share PostgreSQL."""

    settings = load_settings()
    if not settings.database_url:
        raise BibscoutError(
            "A worker needs PostgreSQL",
            "set BIBSCOUT_DATABASE_URL, or use “bibscout serve”, which runs the jobs itself",
        )
    instance = Instance(settings)
    try:
        from server.worker import work
    except ModuleNotFoundError:
        raise missing_extra() from None
    if not source_names(instance):
        register_sources(instance, [])
    # Python would wait for a download to end. Every write is a transaction, so none has to.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    work(instance)


@click.command()
@click.option("--library", "library_id", metavar="ID", help="By default, the last that changed.")
def mcp(library_id: str | None) -> None:
    """Let an assistant search, save and cite papers.

    It speaks the Model Context Protocol on stdio, and needs the mcp extra.
    """
    if not find_spec("mcp"):
        raise BibscoutError(
            "The MCP SDK is not installed",
            'run pip install ".[mcp]" to install bibscout again with that extra',
        )
    from server.mcp import create_server

    create_server(open_instance(), library_id).run("stdio")
