"""Reading a source's files, from a disk or from the web."""

import contextlib
import hashlib
import os
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from recommender.errors import BibscoutError, UnreadableFileError, cause_of
from recommender.reading.findings import Findings
from recommender.reading.formats import detect_format
from recommender.reading.library import File, file_text, load_file
from seeds import conference_site
from seeds.abstract_pages import page_papers
from seeds.bibliography import bibliography_papers
from seeds.download import Downloader, Reply, SourceError, public_url, unexpected_reply
from seeds.harvest import Harvest, Memory

Load = Callable[[str], File]
Reader = Callable[[str, Load], Harvest]


def read_remote(url: str, read: Reader, downloader: Downloader, memory: Memory) -> Harvest:
    """No news if none of the files that were read last time has changed."""
    known = memory["validators"] if url in memory.get("validators", {}) else {}
    fresh: dict[str, Reply] = {}
    for address, validators in known.items():
        if (reply := downloader.get(address, validators)).changed:
            fresh[address] = reply
    if known and not fresh:
        return Harvest([], memory["warnings"], memory=memory, is_news=True)
    used = {}

    def load(address: str) -> File:
        reply, shown = fresh.get(address) or downloader.get(address), public_url(address)
        used[address] = reply.validators
        return File(shown.rpartition("/")[2] or shown, reply.data)

    harvest = read(url, load)
    if not harvest.complete:
        return harvest
    return replace(harvest, memory={"validators": used, "warnings": harvest.warnings})


def read_local(path: Path) -> Harvest:
    return _read_folder(path) if path.is_dir() else read_any(str(path), _load_path)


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


def _load_path(location: str) -> File:
    path = Path(location)
    try:
        return load_file(path)
    except UnreadableFileError as error:
        raise UnreadableFileError(str(error).replace(str(path), path.name)) from None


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
            harvest = read_any(str(path), _load_path)
        except BibscoutError as error:
            harvest = Harvest([], [f"{cause_of(error)}; it was left out."])
        papers += harvest.papers
        warnings += harvest.warnings
    if not papers:
        raise SourceError(f"{folder.name} holds no abstracts or bibliographies")
    return Harvest(papers, warnings)


def read_volume(location: str, load: Load) -> Harvest:
    """A PMLR volume, so that a page of excuses is not taken for abstracts."""
    file = load(location)
    if b"@inproceedings" not in file.data.lower():
        raise unexpected_reply(file.name, file.data, "BibTeX")
    return bibliography_papers(file)


def read_any(location: str, load: Load) -> Harvest:
    """The kind of file is told by its content."""
    file = load(location)
    if file.name.endswith(conference_site.LIST_SUFFIX) or conference_site.is_paper_list(file.data):
        return _read_site(file, location, load)
    text = file_text(file, Findings(file.name))
    if detect_format(text, file.name):
        return bibliography_papers(file)
    if papers := page_papers(text):
        return Harvest(papers)
    raise SourceError(f"{file.name} holds neither a bibliography nor paragraphs of abstracts")


def _read_site(file: File, location: str, load: Load) -> Harvest:
    rows = conference_site.read_rows(file.data, file.name)
    abstracts, problem, pause = {}, "", timedelta()
    if conference_site.needs_abstracts(rows):
        head, found, tail = location.rpartition(conference_site.LIST_SUFFIX)
        try:
            if not found:
                raise SourceError(f"{file.name} does not end in {conference_site.LIST_SUFFIX}")
            second = load(head + conference_site.ABSTRACTS_SUFFIX + tail)
            abstracts = conference_site.read_abstracts(second.data, second.name)
        except BibscoutError as error:
            problem = f"The abstracts are missing, as {cause_of(error)}."
            pause = error.retry_after if isinstance(error, SourceError) else pause
    harvest = conference_site.site_papers(rows, abstracts, file.name)
    if not harvest.papers:
        raise SourceError(f"{file.name} lists no papers")
    if problem:
        warnings = [*harvest.warnings, problem]
        return replace(harvest, warnings=warnings, complete=False, retry_after=pause)
    return harvest
