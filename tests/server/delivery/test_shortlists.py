from unittest import mock

import pytest

from feeds.editions import RAN_DRY, choose_edition
from recommender.reading.library import File
from server.services.delivery import editions as service
from server.services.delivery import shortlists
from server.services.libraries import from_files, replace_library
from server.services.lists import interests, marks
from server.services.lists.recommendations import recommendations
from server.store.tables.lists import lists
from tests.server.delivery.test_editions import subscribe
from tests.server.kill_cases import make_due
from tests.server.runtime.test_catalog_cache import add_kettles
from tests.support import OTHER_LIBRARY, WIDE_LIBRARY


def publish_and_compare(instance, library, feed):
    """Returns whether the edition had to rank. It must equal one that did."""
    before = [item.content for item in feed()]
    make_due(instance, lists)
    with mock.patch.object(instance.rankings, "get", wraps=instance.rankings.get) as rank:
        assert service.publish_due_editions(instance) == 1
    with instance.database.read() as db:
        library = service.libraries.require_library(db, library.id)
    ranking = recommendations(instance, library).ranking
    expected = choose_edition(ranking, {hit.paper.id for hit in before}, 5)
    added = [item.content for item in feed()[: len(feed()) - len(before)]]
    assert added == (expected if isinstance(expected, list) else [expected])
    return rank.called


@pytest.mark.on_both_databases
def test_editions_rank_only_when_the_shortlist_is_used_up(instance, start, monkeypatch):
    monkeypatch.setattr(shortlists, "PAPERS_AHEAD", 7)
    library, feed = subscribe(instance)
    ranked = [publish_and_compare(each, library, feed) for each in (instance, start(), instance)]
    assert ranked == [True, False, True]


def test_a_dry_feed_needs_no_ranking_to_say_so(instance):
    library, feed = subscribe(instance)
    ranked = []
    while feed()[0].content != RAN_DRY:
        ranked.append(publish_and_compare(instance, library, feed))
    assert ranked[-1] is False


def test_every_change_is_in_the_next_edition(instance, site, monkeypatch):
    monkeypatch.setattr(service, "FIRST_EDITION_SIZE", 5)  # or the feed would run dry
    library, feed = subscribe(instance)
    largest = interests.interests_of(instance, library)[0].name
    more = from_files([File("a.bib", WIDE_LIBRARY), File("b.bib", OTHER_LIBRARY)])
    publish_and_compare(instance, library, feed)
    for change in (
        lambda: marks.change_mark(instance, library.id, feed()[0].content.paper.id, state="saved"),
        lambda: interests.change_interest(instance, library, largest, name="Mine"),
        lambda: replace_library(instance, library.id, more),
        lambda: add_kettles(instance, site),
    ):
        change()
        assert publish_and_compare(instance, library, feed)


def test_a_restarted_feed_gets_the_papers_that_the_shortlist_left_out(instance):
    library, feed = subscribe(instance)
    first = [item.content for item in feed()]
    publish_and_compare(instance, library, feed)
    with instance.database.write() as db:
        service.restart_feeds(db, library.id, service.now())
    service.publish_due_editions(instance)
    assert [item.content for item in feed()] == first
