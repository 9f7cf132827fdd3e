"""Adding, showing and removing the catalogue's sources."""

import logging
import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from recommender.errors import BibscoutError
from recommender.progress import current_progress
from seeds.files import source_in_place_of
from seeds.protocol import DISALLOWED
from seeds.sources import DEFAULT_SOURCE, FetchReport, public_name, source_for
from server.errors import ForbiddenError, NotFoundError
from server.instance import Instance
from server.merging import update_catalog
from server.services.refreshing import (
    CLAIM_DURATION,
    fetch_source,
    shown_name,
    store_and_index,
    store_fetch,
    stored_sources,
)
from server.store import catalog, sources
from server.store.engine.database import Transaction
from server.store.sources import StoredSource

_log = logging.getLogger(__name__)

_MAX_NAME_LENGTH = 2000
_SOURCES_NAMED = 3  # in a summary
_ANSWER_SECONDS = 10  # how long the page waits to tell whether a new source is right


@dataclass(frozen=True)
class CatalogStatus:
    papers: int
    is_sample: bool
    summary: str  # such as "6,628 papers of ICML 2026"
    activity: str
    semantic: str
    problems: list[str]  # with their causes
    notices: list[str]  # one short sentence for each


@dataclass(frozen=True)
class SourceStatus:
    """It has no folder, password or key, because visitors see it."""

    id: int
    name: str
    detail: str  # a feed's host
    is_named: bool  # False for an address or a file
    papers: int
    loading: bool  # a fetch was asked for, and its first try has not ended
    refused: bool  # it has never loaded, and seems to be wrong
    disallowed: bool  # robots.txt forbids fetching it, or a part of it, on schedule
    alternative: str  # if so, a source with the same papers that is not stored yet
    succeeded_at: datetime | None
    next_due_at: datetime
    problem: str
    last_error: str
    last_error_at: datetime | None


def catalog_status(instance: Instance) -> CatalogStatus:
    loaded, stored = instance.catalog.latest_ready(), stored_sources(instance)
    papers = len(loaded.index.papers)
    failing = [one for one in stored if one.problem and (loaded.is_sample or not one.refused)]
    return CatalogStatus(
        papers,
        loaded.is_sample,
        f"{papers} invented papers" if loaded.is_sample else _summary(papers, stored),
        current_progress() or instance.activity,
        instance.embeddings.status,
        [source.problem for source in failing],
        list(map(_notice, failing)),
    )


def _notice(source: StoredSource) -> str:
    if not source.succeeded_at:
        return f"{_label(source)} could not be loaded."
    if source.last_error_at and source.last_error_at > source.succeeded_at:
        day = source.succeeded_at.astimezone()
        return f"{_label(source)} could not be updated since {day.day} {day:%B}."
    return f"Part of {_label(source)} is missing."


def _summary(papers: int, stored: list[StoredSource]) -> str:
    largest = sorted((one for one in stored if one.papers), key=lambda source: -source.papers)
    names = list(dict.fromkeys(_label(source) for source in largest))
    if len(names) > _SOURCES_NAMED:
        names[_SOURCES_NAMED - 1 :] = [f"{len(names) - _SOURCES_NAMED + 1} other sources"]
    listed = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    return f"{papers:,} {'paper' if papers == 1 else 'papers'}{listed and ' of '}{listed}"


def _label(source: StoredSource) -> str:
    """A local file or folder is called by its papers' venue, if they have only one."""
    venue = source.fetch_states.get("main", {}).get("venue")
    return source_for(source.name).label(source.name) or venue or shown_name(source)


def source_names(instance: Instance) -> dict[int, str]:
    """Return each source's shown name, by id. No two are the same, since lists choose by name."""
    return _names(stored_sources(instance))


def _names(stored: list[StoredSource]) -> dict[int, str]:
    names: dict[int, str] = {}
    for source in stored:
        name = shown_name(source)
        names[source.id] = f"{name} ({source.id})" if name in names.values() else name
    return names


