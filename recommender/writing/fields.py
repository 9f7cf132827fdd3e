"""Which fields of a preprint's entry change when it cites the published version."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from recommender.export.bibtex import TYPES, entry_fields, write_bibtex
from recommender.export.entries import NotedPaper
from recommender.paper import Paper
from recommender.writing.authors import named_authors, shares_of_authors
from recommender.writing.preprints import (
    arxiv_id,
    eprint_of,
    is_preprint_address,
    is_preprint_doi,
    mentions_server,
)
from recommender.writing.published import Match

# These say where and when the preprint appeared, so none of their old values holds.
_OUTLET = (
    "journal journaltitle shortjournal booktitle volume number issue pages eid elocation-id "
    "publisher year month day date"
).split()
_IF_KNOWN = ("editor", "series")
# These are the user's own, unless they name a preprint server.
_MAY_NAME_SERVER = ("howpublished", "institution", "organization", "school", "type", "series")
_STATE = re.compile(  # a note that says any more than this stays
    r"\W*(?:prepublished|(?:arxiv )?preprint|submitted|under review|inpreparation)\W*",
    re.IGNORECASE,
)
_FOOTNOTE_MARKS = "*†‡ "  # for equal contributions
_ARXIV_ISSN = "2331-8422"
_MEETING = re.compile(r"proceedings|conference|workshop|symposium", re.IGNORECASE)


def entry_type(match: Match) -> str:
    return TYPES[_citable(match).kind]


def match_json(match: Match) -> dict[str, Any]:
    """The JSON object that the command line and the API print."""
    paper = _citable(match)
    return {
        "key": match.entry.citation_key,
        "title": match.entry.title,
        "venue": match.venue,
        "year": paper.year,
        "published_title": paper.title,
        "authors": [author.name for author in paper.authors],
        "doi": paper.doi,
        "url": paper.url,
        "bibtex": new_entry(match),
    }


def new_entry(match: Match) -> str:
    """The published version as classic BibTeX, with the entry's key and arXiv id."""
    paper, number = _citable(match), arxiv_id(match.entry)
    identifiers = (f"arxiv:{number}",) if number else paper.identifiers
    key = match.entry.citation_key or paper.citation_key
    cited = replace(paper, citation_key=key, identifiers=identifiers, abstract="", pdf_url="")
    return write_bibtex([NotedPaper(cited)])


def changed_fields(
    match: Match, own: Mapping[str, str], *, biblatex: bool, unicode: bool
) -> dict[str, str]:
    """The new values by name, with "" for a field to remove. `own` is the entry's fields."""
    entry, paper = match.entry, _citable(match)
    new = entry_fields(NotedPaper(paper), classic=not unicode)
    journal = new.pop("journal", "") or new.pop("journaltitle", "")
    # Zotero's BibLaTeX has `date` and `journaltitle`, but people mix the two styles.
    has_date = "date" in own or (biblatex and "year" not in own)
    has_title = "journaltitle" in own or (biblatex and "journal" not in own)
    new |= {
        "journaltitle" if has_title else "journal": journal,
        "date": paper.date if has_date else "",
        "year": str(paper.year or "") if "year" in own or not has_date else "",
    }
    changes = {name: "" for name in _MAY_NAME_SERVER if mentions_server(own.get(name, ""))}
    changes |= {name: new.get(name, "") for name in _OUTLET}
    changes |= {name: new[name] for name in _IF_KNOWN if name in new}
    if not paper.year:  # the preprint's year is better than none
        changes = {name: value for name, value in changes.items() if name not in {"year", "date"}}
    if match.is_retitled:
        changes |= {"title": new["title"], "subtitle": ""}
    if _has_other_authors(entry, paper, own.get("author", "")):
        changes["author"] = new["author"]
    changes |= {name: "" for name in ("pubstate", "note") if _STATE.fullmatch(own.get(name, ""))}
    if _ARXIV_ISSN in own.get("issn", ""):
        changes["issn"] = ""
    return changes | _links(entry, new, own) | _eprint(entry, own, biblatex=biblatex)


def _citable(match: Match) -> Paper:
    """The published paper with a container, a kind that has one, and no link to a preprint."""
    paper = match.paper
    container, kind = paper.container or paper.venue, paper.kind
    if kind not in {"conference", "article", "chapter"}:
        kind = "conference" if _MEETING.search(container) else "article"
    authors = tuple(
        replace(author, family=author.family.rstrip(_FOOTNOTE_MARKS) or author.family)
        for author in named_authors(paper)
    )
    # A merged record has its preprint's links where the publisher gave none.
    doi = "" if is_preprint_doi(paper.doi) else paper.doi
    url = "" if is_preprint_address(paper.url) else paper.url
    return replace(paper, authors=authors, container=container, kind=kind, doi=doi, url=url)


def _has_other_authors(entry: Paper, paper: Paper, typed: str) -> bool:
    """Whether people joined. If not, the user's list stays: sources misspell and drop names."""
    if shares_of_authors(entry, paper)[0] <= 0.5:  # a doubtful match that was accepted
        return bool(paper.authors)
    is_cut_short = re.search(r"\b(?:others|et\.? al)\b", typed)
    return len(paper.authors) > len(named_authors(entry)) and not is_cut_short


def _links(entry: Paper, new: Mapping[str, str], own: Mapping[str, str]) -> dict[str, str]:
    changes = {}
    if "doi" in new:
        if new["doi"].lower() != entry.doi.lower():
            changes["doi"] = new["doi"]
    elif is_preprint_doi(entry.doi):
        changes["doi"] = ""
    if "url" in new and ("url" not in own or is_preprint_address(entry.url)):
        changes |= {"url": new["url"], "urldate": ""}
    return changes


def _eprint(entry: Paper, own: Mapping[str, str], *, biblatex: bool) -> dict[str, str]:
    """The id is often only in a field that is replaced, such as Google Scholar's `journal`."""
    number, server = eprint_of(entry)
    if not number or own.get("eprint", "").strip('{}" '):
        return {}
    if "archiveprefix" in own or "eprinttype" in own:
        return {"eprint": number}
    return {"eprint": number, "eprinttype" if biblatex else "archiveprefix": server}
