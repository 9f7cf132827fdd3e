"""Recommendations that go to Zotero as a file, and come back with the next sync."""

import json

import pytest

from tests.server.owner import Owner


@pytest.fixture
def mine(owner, synced):
    return synced(owner.id)


def exported(owner, top=12, path="/export"):
    return [item["title"] for item in owner.get(path, format="csl-json", top=top)]


def add_all(shelf, titles, *collections):
    return [shelf.add(title, collections=list(collections)) for title in titles]


def groups(owner):
    return {one["name"] for one in owner.get("/interests")["items"] if one["kind"] == "group"}


@pytest.mark.on_both_databases
@pytest.mark.parametrize("name", ["bibscout", None])
def test_an_import_changes_nothing_until_a_paper_is_filed(owner, mine, shelf, name):
    before, titles = (owner.titles(), groups(owner)), exported(owner)
    place = [shelf.add_collection(name)] if name else []
    keys = add_all(shelf, titles, *place)
    assert mine.sync() == []
    assert (owner.titles(), groups(owner)) == before

    shelf.edit(keys[0], collections=[*place, shelf.graphs])
    mine.sync()
    assert (len(mine.entries), mine.entries[titles[0]].groups) == (4, ("Graphs",))


def test_sorting_an_import_keeps_only_what_was_picked(owner, mine, shelf):
    titles, imported = exported(owner), shelf.add_collection("bibscout")
    keys = add_all(shelf, titles, imported)
    picked = shelf.add_collection("To read")
    for key in keys[:4]:
        shelf.edit(key, collections=[imported, picked])
    for key in keys[4:10]:
        shelf.trash(key)
    shelf.edit(imported, name="Renamed")
    mine.sync()
    assert mine.entries.keys() & set(titles) == set(titles[:4])
    assert groups(owner) == {"Learning", "Continual", "Graphs", "To read"}


def test_two_files_that_overlap_both_stay_out(owner, mine, shelf):
    for top in (5, 20):
        add_all(shelf, exported(owner, top), shelf.add_collection(f"Top {top}"))
        assert (mine.sync(), len(mine.entries)) == ([], 3)


def test_papers_that_are_added_one_by_one_count_though_a_file_held_them(owner, mine, shelf):
    exported(owner, "all")
    for count, title in enumerate(exported(owner, 6), start=4):
        shelf.add(title)
        assert (mine.sync(), len(mine.entries)) == ([], count)


def test_a_file_that_goes_into_ones_own_collection_counts(owner, mine, shelf):
    add_all(shelf, exported(owner), shelf.graphs)
    assert (mine.sync(), len(mine.entries)) == ([], 15)


def test_an_exported_reading_list_counts(owner, mine, shelf):
    for paper in owner.papers()[:5]:
        owner.mark(paper, state="saved")
    add_all(shelf, exported(owner, path="/reading-list/export"), shelf.add_collection("Saved"))
    assert (mine.sync(), len(mine.entries)) == ([], 8)


@pytest.mark.parametrize(("collections", "entries"), [(["bibscout"], 1), ([], 13)])
def test_in_an_upload_only_an_imported_collection_is_left_out(client, collections, entries):
    own = [{"title": "Replay Buffers in Continual Learning"}]
    owner = Owner(client, json.dumps(own).encode())
    imported = [{"title": title, "custom": {"groups": collections}} for title in exported(owner)]
    report = owner.upload(json.dumps(own + imported).encode())["report"]
    assert (report["entries"], groups(owner)) == (entries, set())
    assert ("filed: 12" in str(report["repaired"])) == bool(collections)
