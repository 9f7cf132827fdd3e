"""Files in and out, for pages and the API alike."""

import re

from flask import Response, abort, request

from recommender.export.choices import DEFAULT_TOP, FORMATS, parse_top
from recommender.reading.library import File
from recommender.text.cleaning import tidy
from server.services.recommendations import export_recommendations
from server.store.libraries import StoredLibrary
from server.web.context import instance


def uploaded_files() -> list[File]:
    files = [
        # Some clients send the whole path, which is private.
        File(tidy(re.split(r"[/\\]", upload.filename)[-1])[:100] or "The file", upload.read())
        for upload in request.files.getlist("file")
        if upload.filename
    ]
    if not files:
        abort(400, "No file was sent; choose your exported library (the form field is “file”).")
    return files


def export_response(library: StoredLibrary) -> Response:
    """The export that the query's `interest`, `format` and `top` ask for."""
    name = request.args.get("format", "bibtex")
    if name not in FORMATS:
        abort(400, f"There is no such format; choose one of {', '.join(FORMATS)}.")
    try:
        top = parse_top(request.args.get("top", str(DEFAULT_TOP)))
    except ValueError as error:
        abort(400, f"The value of “top” is not valid; {error}.")
    return Response(
        export_recommendations(instance(), library, request.args.get("interest"), name, top),
        content_type=f"{FORMATS[name].media_type}; charset=utf-8",
        headers={"Content-Disposition": f"attachment; filename=bibscout.{FORMATS[name].extension}"},
    )
