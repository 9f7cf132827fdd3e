"""Data of every released format opens, whole."""

import contextlib
import json
import sqlite3
from datetime import UTC, datetime
from pathlib import Path

import feedparser
import pytest

from server.backup import back_up, restore
from server.services.refreshing import refresh_due_sources, stored_sources
from server.settings import load_settings
from server.store.engine.database import REVISION
from server.web.app import create_app
from server.zotero.accounts import last_account_of, sync_soon
from server.zotero.sync import sync_due_accounts
from tests.server.owner import Owner
from tests.server.populating import populate
from tests.server.stored import contents
from tests.support import WIDE_LIBRARY, invented_papers, schedule_rows
from tests.zotero_stand_in import KEY

RELEASED = Path(__file__).parent / "released"
FOLDERS = sorted(path for path in RELEASED.iterdir() if path.is_dir())
# What is stored, and not what the ranker makes of it, which a later release may improve.
STORED = ("", "/lists", "/reading-list", "/reading-list?state=dismissed")
RANKED = ("rank", "score", "strength", "interest", "reasons")
RENAMED = {"targets": "recipients", "outbox": "deliveries"}
FOUND = ("interests", "clusterings")  # by the ranker


def observed(instance, library_id, token):
    client = create_app(instance).test_client()
    headers = {"Authorization": f"Bearer {token}"}
    base = f"/api/v1/libraries/{library_id}"
    replies = {path: client.get(base + path, headers=headers).json for path in STORED}
    for paper in (paper for path in STORED[2:] for paper in replies[path]["items"]):
        for name in RANKED:
            paper.pop(name, None)
    for one in replies["/lists"]["items"]:
        if not one["repeats"]:
            del one["zone"]  # the machine's
    interests = client.get(f"{base}/interests", headers=headers).json["items"]
    stored = contents(instance)
    stored["kept_interests"] = [row for row in stored["interests"] if row["is_kept"]]
    stored |= {old: stored[new] for old, new in RENAMED.items()}
    return {
        "replies": replies,
        "kept": {one["name"]: one["muted"] for one in interests if one["name"][0].isupper()},
        "feeds": [
            [[entry.id, entry.title] for entry in feedparser.parse(client.get(url).data).entries]
            for url in (one["links"]["rss"] for one in replies["/lists"]["items"])
        ],
        "keys": client.get(f"{base}/reading-list/export?format=ris", headers=headers).text.split(),
        "rows": {name: len(rows) for name, rows in stored.items() if name not in FOUND},
    }


