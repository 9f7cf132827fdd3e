"""Who is let in: host names, proxies, cookies, rates, quotas and invitations."""

import io
import re

import httpx
import pytest

from recommender import BibscoutError
from server.settings import load_settings
from server.web.app import create_app
from tests.server.owner import Owner
from tests.support import LIBRARY, OTHER_LIBRARY, WIDE_LIBRARY, bibscout

STRANGER = {"REMOTE_ADDR": "192.0.2.7"}


@pytest.fixture
def client_with(start, monkeypatch):
    def client_with(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"BIBSCOUT_{name.upper()}", str(value))
        return create_app(start()).test_client()

    return client_with


def upload(client, data=OTHER_LIBRARY, form=(), **options):
    return client.post(
        "/api/v1/libraries", data={"file": (io.BytesIO(data), "a.bib"), **dict(form)}, **options
    )


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8417", 200),
        ("[::1]:8417", 200),
        ("192.0.2.1", 200),
        ("Lab.Example.org:80", 200),
        ("rebound.example.org:8417", 400),
        ("localhost.example.org", 400),
        ("127.0.0.1.example.org", 400),
    ],
)
def test_only_numbers_and_trusted_names_are_answered(client_with, host, status):
    client = client_with(trusted_hosts="lab.example.org, other.example.org")
    feed = upload(client).json["links"]["rss"].removeprefix("http://localhost")
    client.get(feed)
    for path in ("/", "/healthz", "/api/v1/catalog", "/static/style.css", feed):
        with client.get(path, headers={"Host": host}) as reply:
            assert reply.status_code == status
            assert ("BIBSCOUT_TRUSTED_HOSTS" in reply.text) == (status == 400)


@pytest.mark.parametrize("passed_on", ["", "/papers"])
def test_links_and_the_cookie_follow_the_public_url(client_with, passed_on):
    public = "https://lab.example.org/papers"
    client = client_with(public_url=public)
    links = client.post(f"{passed_on}/api/v1/libraries/sample").json["links"]
    assert all(link.startswith(f"{public}/") for link in links.values())
    opened = client.get(links["page"].replace(public, passed_on))
    assert opened.location.startswith("/papers/libraries/")
    assert opened.headers["Referrer-Policy"] == "no-referrer"
    assert {"Secure", "HttpOnly", "Path=/papers"} <= set(opened.headers["Set-Cookie"].split("; "))
    feed = links["rss"].replace(public, passed_on)
    [paper, *_] = re.findall(f"<link>{public}(/papers/\\w+)", client.get(feed).text)
    assert (
        client.get(passed_on + paper).status_code == client.get(f"{passed_on}/").status_code == 200
    )
    assert client.get(feed, headers={"Host": "other.example.org"}).status_code == 400


@pytest.mark.parametrize(("proxies", "believed"), [(0, False), (1, True)])
def test_forwarding_headers_count_only_behind_a_declared_proxy(
    serve, monkeypatch, proxies, believed
):
    monkeypatch.setenv("BIBSCOUT_PROXIES", str(proxies))
    monkeypatch.setenv("BIBSCOUT_UPLOADS_PER_HOUR", "1")
    url = serve().url

    def post(address):
        headers = {"X-Forwarded-For": f"198.51.100.9, {address}", "X-Forwarded-Proto": "https"}
        return httpx.post(f"{url}/api/v1/libraries/sample", headers=headers, timeout=60)

    assert post("192.0.2.1").json()["links"]["rss"].startswith("https" if believed else "http:")
    assert post("192.0.2.2").status_code == (201 if believed else 429)
    assert post("192.0.2.1").status_code == 429
    sources = httpx.get(f"{url}/sources", headers={"X-Forwarded-For": "192.0.2.1"})
    assert "Refresh now" not in sources.text


