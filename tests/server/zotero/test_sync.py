"""Reading a library through the web API."""

import random
import sqlite3
import threading
from datetime import timedelta

import pytest

from server.instance import now
from server.services.libraries import all_libraries, delete_library
from server.store.zotero import chosen_groups
from server.zotero import accounts
from server.zotero.items import ZoteroError
from server.zotero.sync import sync_due_accounts
from tests.support import StandIn, invented_papers
from tests.zotero_stand_in import KEY, USER, Reply, backoff, cut_off, too_many_requests


def add_many(shelf, number):
    words = sorted({word for one in invented_papers() for word in one.title.split()})
    chance = random.Random(shelf.version)
    return [shelf.add(" ".join([*chance.sample(words, 6), str(n)])) for n in range(number)]


def titles_on(shelf):
    return {one["title"] for one in shelf.objects["items"].values() if not one.get("deleted")}


def starts(zotero):
    pages = (one for one in zotero.requests if "includeTrashed" in one.query)
    return [int(one.query["start"]) for one in pages]


def first_then(action):
    def fault(answer):
        action()
        return answer()

    return fault


@pytest.mark.acceptance
def test_five_thousand_items_stay_in_step_through_every_failure(zotero, connect):
    shelf = zotero.personal
    keys = add_many(shelf, 5000)
    zotero.fail("start=700&", too_many_requests(1))
    zotero.fail("start=1500&", backoff(1))
    zotero.fail("start=3100&", cut_off)
    mine = connect()
    assert len(mine.entries) == 5000
    assert starts(zotero) == sorted([*range(0, 5000, 100), 700, 3100])
    pages = [one for one in zotero.requests if "includeTrashed" in one.query]
    assert min(pages[8].time - pages[7].time, pages[17].time - pages[16].time) >= 0.99

    whole = titles_on(shelf)
    for key in keys[:250]:
        shelf.edit(key, title=f"Edited: {shelf.objects['items'][key]['title']}")
    for key in keys[250:900]:
        shelf.delete(key)
    for key in keys[900:930]:
        shelf.trash(key)
    add_many(shelf, 20)
    zotero.fail("start=200&", cut_off, times=3)
    zotero.requests.clear()
    assert "broke off its reply; try again later. The last good library" in mine.sync()[0]
    assert mine.entries.keys() == whole
    assert (mine.account.items_read, mine.account.items_to_read) == (200, 300)

    assert mine.sync() == []
    assert mine.entries.keys() == titles_on(shelf)
    assert (len(titles_on(shelf)), mine.account.problem) == (4340, "")
    assert starts(zotero) == [0, 100, 200, 200, 200, 200]


def test_what_leaves_the_trash_comes_back(mine, shelf):
    add_many(shelf, 2)
    mine.sync()
    shelf.trash(shelf.replay)
    mine.sync()
    assert len(mine.entries) == 4
    shelf.edit(shelf.replay, deleted=0)
    mine.sync()
    assert len(mine.entries) == 5


@pytest.mark.on_both_databases
def test_nothing_new_costs_one_request_and_nothing_due_none(mine, zotero, instance):
    zotero.requests.clear()
    sync_due_accounts(instance)
    assert zotero.requests == []
    mine.sync()
    assert len(zotero.requests) == 1


def test_notes_and_attachments_are_not_stored_and_change_nothing(mine, shelf, data_dir):
    shelf.add("", "note", note="PRIVATE")
    shelf.add("PRIVATE.pdf", "attachment", path="/home/PRIVATE.pdf")
    shelf.edit(shelf.replay, extra="PRIVATE", callNumber="PRIVATE")
    mine.sync()
    assert (mine.account.version, mine.revision) == (shelf.version, 1)
    assert not any(b"PRIVATE" in file.read_bytes() for file in data_dir.glob("*.sqlite*"))


def test_a_deletion_between_two_pages_hides_no_item(zotero, shelf, connect):
    keys = add_many(shelf, 150)
    zotero.fail("start=100&", first_then(lambda: shelf.delete(keys[-1])))
    assert connect().entries.keys() == titles_on(shelf)


@pytest.mark.parametrize("fault", [too_many_requests(600), backoff(600)])
def test_a_long_pause_is_kept_also_by_sync_now(mine, zotero, shelf, instance, fault):
    add_many(shelf, 250)
    zotero.fail("start=100&", fault)
    assert "asked for a pause" in mine.sync()[0]
    assert mine.account.next_due_at > now() + timedelta(seconds=500)
    zotero.requests.clear()
    accounts.sync_soon(instance, mine.account)
    sync_due_accounts(instance)
    assert (zotero.requests, len(mine.entries)) == ([], 3)
    assert "asked for a pause" in mine.account.problem
    mine.change(wait_until=now())
    assert (mine.sync(), len(mine.entries)) == ([], 253)


@pytest.mark.parametrize(
    ("where", "reply", "message"),
    [
        ("/collections", Reply(500), "answered 500 Internal Server Error"),
        ("includeTrashed", Reply(200, "<html>Log in first</html>"), "not one that Zotero gives"),
        ("/deleted", Reply(403, "Invalid key"), "does not accept the key"),
    ],
)
def test_a_failure_at_any_step_keeps_the_whole_library(mine, zotero, shelf, where, reply, message):
    add_many(shelf, 2)
    mine.sync()
    before = mine.entries
    shelf.delete(shelf.replay)
    shelf.add("Something New")
    zotero.fail(where, lambda _: reply)
    assert message in mine.sync()[0]
    assert mine.entries == before
    assert (mine.sync(), mine.entries.keys()) == ([], titles_on(shelf))


