import contextlib
import json
import os
import random
import shutil
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from sqlalchemy import insert, select, update

from recommender.errors import BibscoutError
from recommender.reading.library import File
from server.backup import back_up, restore
from server.instance import now
from server.settings import load_settings
from server.store import sources
from server.store.engine import sqlite, table_copy
from server.store.tables.catalog import papers
from tests.postgres import new_database
from tests.server import killing
from tests.server.owner import import_library
from tests.server.stored import add_a_row_to_every_table, contents
from tests.support import LIBRARY, OTHER_LIBRARY, WIDE_LIBRARY, bibscout, invented_papers

on_both = pytest.mark.on_both_databases


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.zip"


@pytest.fixture
def move_to(tmp_path, monkeypatch, file):
    """Points the settings at an empty database on another machine."""
    with contextlib.ExitStack() as databases:

        def move_to(kind):
            monkeypatch.setenv("BIBSCOUT_DATA_DIR", str(tmp_path / "elsewhere"))
            monkeypatch.delenv("BIBSCOUT_DATABASE_URL", raising=False)
            monkeypatch.delenv("BIBSCOUT_SECRET_KEY", raising=False)
            if kind == "postgresql":
                key = zipfile.Path(file, "secret-key").read_text()
                monkeypatch.setenv("BIBSCOUT_DATABASE_URL", databases.enter_context(new_database()))
                monkeypatch.setenv("BIBSCOUT_SECRET_KEY", key)

        yield move_to


def upload(instance, data=LIBRARY):
    import_library(instance, [File("mine.bib", data)])


def rewrite(file, name, change):
    with zipfile.ZipFile(file) as archive:
        members = {one: archive.read(one) for one in archive.namelist()}
    with zipfile.ZipFile(file, "w") as archive:
        for one, data in members.items():
            archive.writestr(one, change(data) if one == name else data)


@on_both
@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_every_row_of_every_table_comes_back(instance, start, file, move_to, target):
    upload(instance)
    with instance.database.write() as db:
        add_a_row_to_every_table(db)
        # Two rows that refer to each other, further apart than one batch of the copy.
        row = db.execute(select(papers)).mappings().first()
        ids = [f"filler{number:04}" for number in range(1200)]
        db.execute(insert(papers), [{**row, "id": id_, "citation_key": id_} for id_ in ids])
        first, last = ids[0], ids[-1]
        db.execute(update(papers).filter_by(id=first).values(merged_into=last))
        db.execute(update(papers).filter_by(id=last).values(merged_into=first))
    before = contents(instance)
    assert all(before.values())
    back_up(load_settings(), file)
    move_to(target)
    restore(load_settings(), file, replace=False)
    restored = start()
    assert contents(restored) == before
    assert restored.secret_key == instance.secret_key
    with restored.database.write() as db:
        assert sources.add_source(db, "next", now()).id == 42


def test_a_laptops_links_work_on_postgresql(instance, serve, file, move_to):
    service = serve()
    library = service.upload(LIBRARY)
    browser = httpx.Client(follow_redirects=True)
    page = browser.get(library["links"]["page"]).url
    feed = httpx.get(library["links"]["rss"]).content
    assert "Keep it private" in bibscout("backup", file).stderr
    service.stop()

    move_to("postgresql")
    assert "Restored" in bibscout("restore", file).stderr
    serve(port=page.port)
    assert browser.get(page).status_code == 200  # by its cookie
    assert httpx.get(library["links"]["rss"]).content == feed
    bearer = {"Authorization": f"Bearer {library['token']}"}
    assert httpx.get(library["links"]["recommendations"], headers=bearer).json()["items"]


