"""The `bibscout` command. A command's module is imported when it runs, so help is quick."""

import io
import logging
import os
import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

# Each command's place in this package, and its line in the help.
_COMMANDS = {
    "serve": ("service:serve", "Run the web service."),
    "rank": ("rank:rank", "Print the papers that best fit a library."),
    "digest": ("digest:digest", "Send the next papers to a static site, by e-mail or to a chat."),
    "plan": ("plan:plan", "Print the posters and talks to see at a conference."),
    "related": ("writing:related", "Print papers that a draft may have missed."),
    "published": ("writing:published", "Find published versions of preprints; update a .bib."),
    "interests": ("interests:interests", "List a library's interests."),
    "inspect": ("inspect:inspect", "Say what is read, merged, repaired and skipped in a library."),
    "open": ("service:open_", "Print the owner link of each library, and open the newest."),
    "autostart": ("autostart:autostart", "Start the service at login."),
    "sources": ("sources:sources", "List, add and remove the service's sources of papers."),
    "libraries": ("libraries:libraries", "Manage the service's libraries and their owner links."),
    "refresh": ("service:refresh", "Do what is due, once. For cron."),
    "worker": ("service:worker", "Run the scheduled jobs of web processes that share PostgreSQL."),
    "backup": ("backup:backup", "Write all that is stored to one zip file."),
    "restore": ("backup:restore", "Bring back a backup, into SQLite or PostgreSQL."),
    "mcp": ("service:mcp", "Let an assistant search, save and cite papers."),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        place, _ = _COMMANDS[cmd_name]
        command: click.Command = pkgutil.resolve_name(f"{__name__}.{place}")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])

    def main(self, args: Sequence[str] | None = None, *others: Any, **options: Any) -> Any:
        # Ranking is sparse, so OpenBLAS's other threads only spin. NumPy reads this on import.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # Windows gives a pipe its old code page
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        # Left to read them itself, Click on Windows expands $ and [ ] even in quoted arguments.
        arguments = [_with_home(one) for one in (sys.argv[1:] if args is None else args)]
        return super().main(arguments, *others, **options)

    def invoke(self, ctx: click.Context) -> Any:
        from recommender.errors import BibscoutError  # its package imports scikit-learn

        try:
            return super().invoke(ctx)
        except BibscoutError as error:
            raise click.ClickException(str(error)) from None


def _with_home(argument: str) -> str:
    """Windows' shells leave a leading ~ to the program."""
    return f"{Path.home()}{argument[1:]}" if argument.startswith(("~/", "~\\")) else argument


@click.group("bibscout", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bibscout")
def main() -> None:
    """Rank a conference's papers against your Zotero or BibTeX library."""
    logging.basicConfig(format="%(message)s", stream=sys.stderr)
    for package in ("seeds", "server", "recommender"):
        logging.getLogger(package).setLevel(logging.INFO)
