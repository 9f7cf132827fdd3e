"""A LaTeX project as one run of tokens: files included, macros expanded, false branches dropped."""

import posixpath
import re

from recommender.errors import TooLargeError
from recommender.reading.files import File
from recommender.writing.document import MAX_DRAFT_BYTES, too_large
from recommender.writing.macros import Macro, Macros
from recommender.writing.projects import Project, joined, suffix_of
from recommender.writing.tokens import Tokens, tokenize

_INPUTS = {r"\input", r"\include", r"\subfile", r"\subfileinclude", r"\InputIfFileExists"}
_IMPORTS = re.compile(r"\\(?:sub)?(?:import|inputfrom|includefrom)")  # take a folder and a file
_PICTURES = {".pgf", ".tikz", ".pdf_tex", ".pdf_t", ".pstex_t", ".eps_tex"}
_PART_OF_TEX = {"glyphtounicode", "epsf", "xy", "pdfcolor"}
_BEGIN_DOCUMENT = re.compile(r"^[^%\n]*?\\begin\s*\{document\}", re.MULTILINE)
_END_DOCUMENT = re.compile(r"^([^%\n]*?)\\end\s*\{document\}", re.MULTILINE)
_MAX_FILE_DEPTH = 30
_MAX_MACRO_DEPTH = 30
_MAX_EXPANDED = 2 * MAX_DRAFT_BYTES  # characters that macros may produce


class Expander:
    def __init__(self, project: Project, main: str) -> None:
        self._project, self._main = project, main
        self._macros = Macros({r"\jobname": Macro([posixpath.splitext(main)[0].split("/")[-1]])})
        self._switches = {r"\iftrue": True, r"\iffalse": False}
        self._branches: list[bool] = []  # for each open conditional, whether it is known to hold
        self._bytes = self._expanded = 0
        self._seen = {main}  # a file is read once, which also ends a cycle
        self.tokens: list[str] = []
        self.warnings: list[str] = []

    def read(self, file: File, path: str, depth: int = 0) -> None:
        self._bytes += len(file.data)
        if self._bytes > MAX_DRAFT_BYTES:
            raise too_large(posixpath.basename(self._main))
        tokens = Tokens(tokenize(_inner_document(file.text) if depth else file.text))
        expanding: list[int] = []  # for each macro, how many tokens come after its expansion
        while token := tokens.pop():
            while expanding and expanding[-1] > len(tokens):
                expanding.pop()
            if token[0] != "\\":
                self.tokens.append(token)
            elif token == r"\endinput":
                break
            elif token in self._macros and len(expanding) < _MAX_MACRO_DEPTH:
                expansion = self._expand(token, tokens)
                expanding.append(len(tokens))
                tokens.push(expansion)
            elif token in self._macros:  # it calls itself
                del self._macros[token]
            elif token in _INPUTS or _IMPORTS.fullmatch(token):
                self._include(self._file_name(token, tokens), path, depth)
            elif not (self._macros.define(token, tokens) or self._conditional(token, tokens)):
                self.tokens.append(token)
        if tokens.unclosed:
            self.warnings.append(f"A brace in {file.name} is never closed, so text may be missed.")

    def _expand(self, name: str, tokens: Tokens) -> list[str]:
        expansion = self._macros[name].expand(tokens, _MAX_EXPANDED - self._expanded)
        self._expanded += sum(map(len, expansion)) + 1
        if self._expanded > _MAX_EXPANDED:
            raise TooLargeError(
                f"The macros of {posixpath.basename(self._main)} expand to too much text",
                "paste the title and abstract instead",
            )
        return expansion

    def _file_name(self, command: str, tokens: Tokens) -> str:
        if command not in _INPUTS:
            tokens.take("*")
            return posixpath.join(self._path(tokens), self._path(tokens))
        if tokens.peek() == "{":
            return self._path(tokens)
        text = tokens.peek()  # plain TeX's form, which ends at a space
        tokens.take(text)
        name, _, rest = text.strip().partition(" ")
        tokens.push([rest] if rest else [])
        return name

    def _path(self, tokens: Tokens) -> str:
        parts = (
            "".join(self._macros[token].body) if token in self._macros else token
            for token in tokens.group() or ()
        )
        return "".join(parts).strip().strip('"')

    def _include(self, name: str, parent: str, depth: int) -> None:
        if not name or suffix_of(name) in _PICTURES or name.removesuffix(".tex") in _PART_OF_TEX:
            return
        # LaTeX looks beside the main file; the subfiles and import packages, beside the parent.
        folders = posixpath.dirname(self._main), posixpath.dirname(parent)
        tried = (joined(folder, name + suffix) for folder in folders for suffix in (".tex", ""))
        path = next(filter(None, map(self._project.find, tried)), None)
        if path is None:
            self.warnings.append(f"“{name[:100]}” {self._project.absent}, so it was not read.")
        elif depth >= _MAX_FILE_DEPTH:
            self.warnings.append(f"“{name[:100]}” is included too deeply, so it was not read.")
        elif path not in self._seen:
            self._seen.add(path)
            self.read(self._project.read(path), path, depth + 1)
            self.tokens.append("\n")

    def _conditional(self, command: str, tokens: Tokens) -> bool:
        """Follow \\iffalse and the switches of \\newif. Other tests keep both branches."""
        setting = re.fullmatch(r"\\(\w+)(true|false)", command)
        if command == r"\newif":
            self._switches["".join(tokens.argument())] = False
        elif command in self._switches or _starts_conditional(command, tokens):
            is_if_0 = command == r"\if" and tokens.peek().strip() == "0"
            holds = False if is_if_0 else self._switches.get(command)
            if holds is not False or self._skip_branch(tokens) == r"\else":
                self._branches.append(bool(holds))
        elif setting and rf"\if{setting[1]}" in self._switches:
            self._switches[rf"\if{setting[1]}"] = setting[2] == "true"
        elif command == r"\else" and self._branches[-1:] == [True]:
            self._skip_branch(tokens)
            self._branches.pop()
        elif command == r"\fi":
            del self._branches[-1:]
        else:
            return False
        return True

    def _skip_branch(self, tokens: Tokens) -> str:
        """Drop the tokens up to this conditional's \\else or \\fi, and return that."""
        depth = 0
        while token := tokens.pop():
            if token in {r"\else", r"\fi"} and not depth:
                break
            starts = token in self._switches or _starts_conditional(token, tokens)
            depth += starts - (token == r"\fi")
        return token


def _starts_conditional(token: str, tokens: Tokens) -> bool:
    """Not the arrow \\iff, nor commands such as \\ifthenelse, which take braces and no \\fi."""
    return token.startswith(r"\if") and token != r"\iff" and tokens.peek() != "{"


def _inner_document(source: str) -> str:
    """Without the preamble and the end of a file that also compiles alone."""
    if not (r"\documentclass" in source and (begin := _BEGIN_DOCUMENT.search(source))):
        return source
    end = _END_DOCUMENT.search(source[begin.end() :])
    return source[begin.end() :][: end and end.end(1)]
