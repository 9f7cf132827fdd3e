"""A LaTeX draft's prose and citations. pylatexenc parses, and tables say what commands mean."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pylatexenc.latexwalker import LatexToken, LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from recommender.errors import TooLargeError
from recommender.reading.files import File
from recommender.text.symbols import LETTERS, TEXT_ACCENTS
from recommender.writing.document import BREAK, MAX_DRAFT_BYTES, Document, Part, part_named
from recommender.writing.projects import suffix_of

_PARAGRAPH = "\n\n"
_MAX_EXPANDED = 3 * MAX_DRAFT_BYTES  # characters, in all files and macros
_COST_OF_A_MACRO = 50  # in characters, so that empty macros count too

# Where the usual syntax does not hold, so that this must go before parsing.
_NOT_TYPESET = re.compile(
    r"\\begin\s*\{(?P<name>(?:[BL]?[vV]erbatim|lstlisting|minted|comment|CCSXML|filecontents)\*?)\}"
    r"(?:\s*(?:\[[^\]\n]*\]\s*)?\{(?P<file>[^{}\n]*)\})?(?P<content>(?s:.*?))"
    r"(?:\\end\s*\{(?P=name)\}|\Z)"
    r"|^<<(?P<chunk>.*)>>=(?s:.*?)(?:^@|\Z)"  # R code, in Sweave and knitr
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^a-zA-Z\s{\[]).*?(?:(?P=mark)|$)"
    r"|\\(?:url|href|path|nolinkurl)\s*\{[^{}\n]*\}"
    r"|(?P<kept>\\[\\%])"
    r"|%.*(?:\n[ \t]*+(?!\n))?",
    re.MULTILINE,
)
_CHILD_CHUNK = re.compile(r"child\s*=\s*[\"']([^\"']+)")
_PLAIN_TEXT = re.compile(r"([ \t]*+)([^\s\\{}\[\]()<>$][^\\{}\[\]()<>$\n]*)")
_SPACE = r"[ \t]*+\n?[ \t]*+"
_FORMULA_ENDS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}

# Those of LaTeX, natbib, biblatex, apacite, REVTeX and the conference styles all have "cite" in
# their names. So have some commands that take no key.
_CITES = re.compile(r"\w*(?:[cC]ite|cquote)\w*|bibentry")
_TAKES_NO_KEY = re.compile(
    r"(?:At|Declare|if|mk|def|new(?=cites)|short(?=cites)|man).*|citetext"
    r"|.*cite(?:style|reset|setup|color|font|index\w*|\w*delim)"
)
_HAS_VOLUME_OR_LANGUAGE = re.compile(r".*(?:[vV]olcites?|(?:foreign|hyphen|hybrid)\w*cquote)")
_BIBLIOGRAPHY = re.compile(r"(?:no)?bibliography|add(?:bibresource|globalbib|sectionbib)")

_INPUTS = {"input", "include", "subfile", "subfileinclude", "InputIfFileExists", "SweaveInput"}
_IMPORTS = re.compile(r"(?:sub)?(?:import|inputfrom|includefrom)")  # take a folder and a file
_PICTURES = {".pgf", ".tikz", ".pdf_tex", ".pdf_t", ".pstex_t", ".eps_tex"}
_PART_OF_TEX = {"glyphtounicode", "epsf", "xy", "pdfcolor"}

_DEFINES = re.compile(
    r"(?:new|renew|provide)(?:command|robustcmd|environment)|DeclareRobustCommand|[gex]?def|let"
    r"|(?:New|Renew|Provide|Declare)DocumentCommand"
)
# A redefinition of these changes their look, not their meaning.
_FIXED = set(
    "begin end title abstract maketitle appendix chapter section subsection paragraph input "
    "include bibliography bibitem cite citep citet nocite parencite textcite autocite "
    "ref eqref label author c d b r k u v H t i o l".split()
)

_TITLE = re.compile(r"(?:icml|mlsys|aistats|paper|thesis|sub)?title", re.IGNORECASE)
_ABSTRACT = re.compile(r"\w*(?:abstracts?|keywords?)|abstract(?:page|long)", re.IGNORECASE)
# Classes add their own, such as \prefacesection and \addchap.
_HEADING = re.compile(r"(?!the)\w*(?:chapter|section)|addchap|addsec|(?:sub)?paragraph|bmhead")
_NOT_PROSE = set(
    "equation align alignat flalign eqnarray gather multline displaymath math IEEEeqnarray "
    "tabular tabularx tabulary longtable tblr tikzpicture tikzcd picture algorithmic titlepage "
    "icmlauthorlist IEEEbiography ack acks appendices".split()
)
# How many arguments of a command are not prose. Those of any other command are.
_DROPPED_ARGUMENTS = {
    **dict.fromkeys(
        "label ref eqref pageref autoref nameref vref cref Cref cpageref includegraphics author "
        "usepackage bibliographystyle bibitem affiliation affil address institute email thanks "
        "date orcid markboth icmltitlerunning titlerunning authorrunning vspace hspace color "
        "textcolor colorbox pagestyle thispagestyle todo marginpar index ensuremath scalebox "
        "rotatebox raisebox parbox captionsetup includepdf hypersetup graphicspath bibinfo "
        "printAffiliationsAndNotice ccsdesc acks dedication acknowledgments acknowledgements "
        "pagenumbering includeonly".split(),
        1,
    ),
    **dict.fromkeys(
        "setlength addtolength setcounter addtocounter resizebox rule newtheorem icmlaffiliation "
        "icmlcorrespondingauthor icmlsetsymbol DeclareMathOperator fontsize".split(),
        2,
    ),
    **dict.fromkeys(("definecolor", "addcontentsline"), 3),
}
_ENDS_PHRASE = {"item", "caption", "footnote", "newblock", "par", "and", "sep"}
_WITHIN_WORD = re.compile(r"text[a-z]{2}|emph|underline|mbox|xspace|[-/@]")


class _Source(LatexWalker):  # type: ignore[misc]
    """A walker that is read a token or an argument at a time.

    Environments and formulas are not parsed into trees, since a macro may open one and not close
    it, and one stray dollar sign would cost the rest of the file.
    """

    def __init__(self, text: str) -> None:
        super().__init__(text, LatexContextDb())
        self.position = 0
        self.has_unclosed_brace = False
        self._stops_at_paragraph = False

    def get_token(self, pos: int, include_brace_chars: Any = None, **_: Any) -> Any:
        if text := _PLAIN_TEXT.match(self.s, pos):  # pylatexenc would take a letter at a time
            return LatexToken("char", text[2], text.start(2), len(text[2]), text[1])
        state = self.default_parsing_state
        token = super().get_token(pos, include_brace_chars, False, parsing_state=state)
        if token.arg == _PARAGRAPH and self._stops_at_paragraph:
            raise LatexWalkerEndOfStream
        if token.tok.startswith("mathmode"):
            token.tok = "char"
        return token

    def tokens(self) -> Iterator[Any]:
        while True:
            try:
                token = self.get_token(self.position)
            except LatexWalkerEndOfStream:
                return
            self.position = token.pos + token.len
            yield token

    def take(self, pattern: str) -> str:
        """The text that follows, if it matches."""
        match = re.compile(f"{_SPACE}({pattern})").match(self.s, self.position)
        self.position = match.end() if match else self.position
        return match[1] if match else ""

    def argument(self, brackets: str = "{}", *, long: bool = False) -> str | None:
        """The argument that follows, if one does. Only a `long` one spans paragraphs."""
        if not self.take(re.escape(brackets[0])):
            return None
        self._stops_at_paragraph = not long
        _, start, length = self.get_latex_braced_group(self.position - 1, brackets[0])
        self._stops_at_paragraph = False
        self.position = start + length
        group: str = self.s[start : self.position]
        self.has_unclosed_brace |= long and not group.endswith(brackets[1])
        return group[1:].removesuffix(brackets[1])

    def skip_options(self, *more_brackets: str) -> None:
        self.take(r"\*")
        while any(self.argument(pair) is not None for pair in ("[]", *more_brackets)):
            pass

    def end(self) -> None:
        self.position = len(self.s)


class _Macro(NamedTuple):
    body: str
    defaults: tuple[str | None, ...] = ()  # for each parameter; None if it is required

    @property
    def alias_of(self) -> str:
        """The command that it is another name for. That takes the arguments which follow."""
        is_alias = not self.defaults and re.fullmatch(r"\\[a-zA-Z]+", self.body)
        return self.body[1:] if is_alias else ""


class LatexReader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._path = document.main
        self._macros = {"jobname": _Macro(posixpath.splitext(document.main)[0].split("/")[-1])}
        self._expanding: set[str] = set()
        self._room = _MAX_EXPANDED
        self._switches = {"iftrue": True, "iffalse": False}
        self._branches: list[bool] = []  # for each open conditional, whether it is known to hold
        self._environments: list[tuple[str, Part]] = []  # the open ones that are not the body
        self._formula_end = ""
        self._captured: list[list[str]] = []

    def read(self, text: str, path: str) -> None:
        parent, self._path = self._path, path
        text = re.sub(r"\n\s*\n", _PARAGRAPH, _NOT_TYPESET.sub(self._replace_verbatim, text))
        if self._walk(text).has_unclosed_brace:
            self._document.warnings.append(
                f"A brace in {posixpath.basename(path)} is never closed, so text may be missed."
            )
        self._path = parent

    def prose(self, text: str) -> str:
        """The text of a heading or the like. What it cites is added to the document."""
        self._captured.append([])
        self._walk(text)
        self._formula_end = ""
        return "".join(self._captured.pop())

    def _replace_verbatim(self, match: re.Match[str]) -> str:
        if match["file"] and match["name"].startswith("filecontents"):
            name = self._expanded_name(match["file"])
            file = File(name, match["content"].encode(errors="replace"))
            self._document.embedded |= {name: file, name.removesuffix(".tex"): file}
        child = _CHILD_CHUNK.search(match["chunk"] or "")
        return rf"\input{{{child[1]}}}" if child else match["kept"] or ""

    def _walk(self, text: str) -> _Source:
        self._spend(len(text) + _COST_OF_A_MACRO)
        source = _Source(text)
        for token in source.tokens():
            self._add(token.pre_space)
            if token.tok == "macro":
                self._command(token.arg, source)
                self._add(token.post_space)
            elif token.arg == _PARAGRAPH:  # no formula spans it
                self._formula_end = ""
                self._add(BREAK)
            elif self._formula_end:
                is_end = token.arg == self._formula_end
                self._formula_end = "" if is_end else self._formula_end
            elif token.arg in _FORMULA_ENDS:
                self._add(" ")
                self._formula_end = _FORMULA_ENDS[token.arg]
            else:
                self._add(token.arg)
        self._add(" " if text[-1:].isspace() else "")
        return source

    def _spend(self, characters: int) -> None:
        self._room -= characters
        if self._room < 0:
            raise TooLargeError(
                f"The macros of {posixpath.basename(self._document.main)} expand to too much text",
                "paste the title and abstract instead",
            )

    def _add(self, text: str) -> None:
        if self._formula_end or not text:
            return
        if self._captured:
            self._captured[-1].append(text)
        else:
            self._document.add(text, self._environments[-1][1] if self._environments else None)

    def _command(self, name: str, source: _Source) -> None:
        if name in self._macros and name not in self._expanding:
            self._expand(name, source)
        elif _DEFINES.fullmatch(name):
            self._define(name, source)
        elif _CITES.fullmatch(name) and not _TAKES_NO_KEY.fullmatch(name):
            self._cite(name, source)
        elif _BIBLIOGRAPHY.fullmatch(name):
            self._bibliography(name, source)
        elif name in _INPUTS or _IMPORTS.fullmatch(name):
            self._include(name, source)
        elif name in {"begin", "end"}:
            environment = (source.argument() or "").strip(" *")
            (self._begin if name == "begin" else self._end)(environment, source)
            self._add(BREAK)
        elif not (self._conditional(name, source) or self._structure(name, source)):
            self._markup(name, source)

    def _markup(self, name: str, source: _Source) -> None:
        if name in TEXT_ACCENTS or name in LETTERS or name in {"%", "&"}:
            self._add(f"\\{name}")
            return
        for _ in range(_DROPPED_ARGUMENTS.get(name, 0)):
            source.skip_options()
            source.argument(long=name.startswith("ack"))
        if not _WITHIN_WORD.fullmatch(name):
            self._add(BREAK if name in _ENDS_PHRASE else " ")

    # Parts of the document

    def _structure(self, name: str, source: _Source) -> bool:
        document = self._document
        if name == "documentclass":
            self._environments.append(("preamble", "dropped"))
        elif name == "appendix":
            document.start_appendix()
        elif name == "endinput":
            source.end()
        elif _TITLE.fullmatch(name):
            source.skip_options()
            title = self.prose(source.argument() or "")
            if name == "subtitle" or not document.has("title"):
                document.add(title + BREAK, "title")
        elif _ABSTRACT.fullmatch(name):
            source.skip_options()
            document.add(self.prose(source.argument(long=True) or "") + BREAK, "abstract")
        elif _HEADING.fullmatch(name):
            source.skip_options()
            if (heading := source.argument()) is not None:
                self._heading(name, self.prose(heading))
        else:
            return False
        return True

    def _heading(self, command: str, title: str) -> None:
        level = (
            1 if "chap" in command else 5 if "paragraph" in command else 2 + command.count("sub")
        )
        if self._environments and (level > 2 or self._environments[-1][0] == "appendices"):
            self._add(title + BREAK)
        else:
            self._environments.clear()  # whatever was left open
            self._document.heading(level, title)

    def _begin(self, environment: str, source: _Source) -> None:
        source.skip_options()
        if environment == "document":
            self._environments.clear()
        elif environment == "thebibliography":
            self._environments.append((environment, "references"))
        elif _ABSTRACT.fullmatch(environment):
            self._environments.append((environment, "abstract"))
        elif environment in _NOT_PROSE or part_named(environment) == "dropped":
            self._environments.append((environment, "dropped"))

    def _end(self, environment: str, source: _Source) -> None:
        if environment == "document":
            source.end()
        elif self._environments and self._environments[-1][0] == environment:
            self._add(BREAK)
            self._environments.pop()

    # Citations and files

    def _cite(self, command: str, source: _Source) -> None:
        is_plural = command.endswith(("cites", "Cites", "citetexts"))  # biblatex repeats arguments
        source.skip_options("<>", *["()"] * is_plural)
        while (keys := source.argument()) is not None:
            if _HAS_VOLUME_OR_LANGUAGE.fullmatch(command):
                source.skip_options()
                keys = source.argument() or ""
            # REVTeX and mciteplus join a citation to the last with "*key".
            found = (re.sub(r"^\*(?=.)", "", key.strip()) for key in keys.split(","))
            self._document.keys += filter(None, found)
            if not is_plural:
                break
            source.skip_options()
        self._add(" ")

    def _bibliography(self, command: str, source: _Source) -> None:
        source.skip_options()
        names = [self._expanded_name(source.argument() or "")]
        if not command.startswith("add"):  # it takes several, and adds the suffix
            names = [f"{name.strip().removesuffix('.bib')}.bib" for name in names[0].split(",")]
        self._document.bibliographies += [(n, self._path) for n in names if n not in {"", ".bib"}]

    def _include(self, command: str, source: _Source) -> None:
        source.take(r"\*")
        name = source.take(r"[^\s\\{}]+") or source.argument() or ""  # plain TeX has no braces
        if command not in _INPUTS:
            name = posixpath.join(name, source.argument() or "")
        name = self._expanded_name(name)
        if name and suffix_of(name) not in _PICTURES and name.split(".")[0] not in _PART_OF_TEX:
            self._document.include(name, self._path, self.read, (".tex", ""))

    def _expanded_name(self, name: str) -> str:
        def body(command: re.Match[str]) -> str:
            text = self._macros[command[1]].body if command[1] in self._macros else ""
            self._spend(len(text))
            return text

        return re.sub(r"[{}]", "", re.sub(r"\\([a-zA-Z]+) *", body, name)).strip()

    # Macros and conditionals, which may hide terms, citations and file names

    def _define(self, command: str, source: _Source) -> None:
        source.take(r"\*")
        name = (source.argument() or source.take(r"\\(?:[a-zA-Z@]+|.)")).strip()
        defaults: list[str | None] = []
        if command == "let":
            meaning = source.take(r"=? *\\[a-zA-Z@]+").lstrip("= ")
            macro = self._macros.get(meaning[1:], _Macro(meaning))
            body, defaults = macro.body, list(macro.defaults)
        else:
            if command.endswith("def"):
                defaults += [None] * source.take(r"[^{\n]*").count("#")
            elif command.endswith("DocumentCommand"):
                kinds = re.sub(r"\{[^{}]*\}|[\s+!s]", "", source.argument() or "")
                defaults += [None if kind == "m" else "" for kind in kinds]
            elif (count := (source.argument("[]") or "").strip()) in set("123456789"):
                defaults += [source.argument("[]"), *[None] * (int(count) - 1)]
            body = source.take(r"\\[a-zA-Z]+") or source.argument(long=True) or ""
        if command.endswith("environment"):
            source.argument(long=True)
        elif name[1:] not in _FIXED and not ("provide" in command and name[1:] in self._macros):
            self._macros[name[1:]] = _Macro(body, tuple(defaults[:9]))

    def _expand(self, name: str, source: _Source) -> None:
        macro = self._macros[name]
        values = {"#": "#"}
        for number, default in enumerate(macro.defaults, start=1):
            given = source.argument(long=True) if default is None else source.argument("[]")
            values[str(number)] = default or "" if given is None else given

        def value(parameter: re.Match[str]) -> str:
            self._spend(len(text := values.get(parameter[1], "")))
            return text

        self._expanding.add(name)  # so that one which calls itself ends
        if macro.alias_of:
            self._command(macro.alias_of, source)
        else:
            self._walk(re.sub(r"#([#1-9])", value, macro.body))
        self._expanding.remove(name)

    def _conditional(self, name: str, source: _Source) -> bool:
        """Follow \\iffalse and the switches of \\newif. Other tests keep both branches."""
        setting = re.fullmatch(r"(\w+)(true|false)", name)
        if name == "newif":
            self._switches[source.take(r"\\[a-zA-Z@]+")[1:]] = False
        elif self._starts_conditional(name, source):
            holds = False if name == "if" and source.take("0(?!0)") else self._switches.get(name)
            if holds is not False or self._skip_branch(source) == "else":
                self._branches.append(bool(holds))
        elif setting and f"if{setting[1]}" in self._switches:
            self._switches[f"if{setting[1]}"] = setting[2] == "true"
        elif name == "else" and self._branches[-1:] == [True]:
            self._skip_branch(source)
            self._branches.pop()
        elif name == "fi":
            del self._branches[-1:]
        else:
            return False
        return True

    def _starts_conditional(self, name: str, source: _Source) -> bool:
        """Not the arrow \\iff, nor commands such as \\ifthenelse, which take braces and no \\fi."""
        is_test = name.startswith("if") and name != "iff"
        return name in self._switches or (is_test and not source.s.startswith("{", source.position))

    def _skip_branch(self, source: _Source) -> str:
        """Skip to this conditional's \\else or \\fi, and return that."""
        depth = 0
        for name in (str(token.arg) for token in source.tokens() if token.tok == "macro"):
            if name in {"else", "fi"} and not depth:
                return name
            depth += self._starts_conditional(name, source) - (name == "fi")
        return ""


def read_bbl(document: Document) -> None:
    """Add the references that BibTeX or biber last typeset. An arXiv source has no .bib."""
    if path := document.project.find(f"{posixpath.splitext(document.main)[0]}.bbl"):
        source = document.project.read(path).text[:MAX_DRAFT_BYTES]
        if titles := re.findall(r"\\field\{title\}(.*)", source):  # biber's form
            document.add(BREAK.join(titles), "references")
        else:
            document.part = "dropped"
            LatexReader(document).read(source, path)
