"""The job that keeps libraries in step with Zotero."""

import contextlib
import logging
from datetime import timedelta

from recommender.errors import BibscoutError
from seeds.download import backoff
from server.errors import StorageError
from server.instance import Instance, now
from server.store import zotero
from server.zotero.client.connection import ThrottledError
from server.zotero.client.contents import contents_of
from server.zotero.client.items import paper_of
from server.zotero.client.web_api import ChangedMeanwhileError, WebApi
from server.zotero.sync.accounts import ABANDONED_AFTER, disconnect
from server.zotero.sync.desktop import sync_desktop
from server.zotero.sync.keys import api_of
from server.zotero.sync.runs import Run, SupersededError
from server.zotero.sync.write_back import write_back

_log = logging.getLogger(__name__)

_BETWEEN_SYNCS = timedelta(minutes=15)
_FRESH_STARTS = 2


def sync_due_accounts(instance: Instance) -> list[str]:
    """Read from zotero.org and write to it, wherever that is due. Returns the problems met."""
    return _sync_due(instance, desktop=False)


def sync_due_desktop(instance: Instance) -> list[str]:
    """The same for the application on this machine, which a worker elsewhere cannot reach."""
    return _sync_due(instance, desktop=True)


def _sync_due(instance: Instance, *, desktop: bool) -> list[str]:
    with instance.database.read() as db:
        due = [
            account for account in zotero.due_accounts(db, now()) if account.is_desktop == desktop
        ]
    problems = []
    for account in due:
        if account.next_due_at > now() + zotero.LONGEST_PAUSE:  # the clock was ahead
            with instance.database.write() as db:
                times = {"wait_until": now(), "next_due_at": now(), "created_at": now()}
                zotero.change_account(db, account.id, times)
            continue
        unfinished = account.library_id is None or not account.prefix
        if unfinished and account.created_at + ABANDONED_AFTER <= now():
            disconnect(instance, account)
        elif account.prefix:
            with contextlib.suppress(SupersededError):
                run = Run.begin(instance, account)
                problems.append(sync_desktop(run) if desktop else _sync(run))
    return list(filter(None, problems))


def _sync(run: Run) -> str:
    before, wait_until = run.account, run.account.wait_until
    stage, outcome, failures, pause = "problem", "", 0, _BETWEEN_SYNCS
    try:
        with api_of(run.instance, before) as api:
            try:
                _pull(run, api)
                stage = "write_problem"
                outcome = write_back(run, api) if before.write_back else ""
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
    due = max(now() + pause, wait_until)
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
        run.store(synced_at=now(), problem="")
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
