"""An updated .bib or its diff as a download, for pages and the API alike."""

import io
from pathlib import PurePosixPath

from flask import Response, send_file

from recommender.writing.bib_update import Update

FORMATS = ("bibtex", "diff")


def update_download(update: Update, format_: str) -> Response:
    """No charset is named, since the bytes are in the upload's own encoding."""
    data, extension = (update.patch, "diff") if format_ == "diff" else (update.data, "bib")
    name = f"{PurePosixPath(update.file.name).stem}-updated.{extension}"
    return send_file(io.BytesIO(data), "application/octet-stream", True, name)
