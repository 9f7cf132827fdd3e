"""Making, changing, downloading and deleting libraries."""

import io
import json
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from recommender.conference.venues import zone_names
from recommender.errors import BibscoutError
from recommender.export.entries import NotedPaper
from recommender.export.formats import export
from recommender.identity import words
from recommender.paper import Paper
from recommender.reading.formats import find_reader
from recommender.reading.library import File, Library, parse_files
from recommender.reading.plain_text import is_list_of_topics, single_title
from recommender.reading.result import ParseResult
from recommender.text.cleaning import tidy
from recommender.writing.drafts import PASTED
from seeds.sample import sample_library
from server.errors import QuotaError
from server.instance import Instance
from server.services.editions import publish_if_due
from server.services.imports import without_imports
from server.services.look_ups import LookUps
from server.services.tokens import issue_token
from server.services.versions import (
    SAMPLE_NAME,
    Origin,
    UnconfirmedError,
    changing,
    check_size,
    damage_of,
    origin_of,
)
from server.store import libraries, library_dump, lists, marks, versions, zotero
from server.store.engine.database import NEW_LIBRARY, Transaction
from server.store.libraries import StoredLibrary, Version, require_library
from server.store.lists import ListOptions, PaperList
from server.store.versions import Change, PendingUpload

_NAMED_FILES = 3
_MOST_TOPICS = 20
_LONGEST_TOPIC = 160
_DAMAGE_SHOWN_FOR = timedelta(days=1)


@dataclass(frozen=True)
class Upload:
    """Parsed entries that are not stored yet."""

    name: str
    content: Library
    is_typed: bool = False

    @property
    def version(self) -> Version:
        return Version.of(self.name, self.content, is_typed=self.is_typed)


@dataclass(frozen=True)
class Overview:
    report: dict[str, Any]
    origin: Origin | None
    account: zotero.Account | None  # even if it is disconnected, as its choices stay
    problems: list[str]  # with the watched file, or with Zotero
    change: Change | None  # the last replacement
    pending: PendingUpload | None
    damage: str  # of a new library's file


def library_name(names: Sequence[str]) -> str:
    more = len(names) - _NAMED_FILES
    return ", ".join(names[:_NAMED_FILES])[:180] + (f" and {more:,} more" if more > 0 else "")


def from_input(
    look_ups: LookUps,
    files: Sequence[File],
    text: str,
    *,
    may_be_name: bool = True,
    may_be_topics: bool = False,
) -> Upload:
    """Files, and text with titles, links, ids, abstracts, a name or a bibliography in it.

    Raises `WhichPersonError` for a name.
    """
    results, names = parse_files(files), [file.name for file in files]
    if text.strip():
        is_plain = find_reader(File(PASTED, text.encode(errors="replace"))) is None
        if is_plain and may_be_name:
            text = look_ups.without_name(text)
        if is_plain and may_be_topics and not files and is_list_of_topics(text):
            return from_topics(text)
        if is_plain and (title := single_title(text)):
            results.append(ParseResult(PASTED, [(1, Paper(title=title))]))
        else:
            results += parse_files([File(PASTED, text.encode(errors="replace"))])
        names.append(PASTED)
    return Upload(library_name(names), look_ups.library(results))


def from_sample() -> Upload:
    return Upload(SAMPLE_NAME, sample_library())


def from_topics(text: str) -> Upload:
    """Topics have commas, semicolons or line ends between them."""
    parts = (tidy(part) for part in re.split(r"[,;\n]", text))
    # The "and" of "a, b, and c" belongs to no topic.
    typed = (part.removeprefix("and ") for part in parts if words(part))
    topics = {topic.lower(): topic for topic in typed}
    if not 0 < len(topics) <= _MOST_TOPICS or max(map(len, topics)) > _LONGEST_TOPIC:
        raise BibscoutError(
            "That is not a list of topics",
            f"type 1 to {_MOST_TOPICS} of at most one sentence each, with commas between them",
        )
    papers = [Paper(title=topic) for topic in topics.values()]
    content = Library(papers, [], [], [], frozenset(), cut_off=False)
    return Upload("Your topics", content, is_typed=True)


