"""Following an RSS or Atom feed: keeping its new items, and looking up their abstracts.

A feed is a URL or a path, and only its content shows that it is one. Its fetch state has:

    title    the feed's own
    items    a digest of each item that it last listed; an unchanged item is not stored again,
             which would undo its look-up or its expiry
    waiting  each record that is to be looked up, with the day on which that is due
"""

import hashlib
import json
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from recommender.paper import Paper
from recommender.reading.files import File
from seeds import crossref, europe_pmc
from seeds.download import SourceError
from seeds.journal_feeds import read_feed
from seeds.protocol import FetchContext, FetchResult, FetchState
from seeds.replies import is_safe_doi

LIFETIME = timedelta(days=90)

_REFRESH_INTERVAL = timedelta(hours=6)  # a busy journal's feed lists less than a day's items
_MIN_ABSTRACT_WORDS = 100  # anything shorter may be a teaser
_SECOND_TRY = timedelta(days=5)  # Europe PMC lists an article some days after its journal
_MAX_LOOK_UPS = 500  # in one fetch


def new_items(file: File, state: FetchState, today: date) -> FetchResult:
    feed = read_feed(file)
    known, waiting = state.get("items", {}), dict(state.get("waiting", {}))
    digests = {paper.identifiers[0]: _digest(paper) for paper in feed.papers}
    new = [
        replace(paper, date_added=today.isoformat())
        for paper in feed.papers
        if known.get(paper.identifiers[0]) != digests[paper.identifiers[0]]
    ]
    for paper in filter(_needs_abstract, new):
        waiting[paper.doi.lower()] = {"record": _as_json(paper), "due": today.isoformat()}
    warnings = feed.warnings if digests or known else [f"{file.name} lists no papers yet."]
    state = {"title": feed.title, "items": digests or known, "waiting": waiting}
    return FetchResult(new, warnings, state=state, incremental=True)


def with_abstracts(result: FetchResult, context: FetchContext) -> FetchResult:
    """Complete a feed's result with the look-ups that are due. Return any other as it is."""
    if "items" not in result.state:
        return result
    today = context.now.date()
    waiting = {
        doi: entry
        for doi, entry in result.state["waiting"].items()
        if entry["record"]["date_added"] >= (today - LIFETIME).isoformat()
    }
    due = [doi for doi, entry in waiting.items() if entry["due"] <= today.isoformat()]
    found, errors = _look_up(due[:_MAX_LOOK_UPS], context)
    revisions = {}
    for doi in due[:_MAX_LOOK_UPS]:
        entry = waiting.pop(doi)
        paper = Paper.from_record(entry["record"])
        if doi in found:
            paper = revisions[doi] = _completed(paper, found[doi])
        if doi in found and found[doi].abstract:
            continue
        entry = entry | {"record": _as_json(paper)}
        if errors:
            waiting[doi] = entry
        elif not entry.get("missed"):
            waiting[doi] = entry | {"due": (today + _SECOND_TRY).isoformat(), "missed": True}
    warnings = []
    if errors and (missing := sum(doi in waiting for doi in due)):
        causes = ", and ".join(dict.fromkeys(error.cause for error in errors))
        warnings = [f"The abstracts of {missing:,} of a feed's papers are missing, as {causes}."]
    return replace(
        result,
        papers=[revisions.get(paper.doi.lower(), paper) for paper in result.papers],
        revisions=list(revisions.values()),
        warnings=result.warnings + warnings,
        complete=not warnings,
        retry_after=max((error.retry_after for error in errors), default=timedelta()),
        refresh_after=_REFRESH_INTERVAL,
        state=result.state | {"waiting": waiting},
    )


def _look_up(dois: list[str], context: FetchContext) -> tuple[dict[str, Paper], list[SourceError]]:
    """Ask Europe PMC, and then Crossref for what is still without an abstract."""
    found: dict[str, Paper] = {}
    errors = []
    for service in (europe_pmc, crossref):
        wanted = [doi for doi in dois if doi not in found or not found[doi].abstract]
        try:
            for paper in service.look_up(wanted, context):
                doi = paper.doi.lower()
                found[doi] = found.get(doi, paper).filled_from(paper)
        except SourceError as error:
            errors.append(error)
    return found, errors


def _completed(paper: Paper, found: Paper) -> Paper:
    """The services have the fuller abstract and the better list of authors."""
    return replace(
        paper.filled_from(found),
        abstract=max(paper.abstract, found.abstract, key=len),
        authors=found.authors or paper.authors,
    )


def _needs_abstract(paper: Paper) -> bool:
    is_short = len(paper.abstract.split()) < _MIN_ABSTRACT_WORDS
    is_excerpt = is_short or paper.abstract.endswith(("...", "…"))
    return is_excerpt and is_safe_doi(paper.doi) and paper.kind == "article"


def _as_json(paper: Paper) -> Any:
    """With lists for tuples, so that a state equals its stored copy."""
    return json.loads(json.dumps(paper.to_record()))


def _digest(paper: Paper) -> str:
    return hashlib.sha256(json.dumps(paper.to_record()).encode()).hexdigest()[:12]
