"""A journal's new articles from Crossref, and finding a journal by its name or its web page."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from http import HTTPStatus
from urllib.parse import urljoin

from recommender.errors import BibscoutError
from recommender.identifiers import find_issn, web_address
from recommender.identity import words
from recommender.paper import Paper
from seeds import crossref, europe_pmc, following
from seeds.download import SourceError
from seeds.protocol import DatedSource, FetchContext, FetchResult, FetchState

_JOURNALS_OFFERED = 4
_META_ISSN = re.compile(r"<meta\b[^<>]{0,300}issn[^<>]{0,300}>", re.IGNORECASE)
_STATED_ISSN = re.compile(r"ISSN(?:[^\d<]|<[^<>]{0,200}>){0,40}?(\d{4}[-–]?\d{3}[\dX])", re.I)
_FEED_LINK = re.compile(r"<link\b[^<>]{0,500}application/(?:rss|atom)\+xml[^<>]{0,500}>", re.I)
_HREF = re.compile(r"""href=["']([^"']+)""", re.IGNORECASE)


class IssnSource(DatedSource):
    pattern = r"issn:.*|\d{4}-\d{3}[\dx]"
    syntax = "JOURNAL"
    example = "issn:0896-6273"
    description = "a journal's new articles, by its name, its web page or issn:1234-5678"
    base_urls = crossref.BASE_URLS
    first_range = timedelta(days=90)  # some journals appear quarterly
    overlap = timedelta(days=2)
    step = timedelta(days=30)

    def canonical_name(self, text: str) -> str:
        typed = text.split(":", 1)[-1].strip()
        if len(typed) <= len("1234-5678") and (issn := find_issn(typed)):
            return f"issn:{issn}"
        raise BibscoutError(
            f"“{typed[:60]}” is not a valid ISSN",
            f"copy it from the journal's site, like {self.example}",
        )

    def public_name(self, name: str) -> str:
        """Until its title is known."""
        return f"ISSN {name.partition(':')[2]}"

    def fetch(self, name: str, context: FetchContext, state: FetchState) -> FetchResult:
        """Some journals register their articles under only one of their ISSNs, so ask for all."""
        issn = name.partition(":")[2]
        title, issns = state.get("title", ""), state.get("issns")
        if not issns:
            journal = crossref.journal_by_issn(issn, context)
            title, issns = journal.title or title, list(dict.fromkeys([issn, *journal.issns]))
        articles = partial(_articles, issns, context)
        result = self.fetch_days(title or self.public_name(name), articles, context, state)
        lacking = {paper.doi: paper for paper in result.papers if not paper.abstract}
        journal_state = {
            "title": title or next((paper.container for paper in result.papers), ""),
            "issns": issns,
            "waiting": following.to_look_up(lacking, context.now.date()) | state.get("waiting", {}),
        }
        result = replace(result, state=result.state | journal_state)
        return following.completed(result, context, [europe_pmc.look_up])


def _articles(issns: list[str], context: FetchContext, first: date, last: date) -> Iterator[Paper]:
    unknown = 0
    for issn in issns:
        try:
            yield from crossref.new_articles(issn, first, last, context)
        except SourceError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            unknown += 1
    if unknown == len(issns):
        raise SourceError(f"Crossref knows no journal with the ISSN {issns[0]}")


def source_by_title(title: str, context: FetchContext) -> str | None:
    """Return the source of the one journal that has this name, or None if none comes close."""
    journals = crossref.search_journals(title, context)
    exact = [journal for journal in journals if _name_words(journal.title) == _name_words(title)]
    # Crossref can list one journal twice, with an ISSN in common.
    if exact and all(set(journal.issns) & set(exact[0].issns) for journal in exact):
        return f"issn:{exact[0].issns[0]}"
    if not journals:
        return None
    nearest = sorted(exact or journals, key=lambda journal: len(journal.title))
    choices = (
        f"issn:{journal.issns[0]} for {journal.title} ({journal.publisher})".removesuffix(" ()")
        for journal in nearest[:_JOURNALS_OFFERED]
    )
    raise BibscoutError(
        f"{'Several journals are' if exact else 'No journal is'} named “{title}”",
        f"add {', or '.join(choices)}",
    )


def _name_words(title: str) -> list[str]:
    return [word for word in words(title) if word not in ("the", "and")]


def source_by_page(url: str, page: str) -> str:
    """Return the journal that a web page is about, or else the feed that it links to, or ""."""
    stated = " ".join([*_META_ISSN.findall(page), *_STATED_ISSN.findall(page)])
    if issn := find_issn(stated):
        return f"issn:{issn}"
    links = (link[1] for tag in _FEED_LINK.findall(page) if (link := _HREF.search(tag)))
    return next((web_address(urljoin(url, html.unescape(link))) for link in links), "")