@on_both
def test_a_backup_is_of_one_moment_and_stops_no_writer(instance, start, file, monkeypatch):
    upload(instance)
    before, copy_out = contents(instance), table_copy.copy_out

    def upload_between_tables(db):
        for table in copy_out(db):
            if table.name in ("library_entries", "lists"):
                with ThreadPoolExecutor(1) as pool:
                    pool.submit(upload, instance).result()
            yield table

    with monkeypatch.context() as patch:
        patch.setattr(table_copy, "copy_out", upload_between_tables)
        back_up(load_settings(), file)
    assert len(contents(instance)["libraries"]) == 3
    restore(load_settings(), file, replace=True)
    assert contents(start()) == before


@on_both
def test_data_is_replaced_only_when_asked_and_is_kept(instance, start, file, data_dir):
    back_up(load_settings(), file)
    upload(instance)
    before = contents(instance)
    with pytest.raises(BibscoutError, match="--replace"):
        restore(load_settings(), file, replace=False)
    assert contents(instance) == before
    restore(load_settings(), file, replace=True)
    assert not contents(start())["libraries"]
    (kept,) = (data_dir / "backups").iterdir()
    restore(load_settings(), shutil.move(kept, file), replace=True)
    assert contents(start()) == before


def test_a_damaged_or_cut_off_backup_changes_nothing(instance, file):
    upload(instance)
    back_up(load_settings(), file)
    upload(instance, OTHER_LIBRARY)
    whole, before, chance = file.read_bytes(), contents(instance), random.Random(1)
    with zipfile.ZipFile(file) as archive:
        middles = [
            one.header_offset + 30 + len(one.filename) + len(one.extra) + one.compress_size // 2
            for one in archive.infolist()
            if one.compress_size > 100
        ]
    copies = [whole[: chance.randrange(len(whole))] for _ in range(10)] + [b"", whole[:-1], LIBRARY]
    copies += [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in middles]
    for data in copies:
        file.write_bytes(data)
        with pytest.raises(BibscoutError, match="damaged, cut off or not a backup"):
            restore(load_settings(), file, replace=True)
    assert contents(instance) == before


@on_both
def test_a_restore_that_fails_half_way_leaves_the_data_and_the_key(instance, start, file):
    upload(instance)
    back_up(load_settings(), file)
    upload(instance, OTHER_LIBRARY)
    before = contents(instance)
    rewrite(file, "tables/lists.jsonl", lambda _: b"")
    if not load_settings().secret_key:
        rewrite(file, "secret-key", lambda _: b"another machine's key")
    with pytest.raises(BibscoutError, match=r"nothing was changed|left as it was"):
        restore(load_settings(), file, replace=True)
    assert contents(start()) == before
    assert start().secret_key == instance.secret_key


@pytest.mark.parametrize("has_committed", [False, True])
def test_a_killed_restore_leaves_the_key_that_belongs_to_the_data(
    instance, start, file, data_dir, has_committed
):
    back_up(load_settings(), file)
    rewrite(file, "secret-key", lambda _: b"another machine's key")
    upload(instance)
    function = (
        f"{restore.__module__}.settle_secret_key"
        if has_committed
        else f"{sqlite.__name__}.set_restore_number"
    )
    killing.run_until(function, restore, file, replace=True)
    restarted = start()
    assert (restarted.secret_key, len(contents(restarted)["libraries"])) == (
        ("another machine's key", 0) if has_committed else (instance.secret_key, 1)
    )
    assert [path.name for path in data_dir.glob("secret-key*")] == ["secret-key"]


def test_the_next_backup_removes_what_killed_ones_left(instance, tmp_path):
    folder = tmp_path / "backups"
    folder.mkdir()
    for name in ("monday.zip", "tuesday.zip"):
        killing.run_until("os.fsync", back_up, folder / name)
    (mondays,) = folder.glob("monday*.part")
    os.utime(mondays, (0, 0))
    back_up(load_settings(), folder / "tuesday.zip")
    assert [path.name for path in folder.iterdir()] == ["tuesday.zip"]


