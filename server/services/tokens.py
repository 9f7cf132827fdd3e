"""Owner tokens. Only their hashes are stored."""

import hashlib
import hmac
import secrets

from server.services.instance import Instance, now
from server.store import libraries
from server.store.database import Transaction
from server.store.libraries import StoredLibrary


def issue_token(db: Transaction, library_id: str) -> str:
    token = secrets.token_urlsafe(24)
    libraries.add_owner_token(db, library_id, _hash(token), now())
    return token


def operator_token(instance: Instance, library_id: str) -> str:
    """The token that commands print. It comes from the secret key, so it is the same each time."""
    message = f"operator token of {library_id}".encode()
    token = hmac.new(instance.secret_key.encode(), message, "sha256").hexdigest()[:40]
    with instance.database.write() as db:
        libraries.add_owner_token(db, library_id, _hash(token), now())
    return token


def library_of(instance: Instance, token: str) -> StoredLibrary | None:
    with instance.database.read() as db:
        return libraries.library_of_token(db, _hash(token))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
