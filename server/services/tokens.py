"""Owner tokens, and the libraries that they open. Only their hashes are stored."""

import hashlib
import hmac
import secrets
from dataclasses import dataclass
from datetime import datetime

from server.instance import Instance
from server.store import libraries, lists, plans, recipients, shares, zotero
from server.store.engine.database import Transaction
from server.store.libraries import StoredLibrary, require_library


@dataclass(frozen=True)
class Revoked:
    """How many of each kind have ended, beside the owner links."""

    shares: int
    calendars: int
    feeds: int
    recipients: int
    zotero_keys: int


def issue_token(db: Transaction, library_id: str, now: datetime) -> str:
    token = secrets.token_urlsafe(24)
    libraries.add_owner_token(db, library_id, _hash(token), now)
    return token


def reissue_token(instance: Instance, library_id: str) -> str:
    with instance.database.write(library_id) as db:
        require_library(db, library_id)
        return issue_token(db, library_id, instance.now())


def revoke_access(instance: Instance, library_id: str) -> Revoked:
    """End every owner link, and all that the holder of one could have set up or copied."""
    with instance.database.write(library_id) as db:
        require_library(db, library_id)
        libraries.revoke_owner_tokens(db, library_id)
        list_ids = [paper_list.id for paper_list in lists.lists_of(db, library_id)]
        for list_id in list_ids:
            lists.replace_feed_token(db, list_id, instance.now())

        # A stranger's key would go on receiving saved papers and notes, and replacing the entries.
        account = zotero.find_account(db, library_id=library_id)
        has_key = bool(account and account.sealed_key)
        if account and has_key:
            zotero.disconnect_account(db, account, instance.now())

        revoked = Revoked(
            shares=shares.delete_shares(db, library_id=library_id),
            calendars=plans.end_calendars(db, library_id),
            feeds=len(list_ids),
            recipients=sum(recipients.delete_recipients(db, list_id=one) for one in list_ids),
            zotero_keys=int(has_key),
        )
    instance.database.erase_deleted()
    return revoked


def operator_token(instance: Instance, library_id: str) -> str:
    """The token that commands print. It comes from the secret key, so it is the same each time."""
    with instance.database.write(library_id) as db:
        require_library(db, library_id)
        token = _operator_token(instance, db, library_id)
        libraries.add_owner_token(db, library_id, _hash(token), instance.now())
    return token


def is_operator_token(instance: Instance, token: str) -> bool:
    with instance.database.read() as db:
        library = libraries.library_of_token(db, _hash(token))
        if library is None:
            return False
        return hmac.compare_digest(token, _operator_token(instance, db, library.id))


def _operator_token(instance: Instance, db: Transaction, library_id: str) -> str:
    message = f"operator token {libraries.count_revocations(db, library_id)} of {library_id}"
    return hmac.new(instance.secret_key.encode(), message.encode(), "sha256").hexdigest()[:40]


def library_of(instance: Instance, token: str) -> StoredLibrary | None:
    with instance.database.read_once() as db:
        return libraries.library_of_token(db, _hash(token))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
