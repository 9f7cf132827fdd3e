"""A new user's mistakes, with a real library and ICML 2026."""

import io
import re

import pytest

from server.services.editions import publish_due_editions
from server.services.recipients import send_due_messages
from server.services.refreshing import refresh_due_sources
from server.services.sources import register_sources
from server.web.app import create_app
from tests.support import read, titles

pytestmark = pytest.mark.acceptance


def test_no_mistake_loses_or_repeats_a_paper(real_data, start, subscribe, mailbox, clock):
    instance = start()
    register_sources(instance, [str(real_data / "icml-site")])
    refresh_due_sources(instance)
    library = (real_data / "exports" / "continual-learning.bib").read_bytes()
    owner = subscribe(library, client=create_app(instance).test_client()).become_operator(instance)
    first = owner.sent()
    wrong = {"address": mailbox.address.replace("ada:", "ada:x")}
    recipient = owner.ok("POST", f"{owner.list}/targets", json=wrong)

    for _ in range(5):
        owner.mark(owner.papers(f"{owner.list}/inbox")[-1], state="saved")
        clock.advance(days=1)
        publish_due_editions(instance)
        send_due_messages(instance)
    corrected = {"address": mailbox.address}
    owner.ok("PATCH", f"{owner.list}/targets/{recipient['id']}", json=corrected)
    new, sent = owner.new(), owner.sent()
    assert (len(new), len(sent)) == (25, 30)

    entries = re.split(rb"(?m)^(?=@)", library)
    for data in (b"".join(entries[170:]), entries[3], b"milk\neggs and bacon\nsix green apples"):
        assert owner.call("PUT", data={"file": (io.BytesIO(data), "a.bib")}).status_code == 409
    owner.edit(require=["replay"])
    owner.edit(require=[])
    owner.upload((real_data / "exports" / "astronomy.bib").read_bytes())
    owner.ok("POST", "/undo")
    assert owner.get("")["report"]["entries"] == 333
    assert set(new) <= set(owner.new())
    assert set(sent) <= set(owner.sent())

    more = owner.send_more()
    send_due_messages(instance)
    mail = "\n".join(mailbox.bodies_for("ada@example.org"))
    links = re.findall(r"https://openreview.net/forum\?id=[\w-]+", mail)
    assert len(links) == len(set(links))
    assert all(title in mail for title in {*sent, *more} - set(first))
    assert not any(title in mail for title in titles(read(library).papers) if len(title) > 60)
    assert len(read(owner.call("GET", "/export?top=50").data).papers) == 50
