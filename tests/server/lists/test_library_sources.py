"""A library's own choice of sources, and its suggestions."""

import re

import pytest
from playwright.sync_api import expect

from server.instance import now
from server.services.refreshing import load_source
from server.services.sources import source_names
from tests.journal_stand_in import biorxiv_row
from tests.server.owner import Owner
from tests.support import LIBRARY, PMLR_PATH, paper, pmlr_entry, titles

KETTLES = paper("Replay Buffers against Forgetting in Continual Kettle Learning", by="Ida Velmont")
NEUROSCIENCE = "".join(
    f"@article{{n{number}, title = {{Ripples in Area {name}}}, journal = {{J. Neurosci.}}}}\n"
    for number, name in enumerate(("One", "Two", "Three"))
).encode()


@pytest.fixture
def two_sources(instance, site):
    site.files[PMLR_PATH] = pmlr_entry(99, KETTLES).encode()
    load_source(instance, "pmlr-306")


def submit(client, path, **form):
    token = re.search(r'csrf_token" value="([^"]+)', client.get("/").text)[1]
    return client.post(path, data=form | {"csrf_token": token})


@pytest.mark.on_both_databases
def test_a_choice_limits_one_librarys_lists_feeds_and_exports(client, two_sources):
    owner, other = Owner(client, LIBRARY), Owner(client, LIBRARY)
    own_choice = f"/lists/{owner.new_list(sources=['pmlr-306'])['id']}/recommendations"
    assert KETTLES.title in titles(owner.feed())
    assert owner.ok("PUT", "/sources", json={"chosen": ["icml-2026"]})["chosen"] == ["icml-2026"]

    later = f"/lists/{owner.new_list(name='Later')['id']}/recommendations"
    assert len(owner.titles()) == len(owner.titles(later)) == 60
    assert KETTLES.title not in owner.titles() + titles(owner.feed())
    assert "Kettle" not in owner.call("GET", "/export").text
    assert owner.titles(own_choice) == [KETTLES.title] == [owner.find("kettle")["title"]]
    assert KETTLES.title in other.titles()

    owner.ok("PUT", "/sources", json={"chosen": []})
    assert KETTLES.title in titles(owner.feed())
    assert owner.call("PUT", "/sources", json={"chosen": ["iclr-2026"]}).status_code == 400


def test_adding_a_suggestion_also_adds_it_to_the_librarys_choice(client):
    owner = Owner(client, NEUROSCIENCE)
    [offer] = owner.ok("PUT", "/sources", json={"chosen": ["icml-2026"]})["suggested"]
    assert offer["reason"].startswith("3 of your entries are in neuroscience")
    submit(client, f"/sources?library={owner.id}", source=offer["source"])
    assert owner.get("/sources") == {"chosen": ["icml-2026", offer["source"]], "suggested": []}


def test_only_its_owner_sees_a_librarys_suggestions_or_changes_its_choice(client):
    owner = Owner(client, NEUROSCIENCE)
    Owner(client, LIBRARY)
    assert "of your entries" in client.get(f"/sources?library={owner.id}").text
    stranger = client.application.test_client()
    assert "of your entries" not in stranger.get(f"/sources?library={owner.id}").text
    reply = submit(stranger, f"/sources/choice?library={owner.id}", chosen=1)
    assert (reply.status_code, owner.get("/sources")["chosen"]) == (404, [])


def test_one_click_adds_a_suggestion_and_the_page_follows_it(instance, journals, serve, browser):
    journals.biorxiv = [biorxiv_row(1, KETTLES, now().date())]
    page = browser.new_page()
    page.goto(serve().upload(NEUROSCIENCE)["links"]["page"])
    page.get_by_role("link", name="Add a source").click()
    page.get_by_role("button", name="Add biorxiv:neuroscience").click()
    expect(page.locator("#source-2")).to_contain_text("1 paper ·", timeout=60_000)
    assert list(source_names(instance).values()) == ["icml-2026", "biorxiv:neuroscience"]
