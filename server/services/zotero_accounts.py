"""What an owner does with a Zotero account. The syncing itself is left to the job."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from server.errors import NotFoundError
from server.services.instance import Instance, now
from server.services.tokens import issue_token
from server.services.zotero_keys import api_of, seal
from server.store import libraries, watches, zotero
from server.store.database import Transaction
from server.store.libraries import StoredLibrary
from server.store.zotero import Account
from server.zotero.connection import ZoteroError
from server.zotero.web_api import READ_ONLY, WebApi

ABANDONED_AFTER = timedelta(days=1)

_CHANGED = "The Zotero connection has changed meanwhile; reload the page and try again."


def account_of(instance: Instance, library_id: str) -> Account | None:
    with instance.database.read() as db:
        return zotero.find_account(db, library_id=library_id)


def account_of_ticket(instance: Instance, ticket: str) -> Account | None:
    with instance.database.read() as db:
        return zotero.find_account(db, ticket=ticket)


def connect_new(instance: Instance, key: str) -> str:
    """For someone with no library yet. Returns the ticket to the one that the sync will make."""
    ticket = secrets.token_urlsafe(24)
    access = _access(instance, key)
    with instance.database.write() as db:
        _add(db, ticket=ticket, **access)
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


def connect(instance: Instance, library_id: str, key: str) -> None:
    """A new key to the same Zotero library keeps every choice, and what was read."""
    with instance.database.read() as db:
        if watches.get_watch(db, library_id):
            raise ZoteroError(
                "This library follows a file, which would undo each sync; "
                "connect Zotero from the start page, as a library of its own."
            )
    access = _access(instance, key)
    with instance.database.write() as db:
        if libraries.get_library(db, library_id) is None:
            raise NotFoundError(_CHANGED)
        known = zotero.find_account(db, library_id=library_id)
        if known and any(one.prefix == known.prefix for one in access["readable"]):
            _restart(db, known, **access)
            return
        if known:
            zotero.delete_account(db, known)
        _add(db, library_id=library_id, **access)


def choose_library(instance: Instance, account: Account, prefix: str) -> None:
    """The entries stay until the other library has been read whole."""
    if not any(one.prefix == prefix for one in account.readable):
        raise ZoteroError("No library of this key was chosen; choose one from the list.")
    if prefix == account.prefix:
        return
    kept = ("library_id", "ticket", "sealed_key", "readable", "wait_until")
    with instance.database.write() as db:
        if (current := zotero.find_account(db, id=account.id)) is None:
            raise NotFoundError(_CHANGED)
        zotero.delete_account(db, current)
        _add(db, prefix=prefix, **{name: getattr(current, name) for name in kept})


def choose_collections(instance: Instance, account: Account, keys: Sequence[str]) -> None:
    """No keys means the whole library."""
    _check_collections(account, keys)
    with instance.database.write() as db:
        zotero.change_account(db, account.id, {"chosen": sorted(set(keys))})


def start_writing_back(instance: Instance, account: Account, collection_key: str) -> None:
    """An empty key asks for a collection named “bibscout”."""
    if account.remote is None:
        raise ZoteroError("Sending papers needs an API key and a library; connect those first.")
    _check_collections(account, [collection_key] if collection_key else [])
    with api_of(instance, account) as api:
        readable = api.libraries()  # asked again, as a key's rights can be edited
    if not any(one.prefix == account.prefix and one.writable for one in readable):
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
    """Removes the key. The library stays as it was last synced."""
    with instance.database.write() as db:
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
    if "prefix" not in values:  # there is nothing to do, until it is time to forget the key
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
    if not set(keys) <= {one.key for one in account.collections}:
        raise ZoteroError("That collection is no longer in Zotero; choose one from the list.")
