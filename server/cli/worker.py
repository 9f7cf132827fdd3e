"""bibscout worker"""

import signal

import click

from recommender.errors import BibscoutError


@click.command()
def worker() -> None:
    """Run the scheduled jobs of web processes that share PostgreSQL."""
    from server.instance import Instance
    from server.runtime.data_folder import missing_extra
    from server.services.catalog.sources import register_sources, source_names
    from server.settings import load_settings

    settings = load_settings()
    if not settings.database_url:
        raise BibscoutError(
            "A worker needs PostgreSQL",
            "set BIBSCOUT_DATABASE_URL, or use “bibscout serve”, which runs the jobs itself",
        )
    instance = Instance(settings)
    try:
        from server.jobs.worker import work
    except ModuleNotFoundError:
        raise missing_extra() from None
    if not source_names(instance):
        register_sources(instance, [])
    # Python would wait for a download to end. Every write is a transaction, so none has to.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    work(instance)
