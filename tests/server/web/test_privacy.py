"""Every route, with every wrong key."""

import re

import pytest

from server.services.recipients import add_recipients, send_due_messages
from server.services.refreshing import load_source
from server.web.app import create_app
from server.zotero.accounts import connect
from server.zotero.sync import sync_due_accounts
from tests.receivers import Webhook
from tests.server.owner import Owner
from tests.support import OTHER_LIBRARY, WIDE_LIBRARY, bibscout, invented_papers, schedule_rows
from tests.zotero_stand_in import KEY, USER


@pytest.fixture
def victim(client, site, instance):
    site.list_rows(schedule_rows(invented_papers()))
    load_source(instance, "icml-2026")
    owner = Owner(client, WIDE_LIBRARY + b"@misc{a, title = {SECRET Entry on Graph Networks}}")
    owner.paper = owner.mark(owner.papers()[0], note="SECRET note")
    owner.list = owner.new_list(name="SECRET list", require=["graph"])
    owner.upload(b"@misc{b, title = {SECRET selection}}", "/selection")
    owner.calendar = owner.ok("POST", "/plan/calendar")["calendar_url"]
    owner.shares = [
        owner.ok("PUT", f"{path}/share", json={})["links"]["page"].split("/")[-1]
        for path in (f"/lists/{owner.list['id']}", "/reading-list")
    ]
    return owner


def requests_to(app, **values):
    values["source_id"] = 99
    for rule in app.url_map.iter_rules():
        for method in sorted(rule.methods - {"OPTIONS", "HEAD"}):
            known = {name: values.get(name, "x") for name in rule.arguments}
            yield method, rule.build(known)[1], rule


def test_no_route_gives_or_changes_anything_private_without_the_librarys_own_token(
    victim, instance
):
    app = create_app(instance)
    app.config["WTF_CSRF_ENABLED"] = False
    stranger = Owner(app.test_client(), OTHER_LIBRARY)
    feed_token = victim.links["rss"].split("/")[-2]
    calendar_token = victim.calendar.split("/")[-2]
    secrets = re.compile(
        f"SECRET|{victim.token}|{feed_token}|{calendar_token}|{victim.list['links']['rss']}"
        f"|{'|'.join(victim.shares)}"
    )
    stored = ("/lists", "/reading-list", "/plan", "", "/reading-list/share")
    stored += (f"/lists/{victim.list['id']}/share",)
    before = list(map(victim.get, stored))
    ids = {"list_id": victim.list["id"], "paper_id": victim.paper["id"], "format_": "rss"}

    walked = 0
    for client, token in [
        (stranger.client, stranger.token), (app.test_client(), feed_token), (app.test_client(), ""),
        (app.test_client(), calendar_token), *((app.test_client(), one) for one in victim.shares),
    ]:  # fmt: skip
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        for method, path, rule in requests_to(app, library_id=victim.id, token=token or "x", **ids):
            reply = client.open(path, method=method, headers=headers, json={})
            assert not secrets.search(reply.get_data().decode(errors="replace")), (method, path)
            if "library_id" in rule.arguments:
                assert reply.status_code in {401, 404}, (method, path)
                walked += 1
    assert walked > 6 * 40

    # Nor does another library's list open through one's own library.
    for method, path, rule in requests_to(app, library_id=stranger.id, **ids):
        if "list_id" in rule.arguments:
            headers = {"Authorization": f"Bearer {stranger.token}"}
            body = {"papers": [victim.paper["id"]]} if "/inbox/" in path else {}
            reply = stranger.client.open(path, method=method, headers=headers, json=body)
            assert reply.status_code == 404, (method, path)
    assert list(map(victim.get, stored)) == before


