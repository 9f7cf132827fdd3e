"""An event in the ACL Anthology, whose XML holds the volumes of one event in one file."""

import re
from dataclasses import dataclass, replace
from functools import partial
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from recommender.identifiers import find_doi
from recommender.paper import Author, Paper
from recommender.reading.fields import find_year
from recommender.reading.files import File
from recommender.text.cleaning import clean_text, markup_of, tidy, without_markdown
from seeds.download import SourceError, unexpected_reply
from seeds.protocol import FetchContext, FetchResult, FileLoader, Parts, Source, fetch_if_changed

_EVENTS = ("acl", "emnlp", "naacl", "eacl", "coling", "lrec", "conll", "semeval", "wmt")

_SITE = "https://aclanthology.org"
_ROOT = re.compile(rb"<collection\s+id=.(?:\d{4}\.\w+|[A-Z]\d\d)\b")
_PAPER_ID = re.compile(r"\d{4}\.[\w-]+\.\d+|[A-Z]\d\d-\d{4}", re.ASCII)
_MIXED_CASE_NAMES = {"conll": "CoNLL", "semeval": "SemEval"}


class AnthologySource(Source):
    pattern = f"({'|'.join(_EVENTS)})-20[2-9][0-9]"  # earlier files have names like P19.xml
    syntax = "acl-YEAR"
    description = f"an event in the ACL Anthology, from 2020 on; also {', '.join(_EVENTS[1:])}"
    example = "acl-2025"
    credit = "The ACL Anthology's records are under CC BY 4.0."
    base_urls = {
        "acl_url": "https://raw.githubusercontent.com/acl-org/acl-anthology/master/data/xml"
    }

    def parts(self, name: str, context: FetchContext) -> Parts:
        event, _, year = name.partition("-")
        url = f"{context.base_urls['acl_url']}/{year}.{event}.xml"
        read = partial(_read_event, event, year)
        return {"main": partial(fetch_if_changed, url, read, context.downloader)}

    def label(self, name: str) -> str:
        event, _, year = name.partition("-")
        return _venue(f"{year}.{event}", "")

    def suggestions(self, year: int) -> list[str]:
        return [f"{event}-{year - age}" for event in ("acl", "emnlp") for age in range(2)]


def _read_event(event: str, year: str, url: str, load: FileLoader) -> FetchResult:
    """A year's Findings have a file of their own, which is loaded if the event refers to it."""
    collection = parse_collection(load(url))
    result = read_collection(collection)
    if f"{year}.findings-{event}" not in collection.colocated:
        return result
    try:
        file = load(f"{url.rpartition('/')[0]}/{year}.findings.xml")
        findings = read_collection(parse_collection(file), only_volume=event)
    except SourceError as error:
        warnings = [*result.warnings, f"The Findings are missing, as {error.cause}."]
        return replace(result, warnings=warnings, complete=False, retry_after=error.retry_after)
    return FetchResult(result.papers + findings.papers, result.warnings + findings.warnings)


@dataclass(frozen=True)
class Collection:
    id: str  # such as "2025.acl"
    volumes: list[Element]
    colocated: set[str]  # the event's volumes in other files, such as "2025.findings-acl"


def is_collection(file: File) -> bool:
    return bool(_ROOT.search(file.data[:500]))


def parse_collection(file: File) -> Collection:
    try:
        root = ElementTree.fromstring(file.data)
    except ElementTree.ParseError:
        root = None
    if root is None or root.tag != "collection":
        raise unexpected_reply(file.name, file.data, "ACL Anthology XML")
    colocated = {_text(element) for element in root.iterfind("event/colocated/volume-id")}
    return Collection(root.get("id", ""), root.findall("volume"), colocated)


def read_collection(collection: Collection, only_volume: str | None = None) -> FetchResult:
    """Leave out retracted and removed papers, and count those without a title."""
    papers = [
        _paper(collection.id, volume, element)
        for volume in collection.volumes
        if only_volume in (None, volume.get("id"))
        for element in volume.iterfind("paper")
        if element.find("retracted") is None and element.find("removed") is None
    ]
    titled = [paper for paper in papers if paper.title]
    if not titled:
        raise SourceError(f"{collection.id}.xml lists no papers")
    if untitled := len(papers) - len(titled):
        return FetchResult(titled, [f"{untitled:,} of the Anthology's records could not be read."])
    return FetchResult(titled)


def _paper(collection_id: str, volume: Element, element: Element) -> Paper:
    paper_id = _text(element.find("url"))
    if not _PAPER_ID.fullmatch(paper_id):  # `url` is optional, and can point to another site
        paper_id = f"{collection_id}-{volume.get('id')}.{element.get('id')}"
    markup = _markup(element.find("abstract"))
    abstract = without_markdown(clean_text(markup))
    is_journal = volume.get("type") == "journal"
    container = _text(volume.find("meta/journal-title")) or _text(volume.find("meta/booktitle"))
    return Paper(
        title=_text(element.find("title")),
        authors=_people(element.findall("author")),
        abstract=abstract,
        markup=markup_of(abstract, markup),
        year=find_year(_text(volume.find("meta/year"))),
        kind="article" if is_journal else "conference",
        url=f"{_SITE}/{paper_id}/",
        pdf_url=f"{_SITE}/{paper_id}.pdf",
        doi=find_doi(element.findtext("doi", "")),
        identifiers=(f"acl:{paper_id}",),
        container=container,
        editors=_people(volume.findall("meta/editor")),
        publisher=_text(volume.find("meta/publisher")),
        volume=_text(volume.find("meta/journal-volume")),
        pages=re.sub("-+", "–", _text(element.find("pages"))),
        venue="" if is_journal else _venue(collection_id, volume.get("id", "")),
    )


def _venue(collection_id: str, volume_id: str) -> str:
    """Such as "ACL 2025" or "ACL 2025 Findings". Ids from before 2020, like P19, name no event."""
    year, _, event = collection_id.partition(".")
    if event == "findings":
        return f"{volume_id.upper()} {year} Findings"
    return f"{_MIXED_CASE_NAMES.get(event, event.upper())} {year}" if event else ""


def _people(elements: list[Element]) -> tuple[Author, ...]:
    people = (Author(_text(name.find("last")), _text(name.find("first"))) for name in elements)
    return tuple(person for person in people if person.family)


def _text(element: Element | None) -> str:
    return clean_text(_markup(element))


def _markup(element: Element | None) -> str:
    """The element's text without its tags, and with its formulas between dollar signs."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        text = "".join(child.itertext()) or " "  # an empty tag is a line or paragraph break
        parts += [f"${text}$" if child.tag == "tex-math" else text, child.tail or ""]
    return tidy("".join(parts))
