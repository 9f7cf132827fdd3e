from unittest import mock

from seeds.sources import Fetcher
from server.services.refreshing import load_source
from server.settings import Settings


def fetch(name):
    """Return the results by part, and the causes of the parts that failed."""
    report = Fetcher(Settings().base_urls, offline=True).fetch(str(name))
    return report.results, [error.cause for error in report.errors]


def load_without_pauses(name, instance):
    with mock.patch("seeds.download.time.sleep"):
        load_source(instance, name)
