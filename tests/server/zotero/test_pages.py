"""The Zotero pages, used through their own forms."""

import logging
from datetime import timedelta

import lxml.html
import pytest
from werkzeug.datastructures import MultiDict

from server.instance import now
from server.services.libraries import all_libraries
from server.services.tokens import operator_token
from server.services.watching import watch_files
from server.store.zotero import chosen_groups
from server.zotero.sync import follow_desktop, sync_due_accounts
from tests.server.owner import Owner
from tests.support import LIBRARY
from tests.zotero_stand_in import KEY, Reply


def get(client, path):
    return client.get(path, follow_redirects=True)


def press(client, page, label, **values):
    (button,) = lxml.html.fromstring(page.text).xpath("//button[.=$label]", label=label)
    fields = dict(next(button.iterancestors("form")).form_values()) | values
    fields |= {button.get("name"): button.get("value")} if button.get("name") else {}
    return client.post(page.request.path, data=MultiDict(fields), follow_redirects=True)


@pytest.fixture
def page_of(client, instance):
    def page_of(library_id):
        client.get(f"/open/{operator_token(instance, library_id)}")
        return get(client, f"/libraries/{library_id}/zotero")

    return page_of


def test_a_new_user_gets_a_library_and_the_key_is_seen_nowhere(
    client, zotero, shelf, instance, data_dir, caplog
):
    caplog.set_level(logging.DEBUG)
    for number in range(150):
        shelf.add(f"Study {number} of Replay Buffers")
    waiting = press(client, get(client, "/zotero"), "Connect", key=f" {KEY}\n")
    assert "Waiting for the sync" in waiting.text
    assert waiting.headers["Refresh"]

    zotero.fail("start=100&", lambda _: Reply(500))
    sync_due_accounts(instance)
    halted = get(client, "/zotero")
    assert "Items read: 100 of 153" in halted.text
    assert "Zotero answered 500" in halted.text
    assert all_libraries(instance) == []

    press(client, halted, "Sync now")
    sync_due_accounts(instance)
    ticket = client.get_cookie("bibscout").value
    done = get(client, "/zotero")
    assert "Last synced" in done.text
    assert "Refresh" not in done.headers
    assert get(client, done.request.path.removesuffix("/zotero")).status_code == 200

    with client.session_transaction() as session:
        seen = [str(dict(session)), caplog.text, waiting.text, halted.text, done.text]
    seen += [file.read_text("latin-1") for file in data_dir.glob("*.sqlite*")]
    seen += [f"{one.path}{one.query}" for one in zotero.requests]
    assert not any(KEY in text for text in seen)
    client.set_cookie("bibscout", ticket)
    assert get(client, "/zotero").request.path == "/zotero"  # a ticket is good once


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("my pässword", "not a Zotero API key"),
        ("A" * 24, "does not accept the key"),
        ("B" * 24, "may not read any library"),
    ],
)
def test_a_useless_key_is_explained_and_not_shown(client, zotero, key, message):
    zotero.keys["B" * 24] = {}
    page = press(client, get(client, "/zotero"), "Connect", key=key)
    assert (page.status_code, message in page.text, key in page.text) == (400, True, False)


def test_a_double_click_on_connect_makes_one_library(client, shelf, instance):
    form = get(client, "/zotero")
    cookie = client.get_cookie("bibscout").value
    for _ in range(3):  # the browser takes no reply but the last, however quick the sync is
        client.set_cookie("bibscout", cookie)
        fields = dict(lxml.html.fromstring(form.text).forms[-1].form_values())
        assert client.post("/zotero", data=fields | {"key": KEY}).status_code == 303
        sync_due_accounts(instance)
    (library,) = all_libraries(instance)
    assert library.id in get(client, "/zotero").request.path


def test_the_start_page_leads_to_a_library_whose_waiting_page_was_left(client, shelf, instance):
    press(client, get(client, "/zotero"), "Connect", key=KEY)
    assert client.get_cookie("bibscout").expires
    assert client.get("/").status_code == 200
    sync_due_accounts(instance)
    assert "Keep your owner link" in get(client, "/").text
    assert all_libraries(instance)[0].id in client.get("/").text