def test_a_restored_digest_sends_nothing_twice(file, move_to, tmp_path):
    library = tmp_path / "mine.bib"
    library.write_bytes(WIDE_LIBRARY)

    def digest(*options, top=2):
        result = bibscout("digest", library, "--catalog", "sample", "--top", top, *options)
        found = {one.title for one in invented_papers() if one.title[:60] in result.stdout}
        assert len(found) == top, result.stderr
        return found

    first = digest("--name-library", top=15)  # a later run without it makes the record shorter
    back_up(load_settings(), file)
    move_to("sqlite")
    restore(load_settings(), file, replace=False)
    second = digest(top=1)
    restore(load_settings(), file, replace=True)  # older than the record that is there
    assert len(first | second | digest()) == 18


def test_a_backup_writes_nothing_outside_the_digests(instance, file, data_dir):
    back_up(load_settings(), file)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("digests/../sent.json", "{}")
    restore(load_settings(), file, replace=True)
    assert not list(data_dir.rglob("sent.json"))


def test_automatic_backups_are_removed_after_30_days(start, data_dir):
    ages = {"before-upgrade-from-0015.zip": 31, "before-restore-1.zip": 31}
    ages |= {"before-restore-2.zip": 29, "mine.zip": 400}
    (data_dir / "backups").mkdir(parents=True)
    for name, days in ages.items():
        (data_dir / "backups" / name).touch()
        os.utime(data_dir / "backups" / name, (now().timestamp() - days * 86400,) * 2)
    start()
    assert sorted(path.name for path in (data_dir / "backups").iterdir()) == [
        "before-restore-2.zip",
        "mine.zip",
    ]


def test_an_sqlite_that_is_too_old_is_explained(start, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 31, 1))
    with pytest.raises(BibscoutError, match=r"needs 3\.35 or later; install a Python"):
        start()


def test_another_secret_key_or_a_newer_release_is_explained(start, file, move_to, monkeypatch):
    key = start().secret_key
    back_up(load_settings(), file)
    move_to("sqlite")
    monkeypatch.setenv("BIBSCOUT_SECRET_KEY", "the-key-of-this-machine")
    with pytest.raises(BibscoutError, match="not the backup's key") as raised:
        restore(load_settings(), file, replace=True)
    assert key not in str(raised.value)
    rewrite(file, "manifest.json", lambda data: json.dumps(json.loads(data) | {"revision": "9999"}))
    with pytest.raises(BibscoutError, match="newer bibscout"):
        restore(load_settings(), file, replace=True)


def test_a_backup_that_would_be_useless_or_harmful_is_refused(start, file, data_dir, monkeypatch):
    with pytest.raises(BibscoutError, match="holds nothing"):
        back_up(load_settings(), file)
    monkeypatch.setenv("BIBSCOUT_SECRET_KEY", "known-only-to-the-service")
    start().database.close()
    with pytest.raises(BibscoutError, match="would be lost"):
        back_up(load_settings(), data_dir / "bibscout.sqlite")
    with pytest.raises(BibscoutError, match="create its folder"):
        back_up(load_settings(), data_dir / "nowhere" / "backup.zip")
    monkeypatch.delenv("BIBSCOUT_SECRET_KEY")
    with pytest.raises(BibscoutError, match="no secret key"):
        back_up(load_settings(), file)
    assert not file.exists()


@pytest.mark.skipif(os.name != "posix", reason="Windows has no file modes")
def test_only_the_owner_can_read_the_data_folder_and_backups(start, file, data_dir, request):
    data_dir.mkdir()
    data_dir.chmod(0o755)
    upload(request.getfixturevalue("instance"))
    back_up(load_settings(), file)
    restore(load_settings(), file, replace=True)
    for path in (file, data_dir, *data_dir.rglob("*")):
        assert not path.stat().st_mode & 0o077, path


@pytest.mark.skipif(os.name != "posix", reason="Windows has no file modes")
def test_a_folder_meant_for_everyone_is_warned_of_and_left_open(start, data_dir, caplog):
    data_dir.mkdir()
    data_dir.chmod(0o1777)
    start()
    assert stat.S_IMODE(data_dir.stat().st_mode) == 0o1777
    assert "Other users can open" in caplog.text