def source_ids(instance: Instance, wanted: Iterable[str]) -> tuple[int, ...]:
    """A journal is found by its title and by "issn:…"."""
    stored = stored_sources(instance)
    ids = {source.name: source.id for source in stored if source_for(source.name).is_named}
    ids |= {name: source_id for source_id, name in _names(stored).items()}
    wanted = set(wanted)
    if not wanted <= ids.keys():
        known = ", ".join(_names(stored).values()) or "none yet"
        raise BibscoutError("There is no such source", f"choose from the catalogue's ({known})")
    return tuple(sorted({ids[name] for name in wanted}))


def source_statuses(instance: Instance) -> list[SourceStatus]:
    stored = stored_sources(instance)
    names = _names(stored)
    followed = {name for source in stored for name in spellings(source)}
    return [_status(source, names[source.id], followed) for source in stored]


def spellings(source: StoredSource) -> list[str]:
    """Return the names that would add this source again. A journal has several."""
    if issns := source.fetch_states.get("main", {}).get("issns"):
        return [shown_name(source), *(f"issn:{issn}" for issn in issns)]
    return [source.name]


def _status(source: StoredSource, name: str, followed: set[str]) -> SourceStatus:
    is_named, address = source_for(source.name).is_named, public_name(source.name)
    disallowed = any(DISALLOWED in state for state in source.fetch_states.values())
    alternative = source_in_place_of(source.name, source.fetch_states.get("main", {}))
    return SourceStatus(
        id=source.id,
        name=name,
        detail="" if is_named or address == name else address,
        is_named=is_named,
        papers=source.papers,
        loading=source.loading,
        refused=source.refused,
        disallowed=disallowed,
        alternative=alternative if disallowed and alternative not in followed else "",
        succeeded_at=source.succeeded_at,
        next_due_at=source.next_due_at,
        problem=source.problem,
        last_error=source.last_error,
        last_error_at=source.last_error_at,
    )


def source_status(instance: Instance, source_id: int) -> SourceStatus:
    for status in source_statuses(instance):
        if status.id == source_id:
            return status
    raise NotFoundError("There is no such source", "it may have been removed")


def register_sources(instance: Instance, given: Iterable[str]) -> None:
    """At the service's start, store the given sources, or the default if there are none.

    A local one is read now, so that a wrong file is refused and not stored.
    """
    names = list(dict.fromkeys(map(instance.fetcher.find_source, given)))
    states = {source.name: source.fetch_states for source in stored_sources(instance)}
    local = {
        name: instance.fetcher.fetch(name, states.get(name))
        for name in names
        if source_for(name).is_local
    }
    for report in local.values():
        if not report.results:
            raise BibscoutError(report.cause, "check the value of --catalog")
    now = instance.now()
    with instance.database.write() as db:
        _drop_unwanted(db, names, now)
        if not names and not sources.all_sources(db):
            names = [DEFAULT_SOURCE]
        for name in names:
            sources.add_source(db, name, now)
        # People restart the service after fixing their connection or a file, so retry now.
        for source in sources.all_sources(db):
            if source.loading or not source.succeeded_at:
                sources.request_fetch(db, source.id, now)
            elif source.failures or source_for(source.name).is_local:
                sources.save_source(db, replace(source, next_due_at=now))
        stored, has_papers = sources.all_sources(db), catalog.get_state(db).version
    if has_papers:
        update_catalog(instance.database, now)  # in case a removal was interrupted
    for source in stored:
        if source.name in local:
            store_fetch(instance, source, local[source.name])
    instance.catalog.reload()


def _drop_unwanted(db: Transaction, names: list[str], now: datetime) -> None:
    """A mistyped URL would keep the default out, and a default that never loaded would go on
    warning though the given sources replace it.
    """
    for position, source in enumerate(sources.all_sources(db)):
        is_mistyped = source.refused and not source_for(source.name).is_named
        is_replaced = bool(names) and (position, source.name) == (0, DEFAULT_SOURCE)
        is_being_added = source.loading and source.next_due_at > now  # by a command
        is_wanted = source.succeeded_at or source.name in names or is_being_added
        if (is_mistyped or is_replaced) and not is_wanted:
            _log.warning("%s never loaded, so it is dropped.", public_name(source.name))
            sources.remove_source(db, source.id, now)


