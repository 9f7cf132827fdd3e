"""The library that follows the Zotero application on this machine."""

import contextlib
import logging
from datetime import timedelta

from recommender.errors import BibscoutError
from server.errors import NotFoundError, StorageError
from server.instance import Instance, now
from server.services.delivery.editions import publish_first_edition
from server.services.libraries import create_with_list
from server.store import zotero
from server.store.zotero import DESKTOP, Account
from server.store.zotero_types import Collection
from server.zotero.client.contents import collection_named
from server.zotero.client.desktop import read_desktop
from server.zotero.sync.runs import Run, SupersededError

_log = logging.getLogger(__name__)

_NAME = "Zotero on this computer"
_BETWEEN_READS = timedelta(minutes=5)  # each is a whole read, which Zotero's window has to share
_BETWEEN_TRIES = timedelta(seconds=30)


def check_desktop(instance: Instance, collection: str) -> None:
    """Raise now what a first `follow_desktop` would."""
    if _account(instance) is None:
        _chosen(read_desktop(instance.settings).collections, collection)


def follow_desktop(instance: Instance, collection: str) -> str:
    """The id of the library, which is made if there is none. No collection means all of it."""
    known = _account(instance)
    if known is None:
        return _create(instance, collection)
    with contextlib.suppress(SupersededError):
        if (problem := sync_desktop(Run.begin(instance, known))) and problem == known.problem:
            _log.warning("%s", problem)  # a new one has been logged already
    with instance.database.write() as db:
        account = zotero.find_account(db, id=known.id)
        if account is None or account.library_id is None:
            raise NotFoundError("The library has just been deleted", "start bibscout again")
        zotero.change_account(db, account.id, {"chosen": _chosen(account.collections, collection)})
    return account.library_id


def sync_desktop(run: Run) -> str:
    """Returns the problem, if there is one."""
    try:
        run.store_library(_NAME, read_desktop(run.instance.settings))
    except StorageError:
        raise
    except BibscoutError as error:
        problem = f"{error} The last good library is in use."
        if problem != run.account.problem:
            _log.warning("%s", problem)
        run.store(run_id="", problem=problem, next_due_at=now() + _BETWEEN_TRIES)
        return problem
    run.store(run_id="", next_due_at=now() + _BETWEEN_READS)
    return ""


def _account(instance: Instance) -> Account | None:
    with instance.database.read() as db:
        return zotero.find_account(db, prefix=DESKTOP)


def _chosen(collections: list[Collection], name: str) -> list[str]:
    return [collection_named(collections, name).key] if name else []


def _create(instance: Instance, collection: str) -> str:
    contents, moment = read_desktop(instance.settings), now()
    chosen = _chosen(contents.collections, collection)
    with instance.database.write() as db:
        library, main_list = create_with_list(instance, db, _NAME, contents.library)
        account = Account.new(
            moment,
            library_id=library.id,
            prefix=DESKTOP,
            collections=contents.collections,
            chosen=chosen,
            next_due_at=moment + _BETWEEN_READS,
            synced_at=library.updated_at,
        )
        zotero.add_account(db, account)
    publish_first_edition(instance, main_list)
    return library.id
