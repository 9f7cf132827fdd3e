"""A list's editions by mail and chat."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from feeds.messages import chat_text
from server.cli import main
from server.services.notifier import Notifier
from server.services.recipients import add_recipients, send_due_messages
from server.web.app import create_app
from tests.receivers import SECRET, Webhook
from tests.server.stored import contents
from tests.support import WIDE_LIBRARY, read, titles


@pytest.fixture
def owner(owner, instance):
    return owner.become_operator(instance)


@pytest.fixture
def hosted(instance, start, subscribe, mailbox, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_PUBLIC_URL", "http://localhost")
    monkeypatch.setenv("BIBSCOUT_MAIL_URL", f"{mailbox.address}&bcc=operator@example.org")
    instance = start()
    return instance, subscribe(client=create_app(instance).test_client())


def add(owner, address, **choices):
    return owner.call("POST", f"{owner.list}/targets", json={"address": address, **choices})


def add_as_command(owner, instance, address):
    """With PostgreSQL, no browser is the operator's."""
    [added] = add_recipients(instance, owner.list.rpartition("/")[2], address, is_operator=True)
    return {"id": added.id}


def path_of(owner, recipient):
    return f"{owner.list}/targets/{recipient['id']}"


def recipients(owner):
    return owner.get(f"{owner.list}/targets")["items"]


def in_chat(hook):
    return [re.findall("^• (.*)", one["message"], re.MULTILINE) for one in hook.messages]


def as_chat(*editions):
    return [[chat_text(title) for title in edition] for edition in editions]


def link(text, label):
    return re.search(rf"{label} <(\S+)>", text)[1]


@pytest.mark.on_both_databases
def test_each_new_edition_is_sent_once_whatever_the_number_of_processes(
    owner, instance, start, hook
):
    for _ in range(2):  # a double click
        add_as_command(owner, instance, hook.address)
    editions = owner.send_more(), owner.send_more()
    with ThreadPoolExecutor() as pool:
        list(pool.map(send_due_messages, [start(), start(), start()]))
    assert in_chat(hook) == as_chat(*editions)
    assert "localhost" not in str(hook.messages)


def test_no_edit_or_test_makes_a_message_repeat_a_paper(owner, instance, hook):
    recipient = add(owner, hook.address).json
    for change in ({}, {"require": ["graph"]}, {"require": []}, {"exclude": ["kettle"]}):
        owner.edit(**change)
        assert owner.call("POST", f"{path_of(owner, recipient)}/test").status_code == 204
        owner.send_more()
        send_due_messages(instance)
    received = [title for message in in_chat(hook) for title in message]
    assert len(received) == len(set(received))
    assert set(as_chat(owner.new())[0]) <= set(received)


def test_a_failure_is_retried_with_back_off_and_tells_no_secret(
    owner, instance, hook, clock, caplog
):
    add(owner, hook.address)
    edition = owner.send_more()
    hook.status, attempts = 503, []
    for seconds in (0, 50, 20, 100, 30):
        clock.advance(seconds=seconds)
        send_due_messages(instance)
        attempts.append(hook.attempts)
    assert attempts == [1, 1, 2, 2, 3]
    [recipient] = recipients(owner)
    assert "code 503" in recipient["problem"]
    logged = [record.getMessage() for record in caplog.records if record.name != "apprise"]
    assert SECRET not in f"{recipient} {logged} {contents(instance)}"

    hook.status = 200
    assert owner.call("POST", f"{path_of(owner, recipient)}/test").status_code == 204
    send_due_messages(instance)
    assert in_chat(hook) == as_chat([], edition)
    assert not recipients(owner)[0]["problem"]