def without_additions(now, then):
    """A later release may add fields and tables."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_additions(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def release(request, zotero, monkeypatch):
    expected = json.loads((request.param / "expected.json").read_text(encoding="utf-8"))
    monkeypatch.setenv("BIBSCOUT_SECRET_KEY", expected["secret_key"])
    return request.param, expected


def check(instance, expected, zotero):
    found = observed(instance, expected["library_id"], expected["token"])
    expected["observed"]["rows"].pop("record_keys", None)  # an index, now within each record
    for name, then in expected["observed"].items():
        assert without_additions(found[name], then) == then
    sync_soon(instance, last_account_of(instance, expected["library_id"]))
    sync_due_accounts(instance)
    assert KEY in str(zotero.requests[0].headers)


def load_database(folder, data_dir, changes=""):
    data_dir.mkdir()
    with contextlib.closing(sqlite3.connect(data_dir / "bibscout.sqlite")) as connection:
        connection.executescript((folder / "database.sql").read_text(encoding="utf-8") + changes)


def owner_of(instance, expected):
    owner = Owner.__new__(Owner)
    owner.client, owner.token = create_app(instance).test_client(), expected["token"]
    owner.links = {"library": f"http://localhost/api/v1/libraries/{expected['library_id']}"}
    return owner


def test_a_released_database_opens_whole(release, start, data_dir, zotero):
    folder, expected = release
    load_database(folder, data_dir)
    check(start(), expected, zotero)


@pytest.mark.on_both_databases
def test_a_released_backup_is_restored_whole(release, start, zotero):
    folder, expected = release
    restore(load_settings(), folder / "backup.zip", replace=False)
    check(start(), expected, zotero)


@pytest.mark.on_both_databases
@pytest.mark.parametrize("release", [RELEASED / "0004"], ids=["0004"], indirect=True)
def test_a_released_conference_gains_its_slots_and_keeps_its_marks(release, start, site):
    folder, expected = release
    restore(load_settings(), folder / "backup.zip", replace=False)
    instance = start()
    [source] = stored_sources(instance)
    assert source.fetch_states == {}  # or the site would answer "not modified"
    site.list_on_site(invented_papers())
    site.list_rows(schedule_rows(invented_papers()))
    assert refresh_due_sources(instance) == []
    client = create_app(instance).test_client()
    base = f"/api/v1/libraries/{expected['library_id']}"
    headers = {"Authorization": f"Bearer {expected['token']}"}
    plan = client.get(f"{base}/plan", headers=headers).json
    planned = [paper for one in plan["sessions"] for paper in one["papers"]]
    marked = {paper["id"] for paper in planned + plan["unscheduled"] if paper["mark"]}
    assert marked == {
        one["id"] for one in expected["observed"]["replies"]["/reading-list"]["items"]
    }


@pytest.mark.parametrize("release", [RELEASED / "0004"], ids=["0004"], indirect=True)
def test_a_list_that_skipped_goes_on_skipping_but_loses_nothing_to_a_new_list(
    release, start, data_dir
):
    folder, expected = release
    load_database(folder, data_dir)
    owner = owner_of(start(), expected)
    main, *_ = stored = owner.get("/lists")["items"]
    sent = {entry.title for one in stored for entry in owner.feed(one)}
    good = [paper["title"] for paper in owner.papers() if paper["strength"] != "weak"]
    waiting = [title for title in good if title not in sent]
    assert waiting
    assert set(waiting) <= {entry.title for entry in owner.feed(owner.new_list(edition_size=100))}
    more = owner.ok("POST", f"/lists/{main['id']}/editions")["items"]
    assert [paper["title"] for paper in more] == waiting[:5]


@pytest.mark.parametrize("release", [RELEASED / "0015"], ids=["0015"], indirect=True)
def test_only_a_lists_latest_edition_is_new_after_the_upgrade(release, start, data_dir, clock):
    folder, expected = release
    split_in_two = """
        INSERT INTO editions (id, list_id, slot, published_at)
        SELECT 0, list_id, '2026-01-01 07:00:00', '2026-01-01 07:00:00' FROM editions WHERE id = 4;
        UPDATE edition_items SET edition_id = 0 WHERE edition_id = 4 AND rank <= 15;
    """
    load_database(folder, data_dir, split_in_two)
    clock.set(datetime(2026, 12, 28, 23, tzinfo=UTC))  # before the next edition is due
    owner = owner_of(start(), expected)
    main = owner.get("/lists")["items"][0]
    sent = [entry.title for entry in owner.feed(main)]
    assert len(sent) == 20
    assert owner.titles(f"/lists/{main['id']}/inbox") == sent[:5]


def test_the_present_format_has_its_folder():
    assert RELEASED / REVISION in FOLDERS


@pytest.mark.acceptance
@pytest.mark.skipif(RELEASED / REVISION in FOLDERS, reason="the present format has its folder")
def test_make_the_folder_of_a_new_format(zotero, instance, data_dir):
    owner, folder = populate(instance, zotero, WIDE_LIBRARY), RELEASED / REVISION
    folder.mkdir()
    back_up(instance.settings, folder / "backup.zip")
    with contextlib.closing(sqlite3.connect(data_dir / "bibscout.sqlite")) as connection:
        dump = "\n".join(connection.iterdump())
    (folder / "database.sql").write_text(dump + "\n", encoding="utf-8")
    expected = {"secret_key": instance.secret_key, "library_id": owner.id, "token": owner.token}
    expected["observed"] = observed(instance, owner.id, owner.token)
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", encoding="utf-8")
    assert all(expected["observed"].values())
