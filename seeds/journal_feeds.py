"""Any RSS or Atom feed, with what journals' publishers put in theirs."""

import hashlib
import logging
import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Any
from urllib.parse import unquote

from recommender.identifiers import find_doi, find_issn, web_address
from recommender.identity import words
from recommender.paper import Author, Paper
from recommender.reading.files import File
from recommender.text.cleaning import clean_text, tidy
from recommender.text.names import parse_names, split_joined_names
from seeds import arxiv
from seeds.biorxiv import SERVERS
from seeds.replies import (
    abstract_of,
    day_of,
    doi_key,
    is_news,
    is_notice,
    page_range,
    parse_day,
    parse_feed,
    plain_text,
    text_of,
)

_log = logging.getLogger(__name__)

_FEED_START = re.compile(
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(?><(?:\?.*?\?|!--.*?--|!DOCTYPE[^>]*)>\s*)*+"
    rb"<(?:rss[\s>]|feed[\s>]|rdf:RDF[^>]*purl\.org/rss/1\.0/[\"'])",
    re.DOTALL,
)
_HEAD_BYTES = 10_000
_MAX_DESCRIPTION = 100_000
_MAX_ABSTRACT = 5_000  # a blog's feed holds whole posts

_ATTRIBUTES = r"(?:\s[\w:-]+=[^<>]*)?\s?/?"
_HIDDEN_ELEMENT = re.compile(r"<(script|style)\b.*?(?:</\1>|$)", re.IGNORECASE)
_BLOCK_TAG = re.compile(
    r"</?(?:p|div|br|hr|h[1-6]|[uo]l|li|blockquote|pre|section|article|header|footer|img|iframe"
    rf"|figure|figcaption|picture|source|video|table|thead|tbody|t[rdh]){_ATTRIBUTES}>",
    re.IGNORECASE,
)
_HEADING = re.compile(r"abstract|summary", re.IGNORECASE)
_CITATION = re.compile(
    r"\b(?:Published online|Publication date|doi|PMID):|^Source:|\bAhead of Print\b|\bEarlyView\b"
    r"|\bVolume \d+, (?:Issue|Number) |\] Published \w{3} | appeared first on |^No abstract"
    r"|^(?:Continue reading|Read more)\b",
    re.IGNORECASE,
)
_MAX_CITATION = 300
# Nature's journals open with this, and not all of their feeds make it a paragraph.
_OPENING_CITATION = re.compile(r"[^.]{0,100}Published online: [^;]{1,30}; doi:(10\.\S+) ?")
_STATED_YEAR = re.compile(r"Publication date: [\w ,–-]{0,40}?\b(\d{4})\b")  # ScienceDirect
_PREPRINT_VERSION = re.compile(r"(?<=\d)v\d+(?:\.[a-z.-]+)?$")
_AFTER_DOI = re.compile(r"(?:/(?:full|abstract|pdf|meta|html))?(?:[?&#].*)?$")
_PREPRINT_LINK = re.compile(rf"https?://(?:[\w.]+\.)?({'|'.join(SERVERS)})\.org/")
_FEED_TITLE_EXTRAS = re.compile(r"^(?:ScienceDirect Publication|Wiley): |: Table of Contents$")


@dataclass(frozen=True)
class Feed:
    title: str
    papers: list[Paper]
    warnings: list[str]


def is_feed(file: File) -> bool:
    return bool(_FEED_START.match(file.data[:_HEAD_BYTES].replace(b"\0", b"")))


def read_feed(file: File) -> Feed:
    """Leave out notices, and also news unless the feed has nothing else."""
    channel, items = parse_feed(file.data, file.name, "RSS", "Atom")
    research: dict[str, Paper] = {}
    news: dict[str, Paper] = {}
    untitled = 0
    for item in items:
        paper = _paper(item, channel)
        labels = [text_of(item, "prism_section"), text_of(item, "dc_type")]
        if not paper.title:
            untitled += 1
        elif not is_notice(paper.title, labels):
            (news if is_news(paper.doi, labels) else research)[paper.identifiers[0]] = paper
    papers = list((research or news).values())
    if left_out := len(items) - untitled - len(papers):
        _log.info("%s: left out %s news items, notices and repeats.", file.name, f"{left_out:,}")
    warnings = [f"{untitled:,} items of {file.name} have no title and were left out."]
    journals = {paper.container for paper in papers} - {""}
    title = journals.pop() if len(journals) == 1 else _feed_title(channel)
    return Feed(title, papers, warnings if untitled else [])


def _feed_title(channel: Any) -> str:
    title = text_of(channel, "prism_publicationname") or text_of(channel, "title")
    return _FEED_TITLE_EXTRAS.sub("", clean_text(title))