def test_an_emptied_library_is_reported_and_not_taken(mine, shelf):
    for key in list(shelf.objects["items"]):
        shelf.trash(key)
    for _ in range(2):
        assert "no item with a title" in mine.sync()[0]
    assert len(mine.entries) == 3


@pytest.mark.on_both_databases
def test_a_choice_of_collections_follows_them_and_raises_the_revision(mine, shelf, instance):
    seen = [mine.revision]

    def groups():
        seen.append(mine.revision)
        assert seen[-1] > seen[-2]
        return mine.read(chosen_groups)

    accounts.choose_collections(instance, mine.account, [shelf.learning, shelf.graphs])
    assert (groups(), len(mine.entries)) == (["Graphs", "Learning"], 3)
    shelf.edit(shelf.graphs, name="Networks")
    shelf.trash(shelf.learning)
    mine.sync()
    assert groups() == ["Networks"]
    assert {one.groups for one in mine.entries.values()} == {(), ("Networks",)}
    accounts.disconnect(instance, mine.account)
    assert (mine.read(chosen_groups), len(mine.entries)) == (["Networks"], 3)


def test_a_second_process_leaves_a_live_sync_alone(mine, zotero, shelf, start):
    shelf.add("Something New")
    zotero.fail("includeTrashed", first_then(lambda: sync_due_accounts(start())))
    zotero.requests.clear()
    mine.sync()
    assert (starts(zotero), mine.revision) == ([0], 2)


@pytest.mark.on_both_databases
def test_a_stalled_sync_is_resumed_by_another_and_then_stores_nothing(mine, zotero, shelf):
    add_many(shelf, 250)
    stalled, woken = threading.Event(), threading.Event()

    def stall(answer):
        reply = answer()
        stalled.set()
        woken.wait(60)
        return reply

    zotero.fail("start=200&", stall)
    first = threading.Thread(target=mine.sync)
    first.start()
    assert stalled.wait(60)
    assert len(mine.entries) == 3
    zotero.requests.clear()
    mine.sync()
    assert (starts(zotero), len(mine.entries)) == ([200], 253)
    shelf.edit(shelf.replay, title="Newer than the Stalled Reply")
    mine.sync()
    after = mine.account
    woken.set()
    first.join()
    assert (mine.account, mine.entries.keys()) == (after, titles_on(shelf))


def test_deleting_the_library_in_mid_sync_leaves_no_row(mine, zotero, shelf, instance, data_dir):
    add_many(shelf, 150)
    zotero.fail("start=100&", first_then(lambda: delete_library(instance, mine.id)))
    assert (mine.sync(), all_libraries(instance)) == ([], [])
    database = sqlite3.connect(data_dir / "bibscout.sqlite")
    for table in ("zotero_accounts", "zotero_items"):
        assert database.execute(f"SELECT * FROM {table}").fetchall() == []


def test_a_key_whose_setup_is_abandoned_is_forgotten(zotero, instance, clock):
    ticket = "ticket"
    accounts.connect_new(instance, KEY, ticket)
    assert "no item with a title" in sync_due_accounts(instance)[0]
    assert accounts.account_of_ticket(instance, ticket)
    clock.advance(days=1)
    sync_due_accounts(instance)
    assert accounts.account_of_ticket(instance, ticket) is None


def test_a_changed_secret_key_asks_for_the_key_and_loses_nothing(mine, shelf, start, monkeypatch):
    accounts.choose_collections(mine.instance, mine.account, [shelf.graphs])
    monkeypatch.setenv("BIBSCOUT_SECRET_KEY", "another secret key altogether")
    mine.instance = start()
    assert "secret key has changed; enter a Zotero key again" in mine.sync()[0]
    accounts.connect(mine.instance, mine.id, KEY)
    assert (mine.sync(), mine.read(chosen_groups)) == ([], ["Graphs"])


def test_the_key_follows_no_redirect_and_no_link(mine, zotero, shelf):
    def with_foreign_link(answer):
        reply = answer()
        reply.headers["Link"] = f'<{elsewhere.url}/{USER}/items/top?start=100>; rel="next"'
        return reply

    add_many(shelf, 150)
    with StandIn() as elsewhere:
        zotero.fail("items", lambda _: Reply(302, "", {"Location": elsewhere.url}))
        assert "follows no redirect" in mine.sync()[0]
        zotero.fail("includeTrashed", with_foreign_link)
        assert (mine.sync(), len(mine.entries), elsewhere.requests) == ([], 153, [])


def test_offline_sends_nothing_to_what_is_not_loopback(zotero, start, monkeypatch):
    monkeypatch.setattr("server.zotero.client.is_loopback", lambda host: False)
    with pytest.raises(ZoteroError, match="switched off by BIBSCOUT_OFFLINE"):
        accounts.connect_new(start(), KEY, "ticket")
    assert zotero.requests == []
