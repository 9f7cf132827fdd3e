"""Uploads, and the download of a whole library, for pages and the API alike."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from flask import Response, abort, flash, make_response, render_template, request

from recommender.errors import BibscoutError
from recommender.export.entries import NotedPaper
from recommender.export.formats import export
from recommender.reading.library import File
from recommender.text.cleaning import tidy
from recommender.writing.drafts import PASTED, Draft, parse_draft
from server.services import libraries
from server.services.libraries import library_zip
from server.services.look_ups import LookUps, WhichPersonError
from server.store.libraries import StoredLibrary
from server.web.context import instance
from server.web.security import count_look_ups

_CARRIED = "your files"

_progress_by_key: dict[str, str] = {}


def uploaded_files() -> list[File]:
    return _sent_files() or abort(
        400, "No file was sent; choose your exported library (the form field is “file”)."
    )


def uploaded_draft() -> Draft:
    if not (files := _sent_files()):
        raise BibscoutError("No draft was sent", "paste its abstract or choose its files")
    return parse_draft(files)


def _chosen_files() -> list[File]:
    return [
        # Some clients send the whole path, which is private.
        File(tidy(re.split(r"[/\\]", upload.filename)[-1])[:100] or "The file", upload.read())
        for upload in request.files.getlist("file")
        if upload.filename
    ]


def _sent_files() -> list[File]:
    files = _chosen_files()
    if pasted := request.form.get("text", "").strip():
        files.append(File(PASTED, pasted.encode(errors="replace")))
    return files


def upload() -> libraries.Upload:
    """From the form's `file` and `text`, or else its `topics`."""
    if "topics" in request.form and not (request.files or request.form.get("text")):
        return libraries.from_topics(request.form["topics"])
    form, is_page = request.form, request.blueprint != "api"
    files, text = _chosen_files(), form.get("text", "")
    if entries := form.get("entries"):
        files.append(File(_CARRIED, entries.encode(errors="replace")))
    if people := form.getlist("person"):
        text = "\n".join([form.get("rest", ""), *people])
    if not files and not text.strip():
        abort(
            400, "Nothing was sent; choose files (the field “file”), or paste some text (“text”)."
        )
    with look_ups_of_request() as look_ups:
        try:
            sent = libraries.from_input(
                look_ups,
                files,
                text,
                may_be_name=not people and "no_name" not in form,
                may_be_topics=is_page,
            )
        except WhichPersonError as question:
            if not is_page:
                raise
            abort(make_response(_people_page(question, look_ups, files)))
    if is_page:
        for warning in look_ups.warnings:
            flash(warning, "warning")
    return sent


def _people_page(question: WhichPersonError, look_ups: LookUps, files: list[File]) -> str:
    """Its form is the one that was sent, with the files' entries in place of the files."""
    form = request.form
    kept = {name: form[name] for name in ("text", "zone", "add", "replace") if name in form}
    kept["rest"], skipped = question.rest, []
    if files:
        content = libraries.from_input(look_ups, files, "").content
        kept["entries"] = export(list(map(NotedPaper, content.papers)), "csl-json").decode()
        kept["rest"] = "\n".join([question.rest, *content.failed_look_ups])
        skipped = content.skipped
    return render_template(
        "people.html", question=question, kept=kept, skipped=skipped, is_repeat="rest" in form
    )


@contextmanager
def look_ups_of_request() -> Iterator[LookUps]:
    """They tell their progress to the waiting page, which names itself by a random key."""
    key = request.form.get("progress", "")[:64]
    try:
        show = partial(_progress_by_key.__setitem__, key)
        yield LookUps(instance(), show=show, count=count_look_ups)
    finally:
        _progress_by_key.pop(key, None)


def look_up_progress(key: str) -> str:
    return _progress_by_key.get(key, "") if key else ""


def data_download(library: StoredLibrary) -> Response:
    return Response(
        library_zip(instance(), library.id),
        content_type="application/zip",
        headers={"Content-Disposition": "attachment; filename=bibscout-data.zip"},
    )
