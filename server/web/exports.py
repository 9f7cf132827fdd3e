"""Papers as files to download, for pages and the API alike."""

import io
import re
from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime
from pathlib import PurePosixPath
from urllib.parse import quote

from anyascii import anyascii
from flask import Response, abort, request, send_file

from recommender.errors import BibscoutError
from recommender.export.choices import DEFAULT_TOP, parse_top
from recommender.export.entries import Entry, NotedPaper
from recommender.export.formats import FORMATS, export
from recommender.text.cleaning import tidy
from recommender.writing.bib_update import Update
from server.services import inbox, lists, search
from server.services.imports import record_export
from server.services.marks import marked_cards
from server.services.paging import Page, Paging, ranked_page
from server.services.recommendations import export_for, recommendations
from server.services.shares import shared_papers
from server.services.writing import export_chosen
from server.store.libraries import StoredLibrary
from server.store.lists import PaperList
from server.store.marks import READING
from server.store.shares import Share
from server.web.context import instance

_STATE_NAMES = {"saved": "to read", "read": "read", "dismissed": "dismissed"}
_UNSAFE_IN_FILE_NAME = re.compile(r"""[\s<>:"/\\|?*%.,;'“”‘’`$&()!-]+""")
_NO_PAPERS = b"% bibscout has no papers to export from this list.\n"
_LONGEST_NAME = 55  # characters of up to four bytes, within the 255 bytes of a file name


def list_export(
    library: StoredLibrary, paper_list: PaperList, as_of: datetime | None = None
) -> Response:
    """As the query's `interest`, `sort`, `only`, `top` and `format` ask."""
    interest = request.args.get("interest")
    ranked = recommendations(instance(), library, paper_list, interest=interest, as_of=as_of)
    only, everything = request.args.get("only"), len(ranked.catalog.index.ids)
    if only == "new":
        page = inbox.get_inbox(instance(), ranked, paper_list, Paging(size=everything), as_of).page
    else:
        size = ranked.ranking.cutoff if only == "good" else _top() or everything
        sort = inbox.by_arrival if request.args.get("sort") == "arrival" else ranked_page
        page = sort(ranked, Paging(size=size))
    name = _list_name(paper_list)
    if interest and ranked.ranking.selected_interest:
        name = f"{name} interest {ranked.ranking.selected_interest.name}"
    return _library_export(library, _not_dismissed(page), name)


def search_export(library: StoredLibrary, as_of: datetime | None) -> Response:
    """As the query's search fields, `format` and `top` ask."""
    names = [field.name for field in fields(search.Search)]
    wanted = {name: request.args[name] for name in names if name in request.args}
    ranked = recommendations(instance(), library, as_of=as_of)
    paging = Paging(size=_top() or len(ranked.catalog.index.papers))
    page = search.search(ranked, search.Search(**wanted), paging)
    return _library_export(library, _not_dismissed(page), " ".join(["search", *wanted.values()]))


def reading_list_export(library: StoredLibrary, state: str | None) -> Response:
    """Without a state, the saved and read papers. As the query's `q` and `format` ask."""
    query = request.args.get("q", "")
    cards = marked_cards(instance(), library.id, [state] if state else READING, query)
    entries = [NotedPaper(card.paper, card.mark.note) for card in cards if card.mark]
    name = _STATE_NAMES[state] if state else "reading list"
    return _library_export(library, entries, f"{name} {query}")


def shared_export(share: Share) -> Response:
    """Citation keys ignore the library's own, since a numbered key would show that it has one."""
    entries, _ = shared_papers(instance(), share)
    data = export(entries, _format_name())
    return _download(data or _NO_PAPERS, f"bibscout-{_stem(share.title)}")


def chosen_export(library: StoredLibrary) -> Response:
    """As the query's `paper`, `taken` and `format` ask."""
    if not (paper_ids := request.args.getlist("paper")):
        raise BibscoutError("No paper is ticked", "go back and tick those to export")
    taken = request.args.getlist("taken")
    data = export_chosen(instance(), library, paper_ids, _format_name(), taken)
    return _download(data, "bibscout-related")


def paper_export(paper_id: str) -> Response:
    paper = search.get_paper(instance(), paper_id)
    return _download(export([NotedPaper(paper)], _format_name()), paper.citation_key)


def _list_name(paper_list: PaperList) -> str:
    """Empty for the main list, and numbered if an earlier list would have the same file name."""
    main, *others = lists.lists_of(instance(), paper_list.library_id)
    if main.stored.id == paper_list.id:
        return ""
    stem, number = _stem(paper_list.options.name), 1
    for named in others:
        if named.stored.id == paper_list.id:
            break
        number += _stem(named.stored.options.name) == stem
    return stem if stem and number == 1 else f"{number} {stem}"


def _stem(name: str) -> str:
    return _UNSAFE_IN_FILE_NAME.sub("-", tidy(name).lower())[:_LONGEST_NAME].strip("-")


def _not_dismissed(page: Page) -> list[Entry]:
    """The others keep their ranks, and no paper that was not on the page fills the gap."""
    return [
        card.hit
        for card in page.cards
        if card.hit and not (card.mark and card.mark.state == "dismissed")
    ]


def _library_export(library: StoredLibrary, entries: Sequence[Entry], name: str) -> Response:
    data = export_for(instance(), library, entries, _format_name())
    if not entries and request.blueprint != "api":
        raise BibscoutError(
            "There are no papers to export", "go back and choose a list or search that has some"
        )
    if request.args.get("remember") != "false":
        ranked = [entry.paper for entry in entries if not isinstance(entry, NotedPaper)]
        record_export(instance(), library.id, ranked)
    # Clients such as the plugin read an empty list as a success, so the API still sends a file.
    return _download(data or _NO_PAPERS, f"bibscout-{_stem(name)}")


def _top() -> int | None:
    try:
        return parse_top(request.args.get("top", str(DEFAULT_TOP)))
    except ValueError as error:
        abort(400, f"The value of “top” is not valid; {error}.")


def _format_name() -> str:
    name = request.args.get("format", "bibtex")
    if name not in FORMATS:
        abort(400, f"There is no such format; choose one of {', '.join(FORMATS)}.")
    return name


def _download(data: bytes, name: str) -> Response:
    format_name = _format_name()
    # BibLaTeX has the extension of BibTeX.
    suffix = "-biblatex" if format_name == "biblatex" else ""
    format_ = FORMATS[format_name]

    def file_name(text: str) -> str:
        return f"{_UNSAFE_IN_FILE_NAME.sub('-', text).strip('-')}{suffix}.{format_.extension}"

    # Browsers take `filename*`; curl takes only `filename`, which must be ASCII.
    names = {"filename": file_name(anyascii(name)[: 4 * _LONGEST_NAME])}
    if not name.isascii():
        names["filename*"] = f"UTF-8''{quote(file_name(name), safe='')}"
    response = Response(data, content_type=f"{format_.media_type}; charset=utf-8")
    response.headers.set("Content-Disposition", "attachment", **names)
    return response


def update_download(update: Update, format_: str) -> Response:
    """An updated .bib or its diff. No charset is named, since it is in the upload's encoding."""
    data, extension = (update.patch, "diff") if format_ == "diff" else (update.data, "bib")
    name = f"{PurePosixPath(update.file.name).stem}-updated.{extension}"
    return send_file(io.BytesIO(data), "application/octet-stream", True, name)
