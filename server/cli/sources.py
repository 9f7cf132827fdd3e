"""bibscout sources"""

import contextlib
import shlex
from datetime import datetime
from pathlib import Path

import click

from recommender.errors import BibscoutError
from seeds.sources import SOURCES, known_name, source_for
from server.cli.options import open_instance
from server.cli.output import as_table, emit
from server.instance import Instance
from server.services.refreshing import load_source, stored_sources
from server.services.sources import SourceStatus, remove_sources, source_statuses

_sources_argument = click.argument("given", metavar="SOURCE...", nargs=-1, required=True)


class _SourcesGroup(click.Group):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("A SOURCE is one of"):
            formatter.write_dl([(source.syntax, source.description) for source in SOURCES])


@click.group(cls=_SourcesGroup)
def sources() -> None:
    """List, add and remove the sources of the service's catalogue."""


@sources.command("list")
def list_() -> None:
    """Show each source's papers, last success and last error."""
    if not (statuses := _statuses(open_instance())):
        click.echo("There are no sources; add one with “bibscout sources add icml-2026”.", err=True)
        return
    headings = ("Papers", "Last success", "Next fetch", "Source")
    rows = [_row(name, status) for name, status in statuses.items()]
    emit(as_table(headings, rows, for_terminal=True))


@sources.command()
@_sources_argument
@click.option(
    "--accept-shorter", is_flag=True, help="Take the reply at once, even if it has fewer papers."
)
def add(given: tuple[str, ...], accept_shorter: bool) -> None:
    """Fetch sources now, and keep them fresh. Also refreshes one that is already stored."""
    instance = open_instance()
    failed = []
    for name in dict.fromkeys(map(instance.fetcher.find_source, given)):
        report = load_source(instance, name, accept_shorter=accept_shorter)
        status = _statuses(instance).get(report.name)
        if status is None and report.results:
            failed.append(f"{name} was removed while it was loading; add it again.")
        elif status is None:
            failed.append(f"{report.cause}; it was not added, so check it or try again later.")
        elif report.results:
            papers = f"{status.papers:,} {'paper' if status.papers == 1 else 'papers'}"
            click.echo(f"{_shown(report.name, status)}: {papers}.")
            if status.disallowed:
                click.echo(_robots_note(status), err=True)
        else:
            failed.append(
                f"{_shown(name, status)} was not refreshed, for the cause given above; its papers "
                "are kept."
            )
    if failed:
        raise BibscoutError("\n".join(failed))


@sources.command()
@_sources_argument
def remove(given: tuple[str, ...]) -> None:
    """Stop recommending the papers of sources. What was saved or sent stays."""
    instance = open_instance()
    statuses = _statuses(instance)
    names = dict.fromkeys(_stored_name(text, statuses) for text in given)
    remove_sources(instance, names)
    for name in names:
        click.echo(f"Removed {_shown(name, statuses[name])}.")
    if len(names) == len(statuses):
        click.echo(
            "No source is left, so invented samples stand in until you add one; "
            "“bibscout serve” would start with the default.",
            err=True,
        )


def _statuses(instance: Instance) -> dict[str, SourceStatus]:
    """By stored name."""
    names = {source.id: source.name for source in stored_sources(instance)}
    return {names[status.id]: status for status in source_statuses(instance) if status.id in names}


def _shown(name: str, status: SourceStatus) -> str:
    """The operator sees a whole address or path."""
    return status.name if source_for(name).is_named else name


def _stored_name(text: str, statuses: dict[str, SourceStatus]) -> str:
    """Find the stored name that `text` means. A file need not exist any more."""
    if text in statuses:  # even a name that would be refused today
        return text
    spellings = [known_name(text)]
    with contextlib.suppress(OSError, RuntimeError):
        spellings.append(str(Path(text).expanduser().resolve()))
    spellings += [name for name, one in statuses.items() if one.name.lower() == text.lower()]
    for spelling in spellings:
        if spelling in statuses:
            return spelling
    raise BibscoutError(f"“{text}” is not a stored source", "“bibscout sources list” names them")


def _robots_note(status: SourceStatus) -> str:
    note = (
        "Its site's robots.txt disallows unattended downloads, so it is fetched only when you ask."
    )
    if status.alternative:
        note += f" For its papers, run: bibscout sources add {shlex.quote(status.alternative)}"
    return note


def _row(name: str, status: SourceStatus) -> tuple[str, ...]:
    lines = [_shown(name, status)]
    if status.disallowed:
        lines.append(_robots_note(status))
    if status.last_error:
        label = "Error" if status.problem else "Last error, now over"
        lines.append(f"{label}, {_time(status.last_error_at)}: {status.last_error}")
    times = _time(status.succeeded_at), _time(status.next_due_at)
    return f"{status.papers:,}", *times, "\n".join(lines)


def _time(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else "never"
