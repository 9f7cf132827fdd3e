"""Files in and out, for pages and the API alike."""

import re
from collections.abc import Sequence

from flask import Response, abort, request

from recommender.export.choices import DEFAULT_TOP, FORMATS, parse_top
from recommender.export.entries import Entry, Picked
from recommender.export.formats import export
from recommender.reading.library import File
from recommender.text.cleaning import tidy
from server.services import libraries
from server.services.finding import get_paper
from server.services.marks import marked_cards
from server.services.recommendations import export_for, recommendations
from server.services.takeout import takeout
from server.store.libraries import StoredLibrary
from server.store.lists import PaperList
from server.store.marks import READING
from server.web.context import instance


def uploaded_files() -> list[File]:
    files = [
        # Some clients send the whole path, which is private.
        File(tidy(re.split(r"[/\\]", upload.filename)[-1])[:100] or "The file", upload.read())
        for upload in request.files.getlist("file")
        if upload.filename
    ]
    if pasted := request.form.get("text", "").strip():
        files.append(File("Pasted text", pasted.encode(errors="replace")))
    if not files:
        abort(400, "No file was sent; choose your exported library (the form field is “file”).")
    return files


def upload() -> libraries.Upload:
    """From the form's `file` and `text`, or else its `topics`."""
    if "topics" in request.form and not (request.files or request.form.get("text")):
        return libraries.from_topics(request.form["topics"])
    return libraries.from_files(uploaded_files())


def list_export(library: StoredLibrary, paper_list: PaperList) -> Response:
    """As the query's `interest`, `format` and `top` ask."""
    try:
        top = parse_top(request.args.get("top", str(DEFAULT_TOP)))
    except ValueError as error:
        abort(400, f"The value of “top” is not valid; {error}.")
    interest = request.args.get("interest")
    ranking = recommendations(instance(), library, paper_list, interest=interest).ranking
    return _library_export(library, ranking.hits(0, top), "bibscout")


def reading_list_export(library: StoredLibrary) -> Response:
    """As the query's `state`, `q` and `format` ask."""
    states = [request.args["state"]] if request.args.get("state") else READING
    cards = marked_cards(instance(), library.id, states, request.args.get("q", ""))
    entries = [Picked(card.paper, card.mark.note) for card in cards if card.mark]
    return _library_export(library, entries, "reading-list")


def paper_export(paper_id: str) -> Response:
    paper = get_paper(instance(), paper_id)
    return _download(export([Picked(paper)], _format_name()), paper.citation_key)


def takeout_download(library: StoredLibrary) -> Response:
    return Response(
        takeout(instance(), library.id),
        content_type="application/zip",
        headers={"Content-Disposition": "attachment; filename=bibscout-data.zip"},
    )


def _library_export(library: StoredLibrary, entries: Sequence[Entry], stem: str) -> Response:
    return _download(export_for(instance(), library, entries, _format_name()), stem)


def _format_name() -> str:
    name = request.args.get("format", "bibtex")
    if name not in FORMATS:
        abort(400, f"There is no such format; choose one of {', '.join(FORMATS)}.")
    return name


def _download(data: bytes, stem: str) -> Response:
    format_ = FORMATS[_format_name()]
    response = Response(data, content_type=f"{format_.media_type}; charset=utf-8")
    response.headers.set(
        "Content-Disposition", "attachment", filename=f"{stem}.{format_.extension}"
    )
    return response
