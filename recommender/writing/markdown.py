"""A draft in Markdown or plain text, with the additions of pandoc, Quarto, R Markdown and MyST."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from recommender.text.tex import replace_formulas
from recommender.writing.document import BREAK, Document, Part, escaped, part_named
from recommender.writing.latex import LatexReader
from recommender.writing.projects import suffix_of

_FRONT_MATTER = re.compile(r"\s*^---[ \t]*\n(?=[\w#\"'])(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_DISPLAY_FORMULA = re.compile(r"\$\$[^$]*\$\$")
_CITATION = re.compile(
    r"(?<![\w/])@(?:\{([^{}\s]+)\}|(\*|\w(?:\w|[:.#$%&+?<>~/-](?=\w)|[:/](?=/))*))"
)
_MYST_CITATION = re.compile(r"\{cite(?::\w+)?\}`([^`\n]+)`")
_CROSS_REFERENCE = re.compile(
    r"(?:fig|tbl|sec|eq|lst|thm|lem|cor|prp|def|exm|exr)[-:]|ref$", re.IGNORECASE
)
_ATTRIBUTES = re.compile(r"\{[#.-][^{}]*\}|\{\{<[^{}]*>\}\}|^:::.*", re.MULTILINE)

_SHORTCODE = re.compile(r"^[ \t]*(?:\{\{< *include +(.+?) *>\}\}|!include +(.+))[ \t]*$", re.M)
_INLINE_CHILD = re.compile(r"`r [^`\n]{0,100}knit_child\(([^`\n]+)`")
# knitr's chunk option or function. Its value is R: a name, c() of several, or a path in pieces.
_CHILD = re.compile(
    r"(?:\bchild\s*=|knit_child\()\s*((?:[\w.:]+\()*(?:[^\"',)}]*[\"'][^\"']*[\"'](?:,(?=\s*[\"']))?)*)"
)
_CHILD_OPTION = re.compile(r"^#\| *child *: *(.*(?:\n#\| +- .*)*)", re.MULTILINE)
_FILE_NAME = re.compile(r"[\"']([^\"']+)[\"']|([^\s\"',\[\]]+\.\w*md)\b", re.IGNORECASE)
_JOINS_PATH = re.compile(r"\b(?:here|file\.path)\(")

# Plain text has no marks for headings, so they are known by their words or their numbers.
_SHORT_LINE = re.compile(r"^[ \t]*((?:[\dIVX]{1,4}\.? )?([A-Z][\w ]{3,30}):?)[ \t]*$", re.MULTILINE)
_NUMBERED_LINE = re.compile(
    r"(?<=\n\n)(?:Chapter \d+[.:]?|\d{1,2}\.?) [A-Z][^\n.]{2,80}(?=\n\n?[^\d\n])"
)
_MAX_TITLE_WORDS = 25
_MAX_YAML = 100_000  # characters; PyYAML is slow


class MarkdownReader:
    def __init__(self, document: Document) -> None:
        self._document, self._tex = document, LatexReader(document)
        self._may_be_title = not document.has("title")

    def read_main(self, text: str, path: str) -> None:
        """Also reads the project's settings, and a book's chapters if this is its index."""
        document = self._document
        is_index = posixpath.basename(path).lower().startswith("index.")
        chapters: list[tuple[str, str]] = []
        for name in ("_quarto.yml", "_quarto.yaml", "_metadata.yml", "_bookdown.yml"):
            if not (found := document.find(name, path)):
                continue
            settings = self._yaml(document.project.read(found).text, found)
            document.bibliographies += [(one, found) for one in _values(settings, "bibliography")]
            if is_index:
                self._read_fields(settings.get("book"))
                names = _values(settings, "chapters", "part", "rmd_files")
                if name == "_bookdown.yml" and not names:
                    names = self._bookdown_chapters(found)
                chapters += [(one, found) for one in names if suffix_of(one).endswith("md")]
        self.read(text, path)
        for name, parent in chapters:
            document.start_body()
            document.include(name, parent, self.read)

    def _bookdown_chapters(self, settings_path: str) -> list[str]:
        folder = posixpath.dirname(settings_path)
        beside = map(posixpath.split, self._document.project.paths())
        names = (name for parent, name in beside if parent == folder and name[0] != "_")
        return sorted(name for name in names if suffix_of(name) == ".rmd")

    def read(self, text: str, path: str) -> None:
        document = self._document
        if (front := _FRONT_MATTER.match(text)) and (fields := self._yaml(front[1], path)):
            text = text[front.end() :]
            document.bibliographies += [(one, path) for one in _values(fields, "bibliography")]
            self._read_fields(fields)
        level = 0  # of the heading that is open
        for token in _blocks(text, is_plain=not suffix_of(path).endswith(("md", "markdown"))):
            if token.type == "fence":
                for name in _included_by(token):
                    document.include(name, path, self.read)
            elif token.type == "inline":
                self._add_block(_inline_text(token), level, path)
            level = int(token.tag[1]) if token.type == "heading_open" else 0

    def _yaml(self, source: str, path: str) -> dict[str, Any]:
        try:
            fields = yaml.load(source[:_MAX_YAML], yaml.BaseLoader) or {}  # builds only strings
        except (yaml.YAMLError, RecursionError):
            fields = None
        if isinstance(fields, dict):
            return fields
        self._document.warnings.append(
            f"The settings in {posixpath.basename(path)} are not valid YAML, so they were not "
            "used. Put a title that has a colon in quotes."
        )
        return {}

    def _read_fields(self, fields: Any) -> None:
        if not isinstance(fields, dict):
            return
        document = self._document
        parts: dict[str, Part] = {
            "abstract": "abstract",
            "keywords": "abstract",
            "nocite": "dropped",
        }
        if not document.has("title"):
            parts |= {"title": "title", "subtitle": "title"}
        elif isinstance(fields.get("title"), str) and len(document.seen) > 1:  # a chapter's
            document.heading(1, self._prose(fields["title"]))
        for name, part in parts.items():
            for value in _values({name: fields.get(name)}, name):
                document.add(self._prose(value) + BREAK, part)
        self._may_be_title &= not document.has("title")

    def _add_block(self, block: str, level: int, path: str) -> None:
        document = self._document
        may_be_title, self._may_be_title = self._may_be_title, self._may_be_title and not block
        line, _, rest = block.partition("\n")
        is_named = part_named(line) != "body" or line.lower().endswith("introduction")
        if may_be_title and line and not is_named and (level or _is_title(line, rest)):
            document.add(title := self._prose(line), "title")
            if level:  # it may also be the first of several chapters
                document.start_passage(level, title)
            block, level = rest, 0
        if level:
            document.heading(level, self._prose(block))
        else:
            self._tex.read(self._without_citations(block) + "\n\n", path)

    def _prose(self, text: str) -> str:
        return self._tex.prose(self._without_citations(text))

    def _without_citations(self, text: str) -> str:
        """The text as TeX, without formulas. The keys that it cites are added to the document."""
        text = replace_formulas(_DISPLAY_FORMULA.sub(" ", text), lambda _: " ")
        cited = (braced or plain for braced, plain in _CITATION.findall(text))
        self._document.keys += [key for key in cited if not _CROSS_REFERENCE.match(key)]
        return escaped(_CITATION.sub(" ", text))


def _is_title(line: str, rest: str) -> bool:
    """Whether a first line is a title, and not a sentence or the start of a wrapped paragraph."""
    is_short = len(line.split()) <= _MAX_TITLE_WORDS
    return is_short and not line.endswith((".", ",")) and not rest[:1].islower()


def _values(fields: dict[str, Any], *names: str) -> list[str]:
    """The texts under these names, at any depth, in order."""
    found: list[str] = []
    visited: set[int] = set()  # YAML's aliases can repeat a value any number of times

    def visit(value: Any, is_wanted: bool) -> None:
        if isinstance(value, str):
            found.extend([value] if is_wanted and value else [])
        elif id(value) not in visited:
            visited.add(id(value))
            if isinstance(value, dict):
                for name, inner in value.items():
                    visit(inner, name in names or (is_wanted and name in {"href", "file", "html"}))
            elif isinstance(value, list):
                for inner in value:
                    visit(inner, is_wanted)

    visit(fields, False)
    return list(dict.fromkeys(found))


def _blocks(text: str, *, is_plain: bool) -> list[Token]:
    """Every way of including a file becomes a fenced block, as knitr's and MyST's are."""
    text = _COMMENT.sub("", text)
    text = _SHORTCODE.sub(lambda match: f"```{{include}} {match[1] or match[2]}\n```", text)
    text = _INLINE_CHILD.sub(lambda match: f"\n```{{r}}\nknit_child({match[1]}\n```\n", text)
    text = _MYST_CITATION.sub(r"\\cite{\1}", text)
    if is_plain:
        text = _NUMBERED_LINE.sub(lambda line: f"## {line[0]}\n", text)

    def marked(line: re.Match[str]) -> str:
        is_heading = part_named(line[2]) != "body" or line[2].strip().lower() == "introduction"
        return f"\n## {line[1]}\n" if is_heading else line[0]

    # In text from a word processor, an indented paragraph is not code.
    return (
        MarkdownIt().disable(["code", "escape", "html_block"]).parse(_SHORT_LINE.sub(marked, text))
    )


def _included_by(fence: Token) -> Iterator[str]:
    if fence.info.startswith("{include}"):
        yield fence.info.removeprefix("{include}").strip(" \"'")
    elif fence.info.startswith("{r"):
        calls = "\n".join(line for line in fence.content.split("\n") if "knit_child(" in line)
        for value in _CHILD.findall(f"{fence.info}\n{calls}") + _CHILD_OPTION.findall(
            fence.content
        ):
            names = [quoted or bare for quoted, bare in _FILE_NAME.findall(value)]
            if _JOINS_PATH.search(value):
                names = ["/".join(names)]
            yield from names or ["a child document that R code names"]


def _inline_text(token: Token) -> str:
    """Without code, HTML or addresses."""
    pieces = (
        child.content if child.type in {"text", "image"} else "\n" * ("break" in child.type)
        for child in token.children or ()
    )
    return _ATTRIBUTES.sub("", "".join(pieces)).strip()
