import pytest

from server.store import libraries
from server.store import zotero as store
from server.zotero import accounts
from server.zotero.accounts import account_of_ticket, connect_new, last_account_of, redeem_ticket
from server.zotero.sync import sync_due_accounts, sync_due_desktop
from tests.server.owner import Owner
from tests.zotero_stand_in import KEY


@pytest.fixture(autouse=True)
def zotero(zotero):
    """No test here runs without the stand-in."""
    return zotero


@pytest.fixture
def shelf(zotero):
    """The personal library: three papers, two of them in collections."""
    shelf = zotero.personal
    shelf.learning = shelf.add_collection("Learning")
    shelf.continual = shelf.add_collection("Continual", shelf.learning)
    shelf.graphs = shelf.add_collection("Graphs")
    shelf.replay = shelf.add(
        "Replay Buffers against Catastrophic Forgetting in Continual Learning",
        collections=[shelf.continual],
    )
    shelf.add("Training Graph Neural Networks under Distribution Shift", collections=[shelf.graphs])
    shelf.add("Reinforcement Learning with Language Models and Diffusion Policies")
    return shelf


class Synced:
    """A stored library that follows Zotero."""

    def __init__(self, instance, library_id):
        self.instance = instance
        self.id = library_id

    def read(self, query):
        with self.instance.database.read() as db:
            return query(db, self.id)

    @property
    def account(self):
        account = last_account_of(self.instance, self.id)
        return None if account and account.disconnected_at else account

    @property
    def entries(self):
        return {entry.title: entry for entry, _ in self.read(libraries.dated_entries)}

    @property
    def revision(self):
        return self.read(libraries.get_library).revision

    def change(self, **values):
        account = self.account
        with self.instance.database.write() as db:
            store.change_account(db, account.id, values)

    def sync(self):
        """As when its time has come."""
        self.change(next_due_at=self.instance.now())
        return sync_due_desktop(self.instance) + sync_due_accounts(self.instance)


@pytest.fixture
def synced(instance):
    return lambda library_id: Synced(instance, library_id)


@pytest.fixture
def connect(instance, synced):
    def connect():
        connect_new(instance, KEY, "ticket")
        assert sync_due_accounts(instance) == []
        library, _ = redeem_ticket(instance, account_of_ticket(instance, "ticket"))
        return synced(library.id)

    return connect


@pytest.fixture
def mine(shelf, connect):
    return connect()


@pytest.fixture
def owner(client, shelf, instance):
    """Of a library that follows Zotero."""
    owner = Owner(client, topics="tea")
    accounts.connect(instance, owner.id, KEY)
    assert sync_due_accounts(instance) == []
    return owner
