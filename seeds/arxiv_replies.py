"""arXiv's two kinds of reply: the daily RSS feed, and the Atom of its query API."""

import contextlib
import re
from dataclasses import dataclass
from datetime import date
from email.utils import parsedate_to_datetime
from xml.etree.ElementTree import Element, ParseError, fromstring

from recommender.identifiers import find_doi, find_identifiers, identifier_of
from recommender.paper import Author, Paper
from recommender.text.cleaning import clean_text, markup_of, tidy, without_markdown
from recommender.text.names import name_from_display
from seeds.download import SourceError, unexpected_reply

VENUE = "arXiv"

_FEED, _ANSWER = "arXiv's feed", "arXiv's answer"
_AFFILIATION = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_BETWEEN_NAMES = re.compile(r",(?! ?(?:[JS]r|II|III|IV)\b)| and ")


@dataclass(frozen=True)
class Announcement:
    day: date
    new: list[Paper]
    revised: list[Paper]
    size: int  # items, unreadable ones too


@dataclass(frozen=True)
class Page:
    papers: list[Paper]
    size: int  # entries, unreadable ones too
    total: int  # on all the pages


def read_announcement(data: bytes, today: date) -> Announcement:
    root, items, size = _split(data, "item", _FEED)
    if root.tag != "rss" or root.find("channel") is None:
        raise unexpected_reply(_FEED, data, "RSS")
    if _text(root, "channel/title").startswith("Feed error"):
        raise SourceError(f"arXiv refused the categories ({_said(root, 'channel/description')})")
    day = today
    with contextlib.suppress(ValueError, OverflowError):
        day = min(parsedate_to_datetime(_text(root, "channel/pubDate")).date(), today)
    new: list[Paper] = []
    revised: list[Paper] = []
    for item in items:
        description = _text(item, "description")
        paper = _preprint(
            item,
            address=f"{_text(item, 'guid')} {_text(item, 'link')}",
            markup=description.partition("Abstract:")[2] or description,
            names=", ".join(_text(one, ".") for one in item.iterfind("{*}creator")),
            category=_text(item, "category"),
            day=day,
        )
        if paper:
            (revised if _text(item, "{*}announce_type").startswith("rep") else new).append(paper)
    if size and not new and not revised:
        raise SourceError(f"none of the {size:,} items of {_FEED} could be read")
    return Announcement(day, new, revised, size)


def read_page(data: bytes, asked_day: date) -> Page:
    root, entries, size = _split(data, "entry", _ANSWER)
    papers = []
    for entry in entries:
        if "/api/errors" in _text(entry, "{*}id"):
            raise SourceError(f"arXiv refused the query ({_said(entry, '{*}summary')})")
        day = asked_day
        with contextlib.suppress(ValueError):
            day = date.fromisoformat(_text(entry, "{*}published")[:10])
        category = entry.find("{*}primary_category")
        paper = _preprint(
            entry,
            address=_text(entry, "{*}id"),
            markup=_text(entry, "{*}summary"),
            names=", ".join(_text(one, "{*}name") for one in entry.iterfind("{*}author")),
            category="" if category is None else category.get("term", ""),
            day=day,
        )
        papers += [paper] if paper else []
    total = _text(root, "{*}totalResults")
    if not total.isdecimal():
        raise unexpected_reply(_ANSWER, data, "Atom")
    return Page(papers, size, int(total))


def _split(data: bytes, tag: str, name: str) -> tuple[Element, list[Element], int]:
    """The document without its records, the well-formed records, and how many there were in all.

    Each record is parsed alone, since XML would let one stray character cost them all.
    """
    head, *records = re.split(f"(?=<{tag}[\\s>])".encode(), data)
    tail = b""
    if records:
        last, end, tail = records.pop().rpartition(f"</{tag}>".encode())
        records.append(last + end)
    try:
        root = fromstring(head + tail)
    except ParseError:
        raise unexpected_reply(name, data, "XML") from None
    elements = []
    for record in records:
        with contextlib.suppress(ParseError):
            elements += fromstring(head + record + tail).findall(f".//{{*}}{tag}")
    return root, elements, len(records)


def _text(parent: Element, path: str) -> str:
    element = parent.find(path)
    return "" if element is None else tidy("".join(element.itertext()))


def _said(parent: Element, path: str) -> str:
    return _text(parent, path)[:200].rstrip(".")


def _preprint(
    record: Element, *, address: str, markup: str, names: str, category: str, day: date
) -> Paper | None:
    """None without an id or a title. The id has no version, so a revision is the same paper."""
    number = identifier_of("arxiv", find_identifiers(address.replace("arXiv.org:", "arXiv:")))
    title = without_markdown(clean_text(_text(record, "{*}title")))
    if not number or not title:
        return None
    abstract = without_markdown(clean_text(markup))
    year = int(number.rpartition("/")[2][:2])
    return Paper(
        title=title,
        authors=_authors(names),
        abstract=abstract,
        markup=markup_of(abstract, markup),
        year=year + (1900 if year > 90 else 2000),
        url=f"https://arxiv.org/abs/{number}",
        pdf_url=f"https://arxiv.org/pdf/{number}",
        doi=find_doi(_text(record, "{*}DOI") or _text(record, "{*}doi")).rstrip(",;"),
        identifiers=(f"arxiv:{number}",),
        venue=VENUE,
        topic=tidy(category),
        date_added=day.isoformat(),
    )


def _authors(names: str) -> tuple[Author, ...]:
    people = _BETWEEN_NAMES.split(_AFFILIATION.sub("", clean_text(names)))
    return tuple(filter(None, map(name_from_display, people)))
