"""BibTeX and BibLaTeX. The files of one library share @string macros and crossrefs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from recommender.errors import TooLargeError
from recommender.identifiers import (
    arxiv_note,
    find_arxiv_category,
    find_doi,
    find_identifiers,
    find_issn,
    web_address,
)
from recommender.paper import Kind, Paper
from recommender.preprints import stated_venue
from recommender.reading import ris
from recommender.reading.bibtex_syntax import Block, read_blocks, split_value
from recommender.reading.fields import find_day, find_year, split_list
from recommender.reading.files import File
from recommender.reading.result import ParseResult
from recommender.text.cleaning import clean_bibtex, tidy
from recommender.text.names import names_from_bibtex
from recommender.text.symbols import SYMBOLS

_MAX_MACRO_LENGTH = 20_000
_EXPANSION_PER_BYTE = 20


class Macros:
    """The @string definitions of a library, which its files share."""

    def __init__(self, library_bytes: int) -> None:
        self._values: dict[str, str] = {}
        self._reported: set[str] = set()
        self._budget = _EXPANSION_PER_BYTE * library_bytes + 10_000_000

    def define(self, block: Block, result: ParseResult) -> None:
        """Store a @string, unless it is too long: each of a chain can double the one before."""
        for name, value in block.fields:
            parts, _ = self._resolve(value)
            if sum(map(len, parts)) <= _MAX_MACRO_LENGTH:
                self._values[name] = self._join(parts, result)
            else:
                reason = f"The @string “{name}” is too long, and was not expanded."
                result.repair(block.line, reason)

    def expand(self, value: str, line: int, result: ParseResult) -> str:
        """A value's text. An undefined macro is kept as its name, and is reported once."""
        if "#" not in value and value.startswith(("{", '"')):
            return value[1:-1]
        parts, undefined = self._resolve(value)
        for name in undefined:
            if name not in self._reported:
                self._reported.add(name)
                result.repair(line, f"No @string defines “{name[:80]}”; it was kept as text.")
        return self._join(parts, result)

    def _resolve(self, value: str) -> tuple[list[str], list[str]]:
        parts, undefined = [], []
        for part in split_value(value) or []:
            if part[0] in '{"':
                parts.append(part[1:-1])
            elif (known := self._values.get(part.lower())) is not None:
                parts.append(known)
            else:
                parts.append(part)
                if part[0].isalpha():
                    undefined.append(part)
        return parts, undefined

    def _join(self, parts: list[str], result: ParseResult) -> str:
        self._budget -= sum(map(len, parts))
        if self._budget < 0:
            raise TooLargeError(
                f"The @string definitions in {result.name} expand to more than "
                f"{_EXPANSION_PER_BYTE} times its size",
                "remove those that repeat one another",
            )
        return "".join(parts)


_HEADING = re.compile(r"\s*jabref-meta: (?:groupstree|grouping):")
# Old versions wrap the comment's lines anywhere, so a group ends at its unescaped semicolon.
_GROUP_END = re.compile(r"(?<!\\);")
_GROUP = re.compile(r"\s*\d{1,3} (ExplicitGroup|KeywordGroup):(.*)")
_MAX_KEYWORD_GROUPS = 500  # each is tried on every entry


@dataclass(frozen=True)
class _KeywordGroup:
    name: str
    field: str
    keyword: re.Pattern[str]


class JabRefGroups:
    """Explicit and plain keyword groups. A regular expression from a file is never run."""

    def __init__(self, comments: list[str]) -> None:
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)
        self._by_keyword: list[_KeywordGroup] = []
        for comment in comments:
            if heading := _HEADING.match(comment):
                for definition in _GROUP_END.split(comment[heading.end() :].replace("\n", "")):
                    if group := _GROUP.match(definition):
                        self._add(group[1], group[2].split("\\;"))
        self.fields = {group.field for group in self._by_keyword}

    def _add(self, kind: str, parts: list[str]) -> None:
        name = tidy(parts[0].replace("\\", ""))
        if kind == "ExplicitGroup":
            for key in filter(None, parts[2:]):
                self._by_key[key].append(name)
        elif len(parts) >= 6 and len(self._by_keyword) < _MAX_KEYWORD_GROUPS:
            field, keyword, match_case, is_regex = parts[2:6]
            if keyword and is_regex == "0":
                flags = re.NOFLAG if match_case == "1" else re.IGNORECASE
                whole_words = re.compile(rf"(?<!\w){re.escape(keyword)}(?!\w)", flags)
                self._by_keyword.append(_KeywordGroup(name, field.lower(), whole_words))

    def groups_of(self, paper: Paper, values: dict[str, str]) -> tuple[str, ...]:
        """The groups that an entry names, that list its key, or whose keyword it has."""
        if not self._by_key and not self._by_keyword:
            return paper.groups
        texts = {field: clean_bibtex(values.get(field, "")) for field in self.fields}
        matched = (
            group.name for group in self._by_keyword if group.keyword.search(texts[group.field])
        )
        listed = self._by_key.get(paper.citation_key, [])
        return tuple(dict.fromkeys([*paper.groups, *listed, *matched]))


