"""Adding, removing and refreshing the catalogue's sources."""

import logging
import queue
import threading
import time
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from datetime import timedelta

from recommender.errors import BibscoutError
from recommender.progress import current_progress
from seeds.sources import (
    DEFAULT_SOURCE,
    SOURCES,
    FetchReport,
    canonical_name,
    public_name,
    source_for,
)
from server.instance import Instance, now
from server.merging.updates import plan_update
from server.merging.upgrade import index_old_records
from server.services.catalog.fetch_results import store_fetch
from server.store import catalog, records, sources
from server.store.sources import StoredSource

_log = logging.getLogger(__name__)

_CLAIM_DURATION = timedelta(minutes=10)  # after this, another process may fetch the source
_MAX_FETCHES = 8  # at a time
_REPEAT_SECONDS = 15  # between two fetches of a source in one run, in case it stays due
_POLL_SECONDS = 2  # for sources that fall due while others are being fetched
_MAX_TITLE_LENGTH = 100
_LONGEST_WAIT = max(source.refresh_interval for source in SOURCES) + timedelta(days=1)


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


def stored_sources(instance: Instance) -> list[StoredSource]:
    with instance.database.read() as db:
        return sources.all_sources(db)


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