def create_library(instance: Instance, upload: Upload, zone: str = "") -> tuple[StoredLibrary, str]:
    """A new library with its first edition, and its owner token. An unknown zone is ignored."""
    with instance.database.write(NEW_LIBRARY) as db:
        library, main_list = create_with_list(
            instance, db, upload.name, upload.content, is_typed=upload.is_typed, zone=zone
        )
        token = issue_token(db, library.id, instance.now())
    publish_if_due(instance, main_list)
    return library, token


def create_with_list(
    instance: Instance,
    db: Transaction,
    name: str,
    content: Library,
    *,
    is_typed: bool = False,
    zone: str = "",
) -> tuple[StoredLibrary, PaperList]:
    check_size(instance.settings, len(content.papers))
    _check_quota(instance, db)
    library = libraries.create_library(
        db, Version.of(name, content, is_typed=is_typed), instance.now()
    )
    options = ListOptions(zone=zone if zone in zone_names() else "")
    schedule = instance.settings.schedule.text
    return library, lists.create_list(db, library.id, options, schedule, instance.now())


def add_entries(instance: Instance, library_id: str, upload: Upload) -> Change | None:
    """Add to a library and return the change, or None if no entry is new."""
    with changing(instance, library_id) as editor:
        return editor.add(upload.version)


def replace_library(
    instance: Instance, library_id: str, upload: Upload, *, is_confirmed: bool = False
) -> Change | None:
    """Replace a library's entries and return the change, or None if they are the same."""
    own = without_imports(instance, library_id, upload.content, is_file=True)
    with changing(instance, library_id) as editor:
        outcome = editor.upload(replace(upload, content=own).version, is_confirmed=is_confirmed)
    if isinstance(outcome, PendingUpload):
        raise UnconfirmedError(
            outcome.reason,
            "to go on, send it with the field “confirm” set to true, or confirm it on the Library "
            "page",
        )
    return outcome


def _check_quota(instance: Instance, db: Transaction) -> None:
    if libraries.count_libraries(db) >= instance.settings.max_libraries:
        raise QuotaError(
            "This instance has as many libraries as it may",
            "update the one that you have, or ask its operator to raise BIBSCOUT_MAX_LIBRARIES",
        )


def delete_library(instance: Instance, library_id: str) -> None:
    with instance.database.write(library_id) as db:
        require_library(db, library_id)
        libraries.delete_library(db, library_id)
    instance.rankings.forget(library_id)
    instance.embeddings.forget(library_id)
    instance.database.erase_deleted()


def find_library(instance: Instance, library_id: str) -> StoredLibrary | None:
    with instance.database.read() as db:
        return libraries.get_library(db, library_id)


def all_libraries(instance: Instance) -> list[StoredLibrary]:
    with instance.database.read() as db:
        return libraries.all_libraries(db)


def overview(instance: Instance, library_id: str) -> Overview:
    with instance.database.read() as db:
        library = require_library(db, library_id)
        report, watch = libraries.get_report(db, library_id), versions.get_watch(db, library_id)
        account = zotero.last_account(db, library_id)
        origin = origin_of(db, library_id)
        change = versions.last_change(db, library_id)
        pending = versions.get_pending(db, library_id)
    is_new = change is None and instance.now() - library.created_at < _DAMAGE_SHOWN_FOR
    problems = [
        watch and watch.problem,
        account and account.problem,
        account and account.write_problem,
    ]
    return Overview(
        report,
        origin=origin,
        account=account,
        problems=[problem for problem in problems if problem],
        change=change,
        pending=pending,
        damage=damage_of(library.name, report) if is_new else "",
    )


def library_zip(instance: Instance, library_id: str) -> bytes:
    """A zip of two bibliographies that other programs read, and of everything as JSON."""
    with instance.database.read() as db:
        require_library(db, library_id)
        rows = library_dump.rows_of(db, library_id)
        entries = [NotedPaper(entry) for entry, _ in libraries.dated_entries(db, library_id)]
        marked = reversed(marks.marked_papers(db, library_id))
    reading = [
        NotedPaper(paper, mark.note) for paper, mark in marked if mark.state in marks.READING
    ]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("library.json", export(entries, "csl-json"))
        archive.writestr("reading-list.json", export(reading, "csl-json"))
        archive.writestr(
            "everything.json",
            json.dumps(rows, ensure_ascii=False, indent=1, default=datetime.isoformat),
        )
    return buffer.getvalue()
