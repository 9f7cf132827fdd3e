"""The job that keeps libraries in step with Zotero, and sends saved papers there."""

import contextlib
import logging
import secrets
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any, Self

from recommender.errors import BibscoutError
from recommender.identity import PaperFinder
from recommender.paper import INVENTED_MARK, Paper
from seeds.download import backoff
from server.errors import NotFoundError, StorageError
from server.instance import Instance
from server.services.editions import publish_if_due, publish_library
from server.services.imports import without_imports
from server.services.libraries import create_with_list
from server.services.versions import Editor
from server.store import marks, zotero
from server.store.engine.database import Transaction
from server.store.libraries import Version
from server.store.zotero import DESKTOP, Account, Collection
from server.zotero.accounts import ABANDONED_AFTER, abandon, api_of, choose_collections
from server.zotero.client import BATCH_SIZE, ChangedMeanwhileError, ThrottledError, WebApi
from server.zotero.items import (
    Contents,
    ZoteroError,
    collection_named,
    contents_of,
    item_of,
    new_object,
    paper_of,
)
from server.zotero.reading import read_desktop

_log = logging.getLogger(__name__)

OWN_COLLECTION = "bibscout"

_RUN_TIMEOUT = timedelta(seconds=60)
_BETWEEN_SYNCS = timedelta(minutes=15)
_FRESH_STARTS = 2
_FAILURES_NAMED = 3
_DESKTOP_NAME = "Zotero on this computer"
_BETWEEN_DESKTOP_READS = timedelta(minutes=5)  # each reads it all, and slows its window
_BETWEEN_DESKTOP_TRIES = timedelta(seconds=30)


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
            "started_at": instance.now(),
            "next_due_at": instance.now() + _RUN_TIMEOUT,
        }
        with instance.database.write() as db:
            account = zotero.change_account(db, seen.id, changes, next_due_at=seen.next_due_at)
        if account is None:
            raise SupersededError
        return cls(instance, account)

    @contextlib.contextmanager
    def storing(self, **changes: Any) -> Iterator[Transaction]:
        """A transaction that changes the account, and shows that this run is alive."""
        changes.setdefault("next_due_at", self.instance.now() + _RUN_TIMEOUT)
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
        library_id, is_local = self.account.library_id, self.account.is_desktop
        content = without_imports(self.instance, library_id, contents.library, is_local=is_local)
        collections = contents.with_library(content).collections
        changes |= {"collections": collections, "synced_at": self.instance.now(), "problem": ""}
        if library_id is None:
            with self.storing(**changes) as db:
                library, main_list = create_with_list(
                    self.instance, db, name, content, zone=self.account.zone
                )
                made = {"library_id": library.id, "synced_at": library.updated_at}
                owned = zotero.change_account(db, self.account.id, made)
            self.account = owned or self.account
            publish_if_due(self.instance, main_list)
            return
        is_first = self.account.synced_at is None  # which the owner confirmed in connecting it
        with self.storing(**changes) as db:
            editor = Editor(self.instance, db, library_id)
            change = editor.follow(Version.of(name, content), is_confirmed=is_first)
        if change:
            publish_library(self.instance, library_id)
            _log.info("Synced a library with Zotero: %s entries.", f"{len(content.papers):,}")


def sync_due_accounts(instance: Instance) -> list[str]:
    """Read from zotero.org and write to it, wherever that is due. Returns the problems met."""
    return _sync_due(instance, desktop=False)


def sync_due_desktop(instance: Instance) -> list[str]:
    """The same for the application on this machine, which a worker elsewhere cannot reach."""
    return _sync_due(instance, desktop=True)


def _sync_due(instance: Instance, *, desktop: bool) -> list[str]:
    with instance.database.read() as db:
        due = [
            account
            for account in zotero.due_accounts(db, instance.now())
            if account.is_desktop == desktop
        ]
    problems = []
    for account in due:
        if account.next_due_at > instance.now() + zotero.LONGEST_PAUSE:  # the clock was ahead
            with instance.database.write() as db:
                times = dict.fromkeys(("wait_until", "next_due_at", "created_at"), instance.now())
                zotero.change_account(db, account.id, times)
            continue
        unfinished = account.ticket or not account.prefix
        if unfinished and account.created_at + ABANDONED_AFTER <= instance.now():
            abandon(instance, account)
        elif account.prefix:
            with contextlib.suppress(SupersededError):
                run = Run.begin(instance, account)
                problems.append(_sync_desktop(run) if desktop else _sync(run))
    return list(filter(None, problems))


