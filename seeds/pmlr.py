"""Volumes of the Proceedings of Machine Learning Research, each of which is one bibliography."""

import re
from dataclasses import replace
from functools import partial

from recommender.paper import Paper
from recommender.reading.files import File
from recommender.reading.library import parse_library
from recommender.text.cleaning import markup_of, without_markdown
from seeds.download import SourceError, unexpected_reply
from seeds.protocol import (
    FetchContext,
    FetchResult,
    FetchState,
    FileLoader,
    Parts,
    Source,
    fetch_if_changed,
)

_CONFERENCES = {"aistats": "AISTATS", "colt": "COLT", "uai": "UAI", "corl": "CoRL"}

_INDEX_FILE = "proceedings.yaml"

# Not read as YAML: the site pastes descriptions between quotes, and one stray quote would lose all.
_INDEX_ENTRY = re.compile(r"^- +volume: *(.*)\n(?: .*\n)*? +description: *(.*)", re.MULTILINE)

_PMLR_KEY = re.compile(r"pmlr-(v\d+-.+)")
_ICML = "International Conference on Machine Learning"


class PmlrSource(Source):
    pattern = r"pmlr-[1-9][0-9]{0,3}"
    syntax = "pmlr-VOLUME"
    description = "a volume of PMLR"
    example = "pmlr-267"
    base_urls = {"pmlr_url": "https://proceedings.mlr.press"}

    def parts(self, name: str, context: FetchContext) -> Parts:
        return {"pmlr": partial(fetch_volume, int(name.removeprefix("pmlr-")), context)}


def look_up_volume(venue: str, context: FetchContext) -> int | None:
    """Ask PMLR for the volume of a venue such as "ICML 2027". None if it has none yet."""
    url = f"{context.base_urls['pmlr_url']}/{_INDEX_FILE}"
    return find_volume(context.downloader.get_from_site(url).data, venue)


def fetch_volume(
    volume: int, context: FetchContext, state: FetchState, venue: str = ""
) -> FetchResult:
    """`venue` labels the papers. Their own year is that of publication, which can be the next."""
    url = f"{context.base_urls['pmlr_url']}/v{volume}/assets/bib/bibliography.bib"
    result = fetch_if_changed(url, _read_volume, context.downloader, state)
    papers = [replace(paper, venue=venue or paper.venue) for paper in result.papers]
    return replace(result, papers=papers)


def _read_volume(url: str, load: FileLoader) -> FetchResult:
    """Accept only BibTeX, so that an error page is not read as abstracts."""
    file = load(url)
    if b"@inproceedings" not in file.data.lower():
        raise unexpected_reply(file.name, file.data, "BibTeX")
    return read_bibliography(file)


class PmlrConferenceSource(Source):
    pattern = f"({'|'.join(_CONFERENCES)})-20(19|[2-9][0-9])"
    syntax = "aistats-YEAR"
    description = "a conference's volume of PMLR, from 2019 on; also colt, uai, corl"
    example = "aistats-2025"

    def parts(self, name: str, context: FetchContext) -> Parts:
        return {"pmlr": partial(_fetch_conference, self.label(name), context)}

    def label(self, name: str) -> str:
        conference, _, year = name.partition("-")
        return f"{_CONFERENCES[conference]} {year}"

    def suggestions(self, year: int) -> list[str]:
        return [f"{conference}-{year - age}" for conference in _CONFERENCES for age in range(2)]


def _fetch_conference(venue: str, context: FetchContext, state: FetchState) -> FetchResult:
    volume = look_up_volume(venue, context)
    if volume is None:
        raise SourceError(
            f"PMLR lists no volume for {venue} (if it has one under another title, add that as "
            "pmlr-VOLUME)"
        )
    return fetch_volume(volume, context, state, venue=venue)


def find_volume(data: bytes, venue: str) -> int | None:
    """Return the volume of a venue such as "ICML 2027", and never that of a workshop held there."""
    text = data.decode(errors="replace")
    entries = _INDEX_ENTRY.findall(text)
    wanted = re.compile(rf"(Proceedings of (the )?)?{venue}( Proceedings)?\.?", re.IGNORECASE)
    for volume, description in entries:
        if volume.strip().isdecimal() and wanted.fullmatch(description.strip("\"' \r")):
            return int(volume)
    if not entries or not text.endswith("\n"):
        raise unexpected_reply(_INDEX_FILE, data, "list of volumes")
    return None


def read_bibliography(file: File) -> FetchResult:
    library = parse_library([file], keep_markup=True)
    papers = [_catalog_record(paper) for paper in library.papers if paper.kind != "proceedings"]
    if not papers:
        raise SourceError(f"{file.name} lists no papers")
    warnings = []
    if library.skipped:
        first = library.skipped[0]
        warnings.append(
            f"{len(library.skipped):,} of the entries in {file.name} could not be read "
            f"(line {first.line}: {first.reason.rstrip('.')})."
        )
    if library.cut_off:
        warnings.append(f"{file.name} ends in the middle of an entry.")
    return FetchResult(papers, warnings, complete=not library.cut_off)


def _catalog_record(paper: Paper) -> Paper:
    """Drop the owner's groups and dates. Give PMLR's entries an identifier and a venue."""
    pmlr = _PMLR_KEY.fullmatch(paper.citation_key)
    paper = replace(paper, groups=(), date_added="")
    if pmlr is None:
        return replace(paper, markup="")  # only PMLR's abstracts are as their authors typed them
    abstract = without_markdown(paper.abstract)
    return replace(
        paper,
        citation_key="",
        title=without_markdown(paper.title),
        abstract=abstract,
        markup=markup_of(abstract, paper.markup),
        identifiers=(*paper.identifiers, f"pmlr:{pmlr[1]}"),
        venue=f"ICML {paper.year}" if paper.container.endswith(_ICML) and paper.year else "",
    )
