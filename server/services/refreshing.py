"""Fetching sources, storing what they give, and deciding when to fetch each again."""

import hashlib
import logging
import queue
import threading
import time
from collections.abc import Collection, Container
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from recommender.errors import BibscoutError
from recommender.paper import Paper
from seeds.download import SourceError, backoff
from seeds.merging import Record, RecordId, left_out
from seeds.protocol import FetchResult, FetchState
from seeds.sources import DEFAULT_SOURCE, SOURCES, FetchReport, public_name, source_for, title_in
from server import merging
from server.instance import Instance
from server.store import catalog, sources
from server.store.engine.database import Transaction
from server.store.records import KeyIndex
from server.store.sources import StoredSource

_log = logging.getLogger(__name__)

CLAIM_DURATION = timedelta(minutes=10)  # after this, another process may fetch the source

_MAX_FETCHES = 8  # at a time
_REPEAT_SECONDS = 15  # between two fetches of a source in one run, in case it stays due
_POLL_SECONDS = 0.5  # for sources that fall due while others are being fetched
_LONGEST_WAIT = max(source.refresh_interval for source in SOURCES) + timedelta(days=1)
_RETRIES_OF_A_REQUEST = 10
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
_RETRY_SHORTER = timedelta(hours=6)
_MIN_SHARE_KEPT = 0.8  # withdrawals remove a few percent of a list; incomplete files, a third


def stored_sources(instance: Instance) -> list[StoredSource]:
    with instance.database.read() as db:
        return sources.all_sources(db)


def shown_name(source: StoredSource) -> str:
    """Return a feed's or a journal's title, or else the name without anything secret."""
    return title_in(source.fetch_states) or public_name(source.name)


def load_source(instance: Instance, name: str, *, accept_shorter: bool = False) -> FetchReport:
    """Fetch a source now, because somebody asks. A new one is stored only if something came."""
    with instance.database.read() as db:
        source = sources.find_source(db, name)
    report = instance.fetcher.fetch(name, source.fetch_states if source else {}, instance.now())
    if source or report.results:
        with instance.database.write() as db:
            claimed_until = instance.now() + CLAIM_DURATION
            source = source or sources.add_source(db, report.name, claimed_until)
            sources.request_fetch(db, source.id, claimed_until)
        report = store_fetch(instance, source, report, accept_shorter=accept_shorter)
        instance.catalog.reload()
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


def fetch_source(instance: Instance, source: StoredSource) -> FetchReport:
    """Fetch a stored source, and show the progress on pages."""

    def show(activity: str) -> None:
        instance.activity = activity

    show(f"Loading {shown_name(source)}")
    return instance.fetcher.fetch(
        source.name, source.fetch_states, instance.now(), show, unattended=not source.requested
    )


def store_and_index(instance: Instance, source: StoredSource, report: FetchReport) -> FetchReport:
    """Return the report without its papers, which need not stay in memory during indexing."""
    instance.activity = f"Indexing {shown_name(source)}"
    try:
        report = store_fetch(instance, source, report)
        for result in report.results.values():
            result.papers.clear()
        instance.catalog.reload()
        return report
    finally:
        instance.activity = ""


def refresh_due_sources(instance: Instance) -> list[str]:
    """Fetch the due sources side by side, and store each as it arrives.

    Returns the names of those that gave nothing.
    """
    arrivals: queue.SimpleQueue[tuple[StoredSource, FetchReport | Exception]] = queue.SimpleQueue()
    fetching: dict[str, StoredSource] = {}
    not_before: dict[str, float] = {}
    failed: list[str] = []

    def fetch(source: StoredSource) -> None:
        try:
            arrivals.put((source, fetch_source(instance, source)))
        except Exception as error:  # raised below
            arrivals.put((source, error))

    while True:
        recent = {name for name, moment in not_before.items() if time.monotonic() < moment}
        for source in _claim_due(instance, {*fetching, *recent}, _MAX_FETCHES - len(fetching)):
            fetching[source.name] = source
            # A daemon, so that a server that hangs cannot delay the end of the process.
            threading.Thread(target=fetch, args=(source,), daemon=True).start()
        if not fetching:
            return failed
        try:
            source, report = arrivals.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            waited_for = shown_name(next(iter(fetching.values())))
            instance.activity = instance.activity or f"Loading {waited_for}"
            continue
        if isinstance(report, Exception):
            instance.activity = ""
            raise report
        if not store_and_index(instance, source, report).results:
            failed.append(source.name)
        del fetching[source.name]
        not_before[source.name] = time.monotonic() + _REPEAT_SECONDS


def _claim_due(instance: Instance, skipped: Container[str], limit: int) -> list[StoredSource]:
    """Return the due sources. Postpone rate-limited ones, so that no other process fetches them."""

    def due_among(stored: list[StoredSource]) -> list[StoredSource]:
        now = instance.now()
        # A time further off than any wait was stored while the clock was ahead.
        due = [one for one in stored if not now < one.next_due_at <= now + _LONGEST_WAIT]
        return [source for source in due if source.name not in skipped][:limit]

    due = due_among(stored_sources(instance))
    if any(source_for(source.name).is_rate_limited for source in due):
        with instance.database.write() as db:
            due = due_among(sources.all_sources(db))
            for position, source in enumerate(due):
                if source_for(source.name).is_rate_limited:
                    due[position] = replace(source, next_due_at=instance.now() + CLAIM_DURATION)
                    sources.save_source(db, due[position])
    return due


# Storing a fetch


