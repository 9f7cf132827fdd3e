"""All that is stored of one library, as a file for its owner."""

import io
import json
import zipfile
from datetime import datetime

from recommender.export.entries import NotedPaper
from recommender.export.formats import export
from server.instance import Instance
from server.store import libraries, library_dump, marks
from server.store.libraries import require_library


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
