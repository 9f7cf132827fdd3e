"""Storing what came of a fetch: the papers, the validators and the report, all or none."""

import logging
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta

from recommender.paper import Paper
from seeds import arxiv
from seeds.download import SourceError
from seeds.harvest import Harvest, Memory
from seeds.names import is_arxiv, public_name
from server.services.catalog_updates import plan_update
from server.services.downloads import Fetched
from server.services.instance import Instance, now
from server.store import catalog, sources
from server.store.sources import Records, Source

_log = logging.getLogger(__name__)

_AFTER_SUCCESS = timedelta(days=7)
_AFTER_PARTIAL_SUCCESS = timedelta(days=1)
_AFTER_SHORTER_REPLY = timedelta(hours=6)
_FIRST_RETRY = timedelta(minutes=1)
_LONGEST_RETRY = timedelta(hours=1)
_MUCH_SHORTER = 0.8  # withdrawals take a few papers in a hundred; incomplete files, a third


def store_fetch(
    instance: Instance, seen: Source, fetched: Fetched, *, accept_shorter: bool = False
) -> Fetched:
    """`seen` is the source as it was before the fetch. Returns the fetch less what was refused."""
    while True:
        with instance.database.read() as db:
            version, held = catalog.get_state(db).version, sources.read_records(db, seen.id)
        judged = _judged(fetched, held, seen.id, accept_shorter)
        replaced, memories = _taken(judged, held, seen)
        update = plan_update(instance.database, replaced, now()) if replaced else None
        with instance.database.write() as db:
            current = sources.find_source(db, seen.name)
            if current is None or current.succeeded_at != seen.succeeded_at:
                return judged  # removed, or refreshed by another process, in the meantime
            if catalog.get_state(db).version == version:
                outcome = replace(_after_fetch(current, judged, now()), memories=memories)
                sources.save_source(db, outcome)
                if update and update.records:
                    update.apply(db, now())
                break
        _log.info("Another process changed the catalogue; merging again.")
    if outcome.problem:
        _log.warning("%s", outcome.problem)
    if update and update.records:
        _log.info(
            "Loaded %s; the catalogue has %s papers.", public_name(seen.name), f"{update.size:,}"
        )
    return judged


def _judged(fetched: Fetched, held: Records, source_id: int, accept_shorter: bool) -> Fetched:
    """A part that would lose stored papers counts as failed."""
    harvests, errors = {}, list(fetched.errors)
    for part, harvest in fetched.harvests.items():
        before = held.get((source_id, part), {}).values()
        exempt = harvest.is_news or (harvest.complete and accept_shorter)
        if not exempt and (error := _objection(harvest, _amounts(before))):
            errors.append(error)
        else:
            harvests[part] = harvest
    return replace(fetched, harvests=harvests, errors=errors)


def _objection(harvest: Harvest, before: dict[str, int]) -> SourceError | None:
    for what, amount in _amounts(harvest.papers).items():
        if amount < before[what] and not harvest.complete:
            return SourceError(
                "a reply was incomplete, so the stored papers are kept "
                f"({' '.join(harvest.warnings).rstrip('.')})",
                harvest.retry_after,
            )
        if amount < min(before[what] * _MUCH_SHORTER, before[what] - 1):
            return SourceError(
                f"a reply had only {amount:,} {what} in place of {before[what]:,}, so the stored "
                "ones are kept (if it is right, add the source again with "
                "“bibscout sources add --accept-shorter”)",
                _AFTER_SHORTER_REPLY,
            )
    return None


def _amounts(papers: Collection[Paper]) -> dict[str, int]:
    """A site can repeat rows in place of those that it leaves out, so repeats do not count."""
    return {
        "papers": len({paper.title for paper in papers}),
        "abstracts": len({paper.title for paper in papers if paper.abstract}),
    }


def _taken(fetched: Fetched, held: Records, source: Source) -> tuple[Records, dict[str, Memory]]:
    """The parts that have to be merged again, and what every part remembers then."""
    replaced, memories = {}, dict(source.memories)
    for part, harvest in fetched.harvests.items():
        before = held.get((source.id, part), {})
        after = harvest.applied_to(before)
        moved_on = harvest.memory != memories.get(part)
        may_expire = moved_on and any(arxiv.is_old_preprint(one, now()) for one in after.values())
        if after != before or may_expire:
            replaced[source.id, part] = after
        memories[part] = harvest.memory
    return replaced, memories


def _after_fetch(source: Source, fetched: Fetched, moment: datetime) -> Source:
    notes = fetched.warnings
    if not fetched.usable:
        due = moment + min(_FIRST_RETRY * 2 ** min(source.failures, 10), _LONGEST_RETRY)
        notes.append("It is tried again on schedule.")
    elif is_arxiv(source.name):
        due = arxiv.next_look(moment)
    else:
        due = moment + (_AFTER_SUCCESS if fetched.whole else _AFTER_PARTIAL_SUCCESS)
    problem = " ".join(notes)
    if problem:
        source = replace(source, last_error=problem, last_error_at=moment)
    return replace(
        source,
        next_due_at=max(due, moment + fetched.retry_after),
        succeeded_at=moment if fetched.harvests else source.succeeded_at,
        failures=0 if fetched.usable else source.failures + 1,
        problem=problem,
    )