def test_a_library_that_nobody_came_back_for_goes_with_its_key(
    client, zotero, shelf, instance, clock
):
    press(client, get(client, "/zotero"), "Connect", key=KEY)
    sync_due_accounts(instance)
    zotero.requests.clear()
    for _ in range(2):
        clock.advance(days=1)
        sync_due_accounts(instance)
    assert (all_libraries(instance), zotero.requests) == ([], [])


def test_a_group_is_chosen_and_later_left(client, zotero, shelf, instance, synced):
    zotero.add_group(7, "<b>Lab</b>").add("The Only Paper of the Lab")
    page = press(client, get(client, "/zotero"), "Connect", key=KEY)
    assert "&lt;b&gt;Lab&lt;/b&gt; (group)" in page.text
    assert (sync_due_accounts(instance), all_libraries(instance)) == ([], [])
    assert press(client, page, "Read this library", library="groups/8").status_code == 400
    press(client, page, "Read this library", library="groups/7")
    sync_due_accounts(instance)
    page, mine = get(client, "/zotero"), synced(all_libraries(instance)[0].id)
    assert list(mine.entries) == ["The Only Paper of the Lab"]
    assert "not write to it" in press(client, page, "Turn on").text

    question = press(client, page, "Read this library", library="users/475")
    assert "would replace the 1 entry" in question.text
    assert mine.account.prefix == "groups/7"
    press(client, question, "Replace my library")
    assert len(mine.entries) == 1
    sync_due_accounts(instance)
    assert len(mine.entries) == 3


def test_the_owner_chooses_collections_sends_papers_and_removes_the_key(
    client, mine, shelf, page_of, data_dir
):
    sealed = mine.account.sealed_key
    page = press(client, page_of(mine.id), "Save the choice", collection=[shelf.continual])
    assert mine.read(chosen_groups) == ["Continual"]
    assert press(client, page, "Save the choice", collection=["GONE"]).status_code == 400
    assert press(client, page, "Turn on", collection=shelf.graphs).headers["Refresh"]
    assert (mine.account.write_back, mine.account.write_collection) == (True, shelf.graphs)
    shelf.delete(shelf.continual)
    mine.sync()
    assert "gone or empty" in page_of(mine.id).text
    page = press(client, page_of(mine.id), "Turn off")
    assert not mine.account.write_back

    assert "will replace" in press(client, page, "Remove the key").text
    assert (mine.account, len(mine.entries)) == (None, 3)
    assert not any(sealed in file.read_text("latin-1") for file in data_dir.glob("*.sqlite*"))
    assert "not connected any more" in press(client, page, "Remove the key").text


def test_a_new_library_has_the_browsers_time_zone_and_shows_its_owner_link(client, shelf, instance):
    press(client, get(client, "/zotero"), "Connect", key=KEY, zone="Asia/Tokyo")
    sync_due_accounts(instance)
    (link,) = lxml.html.fromstring(get(client, "/zotero").text).xpath(
        "//*[@id='owner-link']/@value"
    )
    lists = client.get(
        f"/api/v1/libraries/{all_libraries(instance)[0].id}/lists",
        headers={"Authorization": f"Bearer {link.rpartition('/')[2]}"},
    )
    assert lists.json["items"][0]["zone"] == "Asia/Tokyo"


def test_a_key_asks_before_it_replaces_a_real_library(client, shelf, instance, synced):
    owner = Owner(client)
    mine = synced(owner.id)
    before = mine.entries
    question = press(client, get(client, f"{owner.page}/zotero"), "Connect", key=KEY)
    assert f"would replace the {len(before)} entries" in question.text
    assert KEY not in question.text
    assert (sync_due_accounts(instance), mine.account, mine.entries) == ([], None, before)

    assert press(client, question, "Replace my library", sealed_key="é").status_code == 400
    assert press(client, question, "Replace my library", library="groups/1").status_code == 400
    for _ in range(2):  # a double click
        assert press(client, question, "Replace my library").status_code == 200
    assert (sync_due_accounts(instance), len(mine.entries)) == ([], 3)

    owner.ok("POST", "/undo")
    assert (mine.sync(), mine.entries) == ([], before)


