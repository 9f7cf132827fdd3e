"""Changing a library's entries: asking first, keeping every version, and following an origin.

An origin keeps a library current: a watched file, Zotero or the plugin. A library has one at most.
"""

import hashlib
import json
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from recommender.errors import BibscoutError, TooLargeError
from recommender.identity import PaperFinder, lookup_keys
from recommender.interests import with_typed
from recommender.paper import Paper
from recommender.reading.library import joined_report
from server.errors import NotFoundError
from server.instance import Instance
from server.services.editions import publish_library, request_refill
from server.settings import Settings
from server.store import interests, libraries, marks, versions, zotero
from server.store.engine.database import Transaction
from server.store.libraries import StoredLibrary, Version, require_library
from server.store.versions import Change, Difference, PendingUpload, Provenance

SAMPLE_NAME = "Sample library (invented)"
KEPT_FOR = timedelta(days=30)

_MOST_REMOVED_UNASKED = 0.2
_MANY_SKIPPED, _MANY_SKIPPED_SHARE = 3, 0.1
_TITLES_LISTED = 50
_MOST_DEPARTED_KEYS = 200_000


class Origin(StrEnum):
    """Each value completes "This library follows"."""

    FILE = "a file"
    ZOTERO = "Zotero"
    PLUGIN = "the Zotero plugin"


class UnconfirmedError(BibscoutError):
    """A change may lose entries or end the origin by mistake, and needs its owner's word."""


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


def check_size(settings: Settings, entries: int) -> None:
    if entries > settings.max_entries:
        raise TooLargeError(
            f"The library has {entries:,} entries, and this instance takes "
            f"{settings.max_entries:,}",
            "send one collection instead",
        )


@contextmanager
def changing(instance: Instance, library_id: str) -> Iterator["Editor"]:
    """A write, after which the library's feeds catch up."""
    with instance.database.write(library_id) as db:
        yield Editor(instance, db, library_id)
    publish_library(instance, library_id)


def origin_of(db: Transaction, library_id: str) -> Origin | None:
    if versions.get_watch(db, library_id):
        return Origin.FILE
    if zotero.find_account(db, library_id=library_id):
        return Origin.ZOTERO
    return Origin.PLUGIN if versions.get_provenance(db, library_id).has_plugin else None


def end_origin(db: Transaction, library_id: str, *, for_plugin: bool = False) -> None:
    """Stop following anything, or anything but the plugin. The entries stay."""
    versions.delete_watch(db, library_id)
    if account := zotero.last_account(db, library_id):
        zotero.delete_account(db, account)
    if (pending := versions.get_pending(db, library_id)) and pending.is_from_origin:
        versions.delete_pending(db, library_id)
    provenance = versions.get_provenance(db, library_id)
    ended = replace(provenance, has_plugin=for_plugin, declined=[], additions=[])
    versions.save_provenance(db, library_id, ended)


def list_changes(instance: Instance, library_id: str) -> list[Change]:
    with instance.database.read() as db:
        return versions.list_changes(db, library_id)


def delete_old_versions(instance: Instance) -> None:
    with instance.database.write() as db:
        deleted = versions.delete_changes_before(db, instance.now() - KEPT_FOR)
    if deleted:
        instance.database.erase_deleted()


