"""The two JSON files behind icml.cc and its sister sites. Their shape is undocumented."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urljoin

from recommender.identifiers import find_identifiers, identifier_of, web_address
from recommender.paper import Author, Paper
from recommender.text.cleaning import clean_text, markup_of, tidy, without_markdown
from recommender.text.names import name_from_display
from seeds.download import SourceError, unexpected_reply
from seeds.harvest import Harvest

LIST_SUFFIX = "-orals-posters.json"
ABSTRACTS_SUFFIX = "-abstracts.json"

CONFERENCES = {
    "icml": ("ICML", "International Conference on Machine Learning"),
    "neurips": ("NeurIPS", "Advances in Neural Information Processing Systems"),
    "iclr": ("ICLR", "International Conference on Learning Representations"),
}
_EDITION = re.compile(rf"({'|'.join(CONFERENCES)})-(\d{{4}})", re.IGNORECASE)
_LOOKS_LIKE_LIST = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{[^\[]{0,1000}"results"\s*:\s*\[')

Row = dict[str, Any]


@dataclass(frozen=True)
class _Edition:
    """What the file's name tells of the conference."""

    name: str
    site: str = ""
    venue: str = ""
    proceedings: str = ""
    year: int | None = None

    @classmethod
    def named_in(cls, file_name: str) -> "_Edition":
        match = _EDITION.search(file_name)
        if match is None:
            return cls(file_name)
        conference, year = match[1].lower(), int(match[2])
        short, full = CONFERENCES[conference]
        return cls(match[0].lower(), f"https://{conference}.cc", f"{short} {year}", full, year)


def list_address(base_url: str, edition: str) -> str:
    return f"{base_url}/static/virtual/data/{edition}{LIST_SUFFIX}"


def is_paper_list(data: bytes) -> bool:
    return bool(_LOOKS_LIKE_LIST.match(data))


def read_rows(data: bytes, name: str) -> list[Row]:
    listing = _json_object(data, name)
    rows, count = listing.get("results"), listing.get("count")
    if not isinstance(rows, list) or not rows:
        raise SourceError(f"{name} lists no papers")
    if isinstance(count, int) and len(rows) < count:
        raise SourceError(f"{name} is cut short: it holds {len(rows):,} of its {count:,} rows")
    return [row if isinstance(row, dict) else {} for row in rows]


def needs_abstracts(rows: list[Row]) -> bool:
    """Until 2025 the abstracts were in the rows."""
    return sum(1 for row in rows if row.get("abstract")) < len(rows) / 2


def read_abstracts(data: bytes, name: str) -> dict[str, Any]:
    return _json_object(data, name)


def _json_object(data: bytes, name: str) -> dict[str, Any]:
    try:
        # One abstract with a stray byte or a raw line break must not cost the whole file.
        value = json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)
    except (ValueError, RecursionError):
        raise unexpected_reply(name, data, "JSON") from None
    if not isinstance(value, dict):
        raise SourceError(f"{name} is not a conference site's JSON file")
    return value


def site_papers(rows: list[Row], abstracts: dict[str, Any], file_name: str) -> Harvest:
    """One paper for each poster. An oral's row is folded into its poster's."""
    edition = _Edition.named_in(file_name)
    visible = [row for row in rows if row.get("visible") is not False]
    papers: dict[str, Paper] = {}
    untitled = 0
    for number, row in enumerate(sorted(visible, key=_is_oral)):
        paper = _paper(row, abstracts, edition)
        related = map(str, _items(row, "related_events_ids")) if _is_oral(row) else ()
        if poster := next((event for event in related if event in papers), None):
            papers[poster] = papers[poster].filled_from(paper)
        elif paper.title:
            papers[str(row.get("id") or f"row {number}")] = paper
        else:
            untitled += 1
    warnings = [f"{untitled:,} rows of {file_name} have no title and were left out."]
    return Harvest(list(papers.values()), warnings if untitled else [])


def _is_oral(row: Row) -> bool:
    return _text(row, "eventtype").lower() == "oral"


def _text(row: Row, name: str) -> str:
    value = row.get(name)
    return value if isinstance(value, str) else ""


def _items(row: Row, name: str) -> list[Any]:
    value = row.get(name)
    return value if isinstance(value, list) else []


def _prose(text: str) -> str:
    return without_markdown(clean_text(text))


def _authors(row: Row) -> tuple[Author, ...]:
    names = (_text(one, "fullname") for one in _items(row, "authors") if isinstance(one, dict))
    return tuple(filter(None, map(name_from_display, names)))


def _paper(row: Row, abstracts: dict[str, Any], edition: _Edition) -> Paper:
    event = tidy(str(row.get("id") or ""))
    decision = _text(row, "decision").lower()
    page = _text(row, "virtualsite_url")
    markup = _text(row, "abstract") or _text(abstracts, event)
    abstract = _prose(markup)
    paper = Paper(
        title=_prose(_text(row, "name")),
        authors=_authors(row),
        abstract=abstract,
        markup=markup_of(abstract, markup),
        year=edition.year,
        kind="conference",
        url=web_address(_text(row, "paper_url"))
        or web_address(urljoin(edition.site, page) if page.startswith("/virtual/") else page),
        pdf_url=web_address(_text(row, "paper_pdf_url")),
        code_url=web_address(_text(row, "url")),
        container=edition.proceedings,
        venue=edition.venue,
        topic=clean_text(_text(row, "topic").replace("->", " › ")),
        distinctions=(
            *(["oral"] if _is_oral(row) or "oral" in decision else []),
            *(["spotlight"] if "spotlight" in decision else []),
        ),
        keywords=tuple(clean_text(one) for one in _items(row, "keywords") if isinstance(one, str)),
    )
    identifiers = find_identifiers(paper.url)
    forum = identifier_of("openreview", identifiers)
    return replace(
        paper,
        identifiers=(*identifiers, *([f"event:{edition.name}/{event}"] if event else [])),
        pdf_url=paper.pdf_url or (f"https://openreview.net/pdf?id={forum}" if forum else ""),
    )
