"""Filters and functions for templates."""

import re
from datetime import date, datetime, tzinfo
from urllib.parse import urlsplit

from flask import Flask

from feeds.rendering import paper_url
from recommender.conference.venues import slot_text
from recommender.export.choices import DEFAULT_TOP
from recommender.export.entries import NotedPaper, archive_id, is_on_server, outlet
from recommender.export.formats import FORMATS, export
from recommender.identifiers import identifier_of
from recommender.paper import Paper
from recommender.reading.formats import FORMAT_NAMES
from server.web.abstracts import abstract_html, gist_html

_REPOSITORY = re.compile(r"https?://(?:github|gitlab)\.com/[\w.-]+/[\w.-]*[\w-]")
_SITE_NAMES = {
    "openreview.net": "OpenReview",
    "arxiv.org": "arXiv",
    "proceedings.mlr.press": "PMLR",
}


def register(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(
        number="{:,}".format,
        local_time=local_time,
        day_name=day_name,
        coming_time=coming_time,
        abstract_html=abstract_html,
        gist_html=gist_html,
        bibtex=lambda paper: export([NotedPaper(paper)], "bibtex").decode(),
        links=links_of,
        slot_text=slot_text,
        paper_url=paper_url,
        archive_id=archive_id,
        preprint_server=lambda paper: outlet(paper) if is_on_server(paper) else "",
        preprint_id=lambda paper: identifier_of("arxiv", paper.identifiers),
    )
    app.jinja_env.globals.update(
        formats=FORMATS, library_formats=FORMAT_NAMES, default_top=DEFAULT_TOP
    )


def local_time(moment: datetime, zone: tzinfo | None = None) -> str:
    local = moment.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b, %H:%M %Z}"


def day_name(day: date, today: date) -> str:
    names = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}
    year = "" if day.year == today.year else f" {day.year}"
    return names.get((day - today).days, f"{day:%A} {day.day} {day:%B}{year}")


def coming_time(moment: datetime, today: date) -> str:
    """Such as "tomorrow at 07:00 UTC" or "on Monday 4 January at 07:00 UTC"."""
    day = day_name(moment.date(), today)
    when = day.lower() if day in {"Today", "Tomorrow"} else f"on {day}"
    return f"{when} at {moment:%H:%M %Z}"


def links_of(paper: Paper) -> dict[str, str]:
    """A paper's outside links, by label."""
    forum, preprint = (
        identifier_of(scheme, paper.identifiers) for scheme in ("openreview", "arxiv")
    )
    repository = _REPOSITORY.search(paper.abstract)
    links = {
        "PDF": paper.pdf_url,
        "OpenReview": forum and f"https://openreview.net/forum?id={forum}",
        "arXiv": preprint and f"https://arxiv.org/abs/{preprint}",
        _site_name(paper.url): paper.url,
        "Code": paper.code_url or (repository[0] if repository else ""),
    }
    return {label: url for label, url in links.items() if url}


def _site_name(url: str) -> str:
    try:
        return _SITE_NAMES.get(urlsplit(url).hostname or "", "Website")
    except ValueError:
        return "Website"
