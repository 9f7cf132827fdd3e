import pytest

from tests.receivers import Mailbox, Webhook
from tests.server.owner import Owner


class ListOwner(Owner):
    """With the main list, which sends two papers at a time."""

    def __init__(self, *arguments, **form):
        super().__init__(*arguments, **form)
        self.list = "/lists/" + self.get("/lists")["items"][0]["id"]
        self.edit(edition_size=2)

    def edit(self, **choices):
        return self.ok("PATCH", self.list, json=choices)

    def good(self, of=None):
        papers = self.papers(of["links"]["recommendations"] if of else "/recommendations")
        return [paper["title"] for paper in papers if paper["strength"] != "weak"]

    def sent(self, of=None):
        return [entry.title for entry in self.feed(of)]

    def new(self):
        return self.titles(f"{self.list}/inbox")

    def send_more(self, of=None):
        reply = self.ok("POST", (of["links"]["list"] if of else self.list) + "/editions")
        return [paper["title"] for paper in reply["items"]]


@pytest.fixture
def subscribe(client):
    return lambda *data, client=client, **form: ListOwner(client, *data, **form)


@pytest.fixture
def owner(subscribe):
    return subscribe()


@pytest.fixture
def hook():
    with Webhook() as webhook:
        yield webhook


@pytest.fixture
def mailbox():
    with Mailbox() as server:
        yield server
