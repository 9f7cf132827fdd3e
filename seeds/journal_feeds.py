"""Any RSS or Atom feed, with what journals' publishers put in theirs.

Publishers hide authors, DOIs and citations in titles and descriptions. The tables here find the
usual forms. They need not be perfect, since an item's registered record later replaces its text.
"""

import hashlib
import logging
import re
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any
from urllib.parse import unquote

from recommender.identifiers import find_doi, find_issn, web_address
from recommender.identity import words
from recommender.paper import Author, Paper
from recommender.reading.files import File
from recommender.text.cleaning import clean_text, tidy
from recommender.text.names import parse_names, split_joined_names
from seeds import arxiv
from seeds.biorxiv import SERVERS
from seeds.replies import (
    abstract_of,
    day_of,
    doi_key,
    is_news,
    is_notice,
    is_withdrawn,
    page_range,
    parse_day,
    parse_feed,
    plain_text,
    text_of,
)

_log = logging.getLogger(__name__)

_FEED_START = re.compile(
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(?><(?:\?.*?\?|!--.*?--|!DOCTYPE[^>]*)>\s*)*+"
    rb"<(?:rss[\s>]|feed[\s>]|rdf:RDF[^>]*purl\.org/rss/1\.0/[\"'])",
    re.DOTALL,
)
_HEAD_BYTES = 10_000
_MAX_TITLE = 2_000
_MAX_DESCRIPTION = 100_000
_MAX_ABSTRACT = 5_000  # a blog's feed holds whole posts
_MAX_CITATION = 300

# A feed's title: the words around the journal's name.
_CONTENTS = r"(?:articles?|issues?|papers|results|content|research|publications|toc)"
_HEADING = rf"""(?:
    (?:(?:the|most|all)\s)?(?:(?:latest|recent|new|newest|current)(?:\sand\s|\s))+
        (?:published\s|accepted\s)?{_CONTENTS}
  | table\sof\scontents | (?:e-?)?toc(?:\salerts?)? | advance\s(?:access|articles)
  | ahead\sof\sprint | online\s?first | early\s(?:view|access) | first\s?view(?:\sarticles)?
  | just\saccepted | articles\sin\spress | (?:rss|atom)(?:\sfeed)? | subject\scollection
)"""
_HEADING_BEFORE = re.compile(
    rf"^(?:(?!current\sissues){_HEADING}(?:$|\s(?:from|in|for|of)\s|\s?[:|–—-]\s)"
    r"|(?:ScienceDirect\sPublication|Wiley|tandf|RSC|Project\sMUSE®?)\s?[:-]\s)",
    re.IGNORECASE | re.VERBOSE,
)
_HEADING_AFTER = re.compile(
    rf"(?:\s?[:|,–—-])?\s\(?{_HEADING}\)?(?:\s\([^()]*\))?$|(?:\s?[:|,–—-])\sVol(?:ume|\.)?\s\d.*",
    re.IGNORECASE | re.VERBOSE,
)
_PUBLISHER_AND_JOURNAL = re.compile(r"[^:]+: (.+): Table of Contents")
_JOURNAL_WORD = re.compile(
    r"\b(?:letters|reviews?|bulletin|quarterly|archives|revista|revue|zeitschrift)\b", re.IGNORECASE
)
_ONLY_JOURNALS_SAY = re.compile(
    r"\b(?:journal|transactions|annals|proceedings|acta|current issue|table of contents"
    r"|advance access|ahead of print|online first|new toc)\b",
    re.IGNORECASE,
)
_NO_JOURNAL = re.compile(
    r"blog|\bnews|\bposts\b|podcast|journal club|(?:working|discussion) papers?|preprint|rxiv"
    r"|wordpress|substack|\bghost\b|\bmedium\b|jekyll|\bhugo\b",
    re.IGNORECASE,
)
_PUBMED_HEADING = ": Latest results from PubMed"