def test_a_key_replaces_typed_topics_without_asking(client, shelf, instance, synced):
    owner = Owner(client, topics="graph neural networks")
    press(client, get(client, f"{owner.page}/zotero"), "Connect", key=KEY)
    assert (sync_due_accounts(instance), len(synced(owner.id).entries)) == ([], 3)


def test_another_key_asks_only_if_it_reads_another_library(client, zotero, mine, page_of):
    zotero.add_group(7, "Lab").add("The Only Paper of the Lab")
    zotero.keys["B" * 24] = {"groups": {"7": {"library": True}}}
    assert "would replace" not in press(client, page_of(mine.id), "Use this key", key=KEY).text
    mine.sync()
    assert "would replace" in press(client, page_of(mine.id), "Use this key", key="B" * 24).text
    assert (mine.sync(), mine.account.prefix, len(mine.entries)) == ([], "users/475", 3)


def choose(owner, *keys):
    page = get(owner.client, f"{owner.page}/zotero")
    return press(owner.client, page, "Save the choice", collection=list(keys))


def test_removing_the_key_keeps_the_chosen_collections(client, owner, zotero, shelf, synced):
    mine, unchosen = synced(owner.id), owner.titles()
    page = choose(owner, shelf.graphs)
    chosen = owner.titles()
    page = press(client, page, "Remove the key")
    zotero.requests.clear()
    assert (sync_due_accounts(mine.instance), zotero.requests) == ([], [])
    assert owner.titles() == chosen != unchosen
    choose(owner, shelf.continual)

    shelf.add("Added While There Was No Key")
    press(client, page, "Connect", key=KEY)
    assert (mine.sync(), len(mine.entries), mine.read(chosen_groups)) == ([], 4, ["Continual"])


def test_the_feed_follows_a_new_choice_of_collections_at_once(owner, shelf):
    choose(owner, shelf.continual)
    choose(owner, shelf.graphs)
    assert owner.feed()[0].title == owner.titles()[0]


def test_an_upload_after_removing_the_key_ends_the_choice(client, owner, shelf, synced):
    page = press(client, choose(owner, shelf.graphs), "Remove the key")
    owner.upload(LIBRARY)
    assert synced(owner.id).read(chosen_groups) == []
    assert "Replace my library" in press(client, page, "Connect", key=KEY).text


def test_ticking_one_collection_leaves_anothers_list_as_it_was(client, owner, shelf):
    made = owner.new_list(interest="Graphs")
    path = f"/lists/{made['id']}"
    before = owner.titles(f"{path}/recommendations")
    choose(owner, shelf.continual)
    assert owner.titles(f"{path}/recommendations") == before
    assert owner.titles(interest="Graphs") == before
    assert owner.ok("PATCH", path, json={"interest": "Graphs", "name": "G"})["interest"] == "Graphs"
    form = lxml.html.fromstring(get(client, f"{owner.page}{path}/edit").text)
    assert form.xpath("//select[@name='interest']")[0].value == "Graphs"


def test_a_renamed_collection_keeps_its_mute_and_its_list(owner, shelf, synced):
    path = f"/lists/{owner.new_list(interest='Graphs')['id']}"
    owner.ok("PATCH", "/interests", json={"interest": "Learning", "muted": True})
    before = owner.titles(f"{path}/recommendations")
    shelf.edit(shelf.graphs, name="Networks")
    shelf.edit(shelf.learning, name="Studies")
    assert synced(owner.id).sync() == []
    assert owner.titles(f"{path}/recommendations") == before
    assert (owner.get(path)["interest"], owner.interest("Studies")["muted"]) == ("Networks", True)


def test_a_list_and_its_feed_are_renamed_along_unless_the_owner_named_them(owner, shelf, synced):
    made = [owner.new_list(interest="Graphs"), owner.new_list(interest="Graphs", name="Mine")]
    shelf.edit(shelf.graphs, name="Networks")
    synced(owner.id).sync()
    assert [owner.get(f"/lists/{one['id']}")["name"] for one in made] == ["Networks", "Mine"]
    assert "<title>bibscout: Networks" in owner.client.get(made[0]["links"]["rss"]).text


def links_to_zotero_page(owner, words):
    """Whether the list has a paragraph with these words and that link."""
    page = lxml.html.fromstring(get(owner.client, owner.page).text)
    return bool(page.xpath("//p[contains(., $words)]/a[contains(@href, '/zotero')]", words=words))


