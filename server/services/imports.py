"""Telling recommendations that were imported from a file from the user's own papers.

Zotero keeps no mark of such an import, so bibscout remembers what each file held.
"""

import contextlib
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from recommender.identity import PaperFinder, lookup_keys
from recommender.paper import Paper
from recommender.reading.library import Library
from recommender.reading.result import Note
from server.errors import StorageError
from server.instance import Instance
from server.store import libraries, zotero

_FEWEST_PAPERS = 3  # fewer were picked one by one
_SMALLEST_SHARE = 0.25  # of a file, since its owner may have deleted many
_UNFILED = ""


def record_export(instance: Instance, library_id: str | None, papers: Sequence[Paper]) -> None:
    """Without a library, the file is one that a command wrote for “zotero:”."""
    if len(papers) < _FEWEST_PAPERS:
        return
    # A full disk must not stop a download.
    with contextlib.suppress(StorageError), instance.database.write(library_id) as db:
        if library_id is None or libraries.get_library(db, library_id):
            zotero.add_export(db, library_id, sorted(map(_keys, papers)))


def without_imports(
    instance: Instance,
    library_id: str | None,
    content: Library,
    *,
    is_local: bool = False,
    is_file: bool = False,
) -> Library:
    """A library's new content without imported files and the collections that hold them.

    A paper stays if it is also in one of the user's collections, or in the stored library. The
    files of commands count only for the Zotero that `is_local` to them. If the content `is_file`,
    papers in no collection stay too, since they may have been added to be cited.
    """
    with instance.database.read() as db:
        exports = zotero.list_exports(db, library_id) if library_id else []
        exports += zotero.list_exports(db, None) if is_local else []
        stored = libraries.dated_entries(db, library_id) if library_id and exports else []
    if not exports:
        return content

    entries, own = content.papers, [entry for entry, _ in stored]
    found = _find_exports(entries, exports)
    exported = set[int]().union(*(rows for _, rows in found))
    known = PaperFinder(own)
    new = {row for row in exported if entries[row] not in known}
    own_groups = _own_groups(entries, exported).union(*(entry.groups for entry in own))

    import_groups, imported = set(), set()
    for size, rows in found:
        counts = Counter(
            group for row in rows for group in entries[row].groups if group not in own_groups
        )
        counts[_UNFILED] = 0 if is_file else sum(not entries[row].groups for row in rows & new)
        # The import is where the most of a file is. Smaller parts were picked from there.
        most = max(counts.values())
        if most >= max(_FEWEST_PAPERS, _SMALLEST_SHARE * size):
            import_groups |= {group for group, count in counts.items() if count == most}
            imported |= rows & new

    papers = []
    for row, entry in enumerate(entries):
        groups = tuple(group for group in entry.groups if group not in import_groups)
        if groups or row not in imported:
            papers.append(replace(entry, groups=groups))
    if papers in ([], entries):
        return content
    left_out = len(entries) - len(papers)
    reason = f"Imported recommendations that count once they are filed: {left_out:,}."
    notes = [Note(min(imported) + 1, reason)] if left_out else []
    return replace(content, papers=papers, repaired=[*content.repaired, *notes])


def _keys(paper: Paper) -> list[str]:
    return [hashlib.sha256(key.encode()).hexdigest()[:10] for key in lookup_keys(paper)]


def _find_exports(
    entries: Sequence[Paper], exports: Iterable[zotero.Export]
) -> list[tuple[int, set[int]]]:
    """Each export's size, and the rows of the entries that it held."""
    rows_of = defaultdict(list)
    for row, entry in enumerate(entries):
        for key in _keys(entry):
            rows_of[key].append(row)
    return [
        (len(export), {row for keys in export for key in keys for row in rows_of.get(key, ())})
        for export in exports
    ]


def _own_groups(entries: Sequence[Paper], exported: set[int]) -> set[str]:
    """Those of which at least half was never exported."""
    balance: Counter[str] = Counter()
    for row, entry in enumerate(entries):
        for group in entry.groups:
            balance[group] += -1 if row in exported else 1
    return {group for group, lead in balance.items() if lead >= 0}
