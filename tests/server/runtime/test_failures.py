"""A full disk and a damaged cache. test_database.py has the locked database."""

import os
import subprocess

import httpx
import psutil
import pytest

from recommender.caching import write_cache
from server.backup import back_up
from server.settings import load_settings
from tests.server.owner import Owner
from tests.server.stored import contents
from tests.support import LIBRARY, WIDE_LIBRARY, bibscout, command, eventually

needs_limits = pytest.mark.skipif(not psutil.LINUX, reason="it sets another process's limits")


@pytest.fixture(autouse=True)
def no_bytecode(monkeypatch):
    """Under a limit, Python would leave cut-off .pyc files that break every later import."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


def limit_files(pid, size):
    """The kernel then refuses to write past this size, as it does on a full disk."""
    psutil.Process(pid).rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


@needs_limits
def test_a_full_disk_is_a_clear_503_that_loses_nothing_and_heals(instance, serve, start, data_dir):
    service = serve()
    accepted = [service.upload(LIBRARY)]
    limit_files(service.process.pid, (data_dir / "bibscout.sqlite-wal").stat().st_size + 200_000)
    for _ in range(50):
        reply = httpx.post(f"{service.url}/api/v1/libraries", files={"file": WIDE_LIBRARY})
        if reply.status_code != 201:
            break
        accepted.append(reply.json())
    assert reply.status_code == 503
    assert "free space" in reply.json()["error"]["message"]
    for library in accepted:
        assert httpx.get(library["links"]["rss"]).status_code == 200

    limit_files(service.process.pid, psutil.RLIM_INFINITY)
    accepted.append(service.upload(LIBRARY))
    service.stop()
    stored = {row["id"] for row in contents(start())["libraries"]}
    assert stored == {library["id"] for library in accepted}


@needs_limits
@pytest.mark.acceptance
def test_a_backup_onto_a_full_disk_keeps_the_last_one(instance, tmp_path):
    file = tmp_path / "backups" / "daily.zip"
    file.parent.mkdir()
    back_up(load_settings(), file)
    last = file.read_bytes()
    result = bibscout("backup", file, preexec_fn=lambda: limit_files(os.getpid(), len(last) // 2))
    assert result.returncode == 1
    assert "daily.zip cannot be written" in result.stderr
    assert [one.read_bytes() for one in file.parent.iterdir()] == [last]


@needs_limits
@pytest.mark.acceptance
def test_on_a_full_disk_the_service_starts_for_reading_and_heals(instance, client, tmp_path):
    links = Owner(client).links
    instance.database.close()
    with subprocess.Popen(
        command("serve", "--port", 0),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        preexec_fn=lambda: limit_files(os.getpid(), 0),
    ) as process:
        try:
            web = httpx.Client(base_url=process.stdout.readline().strip(), follow_redirects=True)
            assert "<article" in web.get(httpx.URL(links["page"]).path).text
            assert web.get(httpx.URL(links["rss"]).path).text.count("<item>") == 20
            refused = web.post("/api/v1/libraries", files={"file": LIBRARY})
            assert "free space" in refused.json()["error"]["message"]

            limit_files(process.pid, psutil.RLIM_INFINITY)
            eventually(lambda: web.post("/api/v1/libraries", files={"file": LIBRARY}).is_success)
        finally:
            process.kill()


@needs_limits
@pytest.mark.acceptance
def test_a_backup_needs_no_space_in_the_data_folder(start, tmp_path):
    start().database.close()
    file = tmp_path / "backup.zip"
    # Room for the small backup, and not for the 32 KiB index of SQLite's log.
    result = bibscout("backup", file, preexec_fn=lambda: limit_files(os.getpid(), 20_000))
    assert result.returncode == 0, result.stderr
    assert "Restored" in bibscout("restore", file).stderr


def test_what_a_killed_writer_left_in_the_cache_is_removed(tmp_path):
    for name in ("abandoned.bibscout.part", "in-progress.bibscout.part"):
        (tmp_path / name).touch()
    os.utime(tmp_path / "abandoned.bibscout.part", (0, 0))
    write_cache(tmp_path / "new.npz", b"data")
    assert {one.name for one in tmp_path.iterdir()} == {"in-progress.bibscout.part", "new.npz"}
