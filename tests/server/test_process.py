"""The service as a process: its scheduler, restarts and feed readers."""

import sqlite3
import subprocess
import sys
import zipfile
from pathlib import Path

import feedparser
import httpx
import pytest

from tests.support import (
    LIBRARY,
    OTHER_LIBRARY,
    WIDE_LIBRARY,
    bibscout,
    eventually,
    invented_papers,
    program,
)

ROOT = Path(__file__).parents[2]


def entries(url):
    return feedparser.parse(httpx.get(url).content).entries


@pytest.mark.acceptance
def test_two_real_schedulers_add_editions_with_no_repeats(instance, serve, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_SCHEDULE", "every 4s")
    monkeypatch.setenv("BIBSCOUT_EDITION_SIZE", "3")
    serve()
    rss = serve().upload(WIDE_LIBRARY)["links"]["rss"]
    first = entries(rss)
    assert len(first) == 20
    later = eventually(lambda: len(found := entries(rss)) > 20 and found)
    assert len(later) == 23
    assert [entry.id for entry in later[3:]] == [entry.id for entry in first]
    assert len({entry.title for entry in later}) == 23


def test_newsboat_reads_both_feeds(instance, serve, tmp_path):
    newsboat = program("newsboat")
    links = serve().upload(WIDE_LIBRARY)["links"]
    (tmp_path / "urls").write_text(f"{links['rss']}\n{links['atom']}\n")
    subprocess.run(
        [newsboat, "-u", "urls", "-c", "cache.db", "-C", "/dev/null", "-x", "reload"],
        cwd=tmp_path,
        env={"HOME": str(tmp_path), "LANG": "C.UTF-8"},
        check=True,
    )
    cache = sqlite3.connect(tmp_path / "cache.db")
    rows = cache.execute("SELECT title, author FROM rss_item ORDER BY pubDate DESC").fetchall()
    assert len(rows) == 20  # the two formats share their guids
    assert [title for title, _ in rows] == [entry.title for entry in entries(links["rss"])]
    authors = {one.title: one.authors for one in invented_papers()}
    assert all(authors[title][-1].family in names for title, names in rows)


def test_a_served_file_keeps_its_link_and_is_followed_across_restarts(instance, serve, tmp_path):
    file = tmp_path / "mine.bib"
    file.write_bytes(LIBRARY)
    service = serve(file)
    page = httpx.Client(follow_redirects=True).get(service.link)
    assert "/open/" not in str(page.url)
    token, api = service.link.rpartition("/")[2], f"{service.url}/api/v1{page.url.path}"

    def library():
        return httpx.get(api, headers={"Authorization": f"Bearer {token}"}, timeout=60).json()

    first = library()
    assert first["report"]["entries"] == 3
    file.write_bytes(LIBRARY + OTHER_LIBRARY)
    eventually(lambda: library()["report"]["entries"] == 4)
    service.stop()
    assert token not in service.log.read_text()

    file.write_bytes(LIBRARY + OTHER_LIBRARY + b"@misc{late, title = {Kettles that Boil}}")
    serve(port=httpx.URL(service.url).port)
    eventually(lambda: library()["report"]["entries"] == 5)
    assert library()["links"] == first["links"]
    assert bibscout("open").stdout.split() == [service.link, "mine.bib"]


def test_a_port_in_use_is_explained(serve):
    result = bibscout("serve", "--port", httpx.URL(serve().url).port)
    assert result.returncode == 1
    assert "bibscout open" in result.stderr


def test_the_wheel_runs_outside_the_checkout(serve, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    # The working directory comes first on the path, so these modules are the wheel's.
    service = serve(cwd=tmp_path / "installed")
    page = httpx.Client(follow_redirects=True).get(service.upload(LIBRARY)["links"]["page"])
    assert "[Invented sample]" in page.text
    assert httpx.get(f"{service.url}/static/style.css").status_code == 200
