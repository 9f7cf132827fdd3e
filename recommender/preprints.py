"""Telling a preprint from a published paper, in the ways that people and tools write them."""

import re

from recommender.identifiers import find_identifiers, identifier_of
from recommender.paper import Paper

_SERVER = (
    r"\w*rxiv|ssrn|social science research network|research square|open ?review(?!s| of)|"
    r"computing research repository|(?:iacr )?cryptol(?:ogy|\.) eprint arch\w*|pre-?prints?|"
    r"authorea|egusphere|ess open archive|optimization online|hal(?= *$| preprint| open)|"
    r"(?:\w+ )?(?:working|discussion) papers?"
)
# "CoRR" must stand alone or before an id, since "Corr. Sci." is a journal.
_CORR = r"corr\W*(?:$|(?:vol\W+)?(?:abs/|arxiv|\d{4}\.|cs[./]))"
_STARTS_WITH_SERVER = re.compile(
    r"\W*(?:(?:in|available (?:at|on)|e-?print|peerj|osf|cornell university|url)\W+)?"
    rf"(?:https?://(?:www\.)?)?(?:(?:{_SERVER})(?![a-z])|{_CORR}|abs/\d)",
    re.IGNORECASE,
)
_UNDER_REVIEW = re.compile(
    r"\W*(?:(?:manuscript )?submitted|under (?:review|submission)|in (?:review|submission)|"
    r"unpublished)\b",
    re.IGNORECASE,
)
# How a note starts to say that a paper is not published yet.
UNPUBLISHED = (
    r"(?:(?:manuscript|paper|currently) )?(?:submitted(?! in partial)|"
    r"(?:under|in) (?:peer[ -])?(?:review|submission|revision|consideration)|in ?preparation|"
    r"unpublished|prepublished|(?:\w+ )?(?:pre-?print|e-print|working paper)|\w+rxiv\b|ssrn|hal\b|"
    r"(?:available (?:at|on) )(?:ssrn|hal\b)|openreview(?!\.net))"
)
_SAYS_UNPUBLISHED = re.compile(rf"(?:^|[.,;(] ?)\W{{0,3}}{UNPUBLISHED}", re.IGNORECASE)
_STATED_VENUE = "Preprint"
# As in "arXiv:1301.3557, ICLR 2013" or "arXiv preprint, to appear in Nature".
_NAMES_VENUE = re.compile(
    r"(?i:\b(?:proceedings|proc|conference|workshop|symposium|accepted|published|appears?)\b)"
    r"|[,;(] ?(?!ar[xX]iv)[A-Za-z]{0,9}[A-Z]{2}[A-Za-z]{0,9}[ '’]?\d{2,4}\b"
)
_MENTIONS_SERVER = re.compile(rf"rxiv|\b(?:{_SERVER}|corr)\b|\babs/\d", re.IGNORECASE)
_SERVER_ADDRESS = re.compile(
    r"https?://(?:[\w-]+\.)*(?:\w*rxiv\.(?:org|com)|ssrn\.com|researchsquare\.com|preprints\.org|"
    r"eprint\.iacr\.org|osf\.io/preprints|authorea\.com|essopenarchive\.org|"
    r"optimization-online\.org|egusphere\.copernicus\.org|eccc\.weizmann\.ac\.il|"
    r"nber\.org/papers|hal\.science|archives-ouvertes\.fr|hal[\w-]*(?:\.[\w-]+)*\.fr)(?:/|$)",
    re.IGNORECASE,
)
# Cold Spring Harbor's journals share bioRxiv's prefix, but their DOIs go on with letters.
_SERVER_BY_DOI = {
    r"10\.48550/": "arXiv",
    r"10\.(?:1101|64898)/\d": "bioRxiv",
    r"10\.2139/ssrn": "SSRN",
    r"10\.21203/": "Research Square",
    r"10\.26434/": "ChemRxiv",
    r"10\.36227/": "TechRxiv",
    r"10\.(?:312(?:19|2[1-4]|3[0-6])|32942|35542)/": "OSF",
    r"10\.5194/[a-z]+-20\d\d-\d+(?:-v\d+)?$": "Copernicus",
    r"10\.22541/|10\.1002/essoar": "Authorea",
    r"10\.3386/": "NBER",
    r"10\.13140/": "ResearchGate",
    r"10\.33774/": "Cambridge Open Engage",
    r"10\.7287/|10\.2196/preprints|10\.1590/scielopreprints": "Preprint",
    r"10\.20944/": "Preprints.org",
}
_SERVER_DOI = re.compile("|".join(_SERVER_BY_DOI), re.IGNORECASE)
_ARXIV_NUMBER = re.compile(r"(?<![\d.])\d\d(?:0[1-9]|1[0-2])\.\d{4,5}(?!\d)|\b[a-z-]{2,10}/\d{7}\b")
_ARXIV_YEAR = re.compile(r"(?:[a-z-]+/)?(\d\d)")


