"""What a SOURCE can be: a known name, a URL or a path."""

import contextlib
import re
from pathlib import Path
from urllib.parse import urlsplit

from recommender.errors import BibscoutError
from seeds.conference_site import CONFERENCES
from seeds.download import public_url

DEFAULT_SOURCE = "icml-2026"
KNOWN_NAMES = "icml-2026, neurips-2025, iclr-2026, pmlr-267 or arxiv:cs.LG+stat.ML"

_FIRST_YEAR = 2019
_YEARS_OFFERED = 3
_ARXIV_OFFERED = ("cs.LG+stat.ML", "cs.AI", "cs.CL", "cs.CV")

_URL = re.compile(r"https?://", re.IGNORECASE)
_CONFERENCE = re.compile(rf"(?:{'|'.join(CONFERENCES)})-(20[0-9]{{2}})")
_PMLR = re.compile(r"pmlr-[1-9][0-9]{0,3}")
_CATEGORY = r"[a-z][a-z-]{1,15}(?:\.[a-z][a-z-]{1,15})?"
_ARXIV = re.compile(rf"arxiv:({_CATEGORY}(?:\+{_CATEGORY}){{0,19}})")


def known_name(text: str) -> str | None:
    """The one spelling of a known name, or None if the text is not one."""
    text = text.strip().lower()
    if match := _ARXIV.fullmatch(text):
        return "arxiv:" + "+".join(sorted(set(map(_as_arxiv_spells_it, match[1].split("+")))))
    conference = _CONFERENCE.fullmatch(text)
    if _PMLR.fullmatch(text) or (conference and int(conference[1]) >= _FIRST_YEAR):
        return text
    return None


def _as_arxiv_spells_it(category: str) -> str:
    archive, dot, subject = category.partition(".")
    return archive + dot + (subject.upper() if len(subject) == 2 else subject)


def offered_names(this_year: int) -> list[str]:
    """A choice for someone who does not know the names."""
    years = range(this_year, this_year - _YEARS_OFFERED, -1)
    return [
        *(f"{conference}-{year}" for conference in CONFERENCES for year in years),
        *(f"arxiv:{categories}" for categories in _ARXIV_OFFERED),
    ]


def canonical_source(text: str) -> str:
    """A SOURCE as it is stored: a known name, a URL, or an absolute path that exists."""
    if name := known_name(text):
        return name
    if is_url(text):
        if not _is_well_formed(text):
            raise BibscoutError(f"“{text}” is not a valid URL; check its spelling.")
        return text
    with contextlib.suppress(OSError, RuntimeError):  # missing, too long, or an unknown ~user
        if text:
            return str(Path(text).expanduser().resolve(strict=True))
    raise BibscoutError(
        f"The source “{text}” is neither a file, a folder, a URL nor a known name; check the "
        f"path, or use a name like {KNOWN_NAMES} (years start at {_FIRST_YEAR})."
    )


def _is_well_formed(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(parts.hostname and parts.hostname.encode("idna")) and parts.port != 0
    except ValueError:
        return False


def is_named(source: str) -> bool:
    return known_name(source) is not None


def is_arxiv(source: str) -> bool:
    return source.startswith("arxiv:")


def is_url(source: str) -> bool:
    return bool(_URL.match(source))


def is_local(source: str) -> bool:
    return not is_named(source) and not is_url(source)


def public_name(source: str) -> str:
    """For anyone's eyes: without the folder of a file, or the password and query of a URL."""
    if is_url(source):
        return public_url(source)
    return source if is_named(source) else Path(source).name
