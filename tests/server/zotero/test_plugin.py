"""The Zotero plugin: its page, its file, and its own tests under Node against a real server."""

import io
import json
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import httpx
import pytest
from lxml import etree, html

from tests.support import LIBRARY, program, read

ROOT = Path(__file__).parents[3]


def connection_in(page):
    return html.fromstring(page).xpath("//input[@id='connection']/@value")


def press_connect(browser, address):
    token = html.fromstring(browser.get(address).text).xpath("//*[@name='csrf_token']/@value")
    return browser.post(address, data={"csrf_token": token[0]})


@pytest.fixture
def made(client):
    upload = {"file": (io.BytesIO(LIBRARY), "mine.bib")}
    return client.post("/api/v1/libraries", data=upload).json


def test_each_press_shows_a_new_working_string_once(client, made):
    client.get(made["links"]["page"])
    address = f"/libraries/{made['id']}/plugin"
    replies = [press_connect(client, address) for _ in range(2)]
    [first], [second] = (connection_in(reply.text) for reply in replies)
    assert first != second
    assert replies[0].headers["Cache-Control"] == "no-store"
    assert not connection_in(client.get(address).text)
    for connection in (first, second):
        library, token = connection.split("#")
        reply = client.get(library, headers={"Authorization": f"Bearer {token}"})
        assert reply.json["id"] == made["id"]


def test_only_the_owner_gets_a_string_and_only_from_the_form(client, made):
    address = f"/libraries/{made['id']}/plugin"
    assert client.get(address).status_code == 404
    client.get(made["links"]["page"])
    assert client.post(address).status_code == 400


def test_the_file_has_what_zotero_demands(client):
    xpi = zipfile.ZipFile(io.BytesIO(client.get("/bibscout.xpi").data))
    manifest = json.loads(xpi.read("manifest.json"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert manifest["version"] == project["version"]
    assert manifest["applications"]["zotero"].keys() >= {"id", "update_url", "strict_max_version"}
    assert set(manifest["icons"].values()) <= set(xpi.namelist())
    assert "locale/en-US/bibscout.ftl" in xpi.namelist()
    assert "tsconfig.json" not in xpi.namelist()

    # Zotero parses the pane as XML, and a control whose setting has no default shows "undefined".
    pane = etree.fromstring(b"<pane xmlns:html='html'>%b</pane>" % xpi.read("preferences.xhtml"))
    defaults = re.findall(r'pref\("(.*?)"', xpi.read("prefs.js").decode())
    assert set() < set(pane.xpath("//@preference")) <= set(defaults)


@pytest.mark.acceptance
def test_the_wheel_offers_the_same_file(client, serve, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    assert not (tmp_path / "installed" / "zotero-plugin").exists()
    url = serve(cwd=tmp_path / "installed").url

    def files(data):
        return {one.filename: one.CRC for one in zipfile.ZipFile(io.BytesIO(data)).infolist()}

    installed = httpx.get(f"{url}/bibscout.xpi", timeout=60).content
    assert files(installed) == files(client.get("/bibscout.xpi").data)


@pytest.mark.parametrize(
    ("custom", "groups", "day"),
    [
        ({"groups": ["A,  b", "", "C", "C", None], "date-added": "2024-03-09"}, 2, "2024-03-09"),
        ({"groups": {"A": 1}, "date-added": "2024-13-09"}, 0, ""),
        ("text", 0, ""),
    ],
)
def test_csl_json_can_carry_groups_and_the_date_added(custom, groups, day):
    [paper] = read(json.dumps([{"title": "Tea", "custom": custom}])).papers
    assert (paper.groups, paper.date_added) == (("A, b", "C")[:groups], day)


@pytest.mark.parametrize("version", [pytest.param("7", marks=pytest.mark.acceptance), "10"])
def test_the_downloaded_plugin_works_in_zotero(version, instance, serve, tmp_path, monkeypatch):
    node = program("node")
    monkeypatch.setenv("BIBSCOUT_MAX_UPLOAD_MIB", "1")
    service = serve()
    made = service.upload(LIBRARY)
    with httpx.Client(base_url=service.url, follow_redirects=True, timeout=60) as browser:
        browser.get(made["links"]["page"])
        page = press_connect(browser, f"/libraries/{made['id']}/plugin").text
        xpi = browser.get(html.fromstring(page).xpath("//a[contains(., '.xpi')]/@href")[0])
    zipfile.ZipFile(io.BytesIO(xpi.content)).extractall(tmp_path / "plugin")
    settings = {
        "ZOTERO_VERSION": version,
        "PLUGIN_FOLDER": str(tmp_path / "plugin"),
        "SERVER_URL": service.url,
        "CONNECTION": connection_in(page)[0],
    }
    files = sorted((ROOT / "tests" / "zotero-plugin").glob("*.test.mjs"))
    assert files
    subprocess.run([node, "--test", *files], env=os.environ | settings, check=True, timeout=300)
