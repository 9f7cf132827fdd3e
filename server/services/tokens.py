"""Owner tokens, and the libraries that they open. Only their hashes are stored."""

import hashlib
import hmac
import secrets

from server.errors import NotFoundError
from server.services.instance import Instance, now
from server.store import libraries
from server.store.database import Transaction
from server.store.libraries import StoredLibrary


def issue_token(db: Transaction, library_id: str) -> str:
    token = secrets.token_urlsafe(24)
    libraries.add_owner_token(db, library_id, _hash(token), now())
    return token


def reissue_token(instance: Instance, library_id: str, *, revoke: bool) -> str:
    with instance.database.write() as db:
        require_library(db, library_id)
        if revoke:
            libraries.revoke_owner_tokens(db, library_id)
        return issue_token(db, library_id)


def operator_token(instance: Instance, library_id: str) -> str:
    """The token that commands print. It comes from the secret key, so it is the same each time."""
    with instance.database.write() as db:
        require_library(db, library_id)
        message = f"operator token {libraries.count_revocations(db, library_id)} of {library_id}"
        token = hmac.new(instance.secret_key.encode(), message.encode(), "sha256").hexdigest()[:40]
        libraries.add_owner_token(db, library_id, _hash(token), now())
    return token


def library_of(instance: Instance, token: str) -> StoredLibrary | None:
    with instance.database.glance() as db:
        return libraries.library_of_token(db, _hash(token))


def require_library(db: Transaction, library_id: str) -> StoredLibrary:
    library = libraries.get_library(db, library_id)
    if library is None:
        raise NotFoundError("There is no such library; check its id, or it has been deleted.")
    return library


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
