"""The QR code, and what the panels say of who can reach an address."""

import re

import ifaddr
import pytest

from server.web.app import create_app
from server.web.pages.common import qr_code
from tests.server.owner import Owner

LOCAL_ONLY = "Only readers on this computer can reach this address"


@pytest.fixture
def pages(instance, start, monkeypatch):
    def pages(addresses=(), base_url="http://localhost:8417", **settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"BIBSCOUT_{name.upper()}", value)
        adapters = [ifaddr.Adapter("a", "a", [ifaddr.IP(one, 24, "a")]) for one in addresses]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
        client = create_app(start()).test_client()
        token = client.post("/api/v1/libraries/sample").json["token"]
        page = client.get(f"/open/{token}", base_url=base_url).location
        return token, *(client.get(page + path, base_url=base_url).text for path in ("", "/about"))

    return pages


@pytest.mark.parametrize(
    "options", [{"addresses": ["192.168.1.20"]}, {"host": "0.0.0.0", "addresses": ["127.0.0.1"]}]
)
def test_on_loopback_the_feed_panel_says_so_with_two_ways_out(pages, options):
    _, papers, library = pages(**options)
    assert re.search(f"{LOCAL_ONLY}.*--host 0.0.0.0.*digest FILE --site", papers, re.DOTALL)
    assert "QR code" not in library


@pytest.mark.parametrize(
    ("options", "address"),
    [
        ({"host": "0.0.0.0"}, "http://192.168.1.20:8417"),
        ({"host": "0.0.0.0", "base_url": "http://10.1.2.3:81"}, "http://10.1.2.3:81"),
        ({"public_url": "http://localhost.example.org"}, "http://localhost.example.org"),
    ],
)
def test_beyond_loopback_the_code_and_the_feed_have_an_address_for_phones(pages, options, address):
    own = ["127.0.0.1", "169.254.3.3", "172.17.0.1", ("fe80::1", 0, 2), "192.168.1.20"]
    token, papers, library = pages(own, **options)
    assert qr_code(f"{address}/open/{token}") in library
    assert f'value="{address}/feeds/' in papers
    assert LOCAL_ONLY not in papers


def test_the_share_panel_says_when_nobody_else_can_open_the_link(client):
    owner = Owner(client)
    back = owner.submit("/reading-list/share").location
    assert "Only people on this computer" in client.get(back).text