def store_fetch(
    instance: Instance, source: StoredSource, report: FetchReport, *, accept_shorter: bool = False
) -> FetchReport:
    """`source` is the row from before the fetch. Returns the report less any rejected parts."""
    if report.name != source.name:  # a web page has led to its journal or its feed
        with instance.database.write() as db:
            source = sources.rename_source(db, source, report.name, instance.now())
    while True:
        with instance.database.read() as db:
            if not _unless_overtaken(db, source):
                return report
            accepted, update = _plan(db, source, report, instance.now(), accept_shorter)
        try:
            finish = partial(_save_outcome, source=source, report=accepted, now=instance.now())
            merging.apply_update(instance.database, update, instance.now(), finish)
            break
        except merging.OvertakenError:
            _log.info("Another process changed the catalogue; merging again.")
    if accepted.warnings:
        _log.warning("%s", " ".join(accepted.warnings))
    if update.batches:
        states = {part: result.state for part, result in accepted.results.items()}
        _log.info("Loaded %s.", title_in(states) or public_name(source.name))
    return accepted


def _unless_overtaken(db: Transaction, before: StoredSource) -> StoredSource | None:
    """Return the source's present row, or None if another process has removed or refreshed it."""
    current = sources.find_source(db, before.name)
    return current if current and current.succeeded_at == before.succeeded_at else None


def _plan(
    db: Transaction, source: StoredSource, report: FetchReport, now: datetime, accept_shorter: bool
) -> tuple[FetchReport, merging.CatalogUpdate]:
    keys = KeyIndex(db)
    results, errors = {}, list(report.errors)
    changes: dict[RecordId, Record | None] = {}
    for part, result in report.results.items():
        stored = merging.compared_records(db, keys, (source.id, part), result)
        if stored and not (result.incremental or (result.complete and accept_shorter)):
            before = [record.paper for record in stored]
            if error := _loss_error(before, result):
                errors.append(error)
                continue
            if not source_for(source.name).is_local:
                result = _with_unconfirmed_losses(before, result, source.fetch_states.get(part, {}))
        results[part] = result
        changes.update(merging.changed_records((source.id, part), stored, result))
    accepted = replace(report, results=results, errors=errors)
    if not results:
        return accepted, merging.CatalogUpdate(writes=0)
    return accepted, merging.plan_update(db, keys, changes, now, source.id)


def _loss_error(before: list[Paper], result: FetchResult) -> SourceError | None:
    """Return an error if the result would lose many of the stored papers or abstracts."""
    stored = _counts(before)
    for noun, count in _counts(result.papers).items():
        if count < stored[noun] and not result.complete:
            return SourceError(
                "a reply was incomplete, so the stored papers are kept "
                f"({' '.join(result.warnings).rstrip('.')})",
                retry_after=result.retry_after,
            )
        if count < min(stored[noun] * _MIN_SHARE_KEPT, stored[noun] - 1):
            return SourceError(
                f"a reply had only {count:,} {noun} in place of {stored[noun]:,}, so the stored "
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


def _with_unconfirmed_losses(
    before: list[Paper], result: FetchResult, state: FetchState
) -> FetchResult:
    """Keep each paper or abstract that the result lacks, unless the last one lacked it too."""

    def digest(paper: Paper) -> str:
        return hashlib.sha256(paper.title.encode()).hexdigest()[:12]

    bare = {paper.title for paper in result.papers}
    bare -= {paper.title for paper in result.papers if paper.abstract}
    lost = left_out(before, result.papers) + [p for p in before if p.abstract and p.title in bare]
    confirmed = set(state.get("missing", ()))
    kept = [paper for paper in lost if digest(paper) not in confirmed]
    if not kept:
        return result
    _log.info("%s papers or abstracts are kept until a second reply lacks them.", f"{len(kept):,}")
    titles = {paper.title for paper in kept}
    return replace(
        result,
        papers=[paper for paper in result.papers if paper.title not in titles] + kept,
        refresh_after=_RETRY_SHORTER,
        state=result.state | {"missing": list(map(digest, kept))},
    )


def _save_outcome(
    db: Transaction, source: StoredSource, report: FetchReport, now: datetime
) -> None:
    if (current := _unless_overtaken(db, source)) is None:
        raise merging.OvertakenError
    updated = _after_fetch(current, report, now)
    # A refresh that was asked for during the fetch is still owed, unless the site wants a pause.
    is_asked_again = current.loading and source.next_due_at != current.next_due_at <= now
    if is_asked_again and not report.retry_after:
        updated = replace(updated, requested=True, loading=True, next_due_at=current.next_due_at)
    sources.save_source(db, updated)


def _after_fetch(source: StoredSource, report: FetchReport, now: datetime) -> StoredSource:
    results = report.results.values()
    states = source.fetch_states | {part: result.state for part, result in report.results.items()}
    succeeded_at = source.succeeded_at if all(result.skipped for result in results) else now
    refused = report.is_refusal and not succeeded_at
    failures = source.failures + 1 if report.needs_retry else 0

    waits = [result.refresh_after for result in results if result.refresh_after]
    if failures:
        is_urgent = not (report.any_complete or refused)
        waits.append(backoff(failures, _HOUR if is_urgent else _DAY))
    elif report.errors:
        waits.append(_DAY)
    due = min([source_for(source.name).next_refresh(now), *(now + wait for wait in waits)])

    retry = [] if report.any_complete else ["It is tried again on schedule."]
    if problem := " ".join(report.warnings + retry):
        source = replace(source, last_error=problem, last_error_at=now)
    is_unfinished = 0 < failures <= _RETRIES_OF_A_REQUEST or any(
        "missing" in r.state for r in results
    )
    return replace(
        source,
        next_due_at=max(due, now + report.retry_after),
        succeeded_at=succeeded_at,
        requested=not succeeded_at or (source.requested and is_unfinished),
        loading=False,
        refused=refused,
        failures=failures,
        problem=problem,
        fetch_states=states,
    )