NAME = "BibTeX"

_Entry = tuple[Block, dict[str, str], JabRefGroups, ParseResult]

_FIRST_BLOCK = re.compile(
    r"@[ \t]*[a-z][\w -]{1,30}\s{0,20}[{(][^{}=@]{0,300}=|@comment\s*\{", re.IGNORECASE
)


def detect(file: File) -> int | None:
    return match.start() if (match := _FIRST_BLOCK.search(file.text)) else None


def read(files: Iterable[File]) -> list[ParseResult]:
    files = list(files)
    parsed = [_parse_file(file) for file in files]
    for block, paper, result in _papers(files, parsed):
        _add(block, paper, result)
    return [result for _, result in parsed]


def read_entries(file: File) -> list[tuple[Block, Paper]]:
    """Every entry of one file with its source, repeated ones too."""
    return [(block, paper) for block, paper, _ in _papers([file], [_parse_file(file)])]


def _papers(
    files: list[File], parsed: list[tuple[list[Block], ParseResult]]
) -> Iterator[tuple[Block, Paper, ParseResult]]:
    macros = Macros(sum(len(file.text) for file in files))
    # A first pass, so that a macro can be used before its definition. The second pass reports.
    for blocks, result in parsed:
        for block in blocks:
            if block.type == "string":
                macros.define(block, ParseResult(result.name))

    entries = []
    for blocks, result in parsed:
        groups = JabRefGroups([block.comment for block in blocks if block.comment])
        for block in blocks:
            if block.type == "string":
                macros.define(block, result)
            elif block.type != "comment":
                values = field_values(block, macros, groups.fields, result)
                entries.append((block, values, groups, result))

    entries = _resolve_xdata(entries)
    by_key = {block.key.lower(): values for block, values, _, _ in reversed(entries)}
    by_file_and_key = {
        (result.name, block.key.lower()): values for block, values, _, result in reversed(entries)
    }
    for block, values, groups, result in entries:
        key = values.get("crossref", "").strip().lower()
        parent = key and (by_file_and_key.get((result.name, key)) or by_key.get(key))
        paper = to_paper(block, inherit(values, parent) if parent else values)
        if (names := groups.groups_of(paper, values)) != paper.groups:
            paper = replace(paper, groups=names)
        yield block, paper, result


def _resolve_xdata(entries: list[_Entry]) -> list[_Entry]:
    """The entries with what they inherit from @xdata, and without the @xdata themselves."""
    containers = {
        block.key.lower(): values for block, values, *_ in entries if block.type == "xdata"
    }
    for block, values, _, result in entries:
        if block.type == "xdata":
            result.citation_keys.add(block.key)
        elif "xdata" in values:
            values.update(with_xdata(values, containers))
    return [entry for entry in entries if entry[0].type != "xdata"]


def _parse_file(file: File) -> tuple[list[Block], ParseResult]:
    result = ParseResult(file.name)
    if (record := ris.detect(file)) is not None:
        line = file.text.count("\n", 0, record) + 1
        result.skip(line, "This is RIS among BibTeX; save it as a file of its own.")
    return read_blocks(file.text, result), result


def _add(block: Block, paper: Paper, result: ParseResult) -> None:
    if block.error and not paper.title:
        result.citation_keys.add(block.key)
        result.skip(block.line, f"{block.error}, and no title could be read.")
        return
    if block.error:
        result.repair(block.line, f"{block.error}; it was read field by field.")
    result.add(block.line, paper)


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
_MAX_INHERITED_LENGTH = 2000  # characters, since every child entry cleans the value again
_MAX_XDATA = 20  # containers for one entry, which also ends a cycle
# Fields that are searched for an arXiv id.
_ARXIV_FIELDS = (
    "arxivurl", "journal", "journaltitle", "volume", "number", "howpublished", "institution",
)  # fmt: skip
_STATE_FIELDS = "note addendum howpublished pubstate type eprinttype archiveprefix".split()
_USED_FIELDS = {
    "title", "subtitle", "author", "abstract", "pages", "url", "pdf", "doi", "eprint", "arxivid",
    "crossref", "eventtitle", "note", "biburl", "bdsk-url-1", "issn", "primaryclass", "eprintclass",
    "xdata", *_CONTAINERS, *_DATES_ADDED, *_LISTS, *_INHERITED, *_ARXIV_FIELDS, *_STATE_FIELDS,
}  # fmt: skip
# Exporters escape these characters in addresses although they should not.
_ESCAPE_IN_URL = re.compile(r"\{\\?([_%&#~])\}|\\{1,2}([_%&#~])(?:\{\})?")
_SYMBOL_IN_URL = re.compile(r"\{?\\(text(?:less|greater|underscore|asciitilde))(?:\{?\}| )?")
_PAGE_DASH = re.compile(r" ?[-–—]+ ?")
_URL_COMMAND = re.compile(r"\\url\s*\{([^{}]*)\}")


