"""What an owner does with a Zotero account, and its key. The syncing is left to the job."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from cryptography.fernet import InvalidToken

from server.errors import NotFoundError
from server.instance import Instance
from server.services.editions import publish_library, request_refill
from server.services.libraries import delete_library
from server.services.tokens import issue_token
from server.services.versions import Origin, end_origin, is_placeholder, origin_of
from server.store import libraries, zotero
from server.store.engine.database import Transaction
from server.store.libraries import StoredLibrary, require_library
from server.store.zotero import Account, RemoteLibrary
from server.zotero.client import READ_ONLY, WebApi
from server.zotero.items import ZoteroError

ABANDONED_AFTER = timedelta(days=1)

_CHANGED = "The Zotero connection has changed meanwhile; reload the page and try again."
_NOT_READABLE = ("No library of this key was chosen", "choose one from the list")
_STORED, _IN_FORM = b"Zotero API keys", b"Zotero API keys in forms"
_FORM_SECONDS = 3600


class ConfirmationNeededError(Exception):
    """One of these Zotero libraries would replace a real library's entries, or its origin."""

    def __init__(
        self, remotes: list[RemoteLibrary], entry_count: int, origin: Origin | None
    ) -> None:
        self.origin = origin
        self.remotes = remotes
        self.entry_count = entry_count


def last_account_of(instance: Instance, library_id: str) -> Account | None:
    with instance.database.read() as db:
        return zotero.last_account(db, library_id)


def account_of_ticket(instance: Instance, ticket: str) -> Account | None:
    with instance.database.read() as db:
        return zotero.find_account(db, ticket=ticket)


def connect_new(instance: Instance, key: str, ticket: str, zone: str = "") -> None:
    """Connect an account with no library yet. A ticket has one, however often it is sent."""
    access = _access(instance, key)
    with instance.database.write() as db:
        earlier = zotero.find_account(db, ticket=ticket)
        if earlier and earlier.library_id:
            return
        if earlier:
            zotero.delete_account(db, earlier)
        _add(instance, db, ticket=ticket, zone=zone, **access)


def abandon(instance: Instance, account: Account) -> None:
    """End a set-up that nobody came back to, and delete a library that nobody can open."""
    with instance.database.write() as db:
        is_opened = account.library_id and libraries.has_owner(db, account.library_id)
        if is_opened and account.prefix:  # by a link that a command printed
            zotero.change_account(db, account.id, {"ticket": None})
            return
    if account.library_id and not is_opened:
        delete_library(instance, account.library_id)
    else:
        disconnect(instance, account)


def redeem_ticket(instance: Instance, account: Account) -> tuple[StoredLibrary, str] | None:
    """The new library and an owner token; only once, and not before there is a library."""
    if account.library_id is None:
        return None
    with instance.database.write() as db:
        library = libraries.get_library(db, account.library_id)
        if library and zotero.change_account(
            db, account.id, {"ticket": None}, ticket=account.ticket
        ):
            return library, issue_token(db, library.id, instance.now())
    return None


def connect(instance: Instance, library_id: str, key: str, confirmed_prefix: str = "") -> None:
    """A key to the same Zotero library keeps every choice, also after the last was removed.

    Raises `ConfirmationNeededError`, unless the owner has confirmed a library or nothing is lost.
    """
    access = _access(instance, key)
    prefixes = {remote.prefix for remote in access["readable"]}
    if confirmed_prefix and confirmed_prefix not in prefixes:
        raise ZoteroError(*_NOT_READABLE)
    with instance.database.write() as db:
        last = zotero.last_account(db, library_id)
        prefix = confirmed_prefix or (last.prefix if last and last.prefix in prefixes else "")
        if not prefix:
            _ask_before_replacing(db, library_id, access["readable"])
        if last and prefix and last.prefix == prefix:
            _restart(instance, db, last, disconnected_at=None, **access)
            return
        end_origin(db, library_id)
        _add(instance, db, library_id=library_id, prefix=prefix, **access)


def choose_library(
    instance: Instance, account: Account, prefix: str, *, is_confirmed: bool = False
) -> None:
    """Switch to another Zotero library. The old entries stay until it has been read whole."""
    chosen = [remote for remote in account.readable if remote.prefix == prefix]
    if not chosen:
        raise ZoteroError(*_NOT_READABLE)
    if prefix == account.prefix:
        return
    kept = ("library_id", "ticket", "sealed_key", "readable", "wait_until", "zone")
    with instance.database.write() as db:
        if (current := zotero.find_account(db, id=account.id)) is None:
            raise NotFoundError(_CHANGED)
        if current.library_id and not is_confirmed:
            _ask_before_replacing(db, current.library_id, chosen)
        if current.library_id:
            end_origin(db, current.library_id)
        else:
            zotero.delete_account(db, current)
        _add(instance, db, prefix=prefix, **{name: getattr(current, name) for name in kept})


