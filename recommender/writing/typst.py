"""A Typst draft's prose and citations, and Typst's own bibliography format, Hayagriva."""

import re
from dataclasses import dataclass

import yaml

from recommender.paper import Paper
from recommender.reading.files import File
from recommender.reading.result import ParseResult
from recommender.text.names import parse_names
from recommender.writing.document import BREAK, EVERY_KEY, Document, Part, escaped

_KEY = r"[\w-]++(?:[.:][\w-]++)*+"
_COMMENT_OR_RAW = r"//.*|/\*(?s:.*?)(?:\*/|\Z)|```(?s:.*?)(?:```|\Z)|`[^`]*`"
_IN_MARKUP = re.compile(
    rf"(?P<dropped>https?://[^\s\])]*|{_COMMENT_OR_RAW}|\$(?:\\.|[^$\\])*+\$|\\.|[~*_{{}}])"
    rf"|^[ \t]*+(?P<heading>=++[ \t].*)|(?<!\w)@(?P<key>{_KEY})|<(?P<label>{_KEY})>"
    r"|#(?P<statement>let|set|show|import|include)\b|#(?P<call>[\w.-]*\w|(?=[({]))"
    r"|(?P<open>\[)|(?P<close>\])|(?P<paragraph>\n[ \t]*+(?=\n))|(?P<text>\w*[^\W_]|[^\\])",
    re.MULTILINE,
)
_IN_CODE = re.compile(
    rf"{_COMMENT_OR_RAW}|\"(?P<string>(?:\\.|[^\"\\])*+)\"|<(?P<label>{_KEY})>"
    r"|(?P<full>full: *true)|(?P<argument>[\w-]++) *[:=](?![=>])|(?P<call>[\w-]+)"
    r"|(?P<open>[({\[])|(?P<close>[)}])|(?P<comma>,)|(?P<end>[\n;]|(?=\]))|."
)
_CROSS_REFERENCE = re.compile(r"(?:fig|tab|tbl|sec|eq|ch|app|alg|thm)\w*:")
# What a function, an argument or a variable of this name holds. Any other content is prose.
_PART_OF_NAME: dict[str, Part] = {
    **dict.fromkeys(("title", "subtitle"), "title"),
    **dict.fromkeys(("abstract", "keywords", "index-terms"), "abstract"),
    **dict.fromkeys(
        "table outline bibliography author authors affiliation affiliations date header footer "
        "supervisor acknowledgments acknowledgements dedication appendix todo".split(),
        "dropped",
    ),
}


@dataclass
class _Scope:
    kind: str  # "markup", "code" within brackets, or a "statement" that ends with its line
    function: str = ""  # the one that it is passed to
    part: Part | None = None
    argument: str = ""  # the name of the argument or variable that is being read

    def part_for(self, function: str = "") -> Part | None:
        return self.part or _PART_OF_NAME.get(self.argument) or _PART_OF_NAME.get(function)


class TypstReader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._labels: set[str] = set()
        self._takes_title = not document.has("title")

    def read_main(self, text: str, path: str) -> None:
        self.read(text, path)
        # "@name" also refers to a figure or a section, perhaps of a chapter that was not read.
        cited = (key for key in self._document.keys if key not in self._labels)
        self._document.keys = [key for key in cited if not _CROSS_REFERENCE.match(key)]

    def read(self, text: str, path: str) -> None:
        """Markup and code nest within each other, so a stack of scopes says how to read on."""
        scopes, position = [_Scope("markup")], 0
        function = ""  # whose arguments may come next
        while position < len(text):
            scope = scopes[-1]
            is_markup = scope.kind == "markup" and not (function and text[position] in "({")
            if not (match := (_IN_MARKUP if is_markup else _IN_CODE).match(text, position)):
                break
            kind, position = match.lastgroup or "", match.end()
            value = match[kind] if kind else ""
            called, function = function, ""
            if kind == "call":
                function = value or "block"
            elif kind == "open":
                inner = "markup" if value == "[" else "code"
                name = called or scope.argument or scope.function
                scopes.append(_Scope(inner, name, scope.part_for(called)))
            elif kind == "statement":
                scopes.append(_Scope(kind, value, scope.part))
            elif kind == "close" or (kind == "end" and (scope.kind == "statement" or not value)):
                self._add(BREAK if scope.part else "", scope.part)
                del scopes[max(len(scopes) - 1, 1) :]
                function = scope.function if text.startswith("[", position) else ""
            elif is_markup:
                self._markup(kind, value, scope)
            else:
                self._code(kind, value, scope, path)

    def _markup(self, kind: str, value: str, scope: _Scope) -> None:
        if kind == "key":
            self._document.keys.append(value)
        elif kind == "label":
            self._labels.add(value)
        elif kind == "heading" and scope.part is None:
            marks, title = re.split(r"\s", value, maxsplit=1)
            self._labels.update(re.findall(rf"<({_KEY})>", title))
            title = re.sub(rf"<{_KEY}>|//.*|\$[^$]*\$|#[\w.-]+|[\[\]*_\\]", "", title)
            self._document.heading(len(marks), escaped(title))
            self._takes_title = False
        else:
            self._add({"text": escaped(value), "paragraph": BREAK}.get(kind, " "), scope.part)

    def _code(self, kind: str, value: str, scope: _Scope, path: str) -> None:
        document = self._document
        if kind in {"argument", "comma"}:
            scope.argument = value.strip(",")
        elif kind == "full":
            document.keys.append(EVERY_KEY)
        elif kind in {"label", "string"} and scope.function in {"cite", "label"}:
            document.keys += [] if scope.argument else [value]
        elif kind == "string" and value.lower().endswith(".typ") and scope.function != "import":
            document.include(value, path, self.read)
        elif kind == "string" and _names_bibliography(value, scope):
            document.bibliographies.append((value, path))
        elif kind == "string" and (part := scope.part_for()):
            self._add(escaped(value.replace("\\", "")), part)
            self._add(BREAK, part)

    def _add(self, text: str, part: Part | None) -> None:
        """Only the first title is the draft's. Later ones are those of theorems and the like."""
        if part != "title":
            self._document.add(text, part)
        elif self._takes_title and (text != BREAK or self._document.has("title")):
            self._document.add(text, part)
            self._takes_title = text != BREAK


def _names_bibliography(name: str, scope: _Scope) -> bool:
    is_yaml = name.lower().endswith((".yml", ".yaml"))
    return name.lower().endswith(".bib") or (is_yaml and "bib" in scope.function + scope.argument)


def read_hayagriva(file: File) -> ParseResult | None:
    """None unless the file is YAML that maps keys to entries."""
    try:
        entries = yaml.load(file.text, yaml.BaseLoader)  # which builds only strings
    except (yaml.YAMLError, RecursionError):
        return None
    if not (isinstance(entries, dict) and all(isinstance(one, dict) for one in entries.values())):
        return None
    result = ParseResult(file.name)
    for key, entry in entries.items():
        title, names = entry.get("title"), entry.get("author", [])
        title = title.get("value") if isinstance(title, dict) else title
        names = [one for one in (names if isinstance(names, list) else [names]) if type(one) is str]
        title = title if isinstance(title, str) else ""
        result.add(0, Paper(title=title, authors=parse_names(*names), citation_key=key))
    return result