def test_too_many_requests_get_a_429_that_spares_feeds_and_other_clients(client_with):
    client = client_with(requests_per_minute=3)
    feed = upload(client, environ_base=STRANGER).json["links"]["rss"]
    replies = [client.get("/api/v1/catalog", environ_base=STRANGER) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert "3 requests a minute" in replies[-1].json["error"]["message"]
    assert 0 < int(replies[-1].headers["Retry-After"]) <= 60
    assert client.get(feed, environ_base=STRANGER).status_code == 200
    assert client.get("/", environ_base={"REMOTE_ADDR": "192.0.2.8"}).status_code == 200


def test_the_default_limits_hold_for_everyone_but_the_local_operator(client_with):
    client = client_with()

    def last_of_61(**options):
        return [client.post("/api/v1/libraries", **options) for _ in range(61)][-1].status_code

    assert (last_of_61(), last_of_61(environ_base=STRANGER)) == (400, 429)


def test_quotas_are_explained_and_change_nothing(client_with):
    client = client_with(max_libraries=1, max_entries=3)
    assert upload(client, WIDE_LIBRARY).status_code == 413
    owner = Owner(client, LIBRARY)
    refused = owner.call("PUT", data={"file": (io.BytesIO(WIDE_LIBRARY), "a.bib")})
    assert (refused.status_code, owner.get("")["report"]["entries"]) == (413, 3)
    assert "takes 3" in refused.json["error"]["message"]
    assert "BIBSCOUT_MAX_LIBRARIES" in upload(client).json["error"]["message"]
    assert upload(client).status_code == 429


def test_an_invite_code_guards_every_way_to_a_new_library(client_with):
    client = client_with(invite_code="kettle-42")
    csrf = {"csrf_token": re.findall(r'csrf_token" value="([^"]+)', client.get("/").text)[0]}
    for path in (
        "/libraries",
        "/zotero",
        "/api/v1/libraries",
        "/api/v1/libraries/sample",
        "/invite",
    ):
        reply = client.post(path, data=csrf | {"sample": "yes", "invite": "wrong é"})
        assert (reply.status_code, "invite code" in reply.text) == (403, True), path
    assert upload(client, form={"invite": "kettle-42"}).status_code == 201
    client.post("/invite", data=csrf | {"invite": " kettle-42 "})
    assert client.post("/libraries", data=csrf | {"sample": "yes"}).status_code == 303


def test_another_site_cannot_have_a_browser_make_a_library(client_with):
    client = client_with()
    assert upload(client, headers={"Origin": "https://example.org"}).status_code == 403
    assert upload(client, headers={"Origin": "http://localhost"}).status_code == 201


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PUBLIC_URL", "lab.example.org"),
        ("PUBLIC_URL", "https://a.org/?b"),
        ("TRUSTED_HOSTS", "https://a.org"),
    ],
)
def test_a_wrong_address_setting_is_refused_at_the_start(monkeypatch, name, value):
    monkeypatch.setenv(f"BIBSCOUT_{name}", value)
    with pytest.raises(BibscoutError, match=f"BIBSCOUT_{name} is not valid"):
        load_settings()


def test_no_token_reaches_the_log_even_when_a_request_crashes(client, caplog, monkeypatch):
    owner = Owner(client)
    for module in ("server.web.pages.public.find_feed", "server.web.pages.start.library_of"):
        monkeypatch.setattr(module, lambda *_: 1 / 0)
    assert {client.get(owner.links[one]).status_code for one in ("rss", "page")} == {500}
    assert caplog.text.count("ZeroDivisionError") == 2
    assert owner.token not in caplog.text
    assert owner.links["rss"].split("/")[-2] not in caplog.text


def test_an_operator_lists_libraries_and_reissues_a_link(client, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_PUBLIC_URL", "http://localhost")
    owner = Owner(client)
    assert re.search(rf"{owner.id} +21 .* mine.bib", bibscout("libraries", "list").stdout)
    printed = bibscout("open").stdout.split()[0]

    def opens(*links):
        return [client.get(link.strip()).status_code == 303 for link in links]

    second = bibscout("libraries", "reissue", owner.id).stdout
    assert opens(owner.links["page"], printed, second) == [True, True, True]
    third = bibscout("libraries", "reissue", owner.id, "--revoke").stdout
    printed_again = bibscout("open").stdout.split()[0]
    assert opens(owner.links["page"], printed, second) == [False, False, False]
    assert opens(third, printed_again) == [True, True]
    assert bibscout("libraries", "delete", owner.id, "--yes").returncode == 0
    assert "no such library" in bibscout("libraries", "reissue", owner.id).stderr


def test_only_an_upload_may_be_large(client):
    owner = Owner(client, text=OTHER_LIBRARY.decode() + " " * 2**21)
    assert owner.submit("/file", text=LIBRARY.decode() + " " * 2**21).status_code == 303
    refused = owner.submit("/lists/new", name=" " * 2**21)
    assert (refused.status_code, "larger than 1 MiB" in refused.text) == (413, True)


def test_a_reply_that_changes_nothing_leaves_the_cookie_to_other_tabs(client):
    page = Owner(client).page
    client.get(page)
    assert "Set-Cookie" not in client.get(page).headers
