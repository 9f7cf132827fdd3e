"""What a SOURCE names, and fetching it."""

import contextlib
import hashlib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from recommender.errors import BibscoutError, UnreadableFileError, cause_of
from recommender.reading.findings import Findings
from recommender.reading.formats import detect_format
from recommender.reading.library import File, file_text, load_file
from seeds import conference_site
from seeds.abstract_pages import page_papers
from seeds.bibliography import bibliography_papers, pmlr_address
from seeds.download import Downloader, SourceError
from seeds.harvest import Harvest

DEFAULT_SOURCE = "icml-2026"
_PMLR_VOLUMES = {DEFAULT_SOURCE: 306}
_URL = re.compile(r"https?://", re.IGNORECASE)


@dataclass(frozen=True)
class Sites:
    """The base address of each outside service."""

    icml: str
    pmlr: str


def canonical_source(text: str) -> str:
    """A SOURCE as it is stored: a known name, a URL, or an absolute path that exists."""
    if text.lower() in _PMLR_VOLUMES:
        return text.lower()
    if _URL.match(text):
        if not _is_well_formed(text):
            raise BibscoutError(f"“{text}” is not a valid URL; check the value of --catalog.")
        return text
    path = Path(text).expanduser()
    if not text or not path.exists():
        raise BibscoutError(
            f"The source “{text}” is neither a file, a folder, a URL nor a known name "
            f"({', '.join(_PMLR_VOLUMES)}); check the value of --catalog."
        )
    return str(path.resolve())


def _is_well_formed(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(parts.hostname and parts.hostname.encode("idna")) and parts.port != 0
    except ValueError:
        return False


def is_local(source: str) -> bool:
    return not is_named(source) and not _URL.match(source)


def is_named(source: str) -> bool:
    return source in _PMLR_VOLUMES


def public_name(source: str) -> str:
    """For anyone's eyes: without the folder of a file, or the password and query of a URL."""
    if is_named(source):
        return source
    if is_local(source):
        return Path(source).name
    parts = urlsplit(source)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def local_fingerprint(source: str) -> str:
    """Changes whenever a file that this local source is read from does."""
    path = Path(source)
    abstracts = path.with_name(
        path.name.replace(conference_site.LIST_SUFFIX, conference_site.ABSTRACTS_SUFFIX)
    )
    digest = hashlib.sha256()
    for file in _files_in(path) if path.is_dir() else dict.fromkeys([path, abstracts]):
        with contextlib.suppress(UnreadableFileError):
            digest.update(os.fsencode(file.name) + b"\0" + load_file(file).data)
    return digest.hexdigest()


def fetch_source(
    source: str, sites: Sites, downloader: Downloader
) -> tuple[dict[str, Harvest], list[str]]:
    """The parts of a source that could be fetched, by name, and why the others could not.

    Each part is enough without the others.
    """
    locations = {"main": source}
    if is_named(source):
        locations = {
            "pmlr": pmlr_address(sites.pmlr, _PMLR_VOLUMES[source]),
            "site": f"{sites.icml}/static/virtual/data/{source}{conference_site.LIST_SUFFIX}",
        }
    harvests, causes = {}, []
    for part, location in locations.items():
        try:
            harvests[part] = _fetch(location, downloader)
        except SourceError as error:
            causes.append(str(error))
    return harvests, list(dict.fromkeys(causes))


def _fetch(location: str, downloader: Downloader) -> Harvest:
    """The papers at a path or URL, whose kind is told by its content. Raises `SourceError`."""
    try:
        if _URL.match(location):
            return _read(location, lambda url: File(_url_name(url), downloader.get(url)))
        if Path(location).is_dir():
            return _read_folder(Path(location))
        return _read(location, _load_path)
    except UnreadableFileError as error:
        raise SourceError(cause_of(error)) from None


def _url_name(url: str) -> str:
    return urlsplit(url).path.rpartition("/")[2] or url


def _load_path(path: str) -> File:
    return load_file(Path(path))


def _files_in(folder: Path) -> list[Path]:
    """At any depth, but for hidden ones."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]


def _read_folder(folder: Path) -> Harvest:
    papers, warnings = [], []
    for path in _files_in(folder):
        if path.name.endswith(conference_site.ABSTRACTS_SUFFIX):
            continue
        try:
            harvest = _read(str(path), _load_path)
        except BibscoutError as error:
            harvest = Harvest([], [f"{cause_of(error)}; it was left out."])
        papers += harvest.papers
        warnings += harvest.warnings
    if not papers:
        raise SourceError(f"{folder} holds no abstracts or bibliographies")
    return Harvest(papers, warnings)


def _read(location: str, load: Callable[[str], File]) -> Harvest:
    file = load(location)
    if file.name.endswith(conference_site.LIST_SUFFIX) or conference_site.is_paper_list(file.data):
        return _read_site(file, location, load)
    text = file_text(file, Findings(file.name))
    if detect_format(text, file.name):
        return bibliography_papers(file)
    if papers := page_papers(text):
        return Harvest(papers)
    raise SourceError(f"{file.name} holds neither a bibliography nor paragraphs of abstracts")


def _read_site(file: File, location: str, load: Callable[[str], File]) -> Harvest:
    rows = conference_site.read_rows(file.data, file.name)
    abstracts, problem = {}, ""
    if conference_site.needs_abstracts(rows):
        head, found, tail = location.rpartition(conference_site.LIST_SUFFIX)
        try:
            if not found:
                raise SourceError(f"{file.name} does not end in {conference_site.LIST_SUFFIX}")
            second = load(head + conference_site.ABSTRACTS_SUFFIX + tail)
            abstracts = conference_site.read_abstracts(second.data, second.name)
        except BibscoutError as error:
            problem = f"The abstracts are missing, as {cause_of(error)}."
    harvest = conference_site.site_papers(rows, abstracts, file.name)
    if not harvest.papers:
        raise SourceError(f"{file.name} lists no papers")
    if problem:
        return replace(harvest, warnings=[*harvest.warnings, problem], complete=False)
    return harvest
