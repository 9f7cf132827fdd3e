"""A file, a folder or a URL, read in whichever format its content shows."""

import contextlib
import hashlib
import os
import re
from dataclasses import replace
from datetime import date
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

from recommender.errors import BibscoutError, UnreadableFileError
from recommender.identifiers import find_issn
from recommender.reading.files import File, load_file
from recommender.reading.formats import find_reader
from recommender.reading.plain_text import read_abstracts
from seeds import anthology, conference, following
from seeds.conference import ABSTRACTS_SUFFIX, LIST_SUFFIX
from seeds.download import (
    DisallowedError,
    Downloader,
    SourceError,
    is_web_page,
    public_url,
    robots_check,
)
from seeds.europe_pmc import PubmedSource
from seeds.journal_feeds import is_feed, read_feed
from seeds.journals import source_by_page
from seeds.pmlr import read_bibliography
from seeds.protocol import (
    DISALLOWED,
    FetchContext,
    FetchResult,
    FetchState,
    FileLoader,
    Parts,
    Source,
    fetch_if_changed,
)

_PUBLIC_FILE_NAME = re.compile(
    r".*\.(?:bib|ris|json|csv|tsv|txt|nbib|xlsx)"
    r"|(?:(?:[a-z]{1,15}|[0-9]{1,4})[._-]){1,5}(?:xml|rss|atom|rdf)"  # words, so not a key
)
_ISSN_IN_PATH = re.compile(r"/(\d{4}-?\d{3}[\dXx])(?=/|$)")


class UrlSource(Source):
    pattern = r"https?://.*"
    syntax = "URL"
    description = "an RSS or Atom feed, a bibliography, a conference's list or abstracts on the web"
    is_named = False
    lifetime = following.LIFETIME  # of a feed's items; other records have no date

    def parts(self, name: str, context: FetchContext) -> Parts:
        return {"main": partial(_fetch_url, name, context)}

    def canonical_name(self, text: str) -> str:
        with contextlib.suppress(ValueError):
            url = urlsplit(text)
            if url.hostname and url.hostname.encode("idna") and url.port != 0:
                return text.strip()
        raise BibscoutError(f"“{text}” is not a valid URL", "check its spelling")

    def public_name(self, name: str) -> str:
        return _without_secrets(name)

    def cache_key(self, name: str) -> None:
        return None


def _without_secrets(url: str) -> str:
    """Private feeds and shared files have a key in their path. Keep only a plain file name."""
    scheme, _, host, *path = public_url(url).split("/")
    *folders, name = path or [""]
    shown = [*(["…"] if folders else []), name] if _PUBLIC_FILE_NAME.fullmatch(name) else ["…"]
    return "/".join([scheme, "", host, *(shown if any(path) else [])])


class WebPageError(SourceError):
    """The page is about a journal, or links to a feed: its `source`."""

    def __init__(self, shown: str, source: str) -> None:
        super().__init__(f"{shown} is a web page, not a feed or a bibliography")
        self.source = source


def _fetch_url(url: str, context: FetchContext, state: FetchState) -> FetchResult:
    visited: list[str] = []
    check = context.downloader.check_robots or visited.append
    downloader = replace(context.downloader, public_url=_without_secrets, check_robots=check)

    def read(location: str, load: FileLoader) -> FetchResult:
        load = cache(load)
        file = load(location)
        is_page = not state and is_web_page(file.data) and not is_feed(file)
        if is_page and (source := source_by_page(url, file.text)):
            raise WebPageError(_without_secrets(url), source)
        return _read_feed_or_file(state, context.now.date(), location, load)

    result = following.completed(fetch_if_changed(url, read, downloader, state), context)
    if following.is_feed_state(result.state) and _will_be_disallowed(visited, context.downloader):
        return replace(result, state=result.state | {DISALLOWED: True})
    return result


def _will_be_disallowed(urls: list[str], downloader: Downloader) -> bool:
    """A feed is of use only if it can be fetched unattended, so find that out at once."""
    check = robots_check(downloader)
    try:
        for url in urls:
            check(url)
    except SourceError as error:
        return isinstance(error, DisallowedError)
    return False


def source_in_place_of(url: str, state: FetchState) -> str:
    """Return a source with the same papers as a feed: a query, an ISSN or a journal's name."""
    if not following.is_feed_state(state):
        return ""
    if state.get("query") and "/journals/" not in url:
        with contextlib.suppress(BibscoutError):  # it may have PubMed's own tags
            return PubmedSource().canonical_name(f"pubmed:{state['query']}")
        return ""
    issn = state.get("issn") or find_issn(" ".join(_ISSN_IN_PATH.findall(urlsplit(url).path)))
    return f"issn:{issn}" if issn else str(state.get("title", ""))


