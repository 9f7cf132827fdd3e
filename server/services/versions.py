"""Replacing a library's entries: asking first, recording what came and went, and undoing it."""

import hashlib
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Any

from recommender.errors import BibscoutError
from recommender.identity import lookup_keys
from recommender.paper import Paper
from recommender.profile.saved_interests import follow_groups
from recommender.reading.library import Library
from server.errors import NotFoundError
from server.instance import Instance, now
from server.services.delivery.editions import publish_library, restart_feeds
from server.store import interests, libraries, replacements
from server.store.engine.database import Transaction
from server.store.libraries import StoredLibrary, Version, require_library
from server.store.replacements import Change, Difference, PendingUpload

SAMPLE_NAME = "Sample library (invented)"

_TITLES_LISTED = 50
_MANY_SKIPPED, _MANY_SKIPPED_SHARE = 3, 0.1


class UnconfirmedError(BibscoutError):
    """An upload may lose entries by mistake, and waits for its owner."""


def is_placeholder(library: StoredLibrary) -> bool:
    """Whether it is typed topics or the sample, which stand in for a real library."""
    return library.is_typed or library.name == SAMPLE_NAME


def damage_of(name: str, report: dict[str, Any], skipped_before: int = 0) -> str:
    """Why a file may not have been read whole, or "". Skips that were accepted do not count."""
    if report.get("cut_off"):
        return f"{name} ends in the middle of an entry"
    skipped = len(report.get("skipped", ()))
    total, more = skipped + report.get("entries", 0), skipped - skipped_before
    if more > 0 and (2 * more >= total or more >= max(_MANY_SKIPPED, _MANY_SKIPPED_SHARE * total)):
        return f"{skipped:,} of the {total:,} entries in {name} cannot be read"
    return ""


def replace_version(
    instance: Instance, library_id: str, version: Version, *, is_confirmed: bool
) -> Change | None:
    with _replacing(instance, library_id) as (db, library):
        pending = None if is_confirmed else hold_if_risky(db, library, version)
        if pending is None:
            return _replace(db, library, version, now())
    raise UnconfirmedError(
        f"{pending.reason}, and the library would lose {pending.difference.removed:,} of its "
        "entries",
        "to go on, send it with the field “confirm” set to true, or confirm it on the Library page",
    )


def follow_source(
    db: Transaction, library_id: str, name: str, content: Library, moment: datetime
) -> None:
    """Store what a watched file or Zotero has now, unless the owner has undone just that."""
    change = replacements.get_change(db, library_id)
    is_undone = (
        change is not None
        and change.difference.is_undo
        and replacements.previous_version(db, library_id).papers == content.papers
    )
    if not is_undone:
        _replace(db, require_library(db, library_id), Version.of(name, content), moment)


def hold_if_risky(
    db: Transaction, library: StoredLibrary, version: Version
) -> PendingUpload | None:
    """Keep a version for the owner to confirm if it needs that, in place of any earlier one."""
    report = libraries.get_report(db, library.id)
    reason = damage_of(version.name, version.report, len(report.get("skipped", ())))
    if is_placeholder(library) and not version.report.get("cut_off"):
        return None  # as good as a first upload
    if version.is_typed:
        reason = f"Typed topics would replace the entries of {library.name}"
    if not reason:
        return None
    before = [entry for entry, _ in libraries.dated_entries(db, library.id)]
    pending = PendingUpload(secrets.token_hex(4), reason, _difference(before, version.papers))
    replacements.save_pending(db, library.id, pending, version)
    return pending


def confirm_upload(instance: Instance, library_id: str, upload_id: str) -> None:
    with _replacing(instance, library_id) as (db, library):
        _require_pending(db, library_id, upload_id)
        _replace(db, library, replacements.pending_version(db, library_id), now())


def discard_upload(instance: Instance, library_id: str, upload_id: str) -> None:
    with instance.database.write(library_id) as db:
        _require_pending(db, library_id, upload_id)
        replacements.delete_pending(db, library_id)