def _sync(run: Run) -> str:
    before, wait_until = run.account, run.account.wait_until
    stage, outcome, failures, pause = "problem", "", 0, _BETWEEN_SYNCS
    try:
        with api_of(run.instance, before) as api:
            try:
                _pull(run, api)
                stage = "write_problem"
                outcome = _write_back(run, api) if before.write_back else ""
            finally:
                wait_until = api.wait_until
    except StorageError:
        raise
    except BibscoutError as error:
        outcome, failures = str(error), before.failures + 1
        pause = backoff(failures)
        if isinstance(error, ThrottledError):
            outcome = "Zotero is busy and has asked for a pause; the sync goes on after it."
        if stage == "problem" and before.library_id:
            outcome += " The last good library is in use."
    if outcome and outcome != getattr(before, stage):
        _log.warning("%s", outcome)
    due = max(run.instance.now() + pause, wait_until)
    run.store(
        run_id="", failures=failures, wait_until=wait_until, next_due_at=due, **{stage: outcome}
    )
    return outcome


def _pull(run: Run, api: WebApi) -> None:
    for _ in range(_FRESH_STARTS):
        with contextlib.suppress(ChangedMeanwhileError):
            return _pull_one_version(run, api)
    return _pull_one_version(run, api)


def _pull_one_version(run: Run, api: WebApi) -> None:
    account = run.account
    prefix, since = account.prefix, account.version
    version = api.version_after(prefix, since)
    if version is None:
        run.store(synced_at=run.instance.now(), problem="")
        return
    start = account.items_read if version == account.reading_version else 0
    for page in api.changed_items(prefix, since, version, start):
        with run.storing(
            reading_version=version,
            items_read=page.end,
            items_to_read=page.total,
            wait_until=api.wait_until,
            problem="",
        ) as db:
            by_key = {item.key: paper_of(item) for item in page.items}
            imports = {item.key for item in page.items if item.is_import}
            zotero.save_items(db, account.id, by_key, imports)
    deleted = api.deleted_items(prefix, since, version)
    collections = api.collections(prefix, version)
    with run.storing() as db:
        zotero.save_items(db, account.id, dict.fromkeys(deleted))
    with run.instance.database.read() as db:
        papers, imports = zotero.stored_items(db, account.id)
    run.store_library(
        f"Zotero: {account.remote.name}" if account.remote else "Zotero",
        contents_of(papers, collections, imports),
        version=version,
        items_read=0,
        items_to_read=0,
    )


def _write_back(run: Run, api: WebApi) -> str:
    """Call it after a pull, so that it knows what Zotero has. Returns what Zotero refused."""
    unsent = _unsent(run)
    if not unsent:
        return ""
    collection_key, refused = _collection_key(run, api), []
    for start in range(0, len(unsent), BATCH_SIZE):
        batch = unsent[start : start + BATCH_SIZE]
        items = [item_of(paper, collection_key) for paper in batch]
        causes = api.create(f"/{run.account.prefix}/items", items)
        _record_delivered(run, (paper for place, paper in enumerate(batch) if place not in causes))
        refused += [f"“{batch[place].title[:80]}” ({cause})" for place, cause in causes.items()]
    if not refused:
        return ""
    named = ", ".join(refused[:_FAILURES_NAMED]) + ", …" * (len(refused) > _FAILURES_NAMED)
    return (
        f"Zotero refused {len(refused):,} of the saved papers: {named}. Each sync tries again; "
        "to stop that, add them by hand or take them off the reading list."
    )


def _unsent(run: Run) -> list[Paper]:
    library_id = run.account.library_id or ""
    with run.instance.database.read() as db:
        delivered = zotero.delivered_ids(db, run.account)
        saved = [
            paper
            for paper, mark in marks.marked_papers(db, library_id)
            if mark.state in marks.READING
            and paper.id not in delivered
            and not paper.title.startswith(INVENTED_MARK)
        ]
        if not saved:
            return []
        # The library lacks imported recommendations, and after an undo other items too.
        entries, _ = zotero.stored_items(db, run.account.id)
    # The index also knows a retitled version, but only of papers that a source still lists.
    owned = {paper.id for paper in run.instance.catalog.latest().index.papers_among(entries)}
    in_zotero = PaperFinder(entries)
    owned |= {paper.id for paper in saved if paper in in_zotero}
    _record_delivered(run, (paper for paper in saved if paper.id in owned))
    return [paper for paper in saved if paper.id not in owned]