class LocalSource(Source):
    pattern = r".*"
    syntax = "PATH"
    description = "such a file on this machine, or a folder of them"
    is_named = False
    is_local = True
    lifetime = following.LIFETIME  # of a feed's items; other records have no date

    def parts(self, name: str, context: FetchContext) -> Parts:
        return {"main": partial(self._fetch_if_changed, name, context)}

    def canonical_name(self, text: str) -> str | None:
        try:
            return str(Path(text).expanduser().resolve(strict=True)) if text else None
        except (OSError, RuntimeError):  # missing, too long, or an unknown ~user
            return None

    def public_name(self, name: str) -> str:
        return Path(name).name

    def label(self, name: str) -> str:
        return conference.venue_of(Path(name).name) if name.endswith(LIST_SUFFIX) else ""

    def cache_key(self, name: str) -> str:
        """Hash every file that the source is read from."""
        path = Path(name)
        abstracts = path.with_name(path.name.replace(LIST_SUFFIX, ABSTRACTS_SUFFIX))
        digest = hashlib.sha256()
        for file in _visible_files(path) if path.is_dir() else dict.fromkeys([path, abstracts]):
            with contextlib.suppress(UnreadableFileError):
                digest.update(os.fsencode(file.name) + b"\0" + load_file(file).data)
        return digest.hexdigest()

    def _fetch_if_changed(self, name: str, context: FetchContext, state: FetchState) -> FetchResult:
        """Parse nothing if this release has already read the same bytes."""
        digest = f"{version('bibscout')} {self.cache_key(name)}"
        if state.get("digest") == digest:
            return FetchResult([], state["warnings"], state=state, incremental=True)
        result = _fetch_path(Path(name), context, state)
        if result.incremental or not result.complete:  # a feed has look-ups due, whatever its bytes
            return result
        venues = {paper.venue for paper in result.papers}
        venue = venues.pop() if len(venues) == 1 else ""
        state = {"digest": digest, "warnings": result.warnings, "venue": venue}
        return replace(result, state=state)


def _fetch_path(path: Path, context: FetchContext, state: FetchState) -> FetchResult:
    if path.is_dir():
        return read_path(path)
    result = _read_feed_or_file(state, context.now.date(), str(path), _load)
    return following.completed(result, context)


def read_path(path: Path) -> FetchResult:
    if not path.is_dir():
        return read_file(str(path), _load)
    papers, warnings = [], []
    for file in _visible_files(path):
        if file.name.endswith(ABSTRACTS_SUFFIX):
            continue
        try:
            result = read_file(str(file), _load)
        except BibscoutError as error:
            result = FetchResult([], [f"{error.cause}; it was left out."])
        papers += result.papers
        warnings += result.warnings
    if not papers:
        raise SourceError(f"{path.name} holds no abstracts or bibliographies")
    return FetchResult(papers, warnings)


def _load(location: str) -> File:
    """Errors name the file without its folder, because visitors see them."""
    path = Path(location)
    try:
        return load_file(path)
    except UnreadableFileError as error:
        raise SourceError(error.cause.replace(str(path), path.name)) from None


def _visible_files(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]


def read_file(location: str, load: FileLoader) -> FetchResult:
    load = cache(load)
    file = load(location)
    if conference.is_paper_list(file):
        return conference.read_list(location, load)
    if anthology.is_collection(file):
        return anthology.read_collection(anthology.parse_collection(file))
    if is_feed(file):  # in a folder, where it is read as it stands and not followed
        feed = read_feed(file)
        return FetchResult(feed.papers, feed.warnings)
    if find_reader(file):
        return read_bibliography(file)
    if papers := read_abstracts(file.text):
        return FetchResult(papers)
    raise SourceError(f"{file.name} holds neither a bibliography nor paragraphs of abstracts")


def _read_feed_or_file(
    state: FetchState, today: date, location: str, load: FileLoader
) -> FetchResult:
    """Whatever comes in place of a feed is read as one, so it cannot replace the stored items."""
    load = cache(load)
    file = load(location)
    if following.is_feed_state(state) or is_feed(file):
        return following.new_items(file, state, today)
    return read_file(location, load)
