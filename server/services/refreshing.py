"""Fetching sources, and storing what they give."""

import logging
import queue
import threading
import time
from collections.abc import Collection, Container
from dataclasses import replace
from datetime import datetime, timedelta

from recommender.errors import BibscoutError
from recommender.paper import Paper
from seeds.download import SourceError, backoff
from seeds.merging import Record, RecordId
from seeds.protocol import FetchResult
from seeds.sources import (
    DEFAULT_SOURCE,
    SOURCES,
    FetchReport,
    is_disallowed,
    public_name,
    source_for,
)
from server.instance import Instance, now
from server.services.merging import (
    CatalogUpdate,
    changed_records,
    index_old_records,
    plan_update,
    read_compared,
)
from server.store import catalog, sources
from server.store.sources import StoredSource

_log = logging.getLogger(__name__)

_RETRY_INCOMPLETE = timedelta(days=1)
_RETRY_SHORTER = timedelta(hours=6)
_MIN_SHARE_KEPT = 0.8  # withdrawals remove a few percent of a list; incomplete files, a third


def store_fetch(
    instance: Instance, source: StoredSource, report: FetchReport, *, accept_shorter: bool = False
) -> FetchReport:
    """`source` is the row from before the fetch. Returns the report less any rejected parts."""
    index_old_records(instance.database)
    while True:
        with instance.database.read() as db:
            version = catalog.get_state(db).version
            stored = {
                part: read_compared(db, (source.id, part), result)
                for part, result in report.results.items()
            }
        accepted = _reject_losses(report, stored, accept_shorter)
        update = _plan(instance, source, accepted, stored)
        with instance.database.write() as db:
            current = sources.find_source(db, source.name)
            if current is None or current.succeeded_at != source.succeeded_at:
                return accepted  # another process has removed or refreshed it
            if catalog.get_state(db).version == version:
                updated = _updated_source(current, accepted, now())
                # A server that asks for a pause gets it, and the page shows why.
                if _is_requested_again(source, current) and not report.retry_after:
                    updated = replace(updated, requested=True, next_due_at=current.next_due_at)
                sources.save_source(db, updated)
                if update:
                    update.apply(db, now())
                break
        _log.info("Another process changed the catalogue; merging again.")
    if updated.problem:
        _log.warning("%s", updated.problem)
    if update:
        _log.info(
            "Loaded %s; the catalogue has %s papers.", public_name(source.name), f"{update.size:,}"
        )
    return accepted


def _is_requested_again(before: StoredSource, current: StoredSource) -> bool:
    """Whether a refresh was asked for during the fetch, whose result may be older than that."""
    return current.requested and before.next_due_at != current.next_due_at <= now()


def _plan(
    instance: Instance, source: StoredSource, report: FetchReport, stored: dict[str, list[Record]]
) -> CatalogUpdate | None:
    """Return None if no record changes or expires."""
    changes: dict[RecordId, Record | None] = {}
    for part, result in report.results.items():
        changes.update(changed_records((source.id, part), stored[part], result))
    if not (changes or (report.results and source_for(source.name).lifetime)):
        return None
    update = plan_update(instance.database, changes, now())
    return update if update.added or update.removed else None


def _reject_losses(
    report: FetchReport, stored: dict[str, list[Record]], accept_shorter: bool
) -> FetchReport:
    """Turn each part that would lose stored papers into an error."""
    results, errors = {}, list(report.errors)
    for part, result in report.results.items():
        before = [record.paper for record in stored[part]]
        exempt = result.incremental or (result.complete and accept_shorter)
        if not exempt and (error := _loss_error(result, _counts(before))):
            errors.append(error)
        else:
            results[part] = result
    return replace(report, results=results, errors=errors)


def _loss_error(result: FetchResult, before: dict[str, int]) -> SourceError | None:
    for noun, count in _counts(result.papers).items():
        if count < before[noun] and not result.complete:
            return SourceError(
                "a reply was incomplete, so the stored papers are kept "
                f"({' '.join(result.warnings).rstrip('.')})",
                retry_after=result.retry_after,
            )
        if count < min(before[noun] * _MIN_SHARE_KEPT, before[noun] - 1):
            return SourceError(
                f"a reply had only {count:,} {noun} in place of {before[noun]:,}, so the stored "
                "ones are kept (if it is right, add the source again with "
                "“bibscout sources add --accept-shorter”)",
                retry_after=_RETRY_SHORTER,
            )
    return None


def _counts(papers: Collection[Paper]) -> dict[str, int]:
    """Count distinct titles, because a site can repeat rows in place of missing ones."""
    return {
        "papers": len({paper.title for paper in papers}),
        "abstracts": len({paper.title for paper in papers if paper.abstract}),
    }


