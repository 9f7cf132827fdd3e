"""Reading what outside services send: JSON and feeds, where any field may be missing or of
another type, and the text of articles.
"""

import contextlib
import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

import feedparser

from recommender.paper import Paper
from recommender.text.cleaning import clean_text, tidy
from seeds.download import SourceError, unexpected_reply

Row = dict[str, Any]

# feedparser reads a bare "R&D" as an entity, and gives "R&D;". A NUL follows every & in UTF-16.
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;|\0)", re.DOTALL)
# feedparser would put such an element's text in place of its own list of that name.
_RESERVED_TAG = re.compile(rb"<(/?)(authors|contributors|links|tags)(?=[\s/>])")
_ITEM_START = re.compile(rb"(?=<(?:item|entry)[\s>])")
_END_TAG = re.compile(rb"</(?:rss|feed|rdf:RDF)>")
_TAIL_BYTES = 2000

_NOTICE_TITLE = re.compile(
    r"""
    (?i: (?:author\ |publisher\ )?
         (?:correction|retraction(?:\ note|\ notice)?|retracted(?:\ article)?|withdrawn|addendum
            |editorial(?:\ note)?|(?:editorial\ )?expression\ of\ concern) \ ?(?::|$)
       | (?:erratum|corrigendum)\b
       # Covers and front matter, alone or before a colon, an issue's number or a bracket.
       | (?: (?:(?:inside|outside|front|back|supplementary|issue|journal)\ ){0,2}
             cover(?:\ (?:picture|image|feature|profile|art|page|story|\d))?
           | frontispiece | (?:cover\ and\ )?(?:front|back)\ ?matter | blank\ page | advertisement
           | (?:issue\ )?(?:editorial\ )?masthead | in\ this\ issue | editorial\ board | title\ page
           | (?:table\ of\ )?contents(?:\ list)? | (?:author|subject|volume)\ index
           | (?:issue|issue\ publication)\ information | graphical\ abstracts? | call\ for\ papers
           | toc | subscription\ page | acknowledge?ments?\ (?:to|of)\ (?:our\ )?reviewers
         ) (?: $ | \ ?[:(/] | \ [–—-]\ | ,\ Vol ) )
    | .{0,120}\ (?:Publication|Society)\ Information$ | (?:.{0,120}\ )?Information\ for\ Authors$
    | 20\d\d\ Index\ .*\ Vol\.\ \d+$
    | .*\ \([A-Z][^()]{2,60}\ \d{1,2}/20\d\d\)$  # a cover, with its issue
    # "Correction for motion in MRI" is research.
    | (?:Correction|Retraction|Reply)\ (?:to|for)
      (?: : | \ [“"‘] | \ Supporting | \ [^,:]{1,40}\ et\ al | \ [A-Z]\S+(?:\ and\ [A-Z]\S+)?[,:] )
    """,
    re.VERBOSE,
)
_NOTICE_LABELS = frozenset(
    {"correction", "corrigendum", "erratum", "published erratum", "retraction", "withdrawn"}
    | {"retraction of publication", "retraction notice", "expression of concern"}
    | {"cover", "cover picture", "front cover", "back cover", "frontispiece", "issue information"}
)
_WITHDRAWN_TITLE = re.compile(
    r"\W?(?:withdrawn|retracted(?: article)?) ?(?:[:\]]|$)", re.IGNORECASE
)
_WITHDRAWN_TEXT = re.compile(
    r"(?:arXiv admin note: |Withdrawal statement:? )?(?:"
    r"(?:(?:this|the) )?(?:paper|manuscript|article|submission|preprint|version|work) "
    r"(?:has been |is being |is |was )?withdrawn\b|withdrawn(?:[.:;,]| by| due| because|$)"
    r"|(?:we|the authors?) (?:have |has |are )?(?:decided to )?withdraw(?:n|ing)? "
    r"(?:this|the|our|their) (?:paper|manuscript|article|submission|preprint))",
    re.IGNORECASE,
)
_NEWS_LABELS = frozenset(
    {"news", "editorial", "preview", "in depth", "book review", "books et al.", "obituary"}
    | {"research highlights", "working life"}
)
_NEWS_DOI = re.compile(r"10\.1038/d\d")  # Nature's magazine; its research is 10.1038/s…

_HEADING_TAG = re.compile(r"<(jats:title|h[1-6])>([^<>]{1,80})</\1>")
_INDENTED_SCRIPT = re.compile(r" (?=<(?:jats:)?su[bp]>)")
_SPACE_BEFORE_PUNCTUATION = re.compile(r"(?<=>) (?=[,.;:)])")
_FIRST_HEADING = re.compile(r"(?i:abstract|summary|significance)(?: ?[:.] ?|$| (?=[A-Z]\w+: ))")
_SECTION_WORDS = (
    "abstract|aims?|background|conclusions?|design|discussion|exposures?|findings|funding"
    "|highlights|importance|interpretation|interventions?|introduction|materials|methods?"
    "|motivation|objectives?|participants|purpose|rationale|results?|setting|significance|summary"
    "|statement|analysis|availability|context|measures|relevance|registration|messages|points"
)
# "BackgroundThe", "Author SummaryWe" or "RESULTSWe", but not "AIM2" or "RESULTS".
_JOINED_HEADING = re.compile(
    rf"(?:[A-Za-z&]+ ){{0,3}}?(?i:{_SECTION_WORDS})(?:(?<=[a-z])(?=[A-Z0-9])|(?=[A-Z][a-z ]))"
)


