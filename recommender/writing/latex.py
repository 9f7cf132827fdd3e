"""A LaTeX draft's title, abstract and prose, without its formulas, tables and back matter."""

import posixpath
import re
from collections import defaultdict

from recommender.reading.files import File
from recommender.text.cleaning import clean_bibtex
from recommender.text.symbols import LETTERS, TEXT_ACCENTS
from recommender.writing.citations import find_citations, is_citation, read_keys
from recommender.writing.document import BACK_MATTER, MAX_DRAFT_BYTES, Document
from recommender.writing.expansion import Expander
from recommender.writing.projects import Project
from recommender.writing.tokens import PARAGRAPH, Tokens, tokenize

_BREAK = " . "  # so that no phrase spans what was dropped
_FORMULA_ENDS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_TITLE = re.compile(r"\\(?:icml|mlsys|aistats|paper)?[tT]itle|\\subtitle")
_SUMMARY = re.compile(r"\\(?:abstract|\w*keywords?)", re.IGNORECASE)
_BIBER_TITLE = re.compile(r"\\field\{title\}(.*)")
_HEADINGS = {r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\paragraph"}
_PART_OF_ENVIRONMENT = {
    **dict.fromkeys(("abstract", "keywords", "keyword", "IEEEkeywords"), "abstract"),
    "thebibliography": "references",
    **dict.fromkeys(
        "equation align alignat flalign eqnarray gather multline displaymath math IEEEeqnarray "
        "tabular tabularx tabulary longtable tblr tikzpicture tikzcd picture algorithmic "
        "icmlauthorlist ack acks acknowledgments acknowledgements appendices".split(),
        "dropped",
    ),
}
# How many arguments of a command are not prose. Those of any other command are.
_DROPPED_ARGUMENTS = {
    **dict.fromkeys(
        "label ref eqref pageref autoref nameref vref cref Cref cpageref includegraphics author "
        "documentclass usepackage bibliography bibliographystyle addbibresource bibitem "
        "affiliation affil address institute email thanks date orcid markboth icmltitlerunning "
        "titlerunning authorrunning vspace hspace color textcolor colorbox pagestyle thispagestyle "
        "todo marginpar index ensuremath scalebox rotatebox raisebox parbox captionsetup "
        "includepdf hypersetup graphicspath bibinfo printAffiliationsAndNotice ccsdesc".split(),
        1,
    ),
    **dict.fromkeys(
        "setlength addtolength setcounter addtocounter resizebox rule newtheorem icmlaffiliation "
        "icmlcorrespondingauthor icmlsetsymbol DeclareMathOperator fontsize".split(),
        2,
    ),
    **dict.fromkeys(("definecolor", "addcontentsline"), 3),
}
_ENDS_PHRASE = {r"\item", r"\caption", r"\footnote", r"\newblock", r"\par", r"\and", r"\sep"}
_WITHIN_WORD = re.compile(r"\\(?:text[a-z]{2}|emph|underline|mbox|[-/@])")


def read_latex(file: File, path: str, project: Project) -> Document:
    expander = Expander(project, path)
    expander.read(file, path)
    keys, bibliographies = find_citations(expander.tokens)
    prose = _Prose(expander.tokens)
    return Document(
        title=prose.text("title"),
        abstract=prose.text("abstract"),
        body=prose.text("body"),
        references=prose.text("references"),
        keys=keys,
        bibliographies=bibliographies,
        warnings=expander.warnings,
    )


def read_bbl(main: str, project: Project) -> str:
    """The references that BibTeX or biber last typeset. An arXiv source has these and no .bib."""
    if not (path := project.find(f"{posixpath.splitext(main)[0]}.bbl")):
        return ""
    source = project.read(path).text[:MAX_DRAFT_BYTES]
    if titles := _BIBER_TITLE.findall(source):
        return ". ".join(map(clean_bibtex, titles))
    return _Prose(tokenize(source)).text("references")


def read_tex_in_text(text: str) -> tuple[str, list[str]]:
    """The prose and the cited keys of text that may hold some TeX. A % in it is a percentage."""
    tokens = tokenize(re.sub(r"(?<!\\)([%$])", r"\\\1", text))
    prose = ". ".join(filter(None, map(_Prose(tokens).text, ("title", "abstract", "body"))))
    return prose, find_citations(tokens)[0]


class _Prose:
    """Sorts the text into parts: title, abstract, body, references and dropped."""

    def __init__(self, source: list[str]) -> None:
        self._tokens = Tokens(source)
        self._parts: defaultdict[str, list[str]] = defaultdict(list)
        self._section = "body"  # the part of text that is in none of `_open`
        self._open: list[tuple[str | int, str]] = []  # an environment or a brace depth, and a part
        self._depth, self._is_appendix = 0, False
        while token := self._tokens.pop():
            if token in _FORMULA_ENDS:
                self._skip_formula(_FORMULA_ENDS[token])
            elif token[0] == "\\":
                self._command(token)
            else:
                self._depth += (token == "{") - (token == "}")
                self._add(_BREAK if token == PARAGRAPH else token)
                if token == "}" and self._open and self._open[-1][0] == self._depth:
                    self._close()

    def text(self, part: str) -> str:
        text = clean_bibtex("".join(self._parts[part]))
        return re.sub(r"\.?(?: \.)+(?= |$)", ".", f" {text}").strip(". ")

    def _add(self, text: str) -> None:
        self._parts[self._open[-1][1] if self._open else self._section].append(text)

    def _close(self) -> None:
        self._add(_BREAK)
        self._open.pop()

    def _skip_formula(self, closer: str) -> None:
        """A formula cannot span paragraphs, so a stray dollar sign costs only one."""
        while self._tokens.pop() not in {closer, PARAGRAPH, ""}:
            pass
        self._add(" ")

    def _command(self, command: str) -> None:
        tokens, name = self._tokens, command[1:]
        if name in TEXT_ACCENTS or name in LETTERS or name in {"%", "&"}:
            self._add(command)
        elif name in {"begin", "end"}:
            (self._begin if name == "begin" else self._end)(tokens.word().rstrip("*"))
        elif is_citation(command):
            read_keys(command, tokens)
            self._add(" ")
        elif name in _DROPPED_ARGUMENTS:
            for _ in range(_DROPPED_ARGUMENTS[name]):
                tokens.skip_options()
                tokens.group()
        elif command in _HEADINGS:
            self._heading(command)
        elif _TITLE.fullmatch(command) or _SUMMARY.fullmatch(command):
            tokens.skip_options()
            if tokens.peek() == "{":
                self._open.append((self._depth, "title" if "itle" in name else "abstract"))
        elif name == "appendix":
            self._section, self._is_appendix = "dropped", True
        elif not _WITHIN_WORD.fullmatch(command):
            self._add(_BREAK if command in _ENDS_PHRASE else " ")

    def _begin(self, environment: str) -> None:
        self._tokens.skip_options()
        if environment == "document":
            self._parts["body"].clear()  # the preamble
            self._section, self._is_appendix = "body", False
        elif part := _PART_OF_ENVIRONMENT.get(environment):
            self._open.append((environment, part))
        self._add(_BREAK)

    def _end(self, environment: str) -> None:
        if environment == "document":
            self._tokens = Tokens(())
        elif self._open and self._open[-1][0] == environment:
            self._close()
        self._add(_BREAK)

    def _heading(self, command: str) -> None:
        self._tokens.skip_options()
        heading = self._tokens.group() or []
        if command in {r"\chapter", r"\section"}:
            self._open.clear()  # whatever was left unclosed
            words = "".join(heading).strip().lower()
            is_dropped = self._is_appendix or BACK_MATTER.search(words)
            self._section = "dropped" if is_dropped else "body"
            if words in {"abstract", "references"}:
                self._section, heading = words, []
        self._tokens.push([_BREAK, *heading, _BREAK])
