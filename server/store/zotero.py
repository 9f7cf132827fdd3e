"""Zotero accounts, the items read from them and the papers sent to them."""

import secrets
from collections.abc import Container, Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import Any, Self

from sqlalchemy import ColumnElement, and_, delete, exists, func, insert, or_, select, update

from recommender.paper import Paper
from server.store.engine.database import Transaction, batches
from server.store.marks import READING
from server.store.tables.catalog import papers
from server.store.tables.libraries import libraries, marks
from server.store.tables.zotero import exports
from server.store.tables.zotero import zotero_accounts as accounts
from server.store.tables.zotero import zotero_deliveries as deliveries
from server.store.tables.zotero import zotero_items as items

DESKTOP = "users/0"
LONGEST_PAUSE = timedelta(days=2)  # nothing is scheduled further ahead while the clock is right

Export = list[list[str]]  # for each paper of a file, the keys that it is known by

_EXPORTS_KEPT = 200
_CONNECTED = accounts.c.disconnected_at.is_(None)


@dataclass(frozen=True)
class RemoteLibrary:
    prefix: str  # "users/1" or "groups/2"
    name: str
    writable: bool


@dataclass(frozen=True)
class Collection:
    key: str
    path: str  # "Parent/Child"
    group: str  # its name, or its path if another collection has that name
    size: int  # with its subcollections' entries


@dataclass(frozen=True, kw_only=True)
class Account:
    id: str
    library_id: str | None = None  # None until the first sync has made one
    ticket: str | None = field(default=None, repr=False)  # traded once for an owner token
    sealed_key: str = field(default="", repr=False)
    readable: list[RemoteLibrary] = field(default_factory=list)
    prefix: str = ""  # of the Zotero library; empty until one is chosen
    collections: list[Collection] = field(default_factory=list)
    chosen: list[str] = field(default_factory=list)  # keys, so that a choice survives renaming
    write_back: bool = False
    write_collection: str = ""  # a key; empty for the collection that bibscout makes

    version: int = 0  # of the last whole sync
    reading_version: int = 0  # of the sync under way, which resumes if Zotero is still at it
    items_read: int = 0
    items_to_read: int = 0

    run_id: str = ""  # of the only run that may store anything
    failures: int = 0
    problem: str = ""
    write_problem: str = ""
    created_at: datetime
    started_at: datetime  # of the last run
    wait_until: datetime  # as Zotero has asked
    next_due_at: datetime  # during a run, when the run counts as dead
    synced_at: datetime | None = None
    zone: str = ""  # the browser's time zone, for the library that the first sync makes
    disconnected_at: datetime | None = None  # from then on it holds only the owner's choices

    @classmethod
    def new(cls, now: datetime, **values: Any) -> Self:
        for name in ("created_at", "started_at", "wait_until", "next_due_at"):
            values.setdefault(name, now)
        return cls(id=secrets.token_hex(8), **values)

    @property
    def is_desktop(self) -> bool:
        return self.prefix == DESKTOP

    @property
    def remote(self) -> RemoteLibrary | None:
        return next((remote for remote in self.readable if remote.prefix == self.prefix), None)

    @property
    def lost_choices(self) -> int:
        """How many of the chosen collections are gone or empty."""
        return len(set(self.chosen) - {one.key for one in self.collections if one.size})

    @property
    def groups(self) -> list[str]:
        """The group names of the chosen collections that still exist and have entries."""
        return sorted(
            {
                collection.group
                for collection in self.collections
                if collection.key in self.chosen and collection.size
            }
        )


def _found(db: Transaction, condition: ColumnElement[bool]) -> list[Account]:
    rows = db.execute(select(accounts).where(condition).order_by(accounts.c.next_due_at))
    return [_account(dict(row)) for row in rows.mappings()]


def _get(db: Transaction, account_id: str) -> Account | None:
    return next(iter(_found(db, accounts.c.id == account_id)), None)


def _account(values: dict[str, Any]) -> Account:
    values["readable"] = [RemoteLibrary(**stored) for stored in values["readable"]]
    values["collections"] = [Collection(**stored) for stored in values["collections"]]
    return Account(**values)


def _as_values(changes: dict[str, Any]) -> dict[str, Any]:
    nested = changes.keys() & {"readable", "collections"}
    return changes | {name: list(map(asdict, changes[name])) for name in nested}


def find_account(db: Transaction, **values: str) -> Account | None:
    """A connected account, by `id`, `library_id`, `ticket` or `prefix`."""
    same = (accounts.c[name] == value for name, value in values.items())
    return next(iter(_found(db, and_(_CONNECTED, *same))), None)


def last_account(db: Transaction, library_id: str) -> Account | None:
    """The library's account, even if it is disconnected."""
    return next(iter(_found(db, accounts.c.library_id == library_id)), None)


