"""Adding, showing and removing sources."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from recommender.errors import BibscoutError
from recommender.progress import current_progress
from seeds.sources import (
    DEFAULT_SOURCE,
    EXAMPLE_NAMES,
    canonical_name,
    is_disallowed,
    public_name,
    source_for,
)
from server.errors import ForbiddenError, NotFoundError
from server.instance import Instance, now
from server.services.merging import (
    index_old_records,
    plan_update,
)
from server.services.refreshing import store_fetch, stored_sources
from server.store import catalog, records, sources
from server.store.sources import StoredSource

_log = logging.getLogger(__name__)

_MAX_TITLE_LENGTH = 100


@dataclass(frozen=True)
class CatalogStatus:
    papers: int
    is_sample: bool
    activity: str
    semantic: str
    problems: list[str]


def catalog_status(instance: Instance) -> CatalogStatus:
    snapshot = instance.snapshots.latest_ready()
    return CatalogStatus(
        len(snapshot.index.papers),
        snapshot.is_sample,
        current_progress() or instance.activity,
        instance.embeddings.status,
        [source.problem for source in stored_sources(instance) if source.problem],
    )


def source_names(instance: Instance) -> dict[int, str]:
    """Return each source's public name, by id. No two are the same, since lists choose by name."""
    names: dict[int, str] = {}
    for source in stored_sources(instance):
        name = public_name(source.name)
        if not source_for(source.name).is_named:  # a feed's public address shows only its host
            name = source_title(source) or name
        names[source.id] = f"{name} ({source.id})" if name in names.values() else name
    return names


def source_title(source: StoredSource) -> str:
    """Return the title of a feed or a journal, once it has loaded."""
    return str(source.fetch_states.get("main", {}).get("title", ""))[:_MAX_TITLE_LENGTH]


def source_ids(instance: Instance, wanted: Iterable[str]) -> tuple[int, ...]:
    names, wanted = source_names(instance), set(wanted)
    if not wanted <= set(names.values()):
        known = ", ".join(names.values()) or "none yet"
        raise BibscoutError("There is no such source", f"choose from the catalogue's ({known})")
    return tuple(number for number, name in names.items() if name in wanted)


def register_sources(instance: Instance, given: Iterable[str]) -> None:
    """Store the given sources, or the default if there are none.

    A local one is read now, so that a wrong file is refused and not stored.
    """
    names = list(dict.fromkeys(map(canonical_name, given)))
    states = {source.name: source.fetch_states for source in stored_sources(instance)}
    local = {
        name: instance.fetcher.fetch(name, states.get(name))
        for name in names
        if source_for(name).is_local
    }
    for report in local.values():
        if not report.results:
            raise BibscoutError(report.cause, "check the value of --catalog")
    with instance.database.write() as db:
        for position, source in enumerate(sources.all_sources(db)):
            # A mistyped URL would otherwise stay for good, and keep the default out. The default
            # would go on warning, though the sources that are given replace it.
            is_replaced = bool(names) and (position, source.name) == (0, DEFAULT_SOURCE)
            is_named = source_for(source.name).is_named
            is_wanted = source.name in names or (is_named and not is_replaced)
            is_being_added = not source.failures and source.next_due_at > now()  # by a command
            if not (source.succeeded_at or is_wanted or is_being_added):
                _log.warning(
                    "%s never loaded and is not named now, so it is dropped.",
                    public_name(source.name),
                )
                sources.remove_source(db, source.id)
        if not names and not sources.all_sources(db):
            names = [DEFAULT_SOURCE]
        ids = [sources.add_source(db, name, now()).id for name in names]
        # People restart the service after fixing their connection or a file, so retry now.
        for source in sources.all_sources(db):
            if not source.succeeded_at:
                sources.request_fetch(db, source.id, now())
            elif source.failures or source_for(source.name).is_local:
                sources.save_source(db, replace(source, next_due_at=now()))
        stored = {source.id: source for source in sources.all_sources(db)}
    for source in (stored[source_id] for source_id in ids):
        if source.name in local:
            store_fetch(instance, source, local[source.name])
    instance.snapshots.reload()


