from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from server.services.sources import register_sources
from server.web.app import create_app
from tests.server.owner import Owner
from tests.support import OTHER_LIBRARY, WIDE_LIBRARY

pytestmark = pytest.mark.on_both_databases


@pytest.fixture
def owner(client):
    return Owner(client)


def listed(owner, made):
    return owner.papers(made["links"]["recommendations"])


def sent(owner, made=None):
    return {entry.title for entry in owner.feed(made) if "bibscout" not in entry.title}


def test_words_are_required_and_excluded(owner):
    made = owner.new_list(require=["graph OR federated"], exclude=["Client"])
    texts = [f"{one['title']} {one['abstract']}".lower() for one in listed(owner, made)]
    assert len(texts) > 2
    assert all(("graph" in text or "federated" in text) and "client" not in text for text in texts)


def test_a_followed_author_comes_first_and_is_sent_however_weak_the_match(owner):
    worst = owner.papers()[-1]
    made = owner.new_list(follow=[worst["authors"][0]])
    leading = [one["title"] for one in listed(owner, made) if one["rank"] <= 5]
    assert worst["strength"] == "weak"
    assert worst["title"] in set(leading) & sent(owner, made)


def test_a_list_can_keep_to_one_source(owner, instance, tmp_path):
    (tmp_path / "extra.bib").write_text("@misc{a, title = {Graph Networks for Kettles}}")
    register_sources(instance, [str(tmp_path / "extra.bib")])
    made = owner.new_list(sources=["extra.bib"])
    assert [one["title"] for one in listed(owner, made)] == ["Graph Networks for Kettles"]


def test_lists_are_independent_unless_one_is_told_not_to_repeat(owner):
    main = sent(owner)
    assert sent(owner, owner.new_list()) == main
    others = sent(owner, owner.new_list(repeats=False))
    assert others
    assert others.isdisjoint(main)


def test_lists_that_send_at_the_same_moment_share_no_paper(owner, start, monkeypatch):
    monkeypatch.setattr("server.services.editions.FIRST_EDITION_SIZE", 1)
    lists = [owner.new_list(edition_size=1, repeats=False) for _ in range(3)]

    def send(made, app):
        headers = {"Authorization": f"Bearer {owner.token}"}
        client = app.test_client()
        return client.post(made["links"]["list"] + "/editions", headers=headers).json["items"]

    apps = [create_app(start()) for _ in lists]
    with ThreadPoolExecutor(3) as pool:
        ids = [one["id"] for items in pool.map(send, lists, apps) for one in items]
    assert len(set(ids)) == len(ids) == 3


def test_an_edition_is_due_at_the_time_of_the_users_own_zone(owner):
    made = owner.new_list(schedule="sat 06:15", zone="Asia/Kathmandu", edition_size=2)
    due = datetime.fromisoformat(made["next_edition_at"]).astimezone(ZoneInfo("Asia/Kathmandu"))
    assert f"{due:%a %H:%M}" == "Sat 06:15"
    moved = owner.ok("PATCH", made["links"]["list"], json={"zone": "America/Lima"})
    due = datetime.fromisoformat(moved["next_edition_at"]).astimezone(ZoneInfo("America/Lima"))
    assert (f"{due:%a %H:%M}", moved["edition_size"]) == ("Sat 06:15", 2)


def test_sending_more_now_leaves_the_next_edition_where_it_was(owner):
    [main] = owner.get("/lists")["items"]
    assert len(owner.ok("POST", main["links"]["list"] + "/editions")["items"]) == 5
    after = owner.get(main["links"]["list"])
    assert (after["last_edition"]["size"], len(owner.feed())) == (5, 25)
    assert after["next_edition_at"] == main["next_edition_at"]


def test_a_new_feed_token_kills_the_old_address_and_gives_new_guids(owner):
    [main], before = owner.get("/lists")["items"], owner.feed()
    replaced = owner.ok("POST", main["links"]["list"] + "/feed-token")
    assert owner.client.get(main["links"]["rss"]).status_code == 404
    assert main["links"]["rss"] not in owner.client.get(replaced["links"]["rss"]).text
    after = owner.feed(replaced)
    assert [entry.title for entry in after] == [entry.title for entry in before]
    assert {entry.id for entry in after}.isdisjoint(entry.id for entry in before)
    owner.ok("POST", main["links"]["list"] + "/editions")
    assert [entry.id for entry in owner.feed(replaced)[5:]] == [entry.id for entry in after]