def read_object(name: str, data: bytes) -> Row:
    try:
        # Not strict, so that a raw line break in one abstract does not fail the whole file.
        value = json.loads(data.decode("utf-8-sig", errors="replace"), strict=False)
    except (ValueError, RecursionError):
        raise unexpected_reply(name, data, "JSON") from None
    if not isinstance(value, dict):
        raise SourceError(f"{name} is not the JSON object that was expected")
    return value


def text_at(row: Row, *path: str | int) -> str:
    value = value_at(row, *path)
    return value if isinstance(value, str) else ""


def list_at(row: Row, *path: str | int) -> list[Any]:
    value = value_at(row, *path)
    return value if isinstance(value, list) else []


def rows_at(row: Row, *path: str | int) -> list[Row]:
    return [value if isinstance(value, dict) else {} for value in list_at(row, *path)]


def texts_at(row: Row, *path: str | int) -> list[str]:
    return [value for value in list_at(row, *path) if isinstance(value, str)]


def count_at(name: str, row: Row, *path: str | int) -> int:
    """Read the number of results, without which a reply is not the API's."""
    count = str(value_at(row, *path))
    if not count.isdecimal():
        raise SourceError(f"{name} is not the list of results that was expected")
    return int(count)


def value_at(row: Any, *path: str | int) -> Any:
    """Follow a path of keys and positions. None if it leads nowhere."""
    try:
        for step in path:
            row = row[step]
    except (LookupError, TypeError):
        return None
    return row


def parse_feed(data: bytes, name: str, *formats: str) -> tuple[Any, list[Any]]:
    """Return the feed's own fields and its entries. `formats` are "RSS", "Atom" or both."""
    escaped = _BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", data)
    parsed = _parse_items(_RESERVED_TAG.sub(rb"<\1item_\2", escaped))
    is_cut_off = parsed.bozo and not _END_TAG.search(data[-_TAIL_BYTES:].replace(b"\0", b""))
    is_expected = text_of(parsed, "version").startswith(tuple(map(str.lower, formats)))
    if is_cut_off or not is_expected or not (parsed.feed or parsed.entries):
        raise unexpected_reply(name, data, " or ".join(formats))
    return parsed.feed, parsed.entries


def _parse_items(data: bytes) -> Any:
    """If feedparser fails on an item, as on "&#xD800;", that item comes out empty."""
    if parsed := _parse_xml(data):
        return parsed
    head, *items = _ITEM_START.split(data)
    parsed = _parse_xml(head) or _parse_xml(b"")
    for item in items:
        alone = _parse_xml(head + item)
        parsed.entries.append(alone.entries[0] if alone and alone.entries else {})
    return parsed


def _parse_xml(data: bytes) -> Any:
    # A stream, because feedparser takes bytes for a file's name. Abstracts may be TeX, not HTML.
    with contextlib.suppress(Exception):
        return feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)


def text_of(element: Any, name: str) -> str:
    value = element.get(name)
    return tidy(value) if isinstance(value, str) else ""


def day_of(element: Any, name: str = "published") -> date | None:
    moment = dict.get(element, f"{name}_parsed")  # feedparser's own get() warns about "updated"
    return date(*moment[:3]) if moment and moment[0] > 0 else None


@dataclass(frozen=True)
class ResultPage:
    rows: list[Row]
    total: int  # rows on all pages
    cursor: str = ""  # of the next page


def is_notice(title: str, labels: Iterable[str] = ()) -> bool:
    """Whether an item is a correction, a retraction or front matter. `labels` are its types."""
    return bool(_NOTICE_TITLE.match(title)) or not _NOTICE_LABELS.isdisjoint(map(str.lower, labels))


def is_withdrawn(paper: Paper, labels: Iterable[str] = ()) -> bool:
    """Whether a record says that its paper is withdrawn. `labels` are its type or its comment."""
    texts = (paper.abstract, *labels)
    return bool(_WITHDRAWN_TITLE.match(paper.title)) or any(map(_WITHDRAWN_TEXT.match, texts))


def is_news(doi: str, labels: Iterable[str] = ()) -> bool:
    return bool(_NEWS_DOI.match(doi)) or not _NEWS_LABELS.isdisjoint(map(str.lower, labels))


def is_safe_doi(doi: str) -> bool:
    """Whether a DOI can stand in a query without changing its meaning."""
    return bool(re.fullmatch(r'[^",\\]{1,200}', doi))


def doi_key(doi: str) -> str:
    """The identifier under which records of one DOI meet when sources are merged."""
    return f"doi:{doi.lower()}"


def parse_day(text: str) -> date | None:
    try:
        return date.fromisoformat(text[:10])
    except ValueError:
        return None


def page_range(text: str) -> str:
    return "–".join(dict.fromkeys(filter(None, re.split(r" ?[-–] ?", tidy(text)))))


def plain_text(markup: str) -> str:
    """Plain text from HTML or JATS, which Crossref indents even within a sentence."""
    markup = _SPACE_BEFORE_PUNCTUATION.sub("", _INDENTED_SCRIPT.sub("", tidy(markup)))
    return clean_text(_HEADING_TAG.sub(lambda tag: f" {tag[2].strip(' :.')}: ", markup))


def abstract_of(paragraphs: Iterable[str]) -> str:
    """Join plain paragraphs. Headings get a colon, and one such as "Abstract" is dropped."""
    abstract = " ".join(map(_with_heading_apart, filter(None, paragraphs)))
    heading = _FIRST_HEADING.match(abstract)
    return abstract[heading.end() :] if heading else abstract


def _with_heading_apart(paragraph: str) -> str:
    heading = _JOINED_HEADING.match(paragraph)
    return f"{heading[0]}: {paragraph[heading.end() :]}" if heading else paragraph
