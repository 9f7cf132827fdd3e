"""Replacing a library: what asks first, what is said, and undoing it."""

import io
import json
import os
import re
import time
import zipfile

import pytest

from server.services.recipients import add_recipients
from server.services.tokens import issue_token
from server.services.versions import delete_old_versions
from server.services.watching import reread_changed_files, watch_files
from server.web.app import create_app
from tests.server.owner import Owner
from tests.server.stored import contents
from tests.support import LIBRARY, OTHER_LIBRARY, WIDE_LIBRARY, read

ENTRIES = WIDE_LIBRARY.splitlines(keepends=True)
CUT_OFF = LIBRARY + b"@article{last, title = {Survival Anal"
MUCH_SKIPPED = LIBRARY + b"".join(b"@misc{bare%d, year = 2020}\n" % n for n in range(9))


@pytest.fixture
def owner(client):
    return Owner(client)


def file(data):
    return {"file": (io.BytesIO(data), "new.bib")}


def size(owner):
    return owner.get("")["report"]["entries"]


def ranking(owner):
    return [(paper["title"], paper["score"]) for paper in owner.papers()]


def field(name, page):
    return re.search(rf'name="{name}" value="([^"]*)"', page)[1]


def shown(owner, reply):
    assert reply.status_code == 303
    return " ".join(owner.client.get(reply.location).text.split())


@pytest.mark.on_both_databases
@pytest.mark.parametrize(
    ("form", "reason", "entries"),
    [
        (lambda: file(CUT_OFF), "new.bib ends in the middle of an entry", 3),
        (lambda: file(MUCH_SKIPPED), "9 of the 12 entries in new.bib cannot be read", 3),
        (lambda: file(LIBRARY), "new.bib lacks 21 of your 21 entries", 3),
        (lambda: {"topics": "graph networks"}, "Typed topics would replace", 1),
    ],
)
def test_a_risky_upload_asks_first(owner, instance, form, reason, entries):
    question = shown(owner, owner.submit("/file", **form()))
    assert reason in question
    assert f"would remove {len(ENTRIES)} and add {entries}" in question
    assert size(owner) == len(ENTRIES)
    assert "PRIVATE" not in repr(contents(instance))

    page = shown(owner, owner.submit("/confirm", upload=field("upload", question)))
    assert f"added, {len(ENTRIES)} removed" in page
    assert size(owner) == entries
    owner.submit("/undo", change=field("change", page))

    refused = owner.call("PUT", data=form())
    assert (refused.status_code, refused.json["error"]["code"]) == (409, "conflict")
    assert reason in refused.json["error"]["message"]
    assert size(owner) == len(ENTRIES)
    assert owner.ok("PUT", data=form() | {"confirm": "true"})["report"]["entries"] == entries


@pytest.mark.parametrize(("removed", "status"), [(4, 200), (5, 409)])
def test_a_fifth_may_go_unasked(owner, removed, status):
    longer = b"".join(ENTRIES[removed:]) + LIBRARY + OTHER_LIBRARY
    assert owner.call("PUT", data=file(longer)).status_code == status


@pytest.mark.parametrize("way", ["paste", "button", "question", "api"])
def test_adding_keeps_every_entry_and_repeats_none(owner, way):
    sent = ENTRIES[0] + LIBRARY
    if way == "paste":
        owner.submit("/file", text=sent.decode())
    elif way == "button":
        owner.submit("/file", add="yes", **file(sent))
    elif way == "question":
        question = shown(owner, owner.submit("/file", **file(sent)))
        owner.submit("/confirm", upload=field("upload", question), add="yes")
    else:
        owner.ok("POST", "/entries", data=file(sent))
    change = owner.get("")["change"]
    assert (size(owner), change["added"], change["removed"]) == (len(ENTRIES) + 3, 3, 0)
    assert owner.ok("POST", "/entries", data=file(LIBRARY))["change"] is None