def _record_delivered(run: Run, papers: Iterable[Paper]) -> None:
    with run.storing() as db:
        zotero.add_deliveries(db, run.account, (paper.id for paper in papers))


def _collection_key(run: Run, api: WebApi) -> str:
    account = run.account
    if account.write_collection:
        if account.write_collection not in {one.key for one in account.collections}:
            raise ZoteroError(
                "The collection for saved papers is no longer in Zotero", "choose another"
            )
        return account.write_collection
    key = next((one.key for one in account.collections if one.path == OWN_COLLECTION), None)
    if key is None:
        # By version, so that the key is not that of an earlier one which lies in the trash.
        collection = new_object(f"collection {account.version}", {"name": OWN_COLLECTION})
        if causes := api.create(f"/{account.prefix}/collections", [collection]):
            raise ZoteroError(
                f"Zotero refused to make the collection “{OWN_COLLECTION}” ({causes[0]})",
                "choose one that exists",
            )
        key = str(collection["key"])
    run.store(write_collection=key)
    return key


def own_contents(instance: Instance, contents: Contents) -> Contents:
    """What a command has read from Zotero, without the imports that the service leaves out."""
    account = _desktop_account(instance)
    library_id = account.library_id if account else None
    own = without_imports(instance, library_id, contents.library, is_local=True)
    return contents.with_library(own)


def check_desktop(instance: Instance, collection: str) -> None:
    """Raise now what a first `follow_desktop` would."""
    if _desktop_account(instance) is None:
        _chosen(read_desktop(instance.settings).collections, collection)


def follow_desktop(instance: Instance, collection: str) -> str:
    """The id of the library, which is made if there is none. No collection means all of it."""
    known = _desktop_account(instance)
    if known is None:
        return _create_desktop_library(instance, collection)
    with contextlib.suppress(SupersededError):
        if (problem := _sync_desktop(Run.begin(instance, known))) and problem == known.problem:
            _log.warning("%s", problem)  # a new one has been logged already
    account = _desktop_account(instance)
    if account is None or account.library_id is None:
        raise NotFoundError("The library has just been deleted", "start bibscout again")
    choose_collections(instance, account, _chosen(account.collections, collection))
    return account.library_id


def _sync_desktop(run: Run) -> str:
    """Returns the problem, if there is one."""
    try:
        run.store_library(_DESKTOP_NAME, read_desktop(run.instance.settings))
    except StorageError:
        raise
    except BibscoutError as error:
        problem = f"{error} The last good library is in use."
        if problem != run.account.problem:
            _log.warning("%s", problem)
        run.store(
            run_id="", problem=problem, next_due_at=run.instance.now() + _BETWEEN_DESKTOP_TRIES
        )
        return problem
    run.store(run_id="", next_due_at=run.instance.now() + _BETWEEN_DESKTOP_READS)
    return ""


def _desktop_account(instance: Instance) -> Account | None:
    with instance.database.read() as db:
        return zotero.find_account(db, prefix=DESKTOP)


def _chosen(collections: list[Collection], name: str) -> list[str]:
    return [collection_named(collections, name).key] if name else []


def _create_desktop_library(instance: Instance, collection: str) -> str:
    contents, moment = own_contents(instance, read_desktop(instance.settings)), instance.now()
    chosen = _chosen(contents.collections, collection)
    with instance.database.write() as db:
        library, main_list = create_with_list(instance, db, _DESKTOP_NAME, contents.library)
        account = Account.new(
            moment,
            library_id=library.id,
            prefix=DESKTOP,
            collections=contents.collections,
            chosen=chosen,
            next_due_at=moment + _BETWEEN_DESKTOP_READS,
            synced_at=library.updated_at,
        )
        zotero.add_account(db, account)
    publish_if_due(instance, main_list)
    return library.id