# An item's title. Each pattern that matches takes something off it.
_VOLUME = r"Vol(?:ume|\.)? ?(?P<volume>\d+)"
_ISSUE_AND_PAGES = (
    r"(?:, (?:No\.|Issue) ?\d+)?(?:,? \(?(?P<date>(?:\w+ )?20\d\d)\)?)?"
    r"(?:, (?:Pages?|pp?\.|Article) ?(?P<pages>[\w–-]+))?"
)
_TITLE_FORMS = [
    re.compile(pattern)
    for pattern in (
        r"\[(?P<label>[A-Z][A-Za-z ]{3,30})\] (?P<title>.+)",
        r"(?P<title>.+) \[(?P<label>[A-Z][A-Za-z &,/-]{3,60})\]",
        rf"(?P<journal>[^:]+?),? {_VOLUME}{_ISSUE_AND_PAGES}: (?P<title>.+)",
        r"(?P<journal>[^:]+?),? (?P<volume>\d+) ?\(\d+\)[:,] ?(?P<pages>[\d–-]+): (?P<title>.+)",
        rf"(?P<title>.+) [(\[](?:(?P<journal>[^()]+?),? )?{_VOLUME}[^()]*[)\]]",
        rf"(?P<title>.+) [|–—-] (?P<journal>[^|]+?),? {_VOLUME}.*",
        r"(?P<title>.+?)\.? \(arXiv:[^()]*\)",
        r"(?P<title>.+?)(?: --?| [|–—/]|[,.]) [Bb]y:? (?P<authors>.+)",
        r"(?P<title>.+) \([Bb]y (?P<authors>[^()]+)\)",
        r"(?P<title>.+) (?:--|[|/]) (?P<authors>.+(?:[,;&]| and) .+)",
    )
]

# An item's description, paragraph by paragraph.
_ATTRIBUTES = r"(?:\s[\w:-]+=[^<>]*)?\s?/?"
_HIDDEN_ELEMENT = re.compile(r"<(script|style)\b.*?(?:</\1>|$)", re.IGNORECASE | re.DOTALL)
_INLINE_TAG = re.compile(rf"</?(?:cite|abbr|time|mark|q|ins|center|label){_ATTRIBUTES}>", re.I)
_NAMES_BY_LINE = re.compile(r"Authors?:((?:[ \t]*\n\s*[^\s<>:][^\n<>:,;]{2,50}(?=\n|<)){2,})")
_LABELS = {
    "authors": r"Authors?|Author\(s\)|AUTHORS?|Creators?|Written by|By",
    "journal": r"Journal|Source|Published in|Publication|Citation",
    "doi": r"DOI|doi",
    "date": r"Publication [Dd]ate|Published(?: [Oo]n(?:line)?)?|Date",
    "other": r"Title|Key ?[Ww]ords|Volume|Issue|Pages?|PMID|PMCID|ISSN|URL|Publisher|Affiliations?",
}
_LABEL = "|".join(_LABELS.values())
_LABELLED = re.compile(
    "(?:{}) ?:".format("|".join(f"(?P<{name}>{label})" for name, label in _LABELS.items()))
)
_BREAK = re.compile(
    r"(?i:</?(?:p|div|br|hr|h[1-6]|[uo]l|li|blockquote|pre|section|article|header|footer|img|iframe"
    rf"|figure|figcaption|picture|source|video|table|thead|tbody|t[rdh]){_ATTRIBUTES}>)"
    rf"|(?:\n|(?=<(?:b|strong)>))(?=\s{{0,40}}(?:<\w+>)?(?:{_LABEL}|Abstract)(?:</\w+>)? ?:)"
)
_NEXT_LABEL = re.compile(
    r"(?:(?<=\w\w)[.;]| \|)? (?=(?:Authors?|Author\(s\)|DOI|Source|Journal|Keywords|Abstract): )"
)
_CITATION = re.compile(
    r"\b(?:Published online|Publication date|doi|PMID):|^(?:https?://)?(?:dx\.)?doi\.org/"
    r"|\d, (?:https?://)?(?:dx\.)?doi\.org/|\bAhead[ -]of[ -]Print\b|\bEarlyView\b"
    r"|\b(?:Advance|Accepted) (?:Article|Manuscript)\b|\bVol(?:ume|\.) \d+, (?:Issue|Number|No\.) "
    r"|\] Published \w{3} |^[^:]{3,80} \d+ ?(?:\(\d+\))?: ?e?[\d–-]+\.?$",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"(?:\W*(?:abstract|summary|null|none|n/?a|undefined|html|xml|pdf|full[ -]text|open access"
    r"|graphical abstract|(?:abstract )?(?:not |un)available))*\W*"
    r"|\W*(?:no abstract|continue reading|read more|to cite this article|the content of this rss"
    r"|this article (?:is licensed|has no abstract|does not have an abstract)|copyright ©|©).*"
    r"|.* appeared first on .*",
    re.IGNORECASE,
)
# Nature's journals open with this, and not all of their feeds make it a paragraph.
_OPENING_CITATION = re.compile(r"[^.]{0,100}Published online: [^;]{1,30}; doi:(10\.\S+) ?")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_CITED_YEAR = re.compile(r"(?<=[ (])20\d\d(?=[ ,.;)]|$)")  # not a part of a DOI, or of pages
_BETWEEN_NAMES = re.compile(r"[,;] (?:and |& )?| and | & ")
_PARTICLES = frozenset("van von der den de del della di da dos du la le el al bin ter et".split())