def test_a_quiet_feed_says_why(owner):
    made = owner.new_list(require=["kettle"])
    assert "filters" in made["quiet"]["title"]
    assert [entry.title for entry in owner.feed(made)] == [made["quiet"]["title"]]
    assert "ask for less" in owner.client.get(f"{owner.page}/lists/{made['id']}").text


@pytest.mark.parametrize(
    ("choices", "named"),
    [
        ({"name": " "}, "name"),
        ({"schedule": "often"}, "daily 07:00"),
        ({"schedule": "every 1s"}, "every 1h"),
        ({"zone": "../../etc/passwd"}, "time zone"),
        ({"edition_size": 0}, "1 to 100"),
        ({"sources": ["nowhere"]}, "icml-2026"),
        ({"require": ["--"]}, "nothing to look for"),
        ({"follow": [7]}, "follow"),
        ({"interest": "kettles"}, "no interest named"),
    ],
)
def test_a_bad_choice_is_explained_and_makes_no_list(owner, choices, named):
    assert named in owner.call("POST", "/lists", json=choices).json["error"]["message"]
    assert len(owner.get("/lists")["items"]) == 1


def test_a_refused_form_keeps_what_was_typed(owner):
    reply = owner.submit("/lists/new", name="Mine", require="kettles\nteapots", time="07:00")
    assert "No day is ticked" in reply.text
    assert "kettles\nteapots</textarea>" in reply.text


def test_any_list_but_the_main_one_can_be_deleted(owner):
    made = owner.new_list()
    assert owner.call("DELETE", made["links"]["list"]).status_code == 204
    assert owner.client.get(made["links"]["rss"]).status_code == 404
    [main] = owner.get("/lists")["items"]
    assert owner.call("DELETE", main["links"]["list"]).status_code == 400


def test_a_renamed_interest_and_its_list_outlast_a_new_upload(owner):
    made = owner.new_list(interest=owner.interest("graph")["name"])
    owner.ok("PATCH", "/interests", json={"interest": made["interest"], "name": "Chapter 3"})
    owner.upload(
        OTHER_LIBRARY + WIDE_LIBRARY + b"@misc{n, title={Message Passing on Large Graphs}}"
    )
    assert owner.get(made["links"]["list"])["interest"] == "Chapter 3"
    best = listed(owner, made)[0]
    assert best["interest"] == "Chapter 3"
    assert "graph" in best["abstract"]


def test_a_list_whose_interest_is_gone_says_so(owner):
    made = owner.new_list(interest=owner.interest("graph")["name"])
    owner.upload(OTHER_LIBRARY)
    assert "left your library" in owner.get(made["links"]["list"])["quiet"]["title"]
    page = owner.client.get(f"{owner.page}/lists/{made['id']}", follow_redirects=True)
    assert "choose another" in page.text


def test_a_muted_interests_papers_leave_the_list_until_it_is_unmuted(owner):
    name, before = owner.interest("graph")["name"], owner.papers()
    its = {one["title"] for one in before if one["interest"] == name and one["strength"] != "weak"}
    owner.ok("PATCH", "/interests", json={"interest": name, "muted": True})
    assert its
    assert its.isdisjoint(owner.titles())
    assert its <= set(owner.titles(interest=name))
    owner.ok("PATCH", "/interests", json={"interest": name, "muted": False})
    assert owner.papers() == before


def test_the_last_interest_cannot_be_muted(client):
    owner = Owner(client, OTHER_LIBRARY)
    change = {"interest": owner.interest("")["name"], "muted": True}
    assert "Nothing would be left" in owner.call("PATCH", "/interests", json=change).text


def test_a_renamed_collection_still_answers_to_its_own_name(client):
    grouped = b"@misc{g, title = {Federated Learning of Graphs}, groups = {Thesis}}"
    owner = Owner(client, WIDE_LIBRARY + grouped)
    owner.ok("PATCH", "/interests", json={"interest": "Thesis", "name": "Chapter 3"})
    made = owner.new_list(interest="Thesis")
    assert (made["interest"], made["group"]) == ("Chapter 3", "Thesis")
