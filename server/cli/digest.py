"""bibscout digest"""

import hashlib
import sys
from datetime import UTC, datetime
from pathlib import Path

import click

from feeds.editions import FIRST_EDITION_SIZE
from recommender.errors import BibscoutError
from recommender.export.choices import parse_top
from recommender.identifiers import web_address
from server.cli.options import catalog_option, libraries_argument, recency_option, semantic_option
from server.cli.ranking import (
    filter_options,
    format_option,
    hits_format,
    interest_option,
    less_option,
    more_option,
    output_option,
    rank_library,
    refuse_to_overwrite,
    write_hits,
)
from server.instance import Instance
from server.services.digests import DigestFolder, DigestRecipient, digest_recipients, open_folder
from server.services.refreshing import refresh_due_sources, stored_sources
from server.services.sources import register_sources
from server.settings import Settings, load_settings


def _edition_size(text: str) -> int:
    return parse_top(text) or sys.maxsize


def _site_url(text: str) -> str:
    if text and not web_address(text):
        raise ValueError("it must start with http:// or https://")
    return web_address(text).rstrip("/")


@click.command()
@libraries_argument
@click.option(
    "--site", metavar="DIR", type=click.Path(file_okay=False, path_type=Path),
    help="Keep a feed, a page, picks.bib and the record of what was sent in this folder.",
)  # fmt: skip
@click.option("--site-url", metavar="URL", type=_site_url, help="Where that folder is published.")
@click.option(
    "--notify", "addresses", metavar="URL", multiple=True, envvar="BIBSCOUT_NOTIFY",
    show_envvar=True, help="Send to this Apprise address, such as mailtos://…. May be repeated.",
)  # fmt: skip
@click.option(
    "--name-library", is_flag=True, help="Let reasons name your entries, authors and interests."
)
@catalog_option
@interest_option
@more_option
@less_option
@filter_options
@semantic_option
@recency_option
@click.option(
    "--top", metavar="N|all", type=_edition_size, help="How many papers.  [default: 20, then 5]"
)
@format_option
@output_option
def digest(
    libraries: tuple[str, ...],
    site: Path | None,
    site_url: str | None,
    addresses: tuple[str, ...],
    name_library: bool,
    sources: tuple[str, ...],
    interest: str | None,
    more: tuple[str, ...],
    less: tuple[str, ...],
    semantic: bool | None,
    recency: bool | None,
    top: int | None,
    format_: str | None,
    output: Path | None,
    **typed_filters: tuple[str, ...],
) -> None:
    """Send the next papers to a static site, by e-mail or to a chat."""
    settings = load_settings(semantic=semantic, recency=recency)
    hits_format(format_, output)
    refuse_to_overwrite(output, list(map(Path, [*libraries, *sources])))
    given = digest_recipients(addresses, offline=settings.offline)
    path = site or settings.data_dir / "digests" / _folder_name(libraries, interest, typed_filters)
    if not sources:
        _refresh_sources(settings)

    with open_folder(path, is_site=bool(site)) as folder:
        history, recipients = folder.history, folder.identify(given)
        library, ranking = rank_library(
            settings,
            libraries,
            sources,
            interest,
            typed_filters,
            more=more,
            less=less,
            skips_failed=True,
        )
        size = max(settings.edition_size, 0 if history.hits else FIRST_EDITION_SIZE)
        edition = history.add_edition(ranking, top or size, datetime.now(UTC), recipients)
        history.url = site_url or history.url
        if not name_library:
            history.hide_library()

        # Before the edition is saved, so that it is not lost if the output cannot be written.
        if format_ or output or not (site or recipients):
            write_hits(edition.hits, library.citation_keys, format_, output)
        folder.save_history()
        if site:
            folder.save_site(library.citation_keys)
        if edition.notice:
            message = f"{edition.notice.title}, so there is no new edition. {edition.notice.text}"
        else:
            message = f"Papers in the new edition: {len(edition.hits):,}."
        click.echo(message, err=True)
        _send_pending(folder, recipients)


def _refresh_sources(settings: Settings) -> None:
    """Fetch what is due, since no service may be running to do it."""
    instance = Instance(settings)
    try:
        if stored_sources(instance):
            register_sources(instance, [])  # as at a start: files and failed sources are due
            refresh_due_sources(instance)
    finally:
        instance.database.close()


def _folder_name(
    libraries: tuple[str, ...], interest: str | None, filters: dict[str, tuple[str, ...]]
) -> str:
    """Each library and selection has a history of its own, as each list has."""
    names = sorted(str(Path(name).resolve()) if Path(name).exists() else name for name in libraries)
    chosen = sorted((name, lines) for name, lines in filters.items() if lines)
    return hashlib.sha256(repr((names, interest, chosen)).encode()).hexdigest()[:16]


def _send_pending(folder: DigestFolder, recipients: dict[str, DigestRecipient]) -> None:
    has_failed = False
    for recipient_id, recipient in recipients.items():
        try:
            if folder.send_pending(recipient_id, recipient.notifier):
                click.echo(f"Sent to {recipient.label}.", err=True)
        except BibscoutError as error:
            click.echo(f"Not sent to {recipient.label}. {error}", err=True)
            has_failed = True
    if has_failed:
        raise BibscoutError(
            "Not every message was sent", "the next run sends those, also to a corrected address"
        )
