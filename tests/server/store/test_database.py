"""What every service relies on, on both databases."""

import contextlib
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from sqlalchemy import insert, select, update
from sqlalchemy.exc import IntegrityError

from server.errors import StorageError, UnstorableError
from server.instance import now
from server.store import catalog, sources
from server.store.engine import database
from server.store.engine.database import FairLock
from server.store.tables.catalog import catalog_state
from tests.postgres import cut_connections, name_of, new_database, on_server, outage
from tests.support import LIBRARY, eventually

on_both = pytest.mark.on_both_databases


def version(opening):
    with opening() as db:
        return catalog.get_state(db).version


def count_up(db):
    db.execute(update(catalog_state).values(version=catalog.get_state(db).version + 1))


@on_both
def test_what_a_write_reads_still_holds_when_it_commits(start):
    databases = [start().database for _ in range(3)]

    def count(number):
        with databases[number % 3].write() as db:
            count_up(db)

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(count, range(120)))
    assert version(databases[0].read_once) == 120


@on_both
def test_a_read_is_one_snapshot_and_never_waits_for_a_writer(start):
    one, other = start().database, start().database
    with one.read() as reading:
        assert catalog.get_state(reading).version == 0
        with other.write() as db:
            count_up(db)
            assert version(one.read) == version(one.read_once) == 0
        assert catalog.get_state(reading).version == 0
    assert version(one.read) == version(one.read_once) == 1


@on_both
def test_a_write_that_fails_changes_nothing_and_a_bug_is_not_disguised(start):
    opened = start().database

    def break_a_constraint():
        with opened.write() as db:
            count_up(db)
            db.execute(insert(catalog_state).values(id=1, version=0, is_sample=False))

    with pytest.raises(IntegrityError):
        break_a_constraint()
    assert version(opened.read_once) == 0
    with opened.write() as db:
        count_up(db)


@on_both
def test_connections_are_bounded_and_nested_reads_cannot_deadlock(start):
    opened, all_seated, inside = start().database, threading.Barrier(8, timeout=60), []

    def read_twice(number):
        with opened.read():
            inside.append(number)
            all_seated.wait()
            crowd = len(inside)
            version(opened.read)
            inside.remove(number)
        return crowd

    with ThreadPoolExecutor(32) as pool:
        assert max(pool.map(read_twice, range(32))) == 8


def test_writers_are_served_in_the_order_they_came():
    lock, served = FairLock(), []

    def write(number):
        assert lock.acquire(60)
        served.append(number)
        lock.release()

    lock.acquire(0)
    assert not lock.acquire(0)
    with ThreadPoolExecutor(4) as pool:
        for number in range(4):
            pool.submit(write, number)
            eventually(lambda waiting=number + 2: len(lock._queue) == waiting)
        lock.release()
        write("again")
    assert served == [0, 1, 2, 3, "again"]


@on_both
def test_a_locked_database_is_a_clear_503_and_can_still_be_read(start, monkeypatch, request):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.2)
    client = request.getfixturevalue("client")

    def upload():
        return client.post("/api/v1/libraries", data={"file": (BytesIO(LIBRARY), "mine.bib")})

    feed = upload().json["links"]["rss"]
    client.get(feed)
    for holder in (start(), request.getfixturevalue("instance")):
        with holder.database.write():
            refused = upload()
            assert client.get(feed).status_code == 200
        assert refused.status_code == 503
        assert "locked" in refused.json["error"]["message"]
    assert upload().status_code == 201


@on_both
def test_text_with_a_nul_is_stored_and_found(start):
    with start().database.write() as db:
        assert sources.add_source(db, "a\0b", now()).name in ("a\0b", "a\ufffdb")
        assert sources.add_source(db, "a\0b", now()).id != sources.add_source(db, "a", now()).id
        assert catalog.get_paper(db, "\0") is None


@on_both
@pytest.mark.parametrize(
    "query",
    [
        select(catalog_state).filter_by(id=10**30),
        select(catalog_state).offset(10**30),
        update(catalog_state).values(version=2**63),
        select(sources.sources).filter_by(name="\ud800"),
    ],
)
def test_a_value_that_cannot_be_stored_is_bad_input(start, query):
    with pytest.raises(UnstorableError), start().database.write() as db:
        db.execute(query)


def test_a_damaged_database_is_explained(start, data_dir):
    data_dir.mkdir()
    (data_dir / "bibscout.sqlite").write_text("not a database " * 100)
    with pytest.raises(StorageError, match=r"not a database.*bibscout restore"):
        start()


def test_after_a_restart_of_postgresql_not_even_the_first_query_fails(postgresql, start):
    opened = start().database
    with contextlib.ExitStack() as several:
        for _ in range(3):
            several.enter_context(opened.read())
    for opening in (opened.read_once, opened.read, opened.write):
        cut_connections(postgresql)
        assert version(opening) == 0
    with outage(postgresql), pytest.raises(StorageError, match="check that it is running"):
        version(opened.read)
    assert version(opened.read) == 0


def test_a_write_whose_connection_is_cut_is_not_acknowledged(postgresql, start):
    opened = start().database

    def lose_connection():
        with opened.write() as db:
            count_up(db)
            cut_connections(postgresql)

    with pytest.raises(StorageError):
        lose_connection()
    assert version(opened.write) == 0


def test_a_standby_is_explained(postgresql, start):
    on_server(f"ALTER DATABASE {name_of(postgresql)} SET default_transaction_read_only = on")
    with pytest.raises(StorageError, match="read-only"):
        start()


def test_a_database_that_is_not_unicode_is_refused(postgresql, start, monkeypatch):
    with new_database("ENCODING LATIN1 LOCALE 'C' TEMPLATE template0") as url:
        monkeypatch.setenv("BIBSCOUT_DATABASE_URL", url)
        with pytest.raises(StorageError, match=r"LATIN1.*UTF8"):
            start()


@pytest.mark.parametrize(
    "url",
    [
        "mysql://me:hunter2@{server}/db",
        "password=hunter2",
        "postgresql://me:a@hunter2@{server}/db",
        "postgresql://me:hunter2/a@{server}/db",
        "postgresql://me:12/hunter2@{server}/db",
        "postgresql://me:hunter2%zz@{server}/db",
        "postgresql://me:hunter2/db",
        "postgresql://me:hunter2@{server}/db?colour=red",
        "postgresql://me:hunter2@{server}/db",
        "postgres://postgres:hunter2@{server}/no-such-database",
    ],
)
def test_a_wrong_url_is_one_sentence_without_the_password(postgresql, start, monkeypatch, url):
    server = postgresql.partition("@")[2].partition("/")[0]
    monkeypatch.setenv("BIBSCOUT_DATABASE_URL", url.format(server=server))
    with pytest.raises(StorageError, match="BIBSCOUT_DATABASE_URL") as raised:
        start()
    assert "hunter2" not in f"{raised.value} {raised.value.__cause__}"
    assert "\n" not in str(raised.value)


def test_postgresql_needs_a_secret_key_and_the_extra(postgresql, start, monkeypatch):
    monkeypatch.delenv("BIBSCOUT_SECRET_KEY")
    with pytest.raises(StorageError, match="BIBSCOUT_SECRET_KEY"):
        start()
    monkeypatch.delitem(sys.modules, "server.store.engine.postgresql")
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StorageError, match="postgres extra"):
        start()