_PREPRINT_VERSION = re.compile(r"(?<=\d)v\d+(?:\.[a-z.-]+)?$")
_AFTER_DOI = re.compile(
    r"""(?:/(?:full|abstract|pdf|meta|html))?(?:[?&#"'].*|</?[a-z]+[ />].*)?$"""
)
_PREPRINT_LINK = re.compile(rf"https?://(?:[\w.]+\.)?({'|'.join(SERVERS)})\.org/")


@dataclass
class Feed:
    title: str
    query: str = ""  # if it is PubMed's feed of a search
    papers: list[Paper] = field(default_factory=list)
    withdrawn: list[Paper] = field(default_factory=list)
    mentioned: dict[str, str] = field(default_factory=dict)  # a DOI in the text, by item's key
    warnings: list[str] = field(default_factory=list)


def is_feed(file: File) -> bool:
    return bool(_FEED_START.match(file.data[:_HEAD_BYTES].replace(b"\0", b"")))


def read_feed(file: File) -> Feed:
    """Leave out notices and covers, and also news unless the feed has nothing else."""
    channel, items = parse_feed(file.data, file.name, "RSS", "Atom")
    query, is_pubmed, _ = text_of(channel, "subtitle").partition(_PUBMED_HEADING)
    feed = Feed(_feed_title(channel), query if is_pubmed else "")
    research: dict[str, Paper] = {}
    news: dict[str, Paper] = {}
    unreadable = 0
    for item in items:
        try:
            paper, labels = _read_item(item, channel)
        except Exception:  # feedparser gives an unknown element any type
            _log.debug("An item could not be read.", exc_info=True)
            paper, labels = Paper(title=""), []
        if not paper.title:
            unreadable += 1
        elif is_withdrawn(paper, labels):
            feed.withdrawn.append(paper)
        elif not is_notice(paper.title, labels):
            key = paper.identifiers[0]
            (news if is_news(paper.doi, labels) else research)[key] = paper
            feed.mentioned[key] = _doi_in(" ".join(_texts(item)))
    feed.papers = list((research or news).values())
    if left_out := len(items) - unreadable - len(feed.papers):
        _log.info("%s: left out %s news items, notices and repeats.", file.name, f"{left_out:,}")
    if unreadable:
        feed.warnings = [f"{unreadable:,} items of {file.name} have no title and were left out."]
    if len(journals := {one.container for one in feed.papers} - {""}) == 1 and not feed.query:
        feed.title = journals.pop()
    return feed


# The feed's own fields


def _feed_title(channel: Any) -> str:
    """The name without a heading such as "Current Issue". Empty if it is only a heading."""
    title = clean_text(text_of(channel, "prism_publicationname") or text_of(channel, "title"))
    if with_publisher := _PUBLISHER_AND_JOURNAL.fullmatch(title := title[:_MAX_CITATION]):
        return with_publisher[1]
    title = _HEADING_AFTER.sub("", _HEADING_BEFORE.sub("", title))
    description = clean_text(text_of(channel, "subtitle"))
    initials = "".join(word[0] for word in description.split() if word[0].isupper())
    return description if title == initials and len(title) > 2 else title


def _is_journal(channel: Any, item: Any, authors: tuple[Author, ...]) -> bool:
    """Whether an item without a DOI is an article, and not a blog's post or a working paper."""
    if any(text_of(item, name) for name in ("prism_publicationname", "prism_volume", "volume")):
        return True
    if _NO_JOURNAL.search(
        " ".join(text_of(channel, name) for name in ("title", "link", "generator"))
    ):
        return False
    name = _feed_title(channel)
    title = clean_text(text_of(channel, "title"))
    if _ONLY_JOURNALS_SAY.search(f"{title} {name}") or text_of(channel, "prism_issn"):
        return True
    return len(authors) > 1 or bool(authors and (name != title or _JOURNAL_WORD.search(name)))


# An item