def field_values(
    block: Block, macros: Macros, extra_fields: set[str], result: ParseResult
) -> dict[str, str]:
    """The fields that are used, with macros expanded. Lists add up; otherwise the first counts."""
    values: dict[str, str] = {}
    for name, source in block.fields:
        if name in _USED_FIELDS or name in extra_fields:
            value = macros.expand(source, block.line, result)
            if name in _LISTS and name in values:
                values[name] += "," + value
            elif value.strip() and (name not in values or (name == "doi" and find_doi(value))):
                values[name] = value
            elif name == "title" and value.strip() and value != values[name]:
                reason = f"The entry has a second title, “{clean_bibtex(value)[:120]}”, not used."
                result.repair(block.line, reason)
    return values


def inherit(values: dict[str, str], parent: dict[str, str]) -> dict[str, str]:
    candidates = {"booktitle": parent.get("title", "")} | parent
    return {
        name: value
        for name, value in candidates.items()
        if name in _INHERITED and len(value) <= _MAX_INHERITED_LENGTH
    } | values


def with_xdata(values: dict[str, str], containers: dict[str, dict[str, str]]) -> dict[str, str]:
    """An entry's values, with the gaps filled from the @xdata entries that it names."""
    merged = dict(values)
    keys = list(split_list(values.get("xdata", "").lower(), ","))
    for key in islice(keys, _MAX_XDATA):  # the list grows, since containers can name others
        container = {
            name: value
            for name, value in containers.get(key, {}).items()
            if len(value) <= _MAX_INHERITED_LENGTH
        }
        keys += split_list(container.get("xdata", "").lower(), ",")
        merged = container | merged
    return merged


def to_paper(block: Block, values: dict[str, str]) -> Paper:
    def first(*names: str) -> str:
        for name in names:
            if value := values.get(name):
                return value
        return ""

    def text(name: str) -> str:
        return clean_bibtex(values[name]) if name in values else ""

    title, subtitle = text("title"), text("subtitle")
    abstract, markup = text("abstract"), first("abstract")
    container, note = first(*_CONTAINERS), arxiv_note(first("note").strip())
    outlet = first(*_CONTAINERS, "publisher") or "thesis" * ("thesis" in block.type)
    category = text("primaryclass") or text("eprintclass")
    url, doi = _unescape_url(first("url", "bdsk-url-1")), _unescape_url(first("doi"))
    # DBLP's timestamp is when DBLP changed its record.
    dates_added = _DATES_ADDED[:-1] if "biburl" in values else _DATES_ADDED
    return Paper(
        title=f"{title}: {subtitle}" if title and subtitle else title,
        authors=names_from_bibtex(first("author")),
        abstract=abstract,
        markup="" if markup == abstract else markup,
        year=find_year(first("year"), first("date")),
        kind=_KINDS.get(block.type, "other"),
        url=web_address(url) or web_address(_unescape_url(first("howpublished"))),
        pdf_url=web_address(_unescape_url(first("pdf"))),
        doi=find_doi(doi),
        identifiers=find_identifiers(
            "arxiv:" + first("eprint", "arxivid").strip(),
            url,
            doi,
            *(values[name] for name in _ARXIV_FIELDS if name in values),
            note,
        ),
        container=clean_bibtex(container),
        issn=find_issn(text("issn")),
        editors=names_from_bibtex(first("editor")),
        publisher=text("publisher"),
        series=text("series"),
        volume=text("volume"),
        pages=_PAGE_DASH.sub("–", clean_bibtex(first("pages").replace("--", "-"))),
        venue=text("eventtitle") or stated_venue(outlet, *map(first, _STATE_FIELDS)),
        topic=find_arxiv_category(category and f"arXiv [{category}]", note, container.strip()),
        keywords=split_list(text("keywords") or text("keyword") or text("author_keywords")),
        groups=split_list(text("groups"), ","),
        date_added=find_day(first(*dates_added)),
        citation_key=tidy(block.key),
    )


def _unescape_url(value: str) -> str:
    if "\\" not in value and "{" not in value:
        return value.strip("} \n")
    if command := _URL_COMMAND.search(value):
        value = command[1]
    value = _SYMBOL_IN_URL.sub(lambda match: SYMBOLS[match[1]], value)
    return _ESCAPE_IN_URL.sub(lambda match: match[1] or match[2], value).strip("{} \n")
