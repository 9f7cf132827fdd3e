import re

import pytest

from recommender.export.entries import NotedPaper
from recommender.export.formats import export
from server.services.refreshing import refresh_due_sources
from server.services.sources import register_sources
from tests.server.owner import Owner
from tests.server.web.reading_pages import badged, link_on, press, text_of, titles_on
from tests.support import invented_papers, paper, read, titles


@pytest.fixture
def owner(client):
    owner = Owner(client)
    owner.list = "/lists/" + owner.get("/lists")["items"][0]["id"]
    owner.ok("PATCH", owner.list, json={"edition_size": 2, "schedule": "daily 07:00"})
    return owner


def look(owner, query=""):
    return owner.client.get(owner.page + query).text


def good_titles(owner):
    return [one["title"] for one in owner.papers() if one["strength"] != "weak"]


def test_done_ends_the_visit_teaches_nothing_and_can_be_undone(owner, client):
    ranking, first = owner.papers(), look(owner)
    assert titles_on(first) == good_titles(owner)[:20] == titles(owner.feed())

    end = press(client, first, "Done")
    assert titles_on(end) == []
    assert re.search("The next papers come to(day|morrow) at 07:00", text_of(end))
    assert owner.papers() == ranking
    assert badged(look(owner, "?view=all"), "Seen") == titles_on(first)

    assert "You cleared 20 papers" in text_of(press(client, first, "Done"))  # a second click
    assert titles_on(press(client, end, "Undo")) == titles_on(first)
    assert badged(look(owner, "?view=all"), "Seen") == []


def test_show_more_brings_one_batch_however_often_it_is_pressed(owner, client):
    end = press(client, look(owner), "Done")
    for _ in range(2):
        more = press(client, end, "Show more now")
        assert titles_on(more) == good_titles(owner)[20:22]
    assert len(titles_on(press(client, more, "Show more now"))) == 4


def test_a_tab_from_yesterday_clears_nothing_that_came_today(owner, client, clock):
    yesterday = look(owner)
    clock.advance(days=1)
    assert re.findall("<h2>(Today|Yesterday)</h2>", look(owner)) == ["Today", "Yesterday"]
    after = press(client, yesterday, "Done with all")
    assert titles_on(after) == good_titles(owner)[20:22]
    assert len(titles_on(press(client, after, "Undo"))) == 22


def test_day_after_day_no_paper_comes_twice_and_the_end_says_why(owner, client, clock):
    owner.ok("PATCH", owner.list, json={"edition_size": 5})
    shown = []
    for _ in range(10):
        page = look(owner)
        if titles_on(page):
            shown += titles_on(page)
            press(client, page, "Done")
        clock.advance(days=1)
    assert shown == good_titles(owner)
    assert f"All {len(shown)} good matches have been sent" in text_of(page)
    assert "Show more now" not in page


def test_done_with_one_page_leaves_the_next(owner, client):
    owner.ok("PATCH", owner.list, json={"edition_size": 7})
    page = press(client, look(owner), "Show more now")
    second = titles_on(client.get(link_on(page, "Next")).text)
    assert second
    assert titles_on(press(client, page, "Done with this page")) == second
    assert titles_on(press(client, page, "Done with all")) == []


def test_an_arrival_is_marked_and_leads_new_and_the_sort_by_arrival(
    owner, instance, clock, tmp_path
):
    model = next(one for one in invented_papers() if one.title == good_titles(owner)[5])
    late = paper("A Late Arrival", model.abstract, "Ada Late")
    (tmp_path / "late.json").write_bytes(export([NotedPaper(late)], "csl-json"))
    clock.advance(days=1)
    register_sources(instance, [str(tmp_path / "late.json")])
    refresh_due_sources(instance)
    instance.catalog.latest()

    assert badged(look(owner), "Just arrived") == titles_on(look(owner))[:1] == [late.title]
    ranked = look(owner, "?view=all")
    by_arrival = titles_on(owner.client.get(link_on(ranked, "Sort by arrival")).text)
    assert by_arrival[0] == late.title != titles_on(ranked)[0]
    exported = look(owner, f"{owner.list}/export?sort=arrival&top=25")
    assert titles(read(exported).papers) == by_arrival


def test_the_export_has_any_number_or_the_good_matches_or_what_is_new(owner, client):
    def exported(query):
        return titles(read(look(owner, f"{owner.list}/export?{query}")).papers)

    assert exported("top=7") == owner.titles()[:7]
    assert exported("top=7&only=good") == good_titles(owner)
    assert f"All {len(good_titles(owner))} good matches" in text_of(look(owner))
    more = press(client, press(client, look(owner), "Done"), "Show more now")
    assert exported("top=7&only=new") == titles_on(more)


def test_other_lists_say_how_many_papers_are_new(owner):
    made = owner.new_list(name="Graphs", require=["graph"])
    assert f"Graphs {len(owner.feed(made))} new" in text_of(look(owner))


def test_pages_use_no_word_of_the_code(owner, client):
    address = link_on(look(owner).partition("<article")[2], "")
    paths = ["", "?view=all", "/welcome", "/about", "/lists/new", "/reading-list", "/overview"]
    pages = [look(owner, path) for path in (*paths, "/search?q=zzz", f"{owner.list}/recipients")]
    pages += [client.get("/").text, client.get(address).text, press(client, pages[0], "Done")]
    for page in pages:
        own_text = text_of(re.sub(r"<(article|pre|title).*?</\1>", "", page, flags=re.DOTALL))
        assert not re.findall(r"(?i)\b(?:catalogue|profile|edition|slot|operator)s?\b", own_text)
