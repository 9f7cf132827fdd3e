"""One sync of an account. If several processes begin one, only the latest may store anything."""

import contextlib
import logging
import secrets
from collections.abc import Iterator
from datetime import timedelta
from typing import Any, Self

from server.instance import Instance, now
from server.services.delivery.editions import publish_first_edition, publish_library
from server.services.libraries import create_with_list
from server.services.versions import Editor
from server.store import zotero
from server.store.engine.database import Transaction
from server.store.libraries import Version
from server.store.zotero import Account
from server.zotero.client.contents import Contents

_log = logging.getLogger(__name__)

_RUN_TIMEOUT = timedelta(seconds=60)


class SupersededError(Exception):
    """Another run has begun, or the owner has changed or removed the account."""


class Run:
    def __init__(self, instance: Instance, account: Account) -> None:
        self.instance = instance
        self.account = account

    @classmethod
    def begin(cls, instance: Instance, seen: Account) -> Self:
        changes = {
            "run_id": secrets.token_hex(8),
            "started_at": now(),
            "next_due_at": now() + _RUN_TIMEOUT,
        }
        with instance.database.write() as db:
            account = zotero.change_account(db, seen.id, changes, next_due_at=seen.next_due_at)
        if account is None:
            raise SupersededError
        return cls(instance, account)

    @contextlib.contextmanager
    def storing(self, **changes: Any) -> Iterator[Transaction]:
        """A transaction that changes the account, and shows that this run is alive."""
        changes.setdefault("next_due_at", now() + _RUN_TIMEOUT)
        with self.instance.database.write(self.account.library_id) as db:
            changed = zotero.change_account(
                db, self.account.id, changes, run_id=self.account.run_id
            )
            if changed is None:
                raise SupersededError
            yield db
        self.account = changed

    def store(self, **changes: Any) -> None:
        with self.storing(**changes):
            pass

    def store_library(self, name: str, contents: Contents, **changes: Any) -> None:
        """The entries, the collections and `changes`, all or none."""
        library_id, content, moment = self.account.library_id, contents.library, now()
        changes |= {"collections": contents.collections, "synced_at": moment, "problem": ""}
        if library_id is None:
            with self.storing(**changes) as db:
                library, main_list = create_with_list(
                    self.instance, db, name, content, zone=self.account.zone
                )
                made = {"library_id": library.id, "synced_at": library.updated_at}
                owned = zotero.change_account(db, self.account.id, made)
            self.account = owned or self.account
            publish_first_edition(self.instance, main_list)
            return
        is_first = self.account.synced_at is None  # which the owner confirmed in connecting it
        with self.storing(**changes) as db:
            editor = Editor(self.instance, db, library_id)
            change = editor.follow(Version.of(name, content), is_confirmed=is_first)
        if change:
            publish_library(self.instance, library_id)
            _log.info("Synced a library with Zotero: %s entries.", f"{len(content.papers):,}")