def is_preprint(paper: Paper) -> bool:
    """Whether the record cites a preprint. A published paper that also gives its eprint is none."""
    if outlet := paper.container or paper.venue:
        is_server = _STARTS_WITH_SERVER.match(outlet) and not _NAMES_VENUE.search(outlet)
        return bool(is_server or _UNDER_REVIEW.match(outlet))
    if is_preprint_doi(paper.doi) or mentions_server(paper.publisher):
        return True
    if paper.publisher or paper.kind in {"book", "chapter", "proceedings"}:
        return False
    # With no journal, a style prints it as a preprint even if it has the publisher's DOI.
    has_id = any(identifier_of(scheme, paper.identifiers) for scheme in ("arxiv", "openreview"))
    return has_id or is_preprint_address(paper.url)


def stated_venue(outlet: str, *notes: str) -> str:
    """For readers: "Preprint" if an entry names no outlet and a note says so; else ""."""
    is_stated = not outlet and any(map(_SAYS_UNPUBLISHED.search, filter(None, notes)))
    return _STATED_VENUE if is_stated else ""


def is_published(paper: Paper) -> bool:
    """Whether the record names a journal, proceedings or book. A blog has only a `venue`."""
    has_outlet = paper.container or (paper.venue and paper.kind == "conference")
    return bool(has_outlet and paper.own_title) and not is_preprint(paper)


def mentions_server(text: str) -> bool:
    return bool(_MENTIONS_SERVER.search(text))


def is_preprint_doi(doi: str) -> bool:
    return bool(_SERVER_DOI.match(doi))


def is_preprint_address(url: str) -> bool:
    return bool(_SERVER_ADDRESS.match(url)) or is_preprint_doi(url.partition("doi.org/")[2])


def arxiv_id(preprint: Paper) -> str:
    """Also a bare number after the server's name, as in "arXiv preprint cs/0309136"."""
    if found := identifier_of("arxiv", preprint.identifiers + find_identifiers(preprint.publisher)):
        return found
    text = f"{preprint.container} {preprint.volume} {preprint.pages}".lower()
    number = _ARXIV_NUMBER.search(text) if "arxiv" in text or "corr" in text else None
    return number[0] if number else ""


def outside_id(preprint: Paper) -> str:
    """What outside services know it by, such as "arxiv:2105.01234". Empty if it has no such id."""
    if number := arxiv_id(preprint):
        return f"arxiv:{number}"
    return f"doi:{preprint.doi.lower()}" if preprint.doi else ""


def preprint_doi(preprint: Paper) -> str:
    """Its DOI, unless that may be the publisher's, as arXiv gives it beside its own id."""
    is_own = is_preprint_doi(preprint.doi) or (
        preprint.venue == _STATED_VENUE and not arxiv_id(preprint)
    )
    return preprint.doi if is_own else ""


def eprint_of(preprint: Paper) -> tuple[str, str]:
    """The preprint's id and its server's name. Both are empty if the record gives no id."""
    if number := arxiv_id(preprint):
        return number, "arXiv"
    for prefix, server in _SERVER_BY_DOI.items():
        if re.match(prefix, preprint.doi, re.IGNORECASE):
            is_medical = (
                "medrxiv" in f"{preprint.container} {preprint.publisher} {preprint.url}".lower()
            )
            return preprint.doi, "medRxiv" if is_medical else server
    return "", ""


def year_posted(preprint: Paper) -> int | None:
    """An arXiv id has the year of the first version, while Zotero gives that of the last."""
    if digits := _ARXIV_YEAR.match(arxiv_id(preprint)):
        return int(digits[1]) + (1900 if int(digits[1]) > 90 else 2000)
    return preprint.year
