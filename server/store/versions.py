"""A library's earlier versions, the one that waits for confirmation, and where they come from."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import delete, func, insert, select, update

from recommender.paper import Paper
from server.store.engine.database import Transaction
from server.store.libraries import Version
from server.store.tables.libraries import pending_uploads, provenances, replacements, watches


@dataclass(frozen=True)
class Difference:
    added: int
    removed: int
    added_titles: list[str]  # the first few
    removed_titles: list[str]
    is_undo: bool = False


@dataclass(frozen=True)
class Change:
    id: str
    replaced_at: datetime
    difference: Difference
    previous_name: str
    previous_entries: int


@dataclass(frozen=True)
class PendingUpload:
    id: str
    reason: str
    difference: Difference
    is_from_origin: bool


@dataclass(frozen=True)
class Provenance:
    """Where a library's entries came from. Entries are named by hashes, which outlive them."""

    has_plugin: bool = False  # the Zotero plugin is its origin
    declined: list[str] = field(default_factory=list)  # the origin's entries, while not in use
    additions: list[str] = field(default_factory=list)  # added by the owner, beside the origin's
    departed: dict[str, str] = field(default_factory=dict)  # when each first came, in ISO 8601


@dataclass(frozen=True)
class Watch:
    """The files that a library is read from."""

    library_id: str
    paths: list[str]
    stamp: str  # the files' sizes and times when they were last read
    problem: str


def list_changes(db: Transaction, library_id: str, limit: int | None = None) -> list[Change]:
    """The latest first."""
    columns = replacements.c["id", "replaced_at", "difference", "previous_name", "previous_entries"]
    query = select(*columns).filter_by(library_id=library_id).order_by(replacements.c.number.desc())
    rows = db.execute(query.limit(limit))
    return [Change(**{**row._asdict(), "difference": Difference(**row.difference)}) for row in rows]


def last_change(db: Transaction, library_id: str) -> Change | None:
    return next(iter(list_changes(db, library_id, 1)), None)


def add_change(
    db: Transaction, library_id: str, change: Change, before: Version, after: Version
) -> None:
    last = db.scalar(select(func.max(replacements.c.number)).filter_by(library_id=library_id))
    values = vars(change) | {
        "library_id": library_id,
        "number": (last or 0) + 1,
        "difference": vars(change.difference),
        "previous": _as_json(before, after.papers),
    }
    db.execute(insert(replacements).values(values))


def version_before(
    db: Transaction, library_id: str, change_id: str, entries: list[Paper]
) -> Version | None:
    """The version that a change replaced, worked out backwards from the present `entries`."""
    own = select(replacements.c.previous).filter_by(library_id=library_id)
    number = db.scalar(own.with_only_columns(replacements.c.number).filter_by(id=change_id))
    if number is None:
        return None
    since = own.where(replacements.c.number >= number).order_by(replacements.c.number.desc())
    for stored in db.scalars(since):
        version = _from_json(stored, entries)
        entries = version.papers
    return version


def delete_changes_before(db: Transaction, moment: datetime) -> int:
    """Only a library's oldest are deleted, since each version is stored relative to the next."""
    older = replacements.alias()
    follows_a_kept_one = (
        select(older.c.number)
        .where(older.c.library_id == replacements.c.library_id)
        .where(older.c.number <= replacements.c.number, older.c.replaced_at >= moment)
        .exists()
    )
    query = delete(replacements).where(replacements.c.replaced_at < moment, ~follows_a_kept_one)
    return db.execute(query).rowcount


def get_pending(db: Transaction, library_id: str) -> PendingUpload | None:
    query = select(*pending_uploads.c["id", "reason", "difference", "is_from_origin"])
    row = db.execute(query.filter_by(library_id=library_id)).first()
    if row is None:
        return None
    return PendingUpload(row.id, row.reason, Difference(**row.difference), row.is_from_origin)


def pending_version(db: Transaction, library_id: str) -> Version:
    """The upload that waits for confirmation. The library must have one."""
    query = select(pending_uploads.c.version).filter_by(library_id=library_id)
    return _from_json(db.execute(query).scalar_one(), [])


def save_pending(
    db: Transaction, library_id: str, pending: PendingUpload, version: Version
) -> None:
    delete_pending(db, library_id)
    values = vars(pending) | {
        "library_id": library_id,
        "difference": vars(pending.difference),
        "version": _as_json(version, []),
    }
    db.execute(insert(pending_uploads).values(values))


def delete_pending(db: Transaction, library_id: str) -> None:
    db.execute(delete(pending_uploads).filter_by(library_id=library_id))


def get_provenance(db: Transaction, library_id: str) -> Provenance:
    row = db.execute(select(provenances).filter_by(library_id=library_id)).first()
    return Provenance(*row[1:]) if row else Provenance()


def save_provenance(db: Transaction, library_id: str, provenance: Provenance) -> None:
    db.execute(delete(provenances).filter_by(library_id=library_id))
    db.execute(insert(provenances).values(library_id=library_id, **vars(provenance)))


def all_watches(db: Transaction) -> list[Watch]:
    return [Watch(*row) for row in db.execute(select(watches))]


def get_watch(db: Transaction, library_id: str) -> Watch | None:
    row = db.execute(select(watches).filter_by(library_id=library_id)).first()
    return Watch(*row) if row else None


def add_watch(db: Transaction, watch: Watch) -> None:
    db.execute(insert(watches).values(vars(watch)))


def save_watch(db: Transaction, watch: Watch) -> None:
    db.execute(update(watches).filter_by(library_id=watch.library_id).values(vars(watch)))


def delete_watch(db: Transaction, library_id: str) -> None:
    db.execute(delete(watches).filter_by(library_id=library_id))


def _as_json(version: Version, base: list[Paper]) -> dict[str, Any]:
    """An entry that `base` has is stored as its place there, so a small edit takes little room."""
    places = {entry: place for place, entry in enumerate(base)}
    own_keys = {entry.citation_key for entry in version.papers}
    return vars(version) | {
        "citation_keys": [key for key in version.citation_keys if key not in own_keys],
        "papers": [
            places[entry] if entry in places else entry.to_record() for entry in version.papers
        ],
    }


def _from_json(stored: dict[str, Any], base: list[Paper]) -> Version:
    entries = [
        base[entry] if isinstance(entry, int) else Paper.from_record(entry)
        for entry in stored["papers"]
    ]
    keys = {*stored["citation_keys"], *(entry.citation_key for entry in entries)} - {""}
    values: dict[str, Any] = stored | {"papers": entries, "citation_keys": sorted(keys)}
    return Version(**values)
