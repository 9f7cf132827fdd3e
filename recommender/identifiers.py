"""Addresses and outside identifiers. They are checked, and never decoded as text."""

import re
from urllib.parse import unquote

from recommender.text.cleaning import tidy

_DOI = re.compile(r"10\.\d{4,9}/\S+")
_ARXIV = re.compile(
    r"(?:arxiv(?:\.org/(?:abs|pdf)/|[:. ] ?)|\babs/)"
    r"(?:(\d{4}\.\d{4,5})|([a-z-]{2,10})(?:\.[a-z-]{2,10})?(/\d{7}))(?!\d)",
    re.IGNORECASE,
)
_ARXIV_CATEGORY = re.compile(r"\[([a-z]+(?:-[a-z]+)?\.[A-Za-z-]{2,16}|[a-z]+-[a-z]+)\]")
_OWN_ARXIV_ID = re.compile(
    r"(?:^|[.,;(] ?)(?:(?:cite|e-?print|pre-?print|available|online|at|on|from|\\?url|\\href)"
    r"\W{1,3}){0,4}(?:https?://(?:www\.|doi\.org/10\.48550/)?)?\{?arxiv(?! admin)",
    re.IGNORECASE,
)
_OTHER_WORK = re.compile(r"\b(?:see|cf|also|extends|supersedes|overlap|compan)", re.IGNORECASE)
_ISSN = re.compile(r"(?<![\dX-])(\d{4})[-–]?(\d{3}[\dX])(?![\dX])", re.ASCII)
_OPENREVIEW = re.compile(r"openreview\.net/(?:forum|pdf)\?id=([\w-]+)")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)