class Editor:
    """Makes one change to a library's entries, within a write.

    Its methods return that change, or None if the entries stay as they were.
    """

    def __init__(self, instance: Instance, db: Transaction, library_id: str) -> None:
        self._instance = instance
        self._db = db
        self._library = require_library(db, library_id)
        self._present, self._first_seen = libraries.get_version(db, self._library)

    def upload(self, version: Version, *, is_confirmed: bool) -> Change | PendingUpload | None:
        """Replace the entries, which ends the origin, or else keep the upload to be confirmed."""
        check_size(self._instance.settings, len(version.papers))
        if version.papers == self._present.papers:
            return self._store(version)
        if not is_confirmed and (reason := self._risks(version)):
            return self._hold(version, reason, is_from_origin=False)
        end_origin(self._db, self._library.id)
        return self._store(version)

    def add(self, version: Version) -> Change | None:
        """Add the entries that the library lacks. They stay when the origin changes.

        Topics become interests beside the library's own.
        """
        if version.is_typed:
            saved = interests.list_saved(self._db, self._library.id)
            typed = with_typed(saved, [topic.title for topic in version.papers], "more")
            interests.save_interests(self._db, self._library.id, typed)
            request_refill(self._db, self._library.id, self._instance.now())
            return None
        if is_placeholder(self._library):
            # Topics that stood in for entries go on as typed interests beside them.
            state = interests.get_state(self._db, self._library.id)
            interests.save_state(self._db, self._library.id, replace(state, topics=()))
            return self._store(version, keeps_topics=self._library.is_typed)
        known = PaperFinder(self._present.papers)
        new = [entry for entry in version.papers if entry not in known]
        report = joined_report(self._present.report, version.report)
        # What a PDF or a link's label gave is completed by the record that is looked up later.
        fuller = PaperFinder(version.papers)
        papers = [
            entry
            if entry.authors or (match := fuller.find(entry)) is None
            else entry.filled_from(version.papers[match])
            for entry in self._present.papers
        ]
        completed = [
            now for was, now in zip(self._present.papers, papers, strict=True) if now != was
        ]
        self._note(additions=[*self._provenance.additions, *map(_fingerprint, completed + new)])
        joined = _with_entries(replace(self._present, papers=papers, report=report), new)
        pending = versions.get_pending(self._db, self._library.id)
        return self._store(joined, keeps_pending=bool(pending and pending.is_from_origin))

    def follow(self, version: Version, *, is_confirmed: bool = False) -> Change | None:
        """Take what the origin has now, unless the owner has declined that or must confirm it."""
        joined = self._with_additions(version)
        if (
            not is_confirmed
            and joined.papers != self._present.papers
            and self._is_declined(version)
        ):
            return None
        if not is_confirmed and (reason := self._loss(joined)):
            self._note(declined=list(map(_fingerprint, version.papers)))
            self._hold(version, reason, is_from_origin=True)
            return None
        beside = joined.papers[len(version.papers) :]
        self._note(declined=[], additions=list(map(_fingerprint, beside)))
        return self._store(joined)

    def follow_plugin(self, version: Version) -> Change | None:
        if origin_of(self._db, self._library.id) is not Origin.PLUGIN:
            raise UnconfirmedError(
                "This library no longer follows the plugin",
                "to follow it again, choose Tools › bibscout › Send This Library",
            )
        return self.follow(version)

    def connect_plugin(self, version: Version, *, is_confirmed: bool) -> Change | None:
        """Make the plugin the origin. It asks its user itself, so nothing is kept to confirm."""
        is_new = origin_of(self._db, self._library.id) is not Origin.PLUGIN
        reason = self._risks(version) if is_new else self._loss(self._with_additions(version))
        if reason and not is_confirmed:
            raise UnconfirmedError(f"{reason}.")
        if is_new:
            end_origin(self._db, self._library.id, for_plugin=True)
        return self.follow(version, is_confirmed=True)

    def confirm(self, upload_id: str) -> Change | None:
        pending = self._require_pending(upload_id)
        version = versions.pending_version(self._db, self._library.id)
        if pending.is_from_origin:
            return self.follow(version, is_confirmed=True)
        end_origin(self._db, self._library.id)
        return self._store(version)

    def add_instead(self, upload_id: str) -> Change | None:
        self._require_pending(upload_id)
        version = versions.pending_version(self._db, self._library.id)
        versions.delete_pending(self._db, self._library.id)
        return self.add(version)

    def discard(self, upload_id: str) -> None:
        self._require_pending(upload_id)
        versions.delete_pending(self._db, self._library.id)

    def undo(self, change_id: str | None = None) -> Change | None:
        """Reverse the last change. That is a change too, so a second undo reverses it."""
        change = versions.last_change(self._db, self._library.id)
        if change is None:
            raise NotFoundError(
                "There is nothing to undo", f"the entries have not changed in {KEPT_FOR.days} days"
            )
        if change_id not in {None, change.id}:
            raise NotFoundError(
                "That change is undone already, or a later one has followed it",
                "choose among the library's earlier versions",
            )
        return self.go_back(change.id)

    def go_back(self, change_id: str) -> Change | None:
        """Restore the version that a change replaced. It stays until the origin changes."""
        version = versions.version_before(
            self._db, self._library.id, change_id, self._present.papers
        )
        if version is None:
            raise NotFoundError(
                "There is no such version", f"versions are kept for {KEPT_FOR.days} days"
            )
        of_origin = set(self._provenance.declined) or self._from_origin(self._present)
        self._note(declined=[] if self._from_origin(version) == of_origin else sorted(of_origin))
        return self._store(version, is_undo=True)

    @property
    def _provenance(self) -> Provenance:
        return versions.get_provenance(self._db, self._library.id)

    def _note(self, **changes: Any) -> None:
        provenance = self._provenance
        if (changed := replace(provenance, **changes)) != provenance:
            versions.save_provenance(self._db, self._library.id, changed)

    def _from_origin(self, version: Version) -> set[str]:
        return set(map(_fingerprint, version.papers)) - set(self._provenance.additions)

    def _is_declined(self, version: Version) -> bool:
        """Whether the origin is as it was. Saved papers that went to Zotero are no change."""
        declined = set(self._provenance.declined)
        if not declined:
            return False
        entries = {_fingerprint(entry): entry for entry in version.papers}
        marked = marks.marked_papers(self._db, self._library.id)
        saved = PaperFinder(paper for paper, mark in marked if mark.state in marks.READING)
        return declined <= entries.keys() and all(
            entries[key] in saved for key in entries.keys() - declined
        )

    def _with_additions(self, version: Version) -> Version:
        additions = set(self._provenance.additions)
        if not additions:
            return version
        known = PaperFinder(version.papers)
        added = (entry for entry in self._present.papers if _fingerprint(entry) in additions)
        return _with_entries(version, [entry for entry in added if entry not in known])

    def _risks(self, version: Version) -> str:
        """Why a version that would take the origin's place needs confirming, or ""."""
        origin = origin_of(self._db, self._library.id)
        ending = f"This library would stop following {origin}" if origin else ""
        return ". ".join(filter(None, [self._loss(version), ending]))

    def _loss(self, version: Version) -> str:
        """Why a version may lose entries by mistake, or ""."""
        present = self._present
        if is_placeholder(self._library):
            return ""
        if version.is_typed:
            return f"Typed topics would replace the entries of {present.name}"
        removed = len(_missing(present.papers, version.papers))
        report = version.report
        if present.report.get("cut_off") and not removed:
            report = report | {"cut_off": False}  # as it was accepted before
        damage = damage_of(version.name, report, len(present.report.get("skipped", ())))
        if damage or removed <= _MOST_REMOVED_UNASKED * len(present.papers):
            return damage
        return f"{version.name} lacks {removed:,} of your {len(present.papers):,} entries"

    def _hold(self, version: Version, reason: str, *, is_from_origin: bool) -> PendingUpload:
        after = self._with_additions(version) if is_from_origin else version
        difference = _difference(self._present.papers, after.papers)
        pending = PendingUpload(secrets.token_hex(4), reason, difference, is_from_origin)
        versions.save_pending(self._db, self._library.id, pending, version)
        return pending

    def _require_pending(self, upload_id: str) -> PendingUpload:
        pending = versions.get_pending(self._db, self._library.id)
        if pending is None or pending.id != upload_id:
            raise NotFoundError(
                "That question is answered already, or a later change has followed it",
                "this page shows the library as it is now",
            )
        return pending

    def _store(
        self,
        version: Version,
        *,
        is_undo: bool = False,
        keeps_pending: bool = False,
        keeps_topics: bool = False,
    ) -> Change | None:
        db, library, before, moment = self._db, self._library, self._present, self._instance.now()
        check_size(self._instance.settings, len(version.papers))
        if not keeps_pending:
            versions.delete_pending(db, library.id)
        if version == before:
            return None
        if (before.papers, before.is_typed) == (version.papers, version.is_typed):
            libraries.save_version(db, library.id, version, self._first_seen, moment)
            return None

        # What follows a placeholder or a broken first file is the library, not recent additions.
        is_start = is_placeholder(library) or (
            library.revision == 1 and damage_of(before.name, before.report)
        )
        first_seen = self._carry_over(version.papers, library.created_at if is_start else moment)
        libraries.save_version(db, library.id, version, first_seen, moment)

        replaced = [] if keeps_topics else before.papers
        difference = replace(_difference(replaced, version.papers), is_undo=is_undo)
        # The papers that were sent for a placeholder, or for a wrong file, leave the feeds and New.
        was_wrong = is_undo and difference.removed > _MOST_REMOVED_UNASKED * len(before.papers)
        if is_placeholder(library) or was_wrong:
            request_refill(db, library.id, moment)

        change = Change(secrets.token_hex(4), moment, difference, before.name, len(before.papers))
        versions.add_change(db, library.id, change, before, version)
        return change

    def _carry_over(self, entries: list[Paper], default: datetime) -> list[datetime]:
        """When each entry first came, even if it has left in between. Notes those that leave."""
        departed = self._provenance.departed
        known = {key: datetime.fromisoformat(seen) for key, seen in departed.items()}
        for entry, seen in zip(self._present.papers, self._first_seen, strict=True):
            known |= dict.fromkeys(_keys(entry), seen)

        entry_keys = list(map(_keys, entries))
        staying = {key for keys in entry_keys for key in keys}
        gone = [(key, seen.isoformat()) for key, seen in known.items() if key not in staying]
        self._note(departed=dict(gone[-_MOST_DEPARTED_KEYS:]))
        return [
            min((known[key] for key in keys if key in known), default=default)
            for keys in entry_keys
        ]