@pytest.mark.parametrize(
    ("way", "database_kind"),
    [
        ("remove, add", "sqlite"),
        ("add, remove", "sqlite"),
        ("edit", "sqlite"),
        ("remove, add", "postgresql"),
    ],
    indirect=["database_kind"],
)
def test_a_corrected_address_gets_the_editions_that_waited(owner, instance, hook, way):
    with Webhook() as closed:
        pass
    with Webhook() as steady:
        add_as_command(owner, instance, steady.address)
        wrong = path_of(owner, add_as_command(owner, instance, closed.address))
        assert [recipient["label"] for recipient in recipients(owner)] == ["JSON", "JSON 2"]
        editions = owner.send_more(), owner.send_more()
        send_due_messages(instance)
        steps = {
            "add": lambda: add_as_command(owner, instance, hook.address),
            "remove": lambda: owner.call("DELETE", wrong),
            "edit": lambda: owner.ok("PATCH", wrong, json={"address": hook.address}),
        }
        for step in way.split(", "):
            steps[step]()
        send_due_messages(instance)
    assert in_chat(hook) == in_chat(steady) == as_chat(*editions)


def test_each_mailbox_of_an_address_has_its_own_state(owner, instance, mailbox, clock):
    everyone = ["a@example.org", "b@example.org", "c@example.org"]
    address = f"{mailbox.address}&to=a@example.org,b@example.org&bcc=c@example.org"
    add(owner, address.replace(SECRET, "mistyped"))
    owner.send_more()
    send_due_messages(instance)
    owner.ok("PATCH", path_of(owner, recipients(owner)[1]), json={"address": address})

    mailbox.refused.add("b@example.org")
    for _ in range(2):
        owner.send_more()
        send_due_messages(instance)
        clock.advance(hours=1)
    assert [len(mailbox.bodies_for(one)) for one in everyone] == [3, 0, 3]
    states = [(one["label"], "code 550" in one["problem"]) for one in recipients(owner)]
    assert states == list(zip(everyone, [False, True, False], strict=True))

    mailbox.refused.clear()
    send_due_messages(instance)
    assert len({tuple(mailbox.bodies_for(one)) for one in everyone}) == 1


def test_messages_name_the_library_only_where_that_is_ticked(owner, instance, mailbox):
    add(owner, f"{mailbox.address}&to=colleague@example.org")
    add(owner, f"{mailbox.address}&to=me@example.org", name_library=True)
    owner.send_more()
    send_due_messages(instance)
    [public], [own] = (mailbox.bodies_for(f"{name}@example.org") for name in ("colleague", "me"))
    entries = titles(read(WIDE_LIBRARY).papers)
    assert any(title in own for title in entries)
    assert not any(title in public for title in entries)
    assert f"match for “{owner.papers(f'{owner.list}/inbox')[0]['interest']}”" in public


@pytest.mark.parametrize("is_removed", [False, True])
def test_a_collections_name_is_part_of_the_library(subscribe, instance, hook, is_removed):
    entries = WIDE_LIBRARY.splitlines(keepends=True)
    grouped = b"".join(entries[:7]).replace(b"title = {", b"groups = {PRIVATE}, title = {")
    owner = subscribe(grouped + b"".join(entries[7:])).become_operator(instance)
    own = owner.new_list(interest="PRIVATE")
    assert "PRIVATE" in own["name"]
    assert any("PRIVATE" in entry.summary for entry in owner.feed())
    if is_removed:  # the edition still has the name that it was sent with
        owner.upload(WIDE_LIBRARY)

    for path in (owner.list, f"/lists/{own['id']}")[: 1 if is_removed else 2]:
        added = owner.ok("POST", f"{path}/targets", json={"address": hook.address})
        owner.ok("POST", f"{path}/targets/{added['id']}/test")
    assert all(in_chat(hook))
    assert "PRIVATE" not in str(hook.messages)


@pytest.mark.parametrize("is_ticked", [False, True])
@pytest.mark.parametrize("is_typed", [False, True])
def test_the_owners_words_for_an_interest_are_private(owner, hook, is_typed, is_ticked):
    name = "PRIVATE federated learning"
    if is_typed:
        owner.ok("POST", "/interests", json={"text": name})
    else:
        renaming = {"interest": owner.interest("graph")["id"], "name": name}
        owner.ok("PATCH", "/interests", json=renaming)
    path = f"/lists/{owner.new_list(interest=name)['id']}/targets"
    added = owner.ok("POST", path, json={"address": hook.address, "name_library": is_ticked})
    owner.ok("POST", f"{path}/{added['id']}/test")
    assert all(in_chat(hook))
    assert ("PRIVATE" in str(hook.messages)) == is_ticked


