"""On PostgreSQL, writes to different libraries go side by side, and every rule still holds."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

from server.errors import StorageError
from server.services import lists as list_service
from server.services.tokens import library_of
from server.store import lists
from server.store.engine import database
from server.web.app import create_app
from tests.support import LIBRARY


def upload(client):
    return client.post("/api/v1/libraries", data={"file": (BytesIO(LIBRARY), "mine.bib")})


def can_write(opened, library_id):
    try:
        with opened.write(library_id):
            return True
    except StorageError:
        return False


def test_a_write_waits_only_for_its_own_library_or_the_whole(postgresql, start, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.05)
    holder, other_process = start().database, start().database
    for opened in (holder, other_process):
        with holder.write("a"):
            assert [can_write(opened, id_) for id_ in ("b", "a", None)] == [True, False, False]
        with holder.write():
            assert not can_write(opened, "b")


def test_a_held_library_stops_no_upload_edition_or_feed(postgresql, client, start, monkeypatch):
    held = library_of(start(), upload(client).json["token"])
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.5)
    with start().database.write(held.id):
        made = upload(client)
        assert b"<item>" in client.get(made.json["links"]["rss"]).data


def test_limits_hold_when_processes_race(postgresql, instance, start, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_MAX_LIBRARIES", "2")
    monkeypatch.setattr(list_service, "MOST_LISTS", 3)
    processes = [start() for _ in range(3)] * 2
    clients = [create_app(process).test_client() for process in processes]
    with ThreadPoolExecutor(6) as pool:
        made = [reply for reply in pool.map(upload, clients) if reply.status_code == 201]
        assert len(made) == 2
        library = library_of(instance, made[0].json["token"])
        attempts = [
            pool.submit(list_service.create_list, process, library, {"name": f"List {number}"})
            for number, process in enumerate(processes)
        ]
        assert sum(attempt.exception() is None for attempt in attempts) == 2
    with instance.database.read() as db:
        assert len(lists.lists_of(db, library.id)) == 3
