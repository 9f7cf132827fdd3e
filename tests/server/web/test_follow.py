import re

import pytest

from server.services.recipients import send_due_messages
from tests.receivers import SECRET, Webhook
from tests.server.owner import Owner
from tests.server.web.reading_pages import link_on, press, text_of, titles_on
from tests.support import LIBRARY


@pytest.fixture
def owner(client, instance):
    owner = Owner(client).become_operator(instance)
    owner.list = "/lists/" + owner.get("/lists")["items"][0]["id"]
    return owner


@pytest.fixture
def hook():
    with Webhook() as webhook:
        yield webhook


def stored(owner):
    return owner.get(f"{owner.list}/targets")["items"]


def test_a_failing_recipient_shows_at_the_top_and_loses_nothing_when_corrected(
    owner, client, instance, hook
):
    with Webhook() as wrong:
        wrong.status = 500
        owner.submit(f"{owner.list}/recipients", address=wrong.address, label="Lab <b>")
        sent = owner.ok("POST", f"{owner.list}/editions")["items"]
        send_due_messages(instance)
        page = client.get(owner.page).text
        top = page.partition("<h1")[0]
        assert re.search('role="alert">.*Lab &lt;b&gt; is not getting this list', top)
        assert re.search('role="alert">.*test was not sent', press(client, page, "Send a test"))

    form = link_on(top, "See why")
    assert SECRET not in page + client.get(form).text
    owner.submit(form.removeprefix(owner.page), address=hook.address, label="Lab")
    send_due_messages(instance)
    [message] = hook.messages
    assert sent[0]["title"] in message["message"]
    assert "not getting" not in client.get(owner.page).text

    press(client, client.get(form).text, "Stop sending there")
    assert stored(owner) == []


def test_the_library_is_named_only_while_that_is_ticked(owner, hook):
    owner.submit(f"{owner.list}/recipients", address=hook.address)
    [added] = stored(owner)
    assert not added["name_library"]
    for tick in ({"name_library": "on"}, {}):
        owner.submit(f"{owner.list}/recipients/{added['id']}", address="", **tick)
        assert stored(owner)[0]["name_library"] == bool(tick)


def test_a_refused_address_stays_in_its_form(owner):
    refused = owner.submit(f"{owner.list}/recipients", address="ada@example.org", label="Ada")
    assert refused.status_code == 400
    assert "which mail server" in text_of(refused.text)
    assert all(f'value="{typed}"' in refused.text for typed in ("ada@example.org", "Ada"))


def test_a_visitor_is_told_how_to_add_an_address_and_cannot_add_a_webhook(owner, client, hook):
    client = client.application.test_client()
    visitor = Owner(client)
    path = "/lists/" + visitor.get("/lists")["items"][0]["id"] + "/recipients"
    assert "first run bibscout open" in text_of(client.get(visitor.page).text)
    assert visitor.submit(path, address=hook.address).status_code == 400

    owner.submit(f"{owner.list}/recipients", address=hook.address)
    [added] = stored(owner)
    for foreign in (path, f"{owner.list}/recipients"):
        assert client.get(f"{visitor.page}{foreign}/{added['id']}").status_code == 404
        assert visitor.submit(f"{foreign}/{added['id']}", label="Mine").status_code == 404


def test_a_visitor_saves_from_a_shared_list_into_their_own_library(owner, client):
    link = owner.ok("PUT", f"{owner.list}/share", json={})["links"]["page"]
    browser = client.application.test_client()
    assert ">Save</button>" not in browser.get(link).text
    visitor = Owner(browser, LIBRARY)
    back = press(browser, browser.get(link).text, "Save")
    assert "Shared with you" in back
    assert visitor.titles("/reading-list") == titles_on(back)[:1]
    assert owner.titles("/reading-list") == []


def test_a_feeds_paper_says_how_to_get_the_save_button(owner, client):
    browser = client.application.test_client()
    address = f"/papers/{owner.papers()[0]['id']}?library={owner.id}"
    page = browser.get(address, follow_redirects=True).text
    assert len(titles_on(page)) == 10
    assert "@inproceedings" in page
    assert ">Save</button>" not in page

    in_library = link_on(page, "open this paper in your library")
    assert "holds no library" in browser.get(in_library, follow_redirects=True).text
    browser.get(owner.links["page"])
    assert ">Save</button>" in browser.get(in_library, follow_redirects=True).text