def test_adding_stops_at_the_limit_of_entries(owner, start, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_MAX_ENTRIES", str(len(ENTRIES) + 2))
    owner.client = create_app(start()).test_client()
    assert owner.call("POST", "/entries", data=file(LIBRARY)).status_code == 413
    assert size(owner) == len(ENTRIES)


def entries_of(owner):
    archive = zipfile.ZipFile(io.BytesIO(owner.call("GET", "/data").data))
    [library] = json.loads(archive.read("everything.json"))["libraries"]
    return archive.read("library.json"), library["citation_keys"], library["report"]


@pytest.mark.on_both_databases
def test_every_version_comes_back_whole_for_thirty_days(owner, instance, clock):
    edited = b"".join(reversed(ENTRIES[3:])).replace(b"Graph", b"Network")
    earlier = []
    for data in (edited, MUCH_SKIPPED, edited + LIBRARY, OTHER_LIBRARY):
        earlier.insert(0, entries_of(owner))
        owner.upload(data)
        clock.advance(days=7)
    versions = owner.get("/versions")["items"]
    assert [version["entries"] for version in versions] == [21, 3, 18, 21]
    for version, expected in zip(versions, earlier, strict=True):
        owner.ok("POST", f"/versions/{version['id']}/restore")
        assert entries_of(owner) == expected

    clock.advance(days=3)
    delete_old_versions(instance)
    assert owner.call("POST", f"/versions/{versions[3]['id']}/restore").status_code == 404
    assert versions[2]["id"] in owner.client.get(f"{owner.page}/versions").text
    owner.submit("/versions", version=versions[2]["id"])
    assert entries_of(owner) == earlier[2]


def test_a_version_stores_only_the_entries_that_differ(owner, instance):
    owner.upload(b"".join(ENTRIES[1:]))
    [stored] = contents(instance)["replacements"]
    assert repr(stored["previous"]).count("'title'") == 1


def test_an_answer_counts_only_for_the_upload_that_was_shown(owner, instance):
    first = field("upload", shown(owner, owner.submit("/file", **file(CUT_OFF))))
    second = field("upload", shown(owner, owner.submit("/file", topics="kettles")))
    page = shown(owner, owner.submit("/confirm", upload=first))
    assert "a later change has followed it" in page
    assert "Confirm or discard it" in page
    assert "kept as it was" in shown(owner, owner.submit("/confirm", upload=second, discard="yes"))
    assert size(owner) == len(ENTRIES)
    assert not contents(instance)["pending_uploads"]


def test_skips_that_were_accepted_and_a_change_of_topics_do_not_ask(client):
    assert Owner(client, MUCH_SKIPPED).upload(MUCH_SKIPPED + OTHER_LIBRARY)["change"]["added"] == 1
    typed = Owner(client, topics="graph networks")
    assert typed.ok("PUT", data={"topics": "diffusion"})["change"]["removed"] == 1


@pytest.mark.parametrize(
    ("data", "warning"), [(MUCH_SKIPPED, "9 of the 12 entries"), (CUT_OFF, "ends in the middle")]
)
def test_a_damaged_first_upload_says_so_above_the_list(client, data, warning):
    owner = Owner(client, data)
    assert warning in client.get(owner.page).text.partition("<h1")[0]
    owner.upload(LIBRARY + OTHER_LIBRARY)
    assert warning not in client.get(owner.page).text
    assert ranking(owner) == ranking(Owner(client, LIBRARY + OTHER_LIBRARY))


@pytest.mark.on_both_databases
def test_a_replacement_says_what_came_and_went_and_can_be_undone(owner):
    before, smaller = ranking(owner), b"".join(ENTRIES[2:]) + OTHER_LIBRARY
    assert owner.call("POST", "/undo").status_code == 404
    change = owner.upload(smaller)["change"]
    assert change["added_titles"] == [read(OTHER_LIBRARY).papers[0].title]
    assert change["removed_titles"] == [entry.title for entry in read(WIDE_LIBRARY).papers[:2]]
    assert "1 entry added, 2 removed" in owner.client.get(owner.page).text
    assert "1 entry added" not in owner.client.get(owner.page).text
    assert "1 entry added, 2 removed" in owner.client.get(f"{owner.page}/about").text

    assert owner.upload(smaller)["change"] is None
    undone = owner.ok("POST", f"/undo?change={change['id']}")["change"]
    assert (undone["added"], undone["removed"]) == (2, 1)
    assert "undone already" in shown(owner, owner.submit("/undo", change=change["id"]))
    assert ranking(owner) == before


def test_entries_that_return_are_not_new(owner):
    before = ranking(owner)
    for data in (b"".join(ENTRIES[:-3]), b"".join(ENTRIES[:-6]), LIBRARY, WIDE_LIBRARY):
        owner.upload(data)
    assert ranking(owner) == before


@pytest.fixture
def watched(owner, instance, tmp_path):
    """Makes `owner` that of a watched file, and returns a function that writes the file."""
    path = tmp_path / "watched.bib"
    path.write_bytes(WIDE_LIBRARY)
    library_id = watch_files(instance, [path])
    with instance.database.write() as db:
        owner.token = issue_token(db, library_id, instance.now())
    owner.links = {"library": f"http://localhost/api/v1/libraries/{library_id}"}
    owner.page = owner.client.get(f"/open/{owner.token}").location

    def write(data):
        path.write_bytes(data)
        os.utime(path, (time.time() - 5,) * 2)
        reread_changed_files(instance)

    return write


def test_a_watched_file_that_is_briefly_shorter_keeps_its_ranking(owner, watched):
    before = ranking(owner)
    watched(b"".join(ENTRIES[:-3]))
    assert owner.get("")["change"]["removed"] == 3
    watched(WIDE_LIBRARY)
    assert ranking(owner) == before


def test_undoing_a_watched_files_change_holds_until_its_entries_change(owner, watched):
    watched(b"".join(ENTRIES[1:]))
    watched(b"".join(ENTRIES[2:]))
    owner.ok("POST", f"/versions/{owner.get('/versions')['items'][1]['id']}/restore")
    watched(b"".join(reversed(ENTRIES[2:])))
    assert size(owner) == len(ENTRIES)
    watched(b"".join(ENTRIES[2:]) + OTHER_LIBRARY)
    assert size(owner) == len(ENTRIES) - 1


@pytest.mark.parametrize("data", [MUCH_SKIPPED, b"".join(ENTRIES[:10]), WIDE_LIBRARY + b"@misc{a,"])
def test_a_watched_file_that_may_lose_entries_asks_until_it_is_whole(owner, watched, data):
    watched(data)
    assert size(owner) == len(ENTRIES)
    assert "confirm or discard it" in owner.get("")["problems"][0]
    watched(WIDE_LIBRARY)
    assert "/confirm" not in owner.client.get(owner.page).text


def test_an_answer_about_a_watched_file_holds_and_the_file_is_still_followed(owner, watched):
    def answer(**form):
        question = owner.client.get(f"{owner.page}/confirm").text
        owner.submit("/confirm", upload=field("upload", question), **form)

    watched(LIBRARY)
    answer(discard="yes")
    watched(LIBRARY + b"\n")
    assert size(owner) == len(ENTRIES)
    assert "/confirm" not in owner.client.get(owner.page).text
    watched(OTHER_LIBRARY)
    answer()
    watched(OTHER_LIBRARY + LIBRARY)
    assert size(owner) == 4


def test_added_entries_stay_beside_a_watched_files_until_it_has_had_them(owner, watched):
    owner.ok("POST", "/entries", data=file(OTHER_LIBRARY))
    watched(WIDE_LIBRARY + LIBRARY)
    assert size(owner) == len(ENTRIES) + 4
    watched(WIDE_LIBRARY + LIBRARY + OTHER_LIBRARY)
    assert size(owner) == len(ENTRIES) + 4
    watched(WIDE_LIBRARY + LIBRARY)
    assert size(owner) == len(ENTRIES) + 3


@pytest.mark.parametrize("form", [{}, {"plugin": "connect"}], ids=["upload", "plugin"])
def test_what_takes_a_watched_files_place_asks_and_ends_the_watch(owner, watched, form):
    refused = owner.call("PUT", data=file(WIDE_LIBRARY + LIBRARY) | form)
    assert "would stop following a file" in refused.json["error"]["message"]
    owner.ok("PUT", data=file(WIDE_LIBRARY + LIBRARY) | form | {"confirm": "true"})
    watched(WIDE_LIBRARY + OTHER_LIBRARY)
    assert size(owner) == len(ENTRIES) + 3


def test_the_plugins_changes_are_an_origins(owner):
    def send(data, plugin="update"):
        return owner.call("PUT", data=file(data) | {"plugin": plugin}).status_code, size(owner)

    assert send(WIDE_LIBRARY + LIBRARY) == (409, 21)
    assert send(WIDE_LIBRARY + LIBRARY, "connect") == (200, 24)
    assert send(LIBRARY) == (200, 24)
    assert send(WIDE_LIBRARY) == (200, 21)
    owner.ok("POST", "/undo")
    assert send(WIDE_LIBRARY) == (200, 24)  # as after a restart of Zotero
    assert send(WIDE_LIBRARY, "connect") == (200, 21)
    owner.upload(WIDE_LIBRARY + OTHER_LIBRARY)
    assert send(WIDE_LIBRARY) == (409, 22)


def test_a_real_library_after_the_sample_starts_the_feed_again(owner, client):
    sample = client.post("/api/v1/libraries/sample").json
    owner.token, owner.links = sample["token"], sample["links"]
    of_the_sample = {item.title for item in owner.feed()}
    owner.upload(LIBRARY)
    fresh = Owner(client, LIBRARY)
    sent = [item.title for item in owner.feed()]
    assert sent == [item.title for item in fresh.feed()]
    assert of_the_sample - set(sent)
    papers = [item.title for item in owner.feed() if "notice" not in item.id]
    assert ranking(owner) == ranking(fresh)
    owner.upload(OTHER_LIBRARY)  # what a real library was sent stays
    assert {item.title for item in owner.feed() if "notice" not in item.id} > set(papers)


def test_typed_topics_do_not_split_at_and(client):
    owner = Owner(client, topics="vision and language navigation, graphs, and diffusion")
    names = {interest["name"] for interest in owner.get("/interests")["items"]}
    assert names == {"vision and language navigation", "graphs", "diffusion"}


def test_the_address_of_any_refused_form_can_be_opened(owner, client, instance):
    assert owner.submit("/file", **file(b"kettles")).status_code == 400
    assert client.get(f"{owner.page}/file").location == f"{owner.page}/about"
    values = {"list_id": owner.get("/lists")["items"][0]["id"], "paper_id": owner.papers()[0]["id"]}
    [added] = add_recipients(instance, values["list_id"], "json://127.0.0.1/", is_operator=True)
    values |= {"source_id": "1", "target_id": added.id, "recipient_id": added.id}
    for rule in client.application.url_map.iter_rules():
        if "GET" not in rule.methods and not rule.rule.startswith("/api/"):
            path = re.sub(r"<(?:\w+:)?(\w+)>", lambda m: values.get(m[1], owner.id), rule.rule)
            reply = client.get(path, follow_redirects=True)
            assert reply.status_code == 200 or "has a schedule" in reply.text, rule
    assert client.get("/api/v1/libraries").status_code == 405


@pytest.mark.parametrize("has_first_reply", [True, False])
def test_a_double_click_on_delete_says_once_that_it_is_deleted(owner, client, has_first_reply):
    token = field("csrf_token", client.get(f"{owner.page}/delete").text)
    cookie = client.get_cookie("bibscout").value
    client.post(f"{owner.page}/delete", data={"csrf_token": token})
    if not has_first_reply:
        client.set_cookie("bibscout", cookie)
    second = client.post(f"{owner.page}/delete", data={"csrf_token": token})
    assert shown(owner, second).count("are deleted") == 1


def test_another_browser_cannot_delete_a_library(owner, client):
    stranger = Owner(client.application.test_client())
    stranger.page = owner.page
    assert stranger.submit("/delete").status_code == 404
    assert size(owner) == len(ENTRIES)