def _read_item(item: Any, channel: Any) -> tuple[Paper, list[str]]:
    """Return the paper, and the labels that say what kind of item it is."""
    is_arxiv = text_of(item, "id").startswith(("oai:arXiv.org:", "http://arxiv.org/abs/"))
    if is_arxiv and (preprint := arxiv.read_item(item, date.min)):
        return replace(preprint, date_added=""), []
    in_title = _read_title(plain_text(text_of(item, "title"))[:_MAX_TITLE])
    title, url, authors = in_title["title"], _link(item), _authors(item)
    abstract, in_text = _read_description(item, title, _feed_title(channel))
    found = in_text | in_title
    authors = authors or parse_names(found.get("authors", ""), reading_order=True)

    doi = _doi(item) or found.get("doi", "")
    if server := _PREPRINT_LINK.match(url):
        doi = _PREPRINT_VERSION.sub("", doi)
    is_cited = bool(doi or found.keys() & {"journal", "volume", "date"})
    is_article = not server and (is_cited or _is_journal(channel, item, authors))
    journal = _journal(item, title) or found.get("journal") or _feed_title(channel)
    year, day = _date(item, found.get("date", ""))
    pages = [_first_text(item, f"prism_{end}ingpage", f"{end}page") for end in ("start", "end")]
    paper = Paper(
        title=title,
        authors=authors,
        abstract=abstract,
        year=year,
        published=day,
        kind="article" if is_article else "other",
        url=url or (f"https://doi.org/{doi}" if doi else ""),
        pdf_url=_pdf_link(item),
        doi=doi,
        identifiers=(doi_key(doi) if doi else _item_key(item, channel),),
        container=journal if is_article else "",
        issn=find_issn(f"{text_of(item, 'prism_issn')} {text_of(channel, 'prism_issn')}"),
        volume=_first_text(item, "prism_volume", "volume") or found.get("volume", ""),
        issue=_first_text(item, "prism_number", "issue"),
        pages=page_range("-".join(filter(None, pages)) or found.get("pages", "")),
        venue=SERVERS[server[1]] if server else "" if is_article else journal,
    )
    return paper, [text_of(item, "prism_section"), text_of(item, "dc_type"), found.get("label", "")]


def _first_text(item: Any, *names: str) -> str:
    texts = (text_of(item, name) for name in names)
    return next((text for text in texts if not _FILLER.fullmatch(text[:_MAX_CITATION])), "")


def _read_title(title: str) -> dict[str, str]:
    """Return the title proper, and what else stood in it, by the names in `_TITLE_FORMS`."""
    found = {"title": title}
    for form in _TITLE_FORMS:
        match = form.fullmatch(found["title"])
        if match and ("authors" not in form.groupindex or _count_names(match["authors"])):
            found |= {name: text for name, text in match.groupdict().items() if text}
    return found


def _count_names(text: str) -> int:
    """Return how many people the text names, or 0 if it holds anything else."""
    names = [
        name.split() for name in _BETWEEN_NAMES.split(text.removesuffix(" et al.").strip(",; "))
    ]
    are_capitalised = all(
        word[0].isupper() or word.partition("-")[0] in _PARTICLES for name in names for word in name
    )
    have_given_names = all(1 < len(name) <= 5 for name in names) or "." in text[:-1]
    return (
        len(names) if are_capitalised and have_given_names and not re.search(r"[\d:]", text) else 0
    )


def _date(item: Any, stated: str) -> tuple[int | None, str]:
    """Return the year, and the day if there is one."""
    day = parse_day(text_of(item, "prism_publicationdate")) or day_of(item)
    day = day or day_of(item, "updated")
    if day and not text_of(item, "published").isdecimal():
        return day.year, day.isoformat()
    year = _YEAR.search(f"{stated} {text_of(item, 'published')}")
    return int(year[0]) if year else None, ""


def _link(item: Any) -> str:
    return web_address(text_of(item, "prism_url")) or web_address(text_of(item, "link"))


def _pdf_link(item: Any) -> str:
    links = (link for link in item.get("links", []) if link.get("type") == "application/pdf")
    return next((web_address(text_of(link, "href")) for link in links), "")


def _doi(item: Any) -> str:
    """The item's own DOI, from any field that is not running text."""
    if doi := find_doi(
        _first_text(item, "prism_doi", "doi") + " " + text_of(item, "dc_identifier")
    ):
        return doi
    others = (text_of(item, name) for name in ("id", "prism_url", "link", "dc_source"))
    return _doi_in(unquote(" ".join(others)))


def _doi_in(text: str) -> str:
    doi = _AFTER_DOI.sub("", find_doi(text)).rstrip(".,;]")
    return doi.removesuffix(")") if doi.count(")") > doi.count("(") else doi


