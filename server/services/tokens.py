"""Owner tokens, and the libraries that they open. Only their hashes are stored."""

import hashlib
import hmac
import secrets
from datetime import datetime

from server.instance import Instance
from server.store import libraries
from server.store.engine.database import Transaction
from server.store.libraries import StoredLibrary, require_library


def issue_token(db: Transaction, library_id: str, now: datetime) -> str:
    token = secrets.token_urlsafe(24)
    libraries.add_owner_token(db, library_id, _hash(token), now)
    return token


def reissue_token(instance: Instance, library_id: str, *, revoke: bool) -> str:
    with instance.database.write(library_id) as db:
        require_library(db, library_id)
        if revoke:
            libraries.revoke_owner_tokens(db, library_id)
        return issue_token(db, library_id, instance.now())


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
