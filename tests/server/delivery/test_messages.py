"""A list's editions by e-mail and chat."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from click.testing import CliRunner

from server.cli import main
from server.instance import now
from server.services.delivery import messages
from server.services.delivery.messages import send_due_messages
from server.services.delivery.targets import add_target
from server.web.app import create_app
from tests.receivers import SECRET, Mailbox, Webhook
from tests.server.owner import Owner
from tests.server.stored import contents


@pytest.fixture
def hook():
    with Webhook() as webhook:
        yield webhook


def with_list(owner):
    owner.list = "/lists/" + owner.new_list(require=["learning"], edition_size=1)["id"]
    return owner


@pytest.fixture
def owner(client, instance, monkeypatch):
    monkeypatch.setattr("server.services.delivery.editions.FIRST_EDITION_SIZE", 1)
    return with_list(Owner(client).become_operator(instance))


@pytest.fixture
def hosted(instance, start, monkeypatch):
    monkeypatch.setattr("server.services.delivery.editions.FIRST_EDITION_SIZE", 1)
    with Mailbox() as mailbox:
        monkeypatch.setenv("BIBSCOUT_PUBLIC_URL", "http://localhost")
        monkeypatch.setenv("BIBSCOUT_MAIL_URL", f"{mailbox.address}&bcc=operator@example.org")
        instance = start()
        yield instance, with_list(Owner(create_app(instance).test_client())), mailbox


def add(owner, address):
    return owner.call("POST", f"{owner.list}/targets", json={"address": address})


def publish(owner):
    return owner.ok("POST", f"{owner.list}/editions")["items"][0]


def page(owner):
    return owner.client.get(owner.page + owner.list).text


def link(text, label):
    return re.search(rf"{label} <(\S+)>", text)[1]


@pytest.mark.on_both_databases
def test_each_new_edition_is_sent_once_whatever_the_number_of_processes(
    owner, instance, start, hook
):
    for _ in range(2):  # a double click
        add_target(instance, owner.list.removeprefix("/lists/"), hook.address, is_operator=True)
    send_due_messages(instance)
    assert not hook.attempts
    papers = [publish(owner), publish(owner)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(send_due_messages, [start(), start(), start()]))
    for paper, message in zip(papers, hook.messages, strict=True):
        assert paper["title"] in message["message"]
        assert "localhost" not in message["message"]


def test_a_failure_is_shown_and_retried_with_back_off(owner, instance, hook, monkeypatch, caplog):
    owner.submit(f"{owner.list}/targets", address=hook.address)
    publish(owner)
    hook.status, attempts = 503, []
    for seconds in (0, 50, 70, 170, 200):
        monkeypatch.setattr(messages, "now", lambda s=seconds: now() + timedelta(seconds=s))
        send_due_messages(instance)
        attempts.append(hook.attempts)
    assert attempts == [1, 1, 2, 2, 3]
    assert "code 503" in page(owner)
    [target] = owner.get(f"{owner.list}/targets")["items"]
    logged = [record.getMessage() for record in caplog.records if record.name != "apprise"]
    assert SECRET not in f"{page(owner)} {target} {logged} {contents(instance)}"

    hook.status = 200
    owner.submit(f"{owner.list}/targets/{target['id']}/test")
    send_due_messages(instance)
    assert ["a test" in message["message"] for message in hook.messages] == [True, False]
    assert "code 503" not in page(owner)

    owner.submit(f"{owner.list}/targets/{target['id']}/delete")
    publish(owner)
    send_due_messages(instance)
    assert len(hook.messages) == 2


def test_an_edition_whose_sender_died_is_sent_later(owner, instance, hook, monkeypatch):
    add(owner, hook.address)
    publish(owner)
    with monkeypatch.context() as patched:
        patched.setattr(messages, "send", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            send_due_messages(instance)
    monkeypatch.setattr(messages, "now", lambda: now() + timedelta(minutes=6))
    send_due_messages(instance)
    assert len(hook.messages) == 1


def test_an_edition_that_replaces_the_one_being_sent_is_sent_too(
    owner, instance, hook, monkeypatch
):
    add(owner, hook.address)
    publish(owner)
    send = messages.send

    def edit_and_send(*arguments):
        owner.ok("PATCH", owner.list, json={"require": ["molecule"]})
        send(*arguments)

    monkeypatch.setattr(messages, "send", edit_and_send)
    send_due_messages(instance)
    assert len(hook.messages) == 2


def test_offline_nothing_is_sent_to_a_host_that_is_not_known_to_be_local(owner, hook):
    # For this service the host part may be a topic on its own server.
    target = add(owner, f"ntfy://127.0.0.1:{hook.server_port}/topic?mode=private").json
    refused = owner.call("POST", f"{owner.list}/targets/{target['id']}/test")
    assert "BIBSCOUT_OFFLINE" in refused.json["error"]["message"]
    assert not hook.attempts


def test_on_a_hosted_instance_only_the_command_adds_an_apprise_address(hosted, hook, monkeypatch):
    instance, owner, mailbox = hosted
    assert "Only the operator" in add(owner, hook.address).json["error"]["message"]
    for wrong in ("a@example.org, b@example.org", "a@example.org\nBcc: b@example.org", "a"):
        assert add(owner, wrong).status_code == 400
    assert not mailbox.messages
    monkeypatch.setattr("logging.basicConfig", lambda **_: None)  # it would keep a closed stream
    arguments = ["libraries", "notify", owner.id, "--list", owner.list.removeprefix("/lists/")]
    assert CliRunner().invoke(main, arguments, input=hook.address).exit_code == 0
    publish(owner)
    send_due_messages(instance)
    assert len(hook.messages) == 1


def test_an_owner_confirms_an_address_marks_from_a_mail_and_unsubscribes(hosted):
    instance, owner, mailbox = hosted
    phone = create_app(instance).test_client()
    target = add(owner, "me@example.org").json
    add(owner, "ME@example.org")
    confirm = link(mailbox.body(), "Confirm")
    assert confirm.rpartition("/")[2] not in f"{page(owner)} {target}"
    assert phone.get(confirm).status_code == 200
    publish(owner)
    send_due_messages(instance)
    assert owner.call("POST", f"{owner.list}/targets/{target['id']}/test").status_code == 400
    assert len(mailbox.messages) == 1

    assert "is confirmed" in phone.post(confirm).text
    paper = publish(owner)
    send_due_messages(instance)
    assert mailbox.recipients == [["me@example.org"]] * 2
    assert paper["title"] in mailbox.body()

    before = contents(instance)
    for url in re.findall(r"<(http://localhost\S+)>", mailbox.body()):
        for client in (phone, owner.client):
            client.get(url, follow_redirects=True)
    assert contents(instance) == before
    save = link(mailbox.body(), "Save")
    assert "owner link" in phone.get(save, follow_redirects=True).text
    ready = owner.client.get(save, follow_redirects=True).text
    assert re.search('id="mark"[^>]* value="saved"', ready)

    mail = mailbox.messages[-1]
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    phone.post(mail["List-Unsubscribe"].strip("<>"), data={"List-Unsubscribe": "One-Click"})
    publish(owner)
    send_due_messages(instance)
    assert len(mailbox.messages) == 2
    assert owner.get(f"{owner.list}/targets")["items"] == []