def test_an_edition_whose_sender_died_is_sent_later(owner, instance, hook, clock, monkeypatch):
    add(owner, hook.address)
    edition = owner.send_more()
    with monkeypatch.context() as patched:
        patched.setattr(Notifier, "send", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            send_due_messages(instance)
    clock.advance(minutes=6)
    send_due_messages(instance)
    assert in_chat(hook) == as_chat(edition)


def test_a_chat_with_a_small_limit_gets_an_edition_in_parts(owner, instance, hook):
    owner.edit(edition_size=100)
    add(owner, f"mmost://127.0.0.1:{hook.server_port}/token")
    assert owner.call("POST", f"{path_of(owner, recipients(owner)[0])}/test").status_code == 204
    owner.send_more()
    send_due_messages(instance)
    texts = [message["text"] for message in hook.messages]
    assert all(len(text.encode()) <= 4000 for text in texts)
    received = re.findall("^• (.*)", "\n".join(texts), re.MULTILINE)
    assert received == as_chat(owner.good())[0]


def test_offline_nothing_is_sent_to_a_host_that_is_not_known_to_be_local(owner, hook):
    # For this service the host part may be a topic on its own server.
    recipient = add(owner, f"ntfy://127.0.0.1:{hook.server_port}/topic?mode=private").json
    refused = owner.call("POST", f"{path_of(owner, recipient)}/test")
    assert "BIBSCOUT_OFFLINE" in refused.json["error"]["message"]
    assert not hook.attempts


def test_on_a_hosted_instance_only_the_command_adds_an_apprise_address(
    hosted, hook, mailbox, monkeypatch
):
    instance, owner = hosted
    assert "Only the operator" in add(owner, hook.address).json["error"]["message"]
    for wrong in ("a@example.org, b@example.org", "a@example.org\nBcc: b@example.org", "a"):
        assert add(owner, wrong).status_code == 400
    assert not mailbox.messages
    own = path_of(owner, add(owner, "me@example.org").json)
    assert owner.call("PATCH", own, json={"address": hook.address}).status_code == 400

    monkeypatch.setattr("logging.basicConfig", lambda **_: None)  # it would keep a closed stream
    added = CliRunner().invoke(main, ["libraries", "notify", owner.id], input=hook.address)
    assert added.exit_code == 0
    owner.send_more()
    send_due_messages(instance)
    assert len(hook.messages) == 1


def test_an_owner_confirms_an_address_marks_from_a_mail_and_unsubscribes(hosted, mailbox):
    instance, owner = hosted
    phone = create_app(instance).test_client()
    recipient = add(owner, "typo@example.org").json
    stranger = link(mailbox.body(), "Confirm")
    owner.ok("PATCH", path_of(owner, recipient), json={"address": "me@example.org"})
    assert phone.post(stranger).status_code == 404
    add(owner, "ME@example.org")
    confirm = link(mailbox.body(), "Confirm")
    assert phone.get(confirm).status_code == 200
    owner.send_more()
    send_due_messages(instance)
    assert owner.call("POST", f"{path_of(owner, recipient)}/test").status_code == 400
    assert len(mailbox.messages) == 2

    assert "is confirmed" in phone.post(confirm).text
    title, _ = owner.send_more()
    send_due_messages(instance)
    assert mailbox.recipients[1:] == [["me@example.org"]] * 2
    assert title in mailbox.body()

    before = contents(instance)
    for url in re.findall(r"<(http://localhost\S+)>", mailbox.body()):
        for client in (phone, owner.client):
            client.get(url, follow_redirects=True)
    assert contents(instance) == before
    ready = owner.client.get(link(mailbox.body(), "Save"), follow_redirects=True).text
    assert re.search('id="mark"[^>]* value="saved"', ready)

    mail = mailbox.messages[-1]
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    phone.post(mail["List-Unsubscribe"].strip("<>"), data={"List-Unsubscribe": "One-Click"})
    owner.send_more()
    send_due_messages(instance)
    assert len(mailbox.messages) == 3
    assert recipients(owner) == []
