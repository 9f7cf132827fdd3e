"""bibscout refresh"""

import click

from recommender.errors import BibscoutError
from server.cli.options import open_instance


@click.command()
def refresh() -> None:
    """Do what is due, once: sources, changed files, Zotero and editions. For cron."""
    from server.services.editions import publish_due_editions
    from server.services.sources import refresh_due_sources
    from server.services.watching import reread_changed_files
    from server.services.zotero_sync import sync_due_accounts, sync_due_desktop

    instance = open_instance()
    failed = refresh_due_sources(instance)
    reread_changed_files(instance)
    sync_due_desktop(instance)
    sync_due_accounts(instance)
    instance.embed_new_papers()
    if not publish_due_editions(instance):
        click.echo("No edition is due.", err=True)
    if failed:
        raise BibscoutError(
            f"{', '.join(failed)} could not be refreshed, for the cause given above; "
            "the stored papers are kept, so run this again later."
        )