def _with_entries(version: Version, more: list[Paper]) -> Version:
    entries = version.papers + more
    counts = {
        "entries": len(entries),
        "with_abstract": sum(1 for entry in entries if entry.abstract),
        "duplicates": len(version.report["merged"]),
    }
    keys = {*version.citation_keys, *(entry.citation_key for entry in more)} - {""}
    return replace(
        version, papers=entries, report=version.report | counts, citation_keys=sorted(keys)
    )


def _difference(before: list[Paper], after: list[Paper]) -> Difference:
    added = [entry.title for entry in _missing(after, before)]
    removed = [entry.title for entry in _missing(before, after)]
    return Difference(len(added), len(removed), added[:_TITLES_LISTED], removed[:_TITLES_LISTED])


def _missing(entries: Iterable[Paper], others: list[Paper]) -> list[Paper]:
    """The entries that are not among the others."""
    keys = {key for other in others for key in lookup_keys(other)}
    return [entry for entry in entries if keys.isdisjoint(lookup_keys(entry))]


def _keys(entry: Paper) -> list[str]:
    """Hashes of an entry's ids and title, so that a corrected title makes no new entry."""
    keys = [*lookup_keys(entry), *([f"key:{entry.citation_key}"] if entry.citation_key else [])]
    return list(map(_hash, keys))


def _fingerprint(entry: Paper) -> str:
    """A hash that changes with any of an entry's details."""
    return _hash(json.dumps(entry.to_record(), sort_keys=True))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
