"""Making, changing and revoking the read-only link of a list. No list id means the reading list."""

import secrets

from server.errors import NotFoundError
from server.instance import Instance, now
from server.services.lists.interests import clean_name
from server.services.lists.lists import require_list
from server.store import shares
from server.store.engine.database import Transaction
from server.store.libraries import require_library
from server.store.shares import Share


def default_title(list_id: str | None) -> str:
    """Not the list's name, which is often that of a collection in the library."""
    return "Reading list" if list_id is None else "Recommended papers"


def get_share(instance: Instance, library_id: str, list_id: str | None) -> Share | None:
    with instance.database.read() as db:
        return _find(db, library_id, list_id)


def set_share(
    instance: Instance, library_id: str, list_id: str | None, *, title: str, show_private: bool
) -> Share:
    """Make the link, or change what it shows. An existing link keeps its address."""
    title = clean_name(title.strip() or default_title(list_id))
    with instance.database.write(library_id) as db:
        before = _find(db, library_id, list_id)
        share = Share(
            id=before.id if before else secrets.token_hex(8),
            library_id=library_id,
            list_id=list_id,
            share_token=before.share_token if before else secrets.token_urlsafe(24),
            title=title,
            show_private=show_private,
            changed_at=now(),
        )
        shares.save_share(db, share)
    return share


def revoke_share(instance: Instance, library_id: str, list_id: str | None) -> None:
    """A link that is already gone, as after a double click, is no error."""
    with instance.database.write(library_id) as db:
        if _find(db, library_id, list_id):
            shares.delete_share(db, library_id, list_id)


def _find(db: Transaction, library_id: str, list_id: str | None) -> Share | None:
    require_library(db, library_id)
    if list_id is not None:
        require_list(db, library_id, list_id)
    return shares.find_share(db, library_id=library_id, list_id=list_id)


def share_of_token(instance: Instance, share_token: str) -> Share:
    share = None
    if share_token.isprintable():  # PostgreSQL refuses a null character
        with instance.database.read() as db:
            share = shares.find_share(db, share_token=share_token)
    if share is None:
        raise NotFoundError(
            "This link is incomplete, or its owner has stopped sharing", "ask them for a new one"
        )
    return share
