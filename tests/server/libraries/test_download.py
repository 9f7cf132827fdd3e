"""Downloading all of a library, and deleting all of it."""

import io
import json
import zipfile

import pytest

from tests.server.owner import Owner
from tests.server.populating import populate
from tests.server.stored import contents
from tests.support import WIDE_LIBRARY, read, titles
from tests.zotero_stand_in import KEY

pytestmark = pytest.mark.on_both_databases


@pytest.fixture
def neighbour(zotero, client):
    other = Owner(client, b"@misc{a, title = {A NEIGHBOUR of Graph Networks}}")
    other.mark(other.papers()[0], note="NEIGHBOUR")
    return other


def test_an_owner_downloads_all_of_their_own_data_and_no_secret(neighbour, instance, zotero):
    owner = populate(instance, zotero, WIDE_LIBRARY)
    archive = zipfile.ZipFile(io.BytesIO(owner.client.get(f"{owner.page}/data").data))
    assert len(read(archive.read("library.json")).papers) == owner.get("")["report"]["entries"]
    assert titles(read(archive.read("reading-list.json")).papers) == owner.titles("/reading-list")

    text = archive.read("everything.json").decode()
    everything = json.loads(text)
    assert all(everything.values())
    assert {"marks", "lists", "interests", "edition_items", "zotero_items"} <= set(everything)
    assert "Ask Zoë" in text
    [account] = contents(instance)["zotero_accounts"]
    feed_token = owner.links["rss"].split("/")[-2]
    [target] = contents(instance)["recipients"]
    assert target["mail_token"] not in text
    assert target["sealed_address"] not in text
    for secret in ("NEIGHBOUR", neighbour.id, KEY, account["sealed_key"], feed_token):
        assert secret not in text
    assert {share["list_id"] is None for share in everything["shares"]} == {True, False}
    assert not any(share["share_token"] in text for share in contents(instance)["shares"])
    assert f"calendar-{owner.id}" not in text


def test_deleting_a_library_leaves_every_table_as_it_was(neighbour, instance, zotero):
    before = contents(instance)
    owner = populate(instance, zotero, WIDE_LIBRARY)
    assert {name for name, rows in contents(instance).items() if not rows} <= {
        "look_ups",
        "watches",
    }
    assert owner.call("DELETE").status_code == 204
    assert contents(instance) == before
