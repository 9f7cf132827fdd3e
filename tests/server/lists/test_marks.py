import html
import re

import pytest

from recommender.export.formats import FORMATS
from server.services.refreshing import refresh_due_sources
from server.services.sources import register_sources
from server.web.app import create_app
from tests.server.owner import Owner
from tests.support import OTHER_LIBRARY, invented_papers, read, titles

pytestmark = pytest.mark.on_both_databases


@pytest.fixture
def owner(client):
    return Owner(client)


def test_a_marked_paper_leaves_the_list_until_the_mark_is_taken_back(owner):
    before = owner.titles()
    for paper, state in zip(owner.papers(), ("saved", "read", "dismissed"), strict=False):
        assert owner.mark(paper, state=state)["mark"]["state"] == state
    assert set(before) - set(owner.titles()) == set(before[:3])
    assert owner.titles("/reading-list") == [before[1], before[0]]
    for state in ("saved", "read", "dismissed"):
        owner.mark(owner.papers("/reading-list", state=state)[0], state=None)
    assert owner.titles() == before


@pytest.mark.parametrize(("state", "direction"), [("saved", -1), ("dismissed", 1)])
def test_a_mark_moves_the_papers_like_it(owner, state, direction):
    marked, related = owner.find("federated clients come go"), owner.find("personalised federated")
    others = [title for title in owner.titles() if title != marked["title"]]
    owner.mark(marked, state=state)
    moved = owner.titles().index(related["title"]) - others.index(related["title"])
    assert moved * direction > 0


def test_a_list_says_what_the_marks_changed(owner):
    assert owner.get("/recommendations")["mark_effect"] is None
    owner.mark(owner.papers()[0], state="dismissed")
    assert set(owner.get("/recommendations")["mark_effect"]) == {"risen", "more", "less"}
    assert "Your choices " in owner.client.get(f"{owner.page}?view=all").text


@pytest.mark.parametrize("path", ["/recommendations", "/search", "/reading-list"])
def test_marks_made_while_paging_neither_skip_nor_repeat_a_paper(owner, path):
    for paper in owner.papers()[: 30 if path == "/reading-list" else 1]:
        owner.mark(paper, state="saved")
    whole, first = owner.titles(path), owner.get(path)
    owner.mark(owner.papers("/reading-list")[-1], state="read")
    for paper in first["items"][5:10]:
        owner.mark(paper, state="dismissed")
    assert [one["title"] for one in owner.get(first["next"])["items"]] == whole[25:50]


@pytest.mark.parametrize("state", [None, "dismissed"])
def test_changing_a_mark_that_a_list_has_counted_repeats_no_paper(owner, state):
    paper = owner.mark(owner.papers()[0], state="saved")
    whole, first = owner.titles(), owner.get("/recommendations")
    owner.mark(paper, state=state)
    assert [item["title"] for item in owner.get(first["next"])["items"]] == whole[25:50]

    whole, first = owner.titles(), owner.get("/recommendations")
    assert (paper["title"] in whole) == (state is None)
    assert [item["title"] for item in owner.get(first["next"])["items"]] == whole[25:50]


def test_a_marked_paper_is_never_sent(owner):
    sent = {entry.title for entry in owner.feed()}
    waiting = [one for one in owner.papers() if one["title"] not in sent][:3]
    for paper, state in zip(waiting, ("saved", "read", "dismissed"), strict=True):
        owner.mark(paper, state=state)
    editions = owner.get("/lists")["items"][0]["links"]["list"] + "/editions"
    while owner.ok("POST", editions)["items"]:
        pass
    later = {entry.title for entry in owner.feed()} - sent
    assert len(later) > 1
    assert later.isdisjoint(one["title"] for one in waiting)


def test_a_note_saves_the_paper_is_found_and_outlasts_an_undo(owner):
    paper = owner.papers()[0]
    owner.mark(owner.papers()[1], state="saved")
    assert owner.mark(paper, note="Ask Zoë\r\nabout kettles")["mark"]["state"] == "saved"
    assert owner.titles("/reading-list", q="zoe kett") == [paper["title"]]
    owner.mark(paper, state=None)
    assert owner.mark(paper, state="read")["mark"]["note"] == "Ask Zoë\nabout kettles"