def _paper(item: Any, channel: Any) -> Paper:
    day = _day(item)
    is_arxiv = text_of(item, "id").startswith(("oai:arXiv.org:", "http://arxiv.org/abs/"))
    if is_arxiv and (preprint := arxiv.read_item(item, date.min)):
        return replace(preprint, date_added="")
    title, url, doi = plain_text(text_of(item, "title")), _link(item), _doi(item)
    paragraphs = _paragraphs(item)
    abstract, byline = _description(paragraphs, title)
    opening = next((text[0] for text in paragraphs if text), "")
    citation, stated_year = _OPENING_CITATION.match(opening), _STATED_YEAR.match(opening)
    doi = doi or (find_doi(citation[1]) if citation else "")
    if server := _PREPRINT_LINK.match(url):
        doi = _PREPRINT_VERSION.sub("", doi)
    # Without a DOI, only a journal's name or ScienceDirect's byline shows that it is an article.
    is_article = not server and bool(doi or text_of(item, "prism_publicationname") or byline)
    journal = _journal(item, channel)
    pages = (text_of(item, f"prism_{end}page") for end in ("starting", "ending"))
    return Paper(
        title=title,
        authors=_authors(item) or parse_names(byline, reading_order=True),
        abstract=abstract,
        year=day.year if day else int(stated_year[1]) if stated_year else None,
        published=day.isoformat() if day else "",
        kind="article" if is_article else "other",
        url=url or (f"https://doi.org/{doi}" if doi else ""),
        pdf_url=_pdf_link(item),
        doi=doi,
        identifiers=(doi_key(doi) if doi else _item_key(item, channel),),
        container=journal if is_article else "",
        issn=find_issn(f"{text_of(item, 'prism_issn')} {text_of(channel, 'prism_issn')}"),
        volume=text_of(item, "prism_volume"),
        issue=text_of(item, "prism_number"),
        pages=page_range("-".join(pages)),
        venue=SERVERS[server[1]] if server else "" if is_article else journal,
    )


def _day(item: Any) -> date | None:
    stated = parse_day(text_of(item, "prism_publicationdate"))
    return stated or day_of(item) or day_of(item, "updated")


def _link(item: Any) -> str:
    return web_address(text_of(item, "prism_url")) or web_address(text_of(item, "link"))


def _pdf_link(item: Any) -> str:
    links = (link for link in item.get("links", []) if link.get("type") == "application/pdf")
    return next((web_address(text_of(link, "href")) for link in links), "")


def _doi(item: Any) -> str:
    if doi := find_doi(f"{text_of(item, 'prism_doi')} {text_of(item, 'dc_identifier')}"):
        return doi
    return _AFTER_DOI.sub("", find_doi(unquote(f"{text_of(item, 'id')} {_link(item)}")))


def _item_key(item: Any, channel: Any) -> str:
    """Two feeds can both have an item "1". Hashed, because a private feed's ids can be secret."""
    name = text_of(item, "id") or f"{text_of(item, 'link')} {text_of(item, 'title')}"
    scope = "" if web_address(name) else text_of(channel, "link") or text_of(channel, "title")
    return f"feed:{hashlib.sha256(f'{scope} {name}'.encode()).hexdigest()[:24]}"


def _journal(item: Any, channel: Any) -> str:
    source = text_of(item, "dc_source")  # PubMed's feeds name the journal here, others cite it
    named = text_of(item, "prism_publicationname") or ("" if re.search(r"\d", source) else source)
    return clean_text(named) or _feed_title(channel)


def _authors(item: Any) -> tuple[Author, ...]:
    names = [text_of(author, "name") for author in item.get("authors", [])]
    if len(names) == 1:
        names = split_joined_names(names[0])
    return parse_names(*names, reading_order=True)


def _paragraphs(item: Any) -> list[list[str]]:
    """The plain paragraphs of each of the item's texts: its summary and its content."""
    contents = (text_of(part, "value") for part in item.get("content", []))
    texts = dict.fromkeys([text_of(item, "summary"), *contents])
    visible = (_HIDDEN_ELEMENT.sub("", text[:_MAX_DESCRIPTION]) for text in texts)
    return [list(filter(None, map(plain_text, _BLOCK_TAG.split(text)))) for text in visible]


def _description(texts: list[list[str]], title: str) -> tuple[str, str]:
    """Return the longest abstract among the texts, and the authors that a byline names."""
    abstracts, byline = [], ""
    for paragraphs in texts:
        kept = []
        for position, paragraph in enumerate(paragraphs):
            if citation := _OPENING_CITATION.match(paragraph):
                paragraph = paragraph[citation.end() :]
            if paragraph.startswith("Author(s): "):
                byline = paragraph.removeprefix("Author(s): ")
            elif not _is_boilerplate(paragraph, title, is_first=not position):
                kept.append(paragraph)
        abstracts.append(abstract_of(kept))
    abstract = max(abstracts, key=len)
    if len(abstract) > _MAX_ABSTRACT:
        abstract = abstract[:_MAX_ABSTRACT].rpartition(" ")[0] + " …"
    return tidy(abstract), byline


def _is_boilerplate(paragraph: str, title: str, *, is_first: bool) -> bool:
    return (
        (is_first and paragraph.startswith("by "))
        or bool(_HEADING.fullmatch(paragraph))
        or (len(paragraph) <= _MAX_CITATION and bool(_CITATION.search(paragraph)))
        or words(paragraph) == words(title)
    )
