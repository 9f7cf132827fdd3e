"""A draft in Markdown or plain text, with pandoc's front matter and citations."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt

from recommender.text.tex import replace_formulas
from recommender.writing.document import BACK_MATTER, Document
from recommender.writing.latex import read_tex_in_text

_FRONT_MATTER = re.compile(r"\s*^---[ \t]*\n(?=[\w#\"'])(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_DISPLAY_FORMULA = re.compile(r"\$\$[^$]*\$\$")
_CITATION = re.compile(
    r"(?<![\w/])@(?:\{([^{}\s]+)\}|(\*|\w(?:\w|[:.#$%&+?<>~/-](?=\w)|[:/](?=/))*))"
)
_CROSS_REFERENCE = re.compile(r"(?:fig|tbl|sec|eq|lst|thm|lem|def)[-:]|ref$", re.IGNORECASE)
_ATTRIBUTES = re.compile(r"\{[#.-][^{}]*\}|\{\{<[^{}]*>\}\}|^:::.*", re.MULTILINE)
_PARTS = {"abstract": "abstract"} | dict.fromkeys(
    ("references", "bibliography", "works cited", "literature cited"), "references"
)
# Plain text has no marks for headings, so these are known by their words.
_PLAIN_HEADING = re.compile(
    rf"^[ \t]*(?:[\dIVX]{{1,4}}\.? )?({'|'.join(_PARTS)}|introduction|acknowledge?ments?):?[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)
_MAX_TITLE_WORDS = 25
_MAX_FRONT_MATTER = 100_000  # characters; PyYAML is slow


def read_markdown(text: str, name: str) -> Document:
    document = Document()
    parts: defaultdict[str, list[str]] = defaultdict(list)
    if front := _FRONT_MATTER.match(text):
        try:
            _read_front_matter(front[1], document, parts)
            text = text[front.end() :]
        except (yaml.YAMLError, RecursionError):
            document.warnings.append(
                f"The front matter of {name} is not valid YAML, so it was read as text. "
                "Put a title that has a colon in quotes."
            )
    section = "body"
    for is_heading, block in _blocks(text):
        words = block.strip(" :0123456789.").lower()
        if is_heading:
            section = _PARTS.get(words) or ("dropped" if BACK_MATTER.search(words) else "body")
        if not (parts or section != "body" or words == "introduction"):
            title, _, rest = block.partition("\n")
            if is_heading or _is_title(title, rest):
                parts["title"], block = [title], rest
        if not (is_heading and words in _PARTS):
            parts[section].append(block)
    document.title, document.abstract, document.body, document.references, _ = (
        _prose(" .\n\n".join(parts[part]), document.keys)
        for part in ("title", "abstract", "body", "references", "dropped")
    )
    return document


def _is_title(line: str, rest: str) -> bool:
    """Whether a first line is a title, and not a sentence or the start of a wrapped paragraph."""
    is_short = len(line.split()) <= _MAX_TITLE_WORDS
    return is_short and not line.endswith((".", ",")) and not rest[:1].islower()


def _read_front_matter(source: str, document: Document, parts: dict[str, list[str]]) -> None:
    fields = yaml.load(source[:_MAX_FRONT_MATTER], yaml.BaseLoader)  # which builds only strings
    if not isinstance(fields, dict):
        raise yaml.YAMLError

    def texts(*names: str) -> list[str]:
        values: list[Any] = [fields.get(name) for name in names]
        items = (item for value in values for item in (value if type(value) is list else [value]))
        return list(dict.fromkeys(item for item in items if isinstance(item, str) and item))

    document.bibliographies = texts("bibliography")
    found = {
        "title": texts("title", "subtitle"),
        "abstract": texts("abstract", "keywords"),
        "dropped": texts("nocite"),
    }
    parts.update({part: values for part, values in found.items() if values})


def _blocks(text: str) -> Iterator[tuple[bool, str]]:
    """For each block, whether it is a heading, and its text without code, HTML or addresses."""
    # In text from a word processor, an indented paragraph is not code.
    parser = MarkdownIt().disable(["code", "escape", "html_block"])
    previous = ""
    for token in parser.parse(_PLAIN_HEADING.sub(r"\n# \1\n", _COMMENT.sub("", text))):
        if token.type == "inline":
            pieces = (
                child.content if child.type in {"text", "image"} else "\n" * ("break" in child.type)
                for child in token.children or ()
            )
            yield previous == "heading_open", _ATTRIBUTES.sub("", "".join(pieces)).strip()
        previous = token.type


def _prose(text: str, keys: list[str]) -> str:
    """The text without formulas and citations. The cited keys are added to `keys`."""
    text = replace_formulas(_DISPLAY_FORMULA.sub(" ", text), lambda _: " ")
    cited = (braced or plain for braced, plain in _CITATION.findall(text))
    keys += [key for key in cited if not _CROSS_REFERENCE.match(key)]
    prose, tex_keys = read_tex_in_text(_CITATION.sub(" ", text))
    keys += tex_keys
    return prose
