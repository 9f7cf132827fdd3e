"""What the fields of BibTeX and BibLaTeX entries mean."""

import re
from dataclasses import replace

from recommender.identifiers import arxiv_note, find_doi, find_identifiers, web_address
from recommender.paper import Kind, Paper
from recommender.reading.bibtex_blocks import Block, read_blocks
from recommender.reading.bibtex_values import Macros
from recommender.reading.findings import Findings, find_day, find_year, split_list
from recommender.reading.jabref import JabRefGroups
from recommender.text.cleaning import clean_bibtex, tidy
from recommender.text.names import names_from_bibtex
from recommender.text.symbols import SYMBOLS

_KINDS: dict[str, Kind] = {
    "inproceedings": "conference",
    "conference": "conference",
    "article": "article",
    "book": "book",
    "inbook": "chapter",
    "incollection": "chapter",
    "proceedings": "proceedings",
}
_CONTAINERS = ("booktitle", "journal", "journaltitle")
_DATES_ADDED = ("date-added", "dateadded", "creationdate", "added-at", "timestamp")
_LISTS = {"keywords", "keyword", "author_keywords", "groups"}
_INHERITED = {"booktitle", "editor", "year", "date", "publisher", "series", "volume"}
_LONGEST_INHERITED = 2000  # every child decodes it again
# Searched for an arXiv id, and then forgotten: notes are private.
_MAY_NAME_PREPRINT = ("arxivurl", "journal", "journaltitle", "volume", "number", "howpublished")
_READ = {
    "title", "subtitle", "author", "abstract", "pages", "url", "pdf", "doi", "eprint", "arxivid",
    "crossref", "eventtitle", "note", "biburl", "bdsk-url-1",
    *_CONTAINERS, *_DATES_ADDED, *_LISTS, *_INHERITED, *_MAY_NAME_PREPRINT,
}  # fmt: skip
# Exporters escape these characters in addresses although they should not.
_ESCAPE_IN_ADDRESS = re.compile(r"\{\\?([_%&#~])\}|\\{1,2}([_%&#~])(?:\{\})?")
_SYMBOL_IN_ADDRESS = re.compile(r"\{?\\(text(?:less|greater|underscore|asciitilde))(?:\{?\}| )?")
_URL_COMMAND = re.compile(r"\\url\s*\{([^{}]*)\}")


def read_bibtex(files: list[tuple[str, Findings]], *, keep_markup: bool) -> None:
    """Read the files of one library together, as they share @string macros and crossrefs."""
    parsed = [(read_blocks(text, findings), findings) for text, findings in files]
    macros = Macros(sum(len(text) for text, _ in files))
    # A first pass, so that a macro can be used before the place or the file that defines it.
    for blocks, findings in parsed:
        for block in blocks:
            if block.type == "string":
                _define(block, macros, Findings(findings.name))

    entries = []
    for blocks, findings in parsed:
        groups = JabRefGroups([block.comment for block in blocks if block.comment])
        for block in blocks:
            if block.type == "string":
                _define(block, macros, findings)
            elif block.type != "comment":
                entries.append((block, _values(block, macros, groups, findings), groups, findings))

    anywhere = {block.key.lower(): values for block, values, _, _ in reversed(entries)}
    by_file = {
        (findings.name, block.key.lower()): values
        for block, values, _, findings in reversed(entries)
    }
    for block, values, groups, findings in entries:
        key = values.get("crossref", "").strip().lower()
        parent = key and (by_file.get((findings.name, key)) or anywhere.get(key))
        paper = _paper(block, _inherit(values, parent) if parent else values)
        markup = values.get("abstract", "") if keep_markup else ""
        _add(block, replace(paper, groups=groups.of(paper, values), markup=markup), findings)


def _define(block: Block, macros: Macros, findings: Findings) -> None:
    for name, value in block.fields:
        if not macros.define(name, value, findings):
            findings.repair(block.line, f"The @string “{name}” is too long, and was not expanded.")


def _values(
    block: Block, macros: Macros, groups: JabRefGroups, findings: Findings
) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, source in block.fields:
        if name in _READ or name in groups.fields:
            value = macros.expand(source, block.line, findings)
            if name in _LISTS and name in values:
                values[name] += "," + value
            elif value.strip() and (name not in values or (name == "doi" and find_doi(value))):
                values[name] = value
            elif name == "title" and value.strip() and value != values[name]:
                reason = f"The entry has a second title, “{clean_bibtex(value)[:120]}”, not used."
                findings.repair(block.line, reason)
    return values


def _inherit(values: dict[str, str], parent: dict[str, str]) -> dict[str, str]:
    offered = {"booktitle": parent.get("title", "")} | parent
    short = {name: value for name, value in offered.items() if len(value) <= _LONGEST_INHERITED}
    return {name: value for name, value in short.items() if name in _INHERITED} | values


def _add(block: Block, paper: Paper, findings: Findings) -> None:
    if block.fault and not paper.title:
        findings.citation_keys.add(block.key)
        findings.skip(block.line, f"{block.fault}, and no title could be read.")
        return
    if block.fault:
        findings.repair(block.line, f"{block.fault}; it was read field by field.")
    findings.add(block.line, paper)


def _paper(block: Block, values: dict[str, str]) -> Paper:
    def first(*names: str) -> str:
        return next((values[name] for name in names if values.get(name)), "")

    def text(*names: str) -> str:
        return clean_bibtex(first(*names))

    title, subtitle = text("title"), text("subtitle")
    url, doi = _address(first("url", "bdsk-url-1")), _address(first("doi"))
    # DBLP's timestamp is when DBLP changed its record.
    dates_added = _DATES_ADDED[:-1] if "biburl" in values else _DATES_ADDED
    return Paper(
        title=f"{title}: {subtitle}" if title and subtitle else title,
        authors=names_from_bibtex(first("author")),
        abstract=text("abstract"),
        year=find_year(first("year"), first("date")),
        kind=_KINDS.get(block.type, "other"),
        url=web_address(url) or web_address(_address(first("howpublished"))),
        pdf_url=web_address(_address(first("pdf"))),
        doi=find_doi(doi),
        identifiers=find_identifiers(
            "arxiv:" + first("eprint", "arxivid").strip(),
            url,
            doi,
            *map(first, _MAY_NAME_PREPRINT),
            arxiv_note(first("note").strip()),
        ),
        container=text(*_CONTAINERS),
        editors=names_from_bibtex(first("editor")),
        publisher=text("publisher"),
        series=text("series"),
        volume=text("volume"),
        pages=re.sub(r" ?[-–—]+ ?", "–", text("pages")),
        venue=text("eventtitle"),
        keywords=split_list(text("keywords", "keyword", "author_keywords")),
        groups=split_list(text("groups"), ","),
        date_added=find_day(first(*dates_added)),
        citation_key=tidy(block.key),
    )


def _address(value: str) -> str:
    if command := _URL_COMMAND.search(value):
        value = command[1]
    value = _SYMBOL_IN_ADDRESS.sub(lambda match: SYMBOLS[match[1]], value)
    return _ESCAPE_IN_ADDRESS.sub(lambda match: match[1] or match[2], value).strip("{} \n")
