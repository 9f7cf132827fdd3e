"""bibscout sources"""

import contextlib
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recommender.errors import BibscoutError
from server.cli.options import open_instance
from server.cli.output import as_table, emit

if TYPE_CHECKING:
    from server.store.sources import StoredSource

_sources_argument = click.argument("given", metavar="SOURCE...", nargs=-1, required=True)


class _SourcesGroup(click.Group):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from seeds.sources import SOURCES  # slow to import, so only for --help

        with formatter.section("A SOURCE is one of"):
            formatter.write_dl([(source.syntax, source.description) for source in SOURCES])


@click.group(cls=_SourcesGroup)
def sources() -> None:
    """List, add and remove the sources of the service's catalogue."""


@sources.command("list")
def list_() -> None:
    """Show each source's papers, last success and last error."""
    from server.services.refreshing import stored_sources

    stored = stored_sources(open_instance())
    if not stored:
        click.echo("There are no sources; add one with “bibscout sources add icml-2026”.", err=True)
        return
    headings = ("Papers", "Last success", "Next fetch", "Source")
    emit(as_table(headings, map(_row, stored), for_terminal=True))


@sources.command()
@_sources_argument
@click.option(
    "--accept-shorter", is_flag=True, help="Take the reply even if it has far fewer papers."
)
def add(given: tuple[str, ...], accept_shorter: bool) -> None:
    """Fetch sources now, and keep them fresh. Also refreshes one that is already stored."""
    from seeds.sources import canonical_name
    from server.services.refreshing import load_source, stored_sources

    names = dict.fromkeys(map(canonical_name, given))
    instance = open_instance()
    failed = []
    for name in names:
        report = load_source(instance, name, accept_shorter=accept_shorter)
        source = next((row for row in stored_sources(instance) if row.name == name), None)
        if source is None and report.results:
            failed.append(f"{name} was removed while it was loading; add it again.")
        elif source is None:
            failed.append(f"{report.cause}; it was not added, so check it or try again later.")
        elif report.results:
            click.echo(f"{name}: {source.papers:,} {'paper' if source.papers == 1 else 'papers'}.")
        else:
            failed.append(
                f"{name} was not refreshed, for the cause given above; its papers are kept."
            )
    if failed:
        raise BibscoutError("\n".join(failed))


@sources.command()
@_sources_argument
def remove(given: tuple[str, ...]) -> None:
    """Stop recommending the papers of sources. Marks and editions stay."""
    from server.services.refreshing import stored_sources
    from server.services.sources import remove_sources

    instance = open_instance()
    stored = [source.name for source in stored_sources(instance)]
    names = dict.fromkeys(_stored_name(text, stored) for text in given)
    remove_sources(instance, names)
    for name in names:
        click.echo(f"Removed {name}.")
    if len(names) == len(stored):
        click.echo(
            "No source is left, so invented samples stand in until you add one; "
            "“bibscout serve” would start with the default.",
            err=True,
        )


def _stored_name(text: str, stored: list[str]) -> str:
    """Find the stored name that `text` means. A file need not exist any more."""
    from seeds.sources import known_name

    if text in stored:  # even a name that would be refused today
        return text
    spellings = [known_name(text)]
    with contextlib.suppress(OSError, RuntimeError):
        spellings.append(str(Path(text).expanduser().resolve()))
    for spelling in spellings:
        if spelling in stored:
            return spelling
    raise BibscoutError(f"“{text}” is not a stored source", "“bibscout sources list” names them")


def _row(source: "StoredSource") -> tuple[str, ...]:
    about = source.name
    if source.last_error:
        label = "Error" if source.problem else "Last error, now over"
        about += f"\n{label}, {_time(source.last_error_at)}: {source.last_error}"
    return f"{source.papers:,}", _time(source.succeeded_at), _time(source.next_due_at), about


def _time(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else "never"