def queue_sources(instance: Instance, names: Iterable[str]) -> list[StoredSource]:
    """Store sources for the next refresh to fetch."""
    with instance.database.write() as db:
        return [sources.add_source(db, name, instance.now()) for name in names]


def queue_source(instance: Instance, text: str, *, is_operator: bool) -> SourceStatus:
    """Add a name or a URL for the next refresh to fetch, or ask for that if it is stored."""
    [source] = queue_sources(instance, [_allowed_name(instance, text, is_operator)])
    return refresh_source(instance, source.id, is_operator=is_operator)


def add_source(instance: Instance, text: str, *, is_operator: bool) -> SourceStatus:
    """Like `queue_source`, but start the first fetch now, and refuse the source if that soon shows
    it to be wrong. A slow one goes on loading after the return.
    """
    name = _allowed_name(instance, text, is_operator)
    with instance.database.write() as db:
        known = sources.find_source(db, name)
        claimed_until = instance.now() + CLAIM_DURATION
        source = sources.add_source(db, name, claimed_until)
    if known and known.succeeded_at:
        return refresh_source(instance, source.id, is_operator=is_operator)

    reports: list[FetchReport] = []
    loading = threading.Thread(
        target=lambda: reports.append(
            store_and_index(instance, source, fetch_source(instance, source))
        ),
        daemon=True,
    )
    loading.start()
    loading.join(_ANSWER_SECONDS)
    if reports and _is_wrong(report := reports[0]):
        with instance.database.write() as db:
            if (stored := sources.find_source(db, report.name)) and not stored.succeeded_at:
                sources.remove_source(db, stored.id, instance.now())
        raise BibscoutError(report.cause, "it was not added, so check it or try again later")
    name = reports[0].name if reports else name
    ids = {stored.name: stored.id for stored in stored_sources(instance)}
    return source_status(instance, ids.get(name, source.id))


def _is_wrong(report: FetchReport) -> bool:
    """An address at which no server answers is most likely mistyped."""
    is_unanswered = not (report.results or any(error.status for error in report.errors))
    return report.is_refusal or (is_unanswered and not source_for(report.name).is_named)


def _allowed_name(instance: Instance, text: str, is_operator: bool) -> str:
    """Paths are refused, because any account on this machine can reach the port, and could then
    read the operator's files as papers.
    """
    if len(text) > _MAX_NAME_LENGTH:
        raise BibscoutError(f"A source can have {_MAX_NAME_LENGTH:,} characters", "shorten it")
    if not source_for(text).is_local:
        _check_allowed(text, is_operator)
    return instance.fetcher.find_source(text.strip(), paths=False)


def refresh_source(instance: Instance, source_id: int, *, is_operator: bool) -> SourceStatus:
    with instance.database.write() as db:
        for source in sources.all_sources(db):
            if source.id == source_id:
                _check_allowed(source.name, is_operator)
                sources.request_fetch(db, source_id, instance.now())
    return source_status(instance, source_id)


def remove_source(instance: Instance, source_id: int, *, is_operator: bool) -> None:
    """A source that is already gone, as after a double click, is no error."""
    for source in stored_sources(instance):
        if source.id == source_id:
            _check_allowed(source.name, is_operator)
            remove_sources(instance, [source.name])


def remove_sources(instance: Instance, names: Iterable[str]) -> None:
    """Stop recommending these sources' papers. What was saved or sent stays."""
    with instance.database.write() as db:
        for name in names:
            if source := sources.find_source(db, name):
                sources.remove_source(db, source.id, instance.now())
    update_catalog(instance.database, instance.now())
    instance.catalog.reload()


def _check_allowed(name: str, is_operator: bool) -> None:
    if not (is_operator or source_for(name).is_named):
        raise ForbiddenError(
            "Only the operator can manage a source that is an address or a file",
            "if that is you, run “bibscout open” once and use its link, or use “bibscout sources”",
        )
