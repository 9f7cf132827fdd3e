"""Which fields of a preprint's entry change when it cites the published version."""

import re
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from itertools import accumulate
from typing import Any

from recommender.export.bibtex import TYPES, entry_fields, write_bibtex
from recommender.export.entries import NotedPaper
from recommender.identifiers import find_identifiers, identifier_of
from recommender.identity import NameLikeness, author_shares, named_authors, pair_authors
from recommender.paper import Paper
from recommender.preprints import (
    UNPUBLISHED,
    arxiv_id,
    eprint_of,
    is_preprint_address,
    is_preprint_doi,
    mentions_server,
    preprint_doi,
)
from recommender.text.names import names_from_bibtex
from recommender.writing.published import Match

# These say where and when the preprint appeared, so none of their old values holds.
_OUTLET = (
    "journal journaltitle shortjournal booktitle volume number issue pages eid elocation-id "
    "publisher year month day date"
).split()
_IF_KNOWN = ("editor", "series")
# These are the user's own, unless they name a preprint server.
_MAY_NAME_SERVER = "institution organization school type series copyright".split()
_LINK_FIELD = re.compile(r"url|pdf|ee|link|arxivurl|eprint|bdsk-url-\d+")
_LINK = re.compile(r"(?:\\url\{|\\href\{)?(https?://[^\s{}\"]+)(?:\}(?:\{[^{}]*\})?)?")
_NOTES = ("note", "howpublished", "addendum", "pubstate", "status")
# A remark that no longer holds. It runs on through a venue's name, as in "Submitted to Phys. Rev.",
# and ends where a sentence or a clause starts that has a word in lower case.
_STALE_REMARK = re.compile(
    rf"(?:^|(?<=[.,;(]))\s*(?i:\{{?(?:{UNPUBLISHED}|cite arxiv|to appear|to be published|accepted"
    r"|forthcoming|in press|available (?:at|on|from):? *(?:\w*rxiv|ssrn|hal\b|$)))"
    r"(?:\([^()]*\)|\[[^\[\]]*\]|"
    r"(?![.,]\s+(?:[A-Z][a-z]*\s+)?(?!arXiv|and\b|of\b|on\b|in\b)[a-z]{2})[^;)])*[.,;]?"
)
_BRACE_OR_AND = re.compile(r"[{}]|\s+and\s+", re.IGNORECASE)
_SIMILAR_NAME = 0.75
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
    if authors := _new_authors(entry, paper, own.get("author", ""), new.get("author", "")):
        changes["author"] = authors
    changes |= _notes(paper, own)
    if _ARXIV_ISSN in own.get("issn", ""):
        changes["issn"] = ""
    changes |= _links(entry, paper, new, own)
    kept = {name: value for name, value in own.items() if changes.get(name, value)}
    return changes | _eprint(entry, kept, biblatex=biblatex)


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


def _new_authors(entry: Paper, paper: Paper, typed: str, published: str) -> str:
    """The new list if people joined, else "". Sources misspell, swap and drop names, so the user's
    spelling stays for each person whom the entry has.
    """
    if author_shares(entry, paper)[0] <= 0.5:  # a doubtful match that was accepted
        return published
    own, names = named_authors(entry), _names_in(published)
    if len(paper.authors) <= len(own) or re.search(r"\b(?:others|et\.? al)\b", typed):
        return ""
    spellings = _names_in(_text_of(typed))
    if [names_from_bibtex(name) for name in spellings] != [(author,) for author in own]:
        spellings = _names_in(entry_fields(NotedPaper(entry), classic=True).get("author", ""))
    if (len(spellings), len(names)) != (len(own), len(paper.authors)):
        return published
    places = pair_authors(own, paper.authors, NameLikeness.INITIAL)
    for number, author in enumerate(own):
        taken = set(places.values())
        free = {one.name: place for place, one in enumerate(paper.authors) if place not in taken}
        if number in places:
            names[places[number]] = spellings[number]
        elif close := get_close_matches(author.name, free, 1, _SIMILAR_NAME):
            places[number] = free[close[0]]
            names[places[number]] = spellings[number]
    return " and ".join(names)


def _names_in(field: str) -> list[str]:
    names, start, depth = [], 0, 0
    for mark in _BRACE_OR_AND.finditer(field):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if not depth and mark[0] != "}":
            names.append(field[start : mark.start()])
            start = mark.end()
    return [name.strip() for name in (*names, field[start:])]


def _text_of(value: str) -> str:
    """A value without its delimiters. Empty for one that has macros."""
    is_text = value[:1] + value[-1:] in {"{}", '""'} and not re.search(r'[}"]\s*#', value)
    return value[1:-1] if is_text else ""


def _is_stale_link(url: str, paper: Paper) -> bool:
    """OpenReview has both submissions and the proceedings of some conferences."""
    forum = identifier_of("openreview", find_identifiers(url))
    is_other_forum = forum and forum != identifier_of("openreview", paper.identifiers)
    return bool(is_other_forum) or is_preprint_address(url)


def _notes(paper: Paper, own: Mapping[str, str]) -> dict[str, str]:
    """Notes lose what they say of the preprint, and keep the rest."""

    def without_stale(link: re.Match[str]) -> str:
        return "" if _is_stale_link(link[1], paper) else link[0]

    changes = {}
    for name in _NOTES:
        old = _text_of(own.get(name, ""))
        new = _STALE_REMARK.sub("", _LINK.sub(without_stale, old))
        if name == "howpublished" and mentions_server(new):
            new = ""
        if new != old:  # a remark may have ended within braces
            new = new if _is_balanced(new) else re.sub(r"(?<!\\)[{}]", "", new)
            new = re.sub(r"\s*\(\)", "", new).strip(" ,;\r\n\t").lstrip(". ")
            changes[name] = new if any(map(str.isalnum, new)) else ""
    return changes


def _is_balanced(text: str) -> bool:
    depths = list(accumulate((letter == "{") - (letter == "}") for letter in text))
    return min(depths, default=0) >= 0 and depths[-1:] in ([], [0])


def _links(
    entry: Paper, paper: Paper, new: Mapping[str, str], own: Mapping[str, str]
) -> dict[str, str]:
    changes = {
        name: ""
        for name, value in own.items()
        if _LINK_FIELD.fullmatch(name)
        and (link := _LINK.search(value))
        and (_is_stale_link(link[1], paper) or (preprint_doi(entry) or " ") in link[1])
    }
    if "url" in changes or ("url" in new and "url" not in own):
        changes |= {"url": new.get("url", ""), "urldate": ""}
    if "doi" in new and new["doi"].lower() != entry.doi.lower():
        changes["doi"] = new["doi"]
    elif "doi" not in new and preprint_doi(entry):
        changes["doi"] = ""
    return changes


def _eprint(entry: Paper, own: Mapping[str, str], *, biblatex: bool) -> dict[str, str]:
    """The id is often only in a field that is replaced, such as Google Scholar's `journal`."""
    number, server = eprint_of(entry)
    if not number or own.get("eprint", "").strip('{}" '):
        return {}
    if "archiveprefix" in own or "eprinttype" in own:
        return {"eprint": number}
    return {"eprint": number, "eprinttype" if biblatex else "archiveprefix": server}
