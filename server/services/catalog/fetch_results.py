"""Storing a fetch: its papers, its fetch states and the source's status, in one transaction."""

import logging
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta

from recommender.paper import Paper
from seeds.download import SourceError, backoff
from seeds.merging import Record, RecordId
from seeds.protocol import FetchResult
from seeds.sources import FetchReport, is_disallowed, public_name, source_for
from server.instance import Instance, now
from server.merging.differences import changed_records, read_compared
from server.merging.updates import CatalogUpdate, plan_update
from server.merging.upgrade import index_old_records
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