def queue_sources(instance: Instance, names: Iterable[str]) -> list[StoredSource]:
    """Store sources for the next refresh to fetch."""
    with instance.database.write() as db:
        return [sources.add_source(db, name, now()) for name in names]


def remove_sources(instance: Instance, names: Iterable[str]) -> None:
    """Stop recommending these sources' papers. Marks and editions keep theirs."""
    names = set(names)
    index_old_records(instance.database)
    while True:
        with instance.database.read() as db:
            version = catalog.get_state(db).version
            ids = [source.id for source in sources.all_sources(db) if source.name in names]
            places = [place for id_ in ids for place in records.source_places(db, id_)]
        update = plan_update(instance.database, dict.fromkeys(places), now()) if places else None
        with instance.database.write() as db:
            if catalog.get_state(db).version == version:
                for source_id in ids:
                    sources.remove_source(db, source_id)
                if update:
                    update.apply(db, now())
                break
    instance.snapshots.reload()


_MAX_NAME_LENGTH = 2000


@dataclass(frozen=True)
class SourceStatus:
    """It has no folder, password or key, because visitors see it."""

    id: int
    name: str
    detail: str  # a feed's host, or the journal that an ISSN stands for
    is_named: bool  # False for an address or a file
    papers: int
    loading: bool  # a fetch was asked for and has not ended
    disallowed: bool  # robots.txt stopped the last scheduled fetch, or a part of it
    succeeded_at: datetime | None
    next_due_at: datetime
    problem: str
    last_error: str
    last_error_at: datetime | None


def source_statuses(instance: Instance) -> list[SourceStatus]:
    stored, names = stored_sources(instance), source_names(instance)
    return [_status(source, names[source.id]) for source in stored if source.id in names]


def _status(source: StoredSource, name: str) -> SourceStatus:
    detail = source_title(source) if name == source.name else public_name(source.name)
    return SourceStatus(
        id=source.id,
        name=name,
        detail="" if detail == name else detail,
        is_named=source_for(source.name).is_named,
        papers=source.papers,
        loading=source.requested,
        disallowed=any(map(is_disallowed, source.fetch_states.values())),
        succeeded_at=source.succeeded_at,
        next_due_at=source.next_due_at,
        problem=source.problem,
        last_error=source.last_error,
        last_error_at=source.last_error_at,
    )


def add_source(instance: Instance, text: str, *, is_operator: bool) -> SourceStatus:
    """Add a name or a URL, or refresh it if it is stored.

    Paths are refused, because any account on this machine can reach the port, and could then read
    the operator's files as papers.
    """
    if len(text) > _MAX_NAME_LENGTH:
        raise BibscoutError(f"A source can have {_MAX_NAME_LENGTH:,} characters", "shorten it")
    if source_for(text).is_local:
        raise BibscoutError(
            f"“{text.strip()[:100]}” is neither a known name nor an address",
            f"use a name like {EXAMPLE_NAMES}, or a feed's address with its https://. "
            "Add a file with “bibscout sources add”",
        )
    _check_allowed(text, is_operator)
    [source] = queue_sources(instance, [canonical_name(text.strip())])
    return refresh_source(instance, source.id, is_operator=is_operator)


def refresh_source(instance: Instance, source_id: int, *, is_operator: bool) -> SourceStatus:
    with instance.database.write() as db:
        for source in sources.all_sources(db):
            if source.id == source_id:
                _check_allowed(source.name, is_operator)
                sources.request_fetch(db, source_id, now())
    for status in source_statuses(instance):
        if status.id == source_id:
            return status
    raise NotFoundError("There is no such source", "it may have been removed")


def remove_source(instance: Instance, source_id: int, *, is_operator: bool) -> None:
    """A source that is already gone, as after a double click, is no error."""
    for source in stored_sources(instance):
        if source.id == source_id:
            _check_allowed(source.name, is_operator)
            remove_sources(instance, [source.name])


def _check_allowed(name: str, is_operator: bool) -> None:
    if not (is_operator or source_for(name).is_named):
        raise ForbiddenError(
            "Only the operator can manage a source that is an address or a file",
            "if that is you, run “bibscout open” once and use its link, or use “bibscout sources”",
        )