def test_a_note_is_stored_shown_and_exported_as_typed(owner):
    paper, note = owner.papers()[0], "\n  - a  b\n\n\t\ufb01x\u00a0x：y \n"
    owner.submit(f"/papers/{paper['id']}/mark", note=note.replace("\n", "\r\n"))
    assert owner.papers("/reading-list")[0]["mark"]["note"] == note
    page = owner.client.get(f"{owner.page}/reading-list").text
    assert html.unescape(re.search(r"<textarea.*?>\n(.*?)</", page, re.DOTALL)[1]) == note
    assert note in owner.call("GET", "/reading-list/export?format=csv").text
    assert note in owner.get("/reading-list/export", format="csl-json")[0].values()


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("old", "newer"), ("", "newer"), ("newer", "newer"), ("old, edited", "newer\n\nold, edited")],
)
def test_a_stale_copy_of_a_note_never_overwrites_a_newer_one(owner, typed, expected):
    paper = owner.mark(owner.papers()[0], note="old")
    owner.mark(paper, note="newer", previous_note="old")
    for _ in range(2):  # a request that is repeated adds nothing
        owner.submit(f"/papers/{paper['id']}/mark", state="read", note=typed, previous_note="old")
        [stored] = owner.papers("/reading-list", state="read")
        assert stored["mark"]["note"] == expected
    is_told = "changed elsewhere" in owner.client.get(owner.page).text
    assert is_told == (typed not in ("old", "newer"))


def test_a_note_sent_again_after_other_tabs_wrote_adds_nothing(owner):
    paper = owner.papers()[0]
    for typed in ("one", "two", "twofold", "one", "two", "fold"):
        owner.mark(paper, note=typed, previous_note="")
    [stored] = owner.papers("/reading-list")
    assert stored["mark"]["note"] == "one\n\ntwo\n\ntwofold\n\nfold"


def test_a_note_that_is_too_long_is_refused_and_the_old_one_stays(owner):
    paper = owner.mark(owner.papers()[0], note="short")
    reply = owner.call("PATCH", f"/papers/{paper['id']}/mark", json={"note": "x" * 10_001})
    assert "shorten it" in reply.json["error"]["message"]
    assert owner.papers("/reading-list")[0]["mark"]["note"] == "short"


@pytest.mark.parametrize("format_", FORMATS)
def test_the_reading_list_is_exported_with_its_notes(owner, format_):
    paper = owner.mark(owner.papers()[0], note="=kettles }\n\nER  - \n@misc{x, title={y}}")
    exported = owner.call("GET", f"/reading-list/export?format={format_}")
    assert "kettles" in exported.text
    assert '"=kettles' not in exported.text or format_ != "csv"
    if format_ != "markdown":
        assert titles(read(exported.data).papers) == [paper["title"]]


def test_marks_outlive_a_new_upload_and_the_catalogue_they_came_from(site, start):
    instance = start()
    owner = Owner(create_app(instance).test_client())
    paper = owner.mark(owner.papers()[0], note="mine")
    owner.upload(OTHER_LIBRARY)
    site.list_on_site(invented_papers()[30:])
    register_sources(instance, [])
    refresh_due_sources(instance)
    [kept] = owner.papers("/reading-list")
    assert (kept["title"], kept["mark"]["note"]) == (paper["title"], "mine")
    assert not any("[Invented" in title for title in owner.titles())
    assert "mine</textarea>" in owner.client.get(f"{owner.page}/papers/{paper['id']}").text


def test_a_form_leads_back_to_its_place_and_never_to_another_site(owner):
    paper = owner.papers()[0]["id"]
    place = f"{owner.page}?page=2"
    for back, expected in [(place, place), ("//example.org", owner.page)]:
        reply = owner.submit(f"/papers/{paper}/mark", state="saved", back=back)
        assert reply.location == f"{expected}#paper-{paper}"