# References in people's notes. Where a link and a bare id could both match, the link comes first.
_NEW_ARXIV_ID = r"(?:0[7-9]|[1-9]\d)(?:0[1-9]|1[0-2])\.\d{4,5}"
_OLD_ARXIV_ID = r"[a-z]{2,8}(?:-[a-z]{2,4})?(?:\.[a-z-]{2,10})?/\d\d(?:0[1-9]|1[0-2])\d{3}"
_REFERENCE = re.compile(
    rf"""
      (?: (?:arxiv|alphaxiv)\.org/[a-z-]+/(?:arxiv/papers/\d+/)? | (?:huggingface|hf)\.co/papers/
        | (?:10\.48550/)?arxiv(?:\ id)?[:.\ ]{{0,3}} | (?<![\w/])abs/ )
      (?P<arxiv>{_NEW_ARXIV_ID}|{_OLD_ARXIV_ID})(?!\d)
    | (?<![\w.])(?P<doi>10\.\d{{4,9}}/[^\s"“”|]{{1,200}}?)
      (?=[\s"“”|]|$|\]\(|[,;]\ ?(?:doi:|10\.\d{{4}}|http))
    | nature\.com/articles/(?P<nature>[a-z]+[\d-]+[a-z]?)
    | (?: pubmed\.ncbi\.nlm\.nih\.gov/ | ncbi\.nlm\.nih\.gov/(?:m/)?pubmed/
        | europepmc\.org/(?:article|abstract)/med/ | \b(?:pmid|pubmed(?:\ id)?)[:\ ]{{0,3}} )
      (?P<pmid>\d{{1,9}})(?!\d)
    | openreview\.net/(?:forum|pdf|attachment)\?(?:[^\s&]{{1,80}}&){{0,5}}id=(?P<openreview>[\w-]+)
    | (?:proceedings\.mlr\.press/|mlresearch/)(?P<volume>v\d+)/(?:main/assets/)?(?P<pmlr>[\w-]+)
    | semanticscholar\.org/author/(?:[^\s/]{{1,200}}/)?(?P<person>\d+)(?![\w.-]*/\d)
    | ^author:\ *(?P<author>[^\d\n:;/@]{{3,80}})$
    | (?<![\w./=$-])(?P<bare>{_NEW_ARXIV_ID}|{_OLD_ARXIV_ID})(?:v\d+)?(?![\w%]|\.\d)
    | ^(?P<number>[1-9]\d{{5,7}})[,;]?$
    """,
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
# What publishers' links have after the DOI.
_AFTER_DOI = re.compile(
    r"[?#].*|(?:/(?:full|abstract|pdf|epdf|meta|html|fulltext\.html)|\.pdf)(?=[?#]|$)",
    re.IGNORECASE,
)
_BIORXIV_DOI = re.compile(r"10\.(?:1101|64898)/[\d.]*\d(?=v\d|\.[a-z])")
_REFERENCE_TEXTS = {
    "arxiv": "arXiv:{}",
    "doi": "doi:{}",
    "pmid": "PMID:{}",
    "openreview": "https://openreview.net/forum?id={}",
    "pmlr": "https://proceedings.mlr.press/{}.html",
    "person": "https://www.semanticscholar.org/author/{}",
    "author": "author: {}",
}


def web_address(text: str) -> str:
    """The text if it is an http(s) address, which is all that is safe to link to; else ""."""
    text = tidy(text).replace(" ", "%20")
    return text if _WEB_ADDRESS.fullmatch(text) else ""


def find_doi(text: str) -> str:
    match = _DOI.search(tidy(text))
    return match[0] if match else ""


def find_issn(text: str) -> str:
    """The first ISSN with a correct check digit, as "1234-567X"; else ""."""
    for first, second in _ISSN.findall(text.upper()):
        digits = [10 if digit == "X" else int(digit) for digit in first + second]
        if sum(digit * (8 - i) for i, digit in enumerate(digits)) % 11 == 0:
            return f"{first}-{second}"
    return ""


def find_arxiv_category(*texts: str) -> str:
    """The category in a reference such as "arXiv:2105.01234 [cs.LG]"; else ""."""
    matches = (_ARXIV_CATEGORY.search(text) for text in texts if arxiv_note(text))
    return next((match[1] for match in matches if match), "")


def find_identifiers(*texts: str) -> tuple[str, ...]:
    """The first arXiv id (without its version) and OpenReview id that the texts mention."""
    joined = "\n".join(texts)
    found = []
    if match := _ARXIV.search(joined):
        # An old id's subject class is optional: math.GT/0309136 is math/0309136.
        found.append("arxiv:" + "".join(match.groups("")).lower())
    if match := _OPENREVIEW.search(joined):
        found.append(f"openreview:{match[1]}")
    return tuple(found)


def arxiv_note(note: str) -> str:
    """A note from where it gives the work's own arXiv id, as in "cite arxiv:…"; else "".

    One that says "see" or "extends" may mention another paper's.
    """
    own = _OWN_ARXIV_ID.search(note)
    return note[own.start() :] if own and not _OTHER_WORK.search(note, 0, own.start()) else ""


def identifier_of(scheme: str, identifiers: tuple[str, ...]) -> str:
    pairs = (identifier.partition(":") for identifier in identifiers)
    return next((value for name, _, value in pairs if name == scheme), "")


def find_references(text: str) -> list[str]:
    """The links and ids in a text, each once, as "scheme:value".

    A "person" is an id of Semantic Scholar's, and an "author" is a line such as "author: Ida Vel".
    """
    found: list[str] = []
    for match in _REFERENCE.finditer(unquote(text)):
        name = str(match.lastgroup)
        value = match[name]
        if name in {"arxiv", "bare"}:
            found += find_identifiers(f"arXiv:{value}")
        elif name == "doi":
            found.append(f"doi:{_without_surroundings(value).lower()}")
        elif name == "nature":
            found.append(f"doi:10.1038/{value.lower()}")
        elif name == "pmlr":
            found.append(f"pmlr:{match['volume']}/{value}".lower())
        else:
            found.append(f"{'pmid' if name == 'number' else name}:{tidy(value)}")
    return list(dict.fromkeys(found))


def reference_text(identifier: str) -> str:
    """An id as people write it. `find_references` reads it back."""
    scheme, _, value = identifier.partition(":")
    return _REFERENCE_TEXTS[scheme].format(value)


def _without_surroundings(doi: str) -> str:
    """A DOI without the punctuation of its sentence, or the rest of its link."""
    if preprint := _BIORXIV_DOI.match(doi):
        return preprint[0]
    while doi[-1] in ".,;:!?'’*`" or any(
        doi[-1] == closing and doi.count(closing) > doi.count(opening)
        for opening, closing in ("()", "[]", "<>", "{}")
    ):
        doi = doi[:-1]
    return _AFTER_DOI.sub("", doi).removesuffix("/")
