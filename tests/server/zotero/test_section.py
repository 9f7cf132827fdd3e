"""The route behind the plugin's "New papers like this"."""

import io
import zipfile

import pytest

from server.web.app import create_app
from tests.server.owner import Owner
from tests.support import invented_papers

ITEM = {"title": "Replay Buffers against Catastrophic Forgetting"}


def like(owner, item):
    return [card["title"] for card in owner.ok("POST", "/similar", json={"item": item})["items"]]


def library_of(*papers):
    entries = (f"@misc{{k, title={{{title}}}, abstract={{{text}}}}}" for title, text in papers)
    return "\n".join(entries).encode()


def test_asking_stores_nothing_and_is_no_upload(instance, start, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_UPLOADS_PER_HOUR", "2")
    owner = Owner(create_app(start()).test_client())
    before = owner.call("GET", "/data").data
    for _ in range(4):
        cards = owner.ok("POST", "/similar", json={"item": ITEM})["items"]
    assert [bool(card["reasons"]["phrases"]) for card in cards] == [True] * 5
    assert stored(owner.call("GET", "/data").data) == stored(before)


def stored(data):
    return zipfile.ZipFile(io.BytesIO(data)).read("everything.json")


def test_the_item_and_what_is_owned_or_marked_are_left_out(client):
    owner = Owner(client)
    owned, dismissed, itself, *_ = like(owner, ITEM)
    owner.ok("POST", "/entries", data={"text": f"@misc{{a, title={{{owned}}}}}"})
    owner.mark(owner.find(f'"{dismissed}"'), state="dismissed")
    assert {owned, dismissed}.isdisjoint(like(owner, ITEM))
    assert itself not in like(owner, {"title": itself})


def test_a_title_gets_the_abstract_that_the_library_or_the_catalogue_has(client):
    known = invented_papers()[0]
    owner = Owner(client, library_of(("Tea Leaves Read Twice", known.abstract)))
    for title in ("Tea Leaves Read Twice", known.title):
        with_abstract = like(owner, {"title": title, "abstract": known.abstract})
        assert like(owner, {"title": title}) == with_abstract != []


def test_the_library_decides_among_the_papers_that_a_vague_title_fits(client):
    owners = [
        Owner(client, library_of((title, "")))
        for title in ("Continual Learning without Forgetting", "Graph Neural Networks")
    ]
    first, second = (like(owner, {"title": "Learning Models from Data"}) for owner in owners)
    assert first != second


@pytest.mark.parametrize("body", [{}, {"item": "Tea"}, {"item": {"title": 7}}, {"item": {}}])
def test_a_request_without_a_titled_item_is_explained(client, body):
    reply = Owner(client).call("POST", "/similar", json=body)
    assert reply.status_code in (400, 422)
    assert "item" in reply.json["error"]["message"]