def _ask_before_replacing(db: Transaction, library_id: str, remotes: list[RemoteLibrary]) -> None:
    library, origin = require_library(db, library_id), origin_of(db, library_id)
    if not is_placeholder(library):
        entry_count = libraries.get_report(db, library_id)["entries"]
        raise ConfirmationNeededError(remotes, entry_count, origin)


def choose_collections(instance: Instance, account: Account, keys: Sequence[str]) -> None:
    """Choose the collections that set the profile. No keys means the whole library."""
    _check_collections(account, keys)
    with instance.database.write() as db:
        changed = zotero.change_account(db, account.id, {"chosen": sorted(set(keys))})
        if not (account.library_id and changed) or changed.groups == account.groups:
            return
        request_refill(db, account.library_id, instance.now())
    publish_library(instance, account.library_id)


def start_writing_back(instance: Instance, account: Account, collection_key: str) -> None:
    """An empty key asks for a collection named “bibscout”."""
    if account.remote is None:
        raise ZoteroError("Sending papers needs an API key and a library", "connect those first")
    _check_collections(account, [collection_key] if collection_key else [])
    with api_of(instance, account) as api:
        readable = api.libraries()  # asked again, as a key's rights can be edited
    if not any(remote.prefix == account.prefix and remote.writable for remote in readable):
        raise ZoteroError(READ_ONLY)
    with instance.database.write() as db:
        _restart(
            instance,
            db,
            account,
            readable=readable,
            write_back=True,
            write_collection=collection_key,
        )


def stop_writing_back(instance: Instance, account: Account) -> None:
    with instance.database.write() as db:
        _restart(instance, db, account, write_back=False)


def sync_soon(instance: Instance, account: Account) -> None:
    if account.prefix:
        with instance.database.write() as db:
            _restart(instance, db, account)


def disconnect(instance: Instance, account: Account) -> None:
    """Removes the key. The library stays as it was last synced, with its chosen collections."""
    with instance.database.write() as db:
        if account.library_id and account.synced_at:
            zotero.disconnect_account(db, account, instance.now())
        else:
            zotero.delete_account(db, account)
    instance.database.erase_deleted()


def _access(instance: Instance, key: str) -> dict[str, Any]:
    key = key.strip()
    with WebApi(instance.settings, key) as api:
        readable = api.libraries()
    return {"sealed_key": _seal(instance, key), "readable": readable, "wait_until": api.wait_until}


def _add(instance: Instance, db: Transaction, **values: Any) -> None:
    if len(values["readable"]) == 1:
        values["prefix"] = values["readable"][0].prefix
    if not values.get("prefix"):  # there is nothing to do, until it is time to forget the key
        values["next_due_at"] = instance.now() + ABANDONED_AFTER
    zotero.add_account(db, Account.new(instance.now(), **values))


def _restart(instance: Instance, db: Transaction, account: Account, **changes: Any) -> None:
    """Stops a run that is under way, and makes the next one due."""
    fresh = {"run_id": "", "next_due_at": max(instance.now(), account.wait_until), "failures": 0}
    if account.wait_until <= instance.now():  # otherwise they say why nothing happens yet
        fresh |= {"problem": "", "write_problem": ""}
    if zotero.change_account(db, account.id, fresh | changes) is None:
        raise NotFoundError(_CHANGED)


def _check_collections(account: Account, keys: Sequence[str]) -> None:
    if not set(keys) <= {collection.key for collection in account.collections}:
        raise ZoteroError("That collection is no longer in Zotero", "choose one from the list")


def _seal(instance: Instance, key: str) -> str:
    return instance.cipher(_STORED).encrypt(key.encode()).decode()


def seal_for_form(instance: Instance, key: str) -> str:
    """For a hidden field, while the owner is asked to confirm. A stored key is no use there."""
    return instance.cipher(_IN_FORM).encrypt(key.encode()).decode()


def key_from_form(instance: Instance, sealed: str) -> str:
    try:
        return instance.cipher(_IN_FORM).decrypt(sealed.encode(), ttl=_FORM_SECONDS).decode()
    except InvalidToken:
        raise ZoteroError("That page was open for too long", "enter the key again") from None


def api_of(instance: Instance, account: Account) -> WebApi:
    try:
        key = instance.cipher(_STORED).decrypt(account.sealed_key).decode()
    except InvalidToken:
        raise ZoteroError(
            "The stored Zotero key cannot be read, as this bibscout's secret key has changed",
            "enter a Zotero key again, or put the old secret key back",
        ) from None
    api = WebApi(instance.settings, key)
    api.wait_until = account.wait_until
    return api
