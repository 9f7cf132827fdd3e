"""Unattended fetches of sites and feeds obey robots.txt."""

from datetime import timedelta

import pytest

from server.services import refreshing
from server.services import sources as service
from tests.arxiv_stand_in import reply
from tests.journal_stand_in import ISSN, feed_item, journal_feed
from tests.support import LIST_PATH, PMLR_PATH, invented_papers, paper

PAPERS = invented_papers()
ROBOTS = "/robots.txt"
NO_STATIC = b"User-agent: *\nDisallow: /static\n"


def fetch_on_schedule(instance, site):
    site.requests.clear()
    instance.now.set(refreshing.stored_sources(instance)[-1].next_due_at)
    refreshing.refresh_due_sources(instance)
    return service.source_statuses(instance)[-1]


def test_a_disallowed_list_is_kept_and_is_fetched_only_when_asked(instance, client, site):
    assert ROBOTS not in site.requests
    [before] = service.source_statuses(instance)
    site.files[ROBOTS] = NO_STATIC
    status = fetch_on_schedule(instance, site)
    assert (site.requests.count(ROBOTS), LIST_PATH in site.requests) == (1, False)
    assert (status.disallowed, status.papers) == (True, 60)
    assert status.succeeded_at == before.succeeded_at
    assert status.next_due_at > instance.now() + timedelta(hours=23)
    assert "robots.txt disallows unattended" in client.get("/sources").text

    site.list_on_site([*PAPERS, paper("Urns")])
    service.refresh_source(instance, status.id, is_operator=True)
    refreshing.refresh_due_sources(instance)
    assert service.source_statuses(instance)[0].papers == 61
    assert fetch_on_schedule(instance, site).disallowed
    assert LIST_PATH not in site.requests

    del site.files[ROBOTS]
    assert not fetch_on_schedule(instance, site).disallowed


def test_the_proceedings_stay_fresh_beside_a_disallowed_site(site, start):
    site.files[ROBOTS] = NO_STATIC
    site.list_on_site(PAPERS[:3])
    instance = start()
    refreshing.load_source(instance, "icml-2026")
    site.publish_in_pmlr(PAPERS[:5])
    status = fetch_on_schedule(instance, site)
    assert (status.disallowed, status.papers, status.problem) == (True, 5, "")


@pytest.mark.parametrize("status", [404, 503])
def test_the_retries_of_a_first_fetch_belong_to_the_request(site, start, status):
    site.files |= {ROBOTS: NO_STATIC, LIST_PATH: reply(status=status)}
    instance = start()
    service.register_sources(instance, [])
    for _ in range(12):
        assert not fetch_on_schedule(instance, site).loading
    site.list_on_site(PAPERS[:3])
    assert fetch_on_schedule(instance, site).papers == 3
    assert fetch_on_schedule(instance, site).disallowed


def test_a_part_that_fails_for_the_moment_is_retried_within_minutes(site, start, clock):
    site.files |= {ROBOTS: NO_STATIC, PMLR_PATH: reply(status=503)}
    site.list_on_site(PAPERS[:3])
    instance = start()
    service.register_sources(instance, [])
    assert fetch_on_schedule(instance, site).next_due_at < clock() + timedelta(minutes=2)
    site.publish_in_pmlr(PAPERS[:5])
    assert fetch_on_schedule(instance, site).papers == 5


def test_the_retries_of_a_refresh_end(instance, site):
    site.files |= {ROBOTS: NO_STATIC, LIST_PATH: reply(status=503)}
    service.refresh_source(instance, 1, is_operator=True)
    disallowed = [fetch_on_schedule(instance, site).disallowed for _ in range(12)]
    assert disallowed == [False] * 11 + [True]


@pytest.mark.parametrize(
    ("robots", "is_fetched"),
    [
        (b"\xef\xbb\xbfUser-agent: *\r\nDisallow: /*.xml$", False),
        (b"User-agent: *\nAllow: /\n\nUser-agent: BibScout\nDisallow: /", False),
        (b"User-agent: *\nDisallow: /\nAllow: /moved\nAllow: /feed.xml", True),
        (b"User-agent: other\nDisallow: /", True),
        (b"<html>Welcome</html>", True),
        (reply(status=403), True),
        (reply(status=429), False),
        (reply(status=503), False),
    ],
)
def test_the_rules_apply_to_a_feed_and_to_its_redirect(instance, site, robots, is_fetched):
    site.files["/moved"] = reply(status=302, Location="/feed.xml")
    site.files["/feed.xml"] = journal_feed([feed_item(1, PAPERS[0], "Tea. " * 100)])
    refreshing.load_source(instance, f"{site.url}/moved")
    site.files[ROBOTS] = robots
    assert fetch_on_schedule(instance, site).papers == 1
    assert ("/feed.xml" in site.requests) == is_fetched


def test_apis_are_not_asked_for_robots_txt(journals, start):
    instance = start()
    refreshing.load_source(instance, f"issn:{ISSN}")
    fetch_on_schedule(instance, journals)
    assert journals.asked("journals") == journals.requests != []
