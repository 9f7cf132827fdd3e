"""Classic BibTeX and BibLaTeX."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from recommender.export.capitals import split_protected
from recommender.export.entries import Entry, annotation, event, is_on_server, outlet
from recommender.export.tex import as_ascii, as_prose, as_utf8, as_utf8_with_maths, preamble
from recommender.identifiers import identifier_of
from recommender.paper import Author, Kind, Paper
from recommender.text.cleaning import tidy

Encoder = Callable[[str], str]

TYPES: dict[Kind, str] = {
    "conference": "inproceedings",
    "article": "article",
    "book": "book",
    "chapter": "incollection",
    "proceedings": "proceedings",
    "other": "misc",
}
_SPLITS_NAME = re.compile(r"[,;]|(?<!\S)and(?!\S)|^others$", re.IGNORECASE)
_UNSAFE_IN_URL = re.compile(r"[^\x21-\x7e]|[{}\\^]")


def write_bibtex(entries: Sequence[Entry]) -> str:
    return _write(entries, classic=True)


def write_biblatex(entries: Sequence[Entry]) -> str:
    return _write(entries, classic=False)


def _write(entries: Sequence[Entry], *, classic: bool) -> str:
    blocks, printed = [], []
    for entry in entries:
        fields = entry_fields(entry, classic=classic)
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        blocks.append(f"@{TYPES[entry.paper.kind]}{{{entry.paper.citation_key},\n{lines}}}\n")
        printed += [value for name, value in fields.items() if name not in {"abstract", "annote"}]
    if definitions := preamble(" ".join(printed)):
        blocks.append(f"@preamble{{{{{definitions}}}}}\n")
    return "\n".join(blocks)


def entry_fields(entry: Entry, *, classic: bool) -> dict[str, str]:
    """The fields that have a value, as TeX without the outer braces."""
    paper = entry.paper
    printed, prose = (as_ascii, as_prose) if classic else (as_utf8_with_maths, as_utf8)
    name = as_ascii if classic else _name_for_biber
    journal = "journal" if classic else "journaltitle"
    preprint = identifier_of("arxiv", paper.identifiers)
    server = outlet(paper) if is_on_server(paper) else ""
    fields = {
        "title": _title(paper, printed),
        "author": _people(paper.authors, name),
        # Styles sort by author, and ask for a key where there is none.
        "key": "" if paper.authors or not classic else paper.citation_key,
        journal if paper.kind == "article" else "booktitle": printed(paper.container),
        "editor": _people(paper.editors, name),
        "series": printed(paper.series),
        "volume": printed(paper.volume),
        "number": printed(paper.issue),
        "pages": "--".join(map(printed, paper.pages.split("–"))),
        "publisher": printed(paper.publisher or server),
        "year" if classic else "date": str(paper.year or "") if classic else paper.date,
        "howpublished": "" if preprint else printed(outlet(paper)),
        "eventtitle": "" if classic else printed(event(paper)),
        "doi": _url(paper.doi),
        "eprint": preprint,
        "eprinttype": "arxiv" if preprint else "",
        "url": _url(paper.url),
        # Zotero reads a tilde here as a space.
        "pdf": _url(paper.pdf_url).replace("~", "%7E"),
        "abstract": prose(paper.abstract),
        "annote": prose(tidy(annotation(entry))),
    }
    return {name: value for name, value in fields.items() if value}


def _title(paper: Paper, encode: Encoder) -> str:
    return "".join(
        f"{{{encode(text)}}}" if is_protected else encode(text)
        for text, is_protected in split_protected(paper.title, paper.abstract)
    )


def _name_for_biber(name: str) -> str:
    """biber writes broken TeX for the initial of a name that starts with a command."""
    return as_utf8(re.sub(r"[\\{}~^]", "", name))


def _people(people: tuple[Author, ...], encode: Encoder) -> str:
    return " and ".join(filter(None, (_person(person, encode) for person in people)))


def _person(person: Author, encode: Encoder) -> str:
    def part(text: str) -> str:
        encoded = encode(text).strip()
        # BibTeX fails on a hyphen at the start or end of a word, unless it is in braces.
        whole = _SPLITS_NAME.search(encoded) or re.search(r"(?<![^\s-])-|-(?![^\s-])", encoded)
        return f"{{{encoded}}}" if whole else encoded

    family, suffix, given = part(person.family), part(person.suffix), part(person.given)
    if family and given:
        return ", ".join(filter(None, (family, suffix, given)))
    name = " ".join(filter(None, (given, family, suffix)))
    return f"{{{name}}}" if name else ""


def _url(url: str) -> str:
    """Not TeX-escaped, since Zotero reads it verbatim. Unsafe characters are percent-encoded."""
    return _UNSAFE_IN_URL.sub(lambda match: quote(match[0]), url)
