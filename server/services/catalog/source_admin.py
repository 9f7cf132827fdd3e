"""The sources as the Sources page and the API show and change them. A job does the fetching."""

from dataclasses import dataclass
from datetime import datetime

from recommender.errors import BibscoutError
from seeds.sources import (
    EXAMPLE_NAMES,
    canonical_name,
    is_disallowed,
    known_name,
    public_name,
    source_for,
)
from server.errors import ForbiddenError, NotFoundError
from server.instance import Instance, now
from server.services.catalog.sources import (
    queue_sources,
    remove_sources,
    source_names,
    source_title,
    stored_sources,
)
from server.store import sources
from server.store.sources import StoredSource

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


def change_named_sources(
    instance: Instance, shown: list[str], ticked: list[str]
) -> tuple[list[str], list[str]]:
    """Add the ticked names that were not shown, remove the reverse, and return both.

    Sources in neither list stay, so that an old form cannot undo a later change.
    """
    stored = {source.name for source in stored_sources(instance)}
    shown, ticked = _known_names(shown, stored), _known_names(ticked, stored)
    added = [name for name in ticked if name not in shown]
    removed = [name for name in shown if name not in ticked]
    queue_sources(instance, added)
    remove_sources(instance, removed)
    return added, removed


def _known_names(texts: list[str], stored: set[str]) -> list[str]:
    names = []
    for text in filter(str.strip, texts):
        # An earlier release stored names that are refused now, such as a mistyped category.
        name = text if text in stored and source_for(text).is_named else known_name(text)
        if name is None:
            raise BibscoutError(
                f"“{text[:100]}” is not a known name", f"use one like {EXAMPLE_NAMES}"
            )
        names.append(name)
    return list(dict.fromkeys(names))


def _check_allowed(name: str, is_operator: bool) -> None:
    if not (is_operator or source_for(name).is_named):
        raise ForbiddenError(
            "Only the operator can manage a source that is an address or a file",
            "if that is you, run “bibscout open” once and use its link, or use “bibscout sources”",
        )
