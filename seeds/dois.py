"""The registered records of DOIs."""

from collections.abc import Callable, Iterator, Sequence

from recommender.paper import Paper
from seeds import crossref, europe_pmc
from seeds.download import SourceError
from seeds.protocol import FetchContext

Service = Callable[[list[str], FetchContext], Iterator[Paper]]

SERVICES: Sequence[Service] = (crossref.look_up, europe_pmc.look_up)


def look_up(
    dois: Sequence[str], context: FetchContext, services: Sequence[Service] = SERVICES
) -> tuple[dict[str, Paper], list[SourceError]]:
    """Return the known records by lower-case DOI, and the errors of the services that failed.

    A later service is asked only for the records or abstracts that are still missing.
    """
    found: dict[str, Paper] = {}
    errors = []
    for service in services:
        complete = {doi for doi, paper in found.items() if paper.abstract}
        try:
            for paper in service([doi for doi in dois if doi.lower() not in complete], context):
                doi = paper.doi.lower()
                found[doi] = found.get(doi, paper).filled_from(paper)
        except SourceError as error:
            errors.append(error)
    return found, errors
