"""Following a feed or a journal: keeping its new items, and looking up their records.

Their fetch state has:

    title    the feed's or the journal's own
    items    for a feed, a digest of each item that it last listed; an unchanged item is not stored
             again, which would undo its look-up or its expiry
    waiting  by DOI, each record that is to be looked up, with the day on which that is due
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta

from recommender.identity import overlap, words
from recommender.paper import Paper
from recommender.reading.files import File
from seeds import dois
from seeds.journal_feeds import read_feed
from seeds.protocol import FetchContext, FetchResult, FetchState
from seeds.replies import is_safe_doi

LIFETIME = timedelta(days=90)

_REFRESH_INTERVAL = timedelta(hours=6)  # a busy journal's feed lists less than a day's items
_MIN_ABSTRACT_WORDS = 100  # anything shorter may be a teaser
_SECOND_TRY = timedelta(days=5)  # Europe PMC lists an article some days after its journal
_MAX_LOOK_UPS = 500  # in one fetch
_MORE_LOOK_UPS = timedelta(minutes=10)
_MIN_TITLE_OVERLAP = 0.5  # with the record of a DOI that an item only mentions


def is_feed_state(state: FetchState) -> bool:
    return "items" in state


def new_items(file: File, state: FetchState, today: date) -> FetchResult:
    feed = read_feed(file)
    known = state.get("items", {})
    digests = {paper.identifiers[0]: _digest(paper) for paper in feed.papers}
    new = [
        replace(paper, date_added=today.isoformat())
        for paper in feed.papers
        if known.get(paper.identifiers[0]) != digests[paper.identifiers[0]]
    ]
    by_doi = {one.doi or feed.mentioned.get(one.identifiers[0], ""): one for one in new}
    return FetchResult(
        new,
        feed.warnings if digests or known else [f"{file.name} lists no papers yet."],
        refresh_after=_REFRESH_INTERVAL,
        state={
            "title": feed.title or state.get("title", ""),
            "query": feed.query,
            "issn": state.get("issn", ""),
            "items": digests or known,
            "waiting": state.get("waiting", {}) | to_look_up(by_doi, today),
        },
        incremental=True,
        withdrawn=feed.withdrawn,
    )


def to_look_up(papers: Mapping[str, Paper], today: date) -> FetchState:
    """Return the entries of `waiting` for these papers, which are given by DOI."""
    return {
        # Through JSON, which has lists for tuples, so that a state equals its stored copy.
        doi.lower(): {"record": json.loads(json.dumps(paper.to_record())), "due": str(today)}
        for doi, paper in papers.items()
        if is_safe_doi(doi)
    }


def completed(
    result: FetchResult, context: FetchContext, services: Sequence[dois.Service] = dois.SERVICES
) -> FetchResult:
    """Add the look-ups that are due to a result."""
    if "waiting" not in result.state:
        return result
    today = context.now.date()
    waiting = {
        doi: entry
        for doi, entry in result.state["waiting"].items()
        if entry["record"]["date_added"] >= str(today - LIFETIME)
    }
    due = [doi for doi, entry in waiting.items() if entry["due"] <= str(today)]
    found, errors = dois.look_up(due[:_MAX_LOOK_UPS], context, services)
    revisions, missing = {}, 0
    for doi in due[:_MAX_LOOK_UPS]:
        entry = waiting.pop(doi)
        paper = Paper.from_record(entry["record"])
        if record := found.get(doi):
            if not _is_record_of(paper, record):
                continue
            paper = revisions[paper.identifiers[0]] = _as_registered(paper, record)
            if record.abstract or not _lacks_abstract(paper):
                continue
        entry = entry | to_look_up({doi: paper}, today)[doi]
        if errors:
            waiting[doi] = entry
            missing += _lacks_abstract(paper)
        elif not entry.get("missed"):
            waiting[doi] = entry | {"due": str(today + _SECOND_TRY), "missed": True}

    causes = ", and ".join(dict.fromkeys(error.cause for error in errors))
    warnings = [f"The abstracts of {missing:,} papers are missing, as {causes}."] if missing else []
    papers = [revisions.get(paper.identifiers[0], paper) for paper in result.papers]
    return replace(
        result,
        papers=papers,
        revisions=list(revisions.values()),
        warnings=result.warnings + warnings,
        complete=result.complete and not missing,
        retry_after=max([result.retry_after, *(error.retry_after for error in errors)]),
        refresh_after=(
            _MORE_LOOK_UPS if len(due) > _MAX_LOOK_UPS and not errors else result.refresh_after
        ),
        state=_with_journal(result.state, papers) | {"waiting": waiting},
    )


def _is_record_of(item: Paper, record: Paper) -> bool:
    """A DOI in running text may be that of another paper, which the item discusses."""
    return bool(item.doi) or overlap(words(item.title), words(record.title)) >= _MIN_TITLE_OVERLAP


def _as_registered(item: Paper, record: Paper) -> Paper:
    """The registered record wins. The item keeps its link, and is still known by its own id."""
    return replace(
        record.filled_from(item),
        url=item.url or record.url,
        identifiers=tuple(dict.fromkeys(item.identifiers + record.identifiers)),
        venue="" if record.kind == "article" else item.venue,
    )


def _with_journal(state: FetchState, papers: list[Paper]) -> FetchState:
    """If all papers are of one journal, note its ISSN, and its name if the feed gives none."""
    journals = {paper.container.lower() for paper in papers if paper.issn}
    if len(journals) != 1:
        return state
    one = next(paper for paper in papers if paper.issn)
    return state | {"issn": one.issn, "title": state.get("title") or one.container}


def _lacks_abstract(paper: Paper) -> bool:
    is_short = len(paper.abstract.split()) < _MIN_ABSTRACT_WORDS
    return paper.kind == "article" and (is_short or paper.abstract.endswith(("...", "…")))


def _digest(paper: Paper) -> str:
    return hashlib.sha256(json.dumps(paper.to_record()).encode()).hexdigest()[:12]