def due_accounts(db: Transaction, now: datetime) -> list[Account]:
    """Those whose time has come or is impossibly far off, and those with a new paper to send."""
    newly_saved = exists().where(
        marks.c.library_id == accounts.c.library_id,
        marks.c.state.in_(READING),
        marks.c.marked_at > accounts.c.started_at,
        marks.c.marked_at <= now,
    )
    idle = and_(accounts.c.run_id == "", accounts.c.failures == 0)
    due = or_(accounts.c.next_due_at <= now, and_(accounts.c.write_back, idle, newly_saved))
    is_ahead = accounts.c.next_due_at > now + LONGEST_PAUSE
    return _found(db, and_(_CONNECTED, or_(and_(accounts.c.wait_until <= now, due), is_ahead)))


def chosen_groups(db: Transaction, library_id: str) -> list[str]:
    """The groups whose entries set the library's profile; empty for all of it."""
    account = last_account(db, library_id)
    return account.groups if account else []


def add_account(db: Transaction, account: Account) -> None:
    db.execute(insert(accounts).values(_as_values(vars(account))))


def change_account(
    db: Transaction, account_id: str, changes: dict[str, Any], **unless_changed: Any
) -> Account | None:
    """Update an account, unless it is gone or differs from `unless_changed`; then None."""
    before = _get(db, account_id)
    query = update(accounts).filter_by(id=account_id, **unless_changed)
    if before is None or not db.execute(query.values(_as_values(changes))).rowcount:
        return None
    after = _get(db, account_id)
    if after and after.groups != before.groups:
        _raise_revision(db, after)
    return after


def disconnect_account(db: Transaction, account: Account, now: datetime) -> None:
    """Erases the key and what was read with it, and stops a run. The owner's choices stay."""
    db.execute(delete(items).filter_by(account_id=account.id))
    blank = Account.new(now, disconnected_at=now)
    kept = ("id", "library_id", "prefix", "collections", "chosen", "write_collection", "synced_at")
    values = {name: value for name, value in vars(blank).items() if name not in kept}
    db.execute(update(accounts).filter_by(id=account.id).values(values))


def delete_account(db: Transaction, account: Account) -> None:
    db.execute(delete(accounts).filter_by(id=account.id))
    if account.groups:
        _raise_revision(db, account)


def _raise_revision(db: Transaction, account: Account) -> None:
    """Invalidate the library's cached rankings, which depend on the chosen groups."""
    query = update(libraries).filter_by(id=account.library_id)
    db.execute(query.values(revision=libraries.c.revision + 1))


def stored_items(db: Transaction, account_id: str) -> tuple[list[Paper], set[str]]:
    """The items, and the keys of those that the plugin imported."""
    rows = db.execute(select(items).filter_by(account_id=account_id)).all()
    import_keys = {row.key for row in rows if row.is_import}
    # A record omits empty fields, and an item can lack a title.
    return [Paper.from_record({"title": ""} | row.record) for row in rows], import_keys


def save_items(
    db: Transaction,
    account_id: str,
    by_key: dict[str, Paper | None],
    import_keys: Container[str] = (),
) -> None:
    """Store items by key. A value of None removes the item."""
    for keys in batches(by_key):
        db.execute(delete(items).filter_by(account_id=account_id).where(items.c.key.in_(keys)))
    rows = [
        {
            "account_id": account_id,
            "key": key,
            "record": paper.to_record(),
            "is_import": key in import_keys,
        }
        for key, paper in by_key.items()
        if paper
    ]
    if rows:
        db.execute(insert(items), rows)


def delivered_ids(db: Transaction, account: Account) -> set[str]:
    """The ids of the papers already sent to Zotero, following merges."""
    query = (
        select(func.coalesce(papers.c.merged_into, papers.c.id))
        .join_from(deliveries, papers)
        .where(deliveries.c.library_id == account.library_id, deliveries.c.prefix == account.prefix)
    )
    return set(db.scalars(query))


def add_deliveries(db: Transaction, account: Account, paper_ids: Iterable[str]) -> None:
    place = {"library_id": account.library_id, "prefix": account.prefix}
    known = set(db.scalars(select(deliveries.c.paper_id).filter_by(**place)))
    # A preprint can have expired while it was being sent.
    existing = db.scalars(select(papers.c.id).where(papers.c.id.in_(set(paper_ids) - known)))
    if rows := [place | {"paper_id": paper_id} for paper_id in existing]:
        db.execute(insert(deliveries), rows)


def list_exports(db: Transaction, library_id: str | None) -> list[Export]:
    return list(db.scalars(select(exports.c.paper_keys).filter_by(library_id=library_id)))


def add_export(db: Transaction, library_id: str | None, export: Export) -> None:
    if export in list_exports(db, library_id):
        return
    db.execute(insert(exports).values(library_id=library_id, paper_keys=export))
    newest_first = select(exports.c.id).filter_by(library_id=library_id).order_by(-exports.c.id)
    db.execute(delete(exports).where(exports.c.id.in_(newest_first.offset(_EXPORTS_KEPT))))
