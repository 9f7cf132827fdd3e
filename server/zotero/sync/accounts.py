"""What an owner does with a Zotero account. The syncing itself is left to the job."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from server.errors import NotFoundError
from server.instance import Instance, now
from server.services.tokens import issue_token
from server.services.versions import Origin, end_origin, is_placeholder, origin_of
from server.store import libraries, zotero
from server.store.engine.database import Transaction
from server.store.libraries import StoredLibrary, require_library
from server.store.zotero import Account
from server.store.zotero_types import RemoteLibrary
from server.zotero.client.connection import ZoteroError
from server.zotero.client.web_api import READ_ONLY, WebApi
from server.zotero.sync.keys import api_of, seal

ABANDONED_AFTER = timedelta(days=1)

_CHANGED = "The Zotero connection has changed meanwhile; reload the page and try again."
_NOT_READABLE = ("No library of this key was chosen", "choose one from the list")


class ConfirmationNeededError(Exception):
    """One of these Zotero libraries would replace a real library's entries, or its origin."""

    def __init__(
        self, remotes: list[RemoteLibrary], entry_count: int, origin: Origin | None
    ) -> None:
        self.origin = origin
        self.remotes = remotes
        self.entry_count = entry_count


def source_account_of(instance: Instance, library_id: str) -> Account | None:
    with instance.database.read() as db:
        return zotero.last_account(db, library_id)


def account_of(instance: Instance, library_id: str) -> Account | None:
    with instance.database.read() as db:
        return zotero.find_account(db, library_id=library_id)


def account_of_ticket(instance: Instance, ticket: str) -> Account | None:
    with instance.database.read() as db:
        return zotero.find_account(db, ticket=ticket)


def connect_new(instance: Instance, key: str, zone: str = "") -> str:
    """Connect an account with no library yet. Returns a ticket for `redeem_ticket`."""
    ticket = secrets.token_urlsafe(24)
    access = _access(instance, key)
    with instance.database.write() as db:
        _add(db, ticket=ticket, zone=zone, **access)
    return ticket


def redeem_ticket(instance: Instance, account: Account) -> tuple[StoredLibrary, str] | None:
    """The new library and an owner token; only once, and not before there is a library."""
    if account.library_id is None:
        return None
    with instance.database.write() as db:
        library = libraries.get_library(db, account.library_id)
        if library and zotero.change_account(
            db, account.id, {"ticket": None}, ticket=account.ticket
        ):
            return library, issue_token(db, library.id)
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
            _restart(db, last, disconnected_at=None, **access)
            return
        end_origin(db, library_id)
        _add(db, library_id=library_id, prefix=prefix, **access)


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
        _add(db, prefix=prefix, **{name: getattr(current, name) for name in kept})


def _ask_before_replacing(db: Transaction, library_id: str, remotes: list[RemoteLibrary]) -> None:
    library, origin = require_library(db, library_id), origin_of(db, library_id)
    if not is_placeholder(library):
        entry_count = libraries.get_report(db, library_id)["entries"]
        raise ConfirmationNeededError(remotes, entry_count, origin)


def choose_collections(instance: Instance, account: Account, keys: Sequence[str]) -> None:
    """Choose the collections that set the profile. No keys means the whole library."""
    _check_collections(account, keys)
    with instance.database.write() as db:
        zotero.change_account(db, account.id, {"chosen": sorted(set(keys))})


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
        _restart(db, account, readable=readable, write_back=True, write_collection=collection_key)


def stop_writing_back(instance: Instance, account: Account) -> None:
    with instance.database.write() as db:
        _restart(db, account, write_back=False)


def sync_soon(instance: Instance, account: Account) -> None:
    if account.prefix:
        with instance.database.write() as db:
            _restart(db, account)


def disconnect(instance: Instance, account: Account) -> None:
    """Removes the key. The library stays as it was last synced, with its chosen collections."""
    with instance.database.write() as db:
        if account.library_id and account.synced_at:
            zotero.disconnect_account(db, account, now())
        else:
            zotero.delete_account(db, account)
    instance.database.erase_deleted()


def _access(instance: Instance, key: str) -> dict[str, Any]:
    key = key.strip()
    with WebApi(instance.settings, key) as api:
        readable = api.libraries()
    return {"sealed_key": seal(instance, key), "readable": readable, "wait_until": api.wait_until}


def _add(db: Transaction, **values: Any) -> None:
    if len(values["readable"]) == 1:
        values["prefix"] = values["readable"][0].prefix
    if not values.get("prefix"):  # there is nothing to do, until it is time to forget the key
        values["next_due_at"] = now() + ABANDONED_AFTER
    zotero.add_account(db, Account.new(now(), **values))


def _restart(db: Transaction, account: Account, **changes: Any) -> None:
    """Stops a run that is under way, and makes the next one due."""
    fresh = {"run_id": "", "next_due_at": max(now(), account.wait_until), "failures": 0}
    if account.wait_until <= now():  # otherwise they say why nothing happens yet
        fresh |= {"problem": "", "write_problem": ""}
    if zotero.change_account(db, account.id, fresh | changes) is None:
        raise NotFoundError(_CHANGED)


def _check_collections(account: Account, keys: Sequence[str]) -> None:
    if not set(keys) <= {collection.key for collection in account.collections}:
        raise ZoteroError("That collection is no longer in Zotero", "choose one from the list")
