"""Typed interests, and the levels, names and lists that stay with an interest."""

import pytest

from server.web.app import create_app
from tests.server.owner import Owner
from tests.support import WIDE_LIBRARY

ENTRIES = WIDE_LIBRARY.decode().splitlines()


def library(**groups):
    """With the entries at the given places in each group."""
    lines = []
    for place, line in enumerate(ENTRIES):
        names = ", ".join(name for name, places in groups.items() if place in places)
        lines.append(f"{line[:-1]}, groups = {{{names}}}}}")
    return "\n".join(lines).encode()


def muted(owner):
    return [interest["name"] for interest in owner.get("/interests")["items"] if interest["muted"]]


def change(owner, interest, **changes):
    return owner.call("PATCH", "/interests", json={"interest": interest} | changes)


@pytest.fixture
def owner(client):
    return Owner(client, library(Thesis=range(4), Reading=range(4, 8)))


def test_part_of_a_name_mutes_and_renames_nothing(owner):
    assert change(owner, "Thes", muted=True).status_code == 404
    assert change(owner, "Thes", name="Other").status_code == 404
    assert not muted(owner)
    assert owner.interest("Thesis")


def test_a_stale_tab_mutes_the_interest_that_it_showed(owner):
    stale = owner.interest("Thesis")["id"]
    change(owner, "Thesis", name="Done")
    change(owner, "Reading", name="Thesis")
    change(owner, stale, level="off")
    assert muted(owner) == ["Done"]


def test_a_renamed_collection_keeps_its_mute_and_its_list(owner):
    change(owner, "Thesis", muted=True)
    made = owner.new_list(interest="Reading")
    path = f"/lists/{made['id']}"
    papers = owner.titles(f"{path}/recommendations")

    owner.upload(library(Book=range(4), Later=range(4, 8), Everything=range(99)))
    assert muted(owner) == ["Book"]
    assert (owner.get(path)["interest"], owner.get(path)["group"]) == ("Later", "Later")
    assert owner.titles(f"{path}/recommendations") == papers
    owner.ok("POST", "/undo")
    assert muted(owner) == ["Thesis"]


def test_a_collection_that_returns_under_another_name_keeps_the_owners_name(owner):
    change(owner, "Thesis", name="Mine", muted=True)
    owner.upload(library())
    assert not muted(owner)
    owner.upload(library(Book=range(5)))
    assert muted(owner) == ["Mine"]


def test_a_deleted_collections_mute_does_not_pass_to_another(client):
    owner = Owner(client, library(Part=range(4), Whole=range(5)))
    change(owner, "Part", muted=True)
    owner.upload(library(Whole=range(5), New=range(3, 9)))
    assert not muted(owner)


def subject(words, number):
    """Entries whose titles have the same words, and one of their own."""
    return "".join(
        f"@misc{{{words[:5]}{n}, title = {{{words} {words[:3]}{chr(97 + n % 26) * 3}{n}}}}}\n"
        for n in range(number)
    ).encode()


def test_a_mute_holds_when_its_topic_grows(client):
    graphs, others = "Graph Neural Networks", subject("Survival Analysis with Censoring", 20)
    owner = Owner(client, subject(graphs, 5) + others)
    name = owner.interest("raph")["name"]
    change(owner, name, muted=True)
    owner.upload(subject(graphs, 30) + others)
    interests = owner.get("/interests")["items"]
    assert [(found["size"], found["muted"]) for found in interests] == [(30, True), (20, False)]
    assert not [title for title in owner.titles()[:5] if "Graph" in title]


def names(owner):
    return [interest["name"] for interest in owner.get("/interests")["items"]]


def test_new_entries_join_the_stored_interests_until_they_are_found_again(client):
    graphs = subject("Graph Neural Networks", 20)
    survival = subject("Survival Analysis with Censoring", 20)
    owner = Owner(client, graphs + survival)
    before = owner.get("/interests")["items"]
    owner.upload(subject("Graph Neural Networks", 22) + survival + subject("Steam Kettles", 6))
    after = owner.get("/interests")["items"]
    assert {one["id"] for one in after} == {one["id"] for one in before}
    assert owner.interest("raph")["size"] == 22

    change(owner, owner.interest("raph")["id"], name="Chapter 3")
    owner.ok("POST", "/interests/find")
    assert names(owner) == ["Chapter 3", "survival analysis", "steam kettles"]


@pytest.mark.on_both_databases
def test_a_typed_interest_reaches_the_list_the_feed_and_new_until_it_is_removed(client):
    owner = Owner(client, subject("Graph Neural Networks", 8))
    before = owner.titles()
    typed = owner.ok("POST", "/interests", json={"text": " federated  learning "})
    assert (typed["name"], typed["kind"], typed["level"]) == ("federated learning", "typed", "more")
    first = next(item for item in owner.papers()[:3] if "Federated" in item["title"])
    assert first["interest"] == "federated learning"
    inbox = f"/lists/{owner.get('/lists')['items'][0]['id']}/inbox"
    assert first["title"] in owner.titles(inbox)
    assert first["title"] in [item.title for item in owner.feed()]

    owner.ok("POST", "/interests", json={"text": "Federated Learning"})  # a double click
    owner.upload(subject("Graph Neural Networks", 8))
    assert names(owner).count("federated learning") == 1

    owner.ok("DELETE", f"/interests/{typed['id']}")
    assert owner.titles() == before
    assert first["title"] not in owner.titles(inbox)


def test_topics_alone_are_typed_interests_that_a_library_replaces(client):
    owner = Owner(client, topics="federated learning, graph neural networks")
    assert [one["interest"] for one in owner.papers()[:2]] == names(owner)
    change(owner, "federated learning", level="off")
    assert not [title for title in owner.titles() if "Federated" in title]
    assert change(owner, "graph neural networks", level="less").status_code == 400

    owner.upload(WIDE_LIBRARY)
    assert owner.titles() == Owner(client).titles()
    owner.ok("POST", "/undo")
    assert names(owner) == ["federated learning", "graph neural networks"]


def test_a_removed_topic_stays_away_after_a_restart(client, start):
    owner = Owner(client, topics="federated learning, graph neural networks")
    owner.ok("DELETE", f"/interests/{owner.interest('federated')['id']}")
    owner.client = create_app(start()).test_client()
    assert names(owner) == ["graph neural networks"]


def test_an_interest_that_was_found_or_has_a_list_is_not_removed(owner):
    typed = owner.ok("POST", "/interests", json={"text": "federated learning"})
    made = owner.new_list(interest="federated")
    assert "Federated" in owner.titles(f"/lists/{made['id']}/recommendations")[0]
    for id_, remedy in ((typed["id"], "delete that list"), (owner.interest("Thesis")["id"], "off")):
        reply = owner.call("DELETE", f"/interests/{id_}")
        assert (reply.status_code, remedy in reply.text) == (400, True)


@pytest.mark.parametrize("text", ["", "the of", "?!", "word " * 100])
def test_text_that_is_no_subject_is_refused(owner, text):
    before = names(owner)
    assert owner.call("POST", "/interests", json={"text": text}).status_code == 400
    assert names(owner) == before


def test_the_interests_counts_add_up_to_the_lists(owner):
    owner.ok("POST", "/interests", json={"text": "federated learning"})
    strengths = [item["strength"] for item in owner.papers()]
    items = owner.get("/interests")["items"]
    assert sum(one["strong_matches"] for one in items) == strengths.count("strong")
    assert sum(one["good_matches"] for one in items) == len(strengths) - strengths.count("weak") > 0