def test_a_calendars_address_reads_the_plan_and_nothing_else(victim, instance):
    app, token = create_app(instance), victim.calendar.split("/")[-2]
    client = app.test_client()
    answered = [
        (method, path, client.open(path, method=method).status_code)
        for method, path, _ in requests_to(app, feed_token=token, token=token, format_="rss")
        if token in path
    ]
    assert len(answered) >= 3
    assert [one for one in answered if one[2] < 400] == [("GET", f"/feeds/{token}/plan.ics", 200)]
    assert "SECRET" not in client.get(victim.calendar).text
    for wrong in (victim.token, victim.links["rss"].split("/")[-2], victim.id, "None"):
        assert client.get(victim.calendar.replace(token, wrong)).status_code == 404


def test_a_shared_link_reads_its_papers_and_nothing_else(victim, instance):
    app = create_app(instance)
    client, feed_token = app.test_client(), victim.links["rss"].split("/")[-2]

    def answers(token):
        keys = dict.fromkeys(("share_token", "feed_token", "token"), token)
        requests = requests_to(app, format_="rss", **keys)
        replies = {
            (method, rule.rule): client.open(path, method=method)
            for method, path, rule in requests
            if token in path
        }
        return {request: reply for request, reply in replies.items() if reply.status_code < 400}

    for token, other in (victim.shares, victim.shares[::-1]):
        replies = answers(token)
        assert {(method, "/shared/" in rule) for method, rule in replies} == {("GET", True)}
        assert len(replies) == 4
        for reply in replies.values():
            secrets = (victim.token, victim.id, victim.list["id"], feed_token, other, "mine.bib")
            assert not re.search("|".join(["SECRET", *secrets]), f"{reply.headers}{reply.text}")
    for wrong in (victim.token, feed_token, victim.calendar.split("/")[-2], victim.id, "None"):
        assert not [rule for _, rule in answers(wrong) if "/shared/" in rule]


@pytest.mark.on_both_databases
def test_revoking_ends_all_that_a_leaked_link_made_or_showed(zotero, victim, instance):
    bystander = Owner(create_app(instance).test_client())
    kept = [
        bystander.links["rss"],
        bystander.ok("PUT", "/reading-list/share", json={})["links"]["rss"],
    ]
    shared = [f"/shared/{token}" for token in victim.shares]
    leaked = [victim.links["rss"], victim.list["links"]["atom"], victim.calendar, *shared]
    sent, client = [entry.title for entry in victim.feed()], victim.client
    assert {client.get(url).status_code for url in leaked} == {200}
    with Webhook() as hook:
        main = victim.get("/lists")["items"][0]
        add_recipients(instance, main["id"], hook.address, is_operator=True)
        more = victim.ok("POST", f"/lists/{main['id']}/editions")["items"]
        connect(instance, victim.id, KEY, USER)
        asked = len(zotero.requests)

        revoked = bibscout("libraries", "reissue", victim.id, "--revoke")
        send_due_messages(instance)
        sync_due_accounts(instance)
    assert (hook.attempts, len(zotero.requests)) == (0, asked)
    assert {client.get(url).status_code for url in leaked} == {404}
    assert {client.get(url).status_code for url in kept} == {200}
    assert re.findall(r"(\w+)[\w ]*: (\d+)", revoked.stderr) == [
        ("Shared", "2"), ("Calendar", "1"), ("Feed", "2"), ("Recipients", "1"), ("Zotero", "1"),
    ]  # fmt: skip

    victim.token = revoked.stdout.strip().rpartition("/")[2]
    feed = victim.feed(victim.get(""))
    assert [entry.title for entry in feed] == [paper["title"] for paper in more] + sent
    assert victim.papers("/reading-list")[0]["mark"]["note"] == "SECRET note"


def test_every_form_needs_its_csrf_token(victim):
    ids = {"library_id": victim.id, "list_id": victim.list["id"], "paper_id": victim.paper["id"]}
    forms = [
        (method, path)
        for method, path, _ in requests_to(victim.client.application, format_="rss", **ids)
        if method != "GET" and not path.startswith(("/api/", "/mail/"))  # these take no cookie
    ]
    assert len(forms) >= 10
    for method, path in forms:
        assert "form has expired" in victim.client.open(path, method=method).text, path


def test_the_api_takes_no_cookie(victim):
    assert victim.client.delete(victim.links["library"]).json["error"]["code"] == "unauthorized"