def undo(instance: Instance, library_id: str, change_id: str | None = None) -> Change | None:
    """Bring back the previous version. That is a change too, so a second undo reverses it."""
    with _replacing(instance, library_id) as (db, library):
        change = replacements.get_change(db, library_id)
        if change is None:
            raise NotFoundError("There is nothing to undo", "the entries have never been replaced")
        if change_id not in {None, change.id}:
            raise NotFoundError(
                "That change is undone already, or a later one has followed it",
                "only the library's last change can be undone",
            )
        previous = replacements.previous_version(db, library_id)
        return _replace(db, library, previous, now(), is_undo=True)


@contextmanager
def _replacing(instance: Instance, library_id: str) -> Iterator[tuple[Transaction, StoredLibrary]]:
    """A write, after which feeds that it has restarted get their first editions."""
    with instance.database.write(library_id) as db:
        library = require_library(db, library_id)
        yield db, library
    if library.name == SAMPLE_NAME:
        publish_library(instance, library_id)


def _require_pending(db: Transaction, library_id: str, upload_id: str) -> None:
    pending = replacements.get_pending(db, library_id)
    if pending is None or pending.id != upload_id:
        raise NotFoundError(
            "That upload is answered already, or a later one has followed it",
            "this page shows the library as it is now",
        )


def _replace(
    db: Transaction,
    library: StoredLibrary,
    version: Version,
    moment: datetime,
    *,
    is_undo: bool = False,
) -> Change | None:
    replacements.delete_pending(db, library.id)
    before, times = libraries.get_version(db, library)
    if (before.papers, before.is_typed) == (version.papers, version.is_typed):
        # Sending the same entries again must not use up the undo.
        libraries.save_version(db, library.id, version, times, moment)
        return None

    # What follows a placeholder or a broken first file is the library, and not recent additions.
    is_start = is_placeholder(library) or (
        library.revision == 1 and damage_of(before.name, before.report)
    )
    times, departed = carry_over(
        zip(before.papers, times, strict=True),
        replacements.departed_entries(db, library.id),
        version.papers,
        default=library.created_at if is_start else moment,
    )
    libraries.save_version(db, library.id, version, times, moment)
    for group in follow_groups(interests.list_saved(db, library.id), before.papers, version.papers):
        interests.save_interest(db, library.id, group, moment)
    if library.name == SAMPLE_NAME:
        restart_feeds(db, library.id, moment)
    difference = replace(_difference(before.papers, version.papers), is_undo=is_undo)
    change = Change(secrets.token_hex(4), moment, difference)
    replacements.save_change(db, library.id, change, before, departed)
    return change


def _difference(before: list[Paper], after: list[Paper]) -> Difference:
    added, removed = _titles_missing(after, before), _titles_missing(before, after)
    return Difference(len(added), len(removed), added[:_TITLES_LISTED], removed[:_TITLES_LISTED])


def _titles_missing(entries: list[Paper], others: list[Paper]) -> list[str]:
    """The titles of the entries that are not among the others."""
    keys = {key for other in others for key in lookup_keys(other)}
    return [entry.title for entry in entries if keys.isdisjoint(lookup_keys(entry))]


_MOST_DEPARTED_KEYS = 200_000


def carry_over(
    before: Iterable[tuple[Paper, datetime]],
    departed: dict[str, datetime],
    after: list[Paper],
    default: datetime,
) -> tuple[list[datetime], dict[str, datetime]]:
    """A time for each entry `after`, and the times of all that have left, by key."""
    known = departed | {key: seen for entry, seen in before for key in _keys(entry)}
    entry_keys = list(map(_keys, after))
    times = [
        min((known[key] for key in keys if key in known), default=default) for keys in entry_keys
    ]
    present = {key for keys in entry_keys for key in keys}
    gone = [(key, seen) for key, seen in known.items() if key not in present]
    return times, dict(gone[-_MOST_DEPARTED_KEYS:])


def _keys(entry: Paper) -> list[str]:
    """Hashed keys that identify an entry.

    There are several, so that a corrected title or citation key is not a new entry. They are hashed
    because they are kept after the entry is removed, and its title must not be.
    """
    keys = [*lookup_keys(entry), *([f"key:{entry.citation_key}"] if entry.citation_key else [])]
    return [hashlib.sha256(key.encode()).hexdigest()[:16] for key in keys]