def _item_key(item: Any, channel: Any) -> str:
    """Two feeds can both have an item "1". Hashed, because a private feed's ids can be secret."""
    name = text_of(item, "id") or f"{text_of(item, 'link')} {text_of(item, 'title')}"
    scope = "" if web_address(name) else text_of(channel, "link") or text_of(channel, "title")
    return f"feed:{hashlib.sha256(f'{scope} {name}'.encode()).hexdigest()[:24]}"


def _journal(item: Any, title: str) -> str:
    """The journal that the item names. Some put a citation there, or the article's own title."""
    source = text_of(item, "dc_source")
    names = text_of(item, "prism_publicationname"), "" if re.search(r"\d", source) else source
    return next(
        (name for name in map(clean_text, names) if words(name) not in ([], words(title))), ""
    )


def _authors(item: Any) -> tuple[Author, ...]:
    names = [text_of(author, "name") for author in item.get("authors", [])]
    if len(names := names or [_first_text(item, "item_authors")]) == 1:
        names = split_joined_names(names[0])
    return parse_names(*names, reading_order=True)


# An item's description


def _texts(item: Any) -> list[str]:
    texts = [item.get("summary"), *(part.get("value") for part in item.get("content", []))]
    return [text[:_MAX_DESCRIPTION] for text in dict.fromkeys(texts) if isinstance(text, str)]


def _paragraphs(markup: str) -> list[str]:
    paragraphs: list[str] = []
    markup = _INLINE_TAG.sub("", _HIDDEN_ELEMENT.sub("", markup))
    markup = _NAMES_BY_LINE.sub(lambda names: "Authors:" + names[1].replace("\n", ";"), markup)
    for text in filter(None, map(plain_text, _BREAK.split(markup))):
        paragraphs += _NEXT_LABEL.split(text) if _LABELLED.match(text) else [text]
    return paragraphs


def _read_description(item: Any, title: str, journal: str) -> tuple[str, dict[str, str]]:
    """Return the longest abstract in the item's texts, and what else they state, by label."""
    repeats = [words(text) for text in (title, journal, plain_text(text_of(item, "title")))]
    abstracts, found = [""], {}
    for text in _texts(item):
        kept: list[str] = []
        paragraphs = _paragraphs(text)
        for position, paragraph in enumerate(paragraphs):
            if citation := _OPENING_CITATION.match(paragraph):
                found["doi"], paragraph = _doi_in(citation[1]), paragraph[citation.end() :]
            if words(paragraph) in repeats:
                continue
            is_followed = position + 1 < len(paragraphs)
            stated = _stated_in(paragraph, is_opening=not kept, is_followed=is_followed)
            if stated is None:
                kept.append(paragraph)
            else:
                found = {name: value for name, value in stated.items() if value} | found
        abstracts.append(abstract_of(kept))
    abstract = max(abstracts, key=len)
    if len(abstract) > _MAX_ABSTRACT:
        abstract = abstract[:_MAX_ABSTRACT].rpartition(" ")[0] + " …"
    return tidy(abstract), found


def _stated_in(paragraph: str, *, is_opening: bool, is_followed: bool) -> dict[str, str] | None:
    """Return what a paragraph says about the article, or None if it is part of the abstract."""
    is_short = len(paragraph) <= _MAX_CITATION
    if label := _LABELLED.match(paragraph):
        name, value = str(label.lastgroup), paragraph[label.end() :].strip()
        if name == "authors":
            return {name: value}
        if is_short:
            journal = re.split(r",? (?:Vol\b|Volume|\d)", value)[0] if name == "journal" else ""
            is_name = journal[:1].isupper() and is_opening
            dated = {"date": value} if name == "date" else {}
            return {"doi": _doi_in(value), "journal": journal if is_name else ""} | dated
    if is_short and _FILLER.fullmatch(paragraph):
        return {}
    if is_short and _CITATION.search(paragraph):
        is_own = is_opening or paragraph.count(" ") < 12
        years = _CITED_YEAR.findall(paragraph)
        return {"doi": _doi_in(paragraph), "date": "".join(years[-1:])} if is_own else {}
    if is_opening and paragraph.startswith("by "):
        return {"authors": paragraph[3:]}
    names = _count_names(paragraph.removeprefix("By ")) if is_opening else 0
    if names > 1 or (names and is_followed and not _is_heading(paragraph)):
        return {"authors": paragraph.removeprefix("By ")}
    return None


def _is_heading(text: str) -> bool:
    kinds = {"article", "research", "review", "report", "paper", "summary", "abstract", "points"}
    return not kinds.isdisjoint(words(text))
