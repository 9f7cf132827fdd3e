from datetime import timedelta

import pytest

from server.services.refreshing import load_source, stored_sources
from tests.arxiv_stand_in import with_etag
from tests.support import LIST_PATH, invented_papers, site_row

PAPERS = invented_papers()[:20]


def load(instance, site, repeated, **fields):
    """Returns the problem, and the time until the next fetch."""
    if repeated is not None:
        rows = [site_row(n, one, abstract="Tea.") for n, one in enumerate(PAPERS, start=1)]
        site.list_rows(rows + [row | {"id": row["id"] + 100} | fields for row in rows[:repeated]])
        site.files[LIST_PATH] = with_etag(site.files[LIST_PATH], [])
    load_source(instance, site.url + LIST_PATH)
    [source] = stored_sources(instance)
    return source.problem, source.next_due_at - source.succeeded_at


def test_many_repeated_rows_warn_and_are_fetched_sooner_until_the_list_is_whole(site, start):
    instance = start()
    problem, wait = load(instance, site, 11)
    assert "only 20 different titles in 31 rows" in problem
    assert wait == timedelta(hours=6)
    assert load(instance, site, None) == (problem, wait)
    assert load(instance, site, 0) == ("", timedelta(days=7))


@pytest.mark.parametrize(("repeated", "fields"), [(2, {}), (11, {"eventtype": "Oral"})])
def test_orals_and_a_few_second_showings_are_normal(site, start, repeated, fields):
    assert load(start(), site, repeated, **fields) == ("", timedelta(days=7))
