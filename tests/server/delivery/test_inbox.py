"""New: what a list has sent, and its owner has not dealt with."""

import pytest

from recommender.export.entries import NotedPaper
from recommender.export.formats import export
from server.services import inbox
from server.services.libraries import all_libraries
from server.services.lists import get_list
from server.services.paging import Paging
from server.services.recommendations import recommendations
from server.services.refreshing import refresh_due_sources
from server.services.sources import register_sources
from server.web.app import create_app
from tests.support import WIDE_LIBRARY, invented_papers


def post(owner, action, papers):
    ids = [paper["id"] for paper in papers]
    return owner.ok("POST", f"{owner.list}/inbox/{action}", json={"papers": ids})["papers"]


@pytest.mark.on_both_databases
def test_done_clears_papers_teaches_nothing_and_can_be_undone(owner):
    ranking, first = owner.papers(), owner.papers(f"{owner.list}/inbox")
    assert owner.new() == owner.good()[:20] == owner.sent()
    unsent = ranking[20]

    cleared = post(owner, "done", [*first[1:], unsent, {"id": "none"}])
    assert cleared == [paper["id"] for paper in first[1:]]
    assert post(owner, "done", first[1:]) == []
    assert owner.new() == [first[0]["title"]]
    assert owner.papers() == ranking
    assert len(owner.sent()) == 20

    assert post(owner, "undo", first) == cleared
    assert owner.papers(f"{owner.list}/inbox") == first


def test_a_paper_leaves_when_it_is_marked_or_joins_the_library(owner):
    saved, dismissed, added, *rest = owner.papers(f"{owner.list}/inbox")
    owner.mark(saved, state="saved")
    owner.mark(dismissed, state="dismissed")
    entry = f"@misc{{a, title={{{added['title']}}}, author={{{' and '.join(added['authors'])}}}}}"
    owner.upload(WIDE_LIBRARY + entry.encode())
    assert owner.new() == [paper["title"] for paper in rest]
    owner.mark(dismissed, state=None)
    assert owner.new()[0] == dismissed["title"]


def test_marking_the_first_page_makes_the_second_skip_nothing(owner):
    order, page = owner.new(), owner.get(f"{owner.list}/inbox", per_page=3)
    for paper in page["items"]:
        owner.mark(paper, state="saved")
    assert [paper["title"] for paper in owner.get(page["next"])["items"]] == order[3:6]


def test_each_day_adds_its_papers_on_top_until_the_good_matches_end(owner, instance, clock):
    good = owner.good()
    for _ in range(2):
        clock.advance(days=1)
        owner.new()  # with no scheduler, as just after a laptop wakes
    assert owner.new() == owner.sent() == good[22:24] + good[20:22] + good[:20]

    [library] = all_libraries(instance)
    stored = get_list(instance, library.id).stored
    found = inbox.get_inbox(instance, recommendations(instance, library, stored), stored, Paging())
    ages = [((found.today - day.date).days, len(day.cards)) for day in found.days]
    assert ages == [(0, 2), (1, 2), (2, 20)]
    assert (found.waiting, found.notice) == (len(good) - 24, None)
    assert found.next_at > clock()

    owner.edit(edition_size=100)
    owner.send_more()
    end = owner.get(f"{owner.list}/inbox")
    assert (end["total"], end["waiting"]) == (len(good), 0)
    assert "good matches" in end["quiet"]["text"]


def test_a_paper_that_has_just_arrived_comes_before_the_backlog(
    subscribe, owner, site, start, clock, tmp_path, monkeypatch
):
    title = owner.good()[23]
    [late] = [paper for paper in invented_papers() if paper.title == title]
    monkeypatch.setenv("BIBSCOUT_DATA_DIR", str(tmp_path / "second"))
    site.list_on_site([paper for paper in invented_papers() if paper.title != title])
    instance = start()
    register_sources(instance, [])
    refresh_due_sources(instance)
    owner = subscribe(client=create_app(instance).test_client())

    clock.advance(days=1)
    (tmp_path / "late.json").write_bytes(export([NotedPaper(late)], "csl-json"))
    register_sources(instance, [str(tmp_path / "late.json")])
    refresh_due_sources(instance)
    first, second, *_ = papers = owner.papers(f"{owner.list}/inbox")
    assert [paper["title"] for paper in papers if paper["just_arrived"]] == [title]
    assert first["title"] == owner.sent()[0] == title
    assert first["rank"] > second["rank"]

    [library] = all_libraries(instance)
    by_arrival = inbox.by_arrival(recommendations(instance, library), Paging(size=100))
    others = [other for other in owner.good() if other != title]
    assert [card.paper.title for card in by_arrival.cards[: by_arrival.cutoff]] == [title, *others]


@pytest.mark.parametrize("body", [{}, {"papers": "one"}, {"papers": [1]}])
def test_done_refuses_anything_but_a_list_of_ids(owner, body):
    assert owner.call("POST", f"{owner.list}/inbox/done", json=body).status_code in (400, 422)


def test_another_library_cannot_read_or_clear_it(owner, subscribe):
    other = subscribe()
    assert other.call("GET", f"{owner.list}/inbox").status_code == 404
    assert other.call("POST", f"{owner.list}/inbox/done", json={"papers": []}).status_code == 404
