"""How the mail and the static site show a paper."""

from collections.abc import Container
from dataclasses import replace
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from recommender.hit import Hit, Reasons
from recommender.identifiers import identifier_of, web_address
from recommender.paper import Paper

_MAX_AUTHORS = 6
_MAX_KNOWN_AUTHORS = 3


def paper_url(paper: Paper) -> str:
    """The paper's own page or PDF. If it has neither, a search for its title."""
    preprint = identifier_of("arxiv", paper.identifiers)
    urls = (
        paper.url,
        paper.doi and f"https://doi.org/{quote(paper.doi)}",
        preprint and f"https://arxiv.org/abs/{preprint}",
        paper.pdf_url,
    )
    search = urlencode({"q": paper.own_title or paper.abstract[:100]})
    return next(
        filter(None, map(web_address, urls)), f"https://scholar.google.com/scholar?{search}"
    )


def byline(paper: Paper) -> str:
    names = ", ".join(author.name for author in paper.authors[:_MAX_AUTHORS])
    if len(paper.authors) > _MAX_AUTHORS:
        names += f" and {len(paper.authors) - _MAX_AUTHORS} more"
    facts = (names, paper.venue or paper.container, *map(str.capitalize, paper.distinctions))
    return " · ".join(filter(None, facts))


def brief(hit: Hit) -> Hit:
    """The hit with as many reasons as suit a phone's screen."""
    reasons = hit.reasons
    authors, others = reasons.authors[:_MAX_KNOWN_AUTHORS], reasons.authors[_MAX_KNOWN_AUTHORS:]
    if others:
        authors += (f"and {len(others)} more",)
    return replace(
        hit, reasons=replace(reasons, similar_to=reasons.similar_to[:1], authors=authors)
    )


def without_library(hit: Hit, public_interests: Container[str] = ()) -> Hit:
    """The hit without the reasons that name the library's entries, authors and collections."""
    interest = hit.interest if hit.interest in public_interests else ""
    return replace(hit, interest=interest, reasons=Reasons(hit.reasons.phrases))


_templates = Environment(
    loader=PackageLoader("feeds"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(brief=brief, byline=byline, paper_url=paper_url, web_address=web_address)


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)
