"""Keeping the stored catalogue in step with its sources."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta

from recommender.errors import BibscoutError
from recommender.paper import Paper
from seeds.harvest import Harvest
from seeds.merging import merge
from seeds.sources import DEFAULT_SOURCE, canonical_source, is_local, is_named, public_name
from server.services.downloads import failure, fetch
from server.services.instance import Instance, now
from server.store import catalog, sources
from server.store.catalog import Listing
from server.store.sources import Source

_log = logging.getLogger(__name__)

_AFTER_SUCCESS = timedelta(days=7)
_AFTER_PARTIAL_SUCCESS = timedelta(days=1)
_FIRST_RETRY = timedelta(minutes=1)
_LONGEST_RETRY = timedelta(hours=1)


@dataclass(frozen=True)
class CatalogStatus:
    papers: int
    is_sample: bool
    activity: str
    semantic: str
    problems: list[str]


def register_sources(instance: Instance, given: Iterable[str]) -> None:
    """Store the given sources, or the default if there are none.

    A local one is read now, so that a wrong file is refused and not stored.
    """
    names = list(dict.fromkeys(map(canonical_source, given)))
    local = {name: fetch(name, instance.settings) for name in names if is_local(name)}
    for name, (harvests, causes) in local.items():
        if not harvests:
            raise BibscoutError(f"{failure(name, causes)}; check the value of --catalog.")
    with instance.database.write() as db:
        for source in sources.all_sources(db):
            # A mistyped URL would otherwise stay for good, and keep the default out.
            if not (source.succeeded_at or is_named(source.name) or source.name in names):
                _log.warning("%s never loaded and is not named now, so it is dropped.", source.name)
                sources.remove_source(db, source.id)
        if not names and not sources.all_sources(db):
            names = [DEFAULT_SOURCE]
        added = [sources.add_source(db, name, now()) for name in names]
        # Starting again is what people do once they have mended their connection or a file.
        for source in sources.all_sources(db):
            if source.failures or is_local(source.name):
                sources.save_source(db, replace(source, next_due_at=now()))
    for source in added:
        if source.name in local:
            _store(instance, source, *local[source.name])


def refresh_due_sources(instance: Instance) -> list[str]:
    """Fetch the sources that are due. Returns the names of those that gave nothing."""
    with instance.database.read() as db:
        due = [source for source in sources.all_sources(db) if source.next_due_at <= now()]

    def show(activity: str) -> None:
        instance.activity = activity

    failed = []
    try:
        for source in due:
            show(f"Loading {public_name(source.name)}")
            harvests, causes = fetch(source.name, instance.settings, show)
            show(f"Indexing {public_name(source.name)}")
            _store(instance, source, harvests, causes)
            if harvests:
                instance.snapshots.latest()  # so that no request has to build the index
            else:
                failed.append(source.name)
    finally:
        show("")
    return failed


def load_first_papers(instance: Instance, remedy: str) -> None:
    """Fetch every source now, and raise if none gives papers. A failed default is not stored."""
    with instance.database.read() as db:
        names = [source.name for source in sources.all_sources(db)] or [DEFAULT_SOURCE]
    failures = []
    for name in names:
        harvests, causes = fetch(name, instance.settings)
        if harvests:
            with instance.database.write() as db:
                source = sources.add_source(db, name, now())
            _store(instance, source, harvests, causes)
        else:
            failures.append(failure(name, causes))
    if len(failures) == len(names):
        raise BibscoutError(f"{failures[0]}; {remedy}.")
    for one in failures:
        _log.warning("%s.", one)


def catalog_status(instance: Instance) -> CatalogStatus:
    snapshot = instance.snapshots.at_hand()
    with instance.database.read() as db:
        problems = [
            # Where the operator keeps files is not for every visitor to see.
            source.problem.replace(source.name, public_name(source.name))
            for source in sources.all_sources(db)
            if source.problem
        ]
    return CatalogStatus(
        len(snapshot.index.papers),
        snapshot.is_sample,
        instance.activity,
        instance.embeddings.status,
        problems,
    )


def source_names(instance: Instance) -> dict[int, str]:
    """By id, as visitors may see them."""
    with instance.database.read() as db:
        return {source.id: public_name(source.name) for source in sources.all_sources(db)}


def _store(
    instance: Instance, source: Source, harvests: dict[str, Harvest], causes: list[str]
) -> None:
    outcome = _after_fetch(source, harvests, causes)
    if outcome.problem:
        _log.warning("%s", outcome.problem)
    while harvests and not _store_papers(instance, source, harvests):
        _log.info("Another process changed the catalogue; merging again.")
    with instance.database.write() as db:
        sources.save_source(db, outcome)


def _store_papers(instance: Instance, source: Source, harvests: dict[str, Harvest]) -> bool:
    """Merging is slow, so it is done outside the write lock. False if that was overtaken."""
    with instance.database.read() as db:
        version, parts = catalog.get_state(db).version, sources.all_records(db)
    changed = {
        (source.id, part): harvest.papers
        for part, harvest in harvests.items()
        if _improves(harvest, parts.get((source.id, part), []))
    }
    if not changed:
        return True
    parts |= changed
    keys = sorted(parts)
    works = merge(parts[key] for key in keys)
    listings = [
        Listing(work.paper, work.aliases, sorted({keys[number][0] for number in work.lists}))
        for work in works
    ]
    with instance.database.write() as db:
        state = catalog.get_state(db)
        if state.version != version and not state.is_sample:
            return False
        for key, papers in changed.items():
            sources.replace_records(db, key, papers)
        catalog.replace_catalog(db, listings, now(), is_sample=False)
    _log.info("Loaded %s; the catalogue has %s papers.", source.name, f"{len(works):,}")
    return True


def _improves(harvest: Harvest, stored: list[Paper]) -> bool:
    """What came incomplete replaces the last state only if nothing is lost by it."""

    def abstracts(papers: list[Paper]) -> int:
        return sum(1 for paper in papers if paper.abstract)

    no_poorer = len(harvest.papers) >= len(stored) and abstracts(harvest.papers) >= abstracts(
        stored
    )
    return harvest.papers != stored and (harvest.complete or no_poorer)


def _after_fetch(source: Source, harvests: dict[str, Harvest], causes: list[str]) -> Source:
    if harvests:
        source = replace(source, succeeded_at=now())
    notes = [warning for harvest in harvests.values() for warning in harvest.warnings]
    if not any(harvest.complete for harvest in harvests.values()):
        wait = min(_FIRST_RETRY * 2 ** min(source.failures, 10), _LONGEST_RETRY)
        if not harvests:
            notes = [failure(source.name, causes) + "."]
        problem = " ".join([*notes, "It is tried again on schedule."])
        return replace(
            source, next_due_at=now() + wait, failures=source.failures + 1, problem=problem
        )
    if causes:
        notes.append(f"Part of {failure(source.name, causes)}. The rest is in use.")
    whole = not causes and all(harvest.complete for harvest in harvests.values())
    return replace(
        source,
        next_due_at=now() + (_AFTER_SUCCESS if whole else _AFTER_PARTIAL_SUCCESS),
        failures=0,
        problem=" ".join(notes),
    )
