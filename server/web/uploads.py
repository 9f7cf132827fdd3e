"""Uploads, and the download of a whole library, for pages and the API alike."""

import re

from flask import Response, abort, request

from recommender.errors import BibscoutError
from recommender.reading.library import File
from recommender.text.cleaning import tidy
from recommender.writing.drafts import PASTED, Draft, parse_draft
from server.services import libraries
from server.services.libraries import library_zip
from server.store.libraries import StoredLibrary
from server.web.context import instance


def uploaded_files() -> list[File]:
    return _sent_files() or abort(
        400, "No file was sent; choose your exported library (the form field is “file”)."
    )


def uploaded_draft() -> Draft:
    if not (files := _sent_files()):
        raise BibscoutError("No draft was sent", "paste its abstract or choose its files")
    return parse_draft(files)


def _sent_files() -> list[File]:
    files = [
        # Some clients send the whole path, which is private.
        File(tidy(re.split(r"[/\\]", upload.filename)[-1])[:100] or "The file", upload.read())
        for upload in request.files.getlist("file")
        if upload.filename
    ]
    if pasted := request.form.get("text", "").strip():
        files.append(File(PASTED, pasted.encode(errors="replace")))
    return files


def upload() -> libraries.Upload:
    """From the form's `file` and `text`, or else its `topics`."""
    if "topics" in request.form and not (request.files or request.form.get("text")):
        return libraries.from_topics(request.form["topics"])
    return libraries.from_files(uploaded_files())


def data_download(library: StoredLibrary) -> Response:
    return Response(
        library_zip(instance(), library.id),
        content_type="application/zip",
        headers={"Content-Disposition": "attachment; filename=bibscout-data.zip"},
    )