def _updated_source(source: StoredSource, report: FetchReport, moment: datetime) -> StoredSource:
    warnings, failures = report.warnings, 0
    due = source_for(source.name).next_refresh(moment)
    if not report.any_complete:
        failures = source.failures + 1
        due = moment + backoff(failures)
        warnings.append("It is tried again on schedule.")
    elif not report.all_complete:
        due = min(due, moment + _RETRY_INCOMPLETE)
    for result in report.results.values():
        if result.refresh_after:
            due = min(due, moment + result.refresh_after)
    if problem := " ".join(warnings):
        source = replace(source, last_error=problem, last_error_at=moment)
    states = {part: result.state for part, result in report.results.items()}
    return replace(
        source,
        next_due_at=max(due, moment + report.retry_after),
        succeeded_at=source.succeeded_at if all(map(is_disallowed, states.values())) else moment,
        requested=False,
        failures=failures,
        problem=problem,
        fetch_states=source.fetch_states | states,
    )


_CLAIM_DURATION = timedelta(minutes=10)  # after this, another process may fetch the source
_MAX_FETCHES = 8  # at a time
_REPEAT_SECONDS = 15  # between two fetches of a source in one run, in case it stays due
_POLL_SECONDS = 2  # for sources that fall due while others are being fetched
_LONGEST_WAIT = max(source.refresh_interval for source in SOURCES) + timedelta(days=1)


def stored_sources(instance: Instance) -> list[StoredSource]:
    with instance.database.read() as db:
        return sources.all_sources(db)


def load_source(instance: Instance, name: str, *, accept_shorter: bool = False) -> FetchReport:
    """Fetch a source now. A new one is stored only if something came."""
    with instance.database.read() as db:
        source = sources.find_source(db, name)
    report = instance.fetcher.fetch(name, source.fetch_states if source else {}, now())
    if source is None and report.results:
        with instance.database.write() as db:
            source = sources.add_source(db, name, now() + _CLAIM_DURATION)
    if source:
        report = store_fetch(instance, source, report, accept_shorter=accept_shorter)
        instance.snapshots.reload()
    return report


def load_first_papers(instance: Instance, remedy: str) -> None:
    """Fetch every source now, and raise if none gives papers. A failed default is not stored."""
    names = [source.name for source in stored_sources(instance)] or [DEFAULT_SOURCE]
    failed = [report for name in names if not (report := load_source(instance, name)).results]
    with instance.database.read() as db:
        state = catalog.get_state(db)
    if state.is_sample or not state.version:
        cause = failed[0].cause if failed else "The sources have no papers yet"
        raise BibscoutError(cause, remedy)


def refresh_due_sources(instance: Instance) -> list[str]:
    """Fetch the due sources side by side, and store each as it arrives.

    Returns the names of those that gave nothing.
    """
    arrivals: queue.SimpleQueue[tuple[StoredSource, FetchReport | Exception]] = queue.SimpleQueue()
    fetching: set[str] = set()
    not_before: dict[str, float] = {}
    failed: list[str] = []

    def show(activity: str) -> None:
        instance.activity = activity

    def fetch(source: StoredSource) -> None:
        try:
            report = instance.fetcher.fetch(
                source.name, source.fetch_states, now(), show, unattended=not source.requested
            )
            arrivals.put((source, report))
        except Exception as error:  # raised below
            arrivals.put((source, error))

    try:
        while True:
            recent = {name for name, moment in not_before.items() if time.monotonic() < moment}
            for source in _claim_due(instance, fetching | recent, _MAX_FETCHES - len(fetching)):
                fetching.add(source.name)
                show(f"Loading {public_name(source.name)}")
                # A daemon, so that a server that hangs cannot delay the end of the process.
                threading.Thread(target=fetch, args=(source,), daemon=True).start()
            if not fetching:
                return failed
            try:
                source, report = arrivals.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if isinstance(report, Exception):
                raise report
            show(f"Indexing {public_name(source.name)}")
            if not store_fetch(instance, source, report).results:
                failed.append(source.name)
            del report  # its papers need not stay in memory during indexing
            instance.snapshots.reload()
            fetching.remove(source.name)
            not_before[source.name] = time.monotonic() + _REPEAT_SECONDS
            show(f"Loading {public_name(min(fetching))}" if fetching else "")
    finally:
        show("")


def _claim_due(instance: Instance, skipped: Container[str], limit: int) -> list[StoredSource]:
    """Return the due sources. Postpone rate-limited ones, so that no other process fetches them."""

    def due_among(stored: list[StoredSource]) -> list[StoredSource]:
        return [source for source in stored if _is_due(source) and source.name not in skipped][
            :limit
        ]

    due = due_among(stored_sources(instance))
    if any(source_for(source.name).is_rate_limited for source in due):
        with instance.database.write() as db:
            due = due_among(sources.all_sources(db))
            for position, source in enumerate(due):
                if source_for(source.name).is_rate_limited:
                    due[position] = replace(source, next_due_at=now() + _CLAIM_DURATION)
                    sources.save_source(db, due[position])
    return due


def _is_due(source: StoredSource) -> bool:
    """A time further off than any wait was stored while the clock was ahead."""
    return not now() < source.next_due_at <= now() + _LONGEST_WAIT