def test_the_list_names_the_ticked_collections_and_says_when_one_is_trashed(owner, shelf, synced):
    assert not links_to_zotero_page(owner, "ticked")
    choose(owner, shelf.graphs, shelf.continual)
    assert links_to_zotero_page(owner, "ticked collections only: Continual, Graphs.")
    assert not links_to_zotero_page(owner, "trash")
    shelf.trash(shelf.graphs)
    synced(owner.id).sync()
    assert links_to_zotero_page(owner, "ticked collections only: Continual.")
    assert links_to_zotero_page(owner, "1 collection that you ticked is in Zotero’s trash")


def test_the_banner_for_a_revoked_key_leads_to_the_form(owner, zotero, synced):
    del zotero.keys[KEY]
    synced(owner.id).sync()
    assert links_to_zotero_page(owner, "does not accept the key")


def test_an_item_without_a_title_does_not_stop_a_sync(owner, shelf, synced):
    shelf.add("")
    shelf.add("An Item with a Title")
    mine = synced(owner.id)
    assert (mine.sync(), len(mine.entries)) == ([], 4)


def test_a_sync_that_would_lose_much_asks_first(client, owner, shelf, synced):
    mine = synced(owner.id)
    shelf.delete(shelf.replay)
    assert (mine.sync(), len(mine.entries)) == ([], 3)
    question = get(client, f"{owner.page}/confirm")
    assert "lacks 1 of your 3 entries" in question.text
    press(client, question, "Replace it anyway")
    shelf.add("Something New")
    assert (mine.sync(), len(mine.entries), "Something New" in mine.entries) == ([], 3, True)


def test_an_undo_outlasts_write_back_which_sends_nothing_that_zotero_has(
    client, owner, shelf, synced
):
    mine, (had, new) = synced(owner.id), owner.papers()[:2]
    press(client, get(client, f"{owner.page}/zotero"), "Turn on")
    shelf.add(had["title"])
    mine.sync()
    owner.ok("POST", "/undo")
    for paper in (had, new):
        owner.mark(paper, state="saved")
    for _ in range(2):
        assert (mine.sync(), len(mine.entries)) == ([], 3)
    assert [item["title"] for item in shelf.items_in("bibscout")] == [new["title"]]
    shelf.add("Something New")
    assert (mine.sync(), len(mine.entries)) == ([], 6)


def test_a_sync_that_a_wrong_clock_put_off_for_a_year_is_due(mine, shelf, instance):
    ahead = now() + timedelta(days=365)
    mine.change(next_due_at=ahead, wait_until=ahead)
    shelf.add("Added After the Clock Was Put Right")
    for _ in range(2):
        sync_due_accounts(instance)
    assert len(mine.entries) == 4


def test_a_key_asks_and_takes_a_watched_files_place(client, shelf, instance, page_of, tmp_path):
    (tmp_path / "mine.bib").write_bytes(LIBRARY)
    library_id = watch_files(instance, [tmp_path / "mine.bib"])
    question = press(client, page_of(library_id), "Connect", key=KEY)
    assert "stop following a file" in question.text
    press(client, question, "Replace my library")
    assert watch_files(instance, [tmp_path / "mine.bib"]) != library_id


def test_the_desktop_library_shows_its_problem_and_can_move_to_a_key(
    client, zotero, shelf, instance, page_of, synced
):
    mine = synced(follow_desktop(instance, ""))
    zotero.local_api_is_on = False
    mine.sync()
    assert "local API is switched off" in page_of(mine.id).text
    press(client, press(client, page_of(mine.id), "Use this key", key=KEY), "Replace my library")
    assert (sync_due_accounts(instance), mine.account.prefix) == ([], "users/475")


def test_only_the_owner_and_the_pages_own_forms_get_in(client, mine, page_of):
    path = f"/libraries/{mine.id}/zotero"
    token = lxml.html.fromstring(get(client, "/zotero").text).xpath("//*[@name='csrf_token']")[0]
    assert client.get(path).status_code == 404
    assert (
        client.post(path, data={"action": "remove", "csrf_token": token.value}).status_code == 404
    )
    page_of(mine.id)
    assert client.post(path, data={"action": "remove"}).status_code == 400
    assert mine.account
