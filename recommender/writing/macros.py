"""The macros that a draft defines, which may hide its terms, its citations and its file names."""

import re
from dataclasses import dataclass
from itertools import islice

from recommender.writing.tokens import PARAGRAPH, Tokens

_NEW_COMMAND = re.compile(r"\\(?:(?:new|renew|provide)(?:command|robustcmd)|DeclareRobustCommand)")
_DOCUMENT_COMMAND = re.compile(r"\\(?:New|Renew|Provide|Declare)DocumentCommand")
_ENVIRONMENT = {r"\newenvironment", r"\renewenvironment"}
_DEF = {r"\def", r"\gdef", r"\edef", r"\xdef"}
# A redefinition of these changes their look, not their meaning.
_FIXED = {
    f"\\{name}"
    for name in "begin end title abstract maketitle appendix chapter section subsection paragraph "
    "input include bibliography bibitem cite citep citet nocite parencite textcite autocite "
    "ref eqref label author c d b r k u v H t i o l".split()
}


@dataclass(frozen=True)
class Macro:
    body: list[str]
    # For each parameter: None if it is required, or else its default.
    parameters: tuple[list[str] | None, ...] = ()

    def expand(self, tokens: Tokens, limit: int) -> list[str]:
        """The body, with the arguments that follow in `tokens`. It is cut after `limit` tokens."""
        values = {"##": ["#"]}
        for number, default in enumerate(self.parameters, start=1):
            given = tokens.argument() if default is None else tokens.optional()
            values[f"#{number}"] = (default or []) if given is None else given
        parts = (part for token in self.body for part in values.get(token, [token]))
        return list(islice(parts, limit))


class Macros(dict[str, Macro]):
    def define(self, command: str, tokens: Tokens) -> bool:
        """Read the definition that this command starts. False if it starts none."""
        if command in _ENVIRONMENT:
            _new_command(tokens)
            tokens.argument()
            return True
        if _NEW_COMMAND.fullmatch(command):
            name, macro = _new_command(tokens)
        elif _DOCUMENT_COMMAND.fullmatch(command):
            name, macro = _document_command(tokens)
        elif command in _DEF:
            name, macro = _def(tokens)
        elif command == r"\let":
            name, macro = self._let(tokens)
        else:
            return False
        is_kept = command.startswith(r"\provide") and name in self
        if macro and name.startswith("\\") and name not in _FIXED and not is_kept:
            self[name] = macro
        return True

    def _let(self, tokens: Tokens) -> tuple[str, Macro | None]:
        name = tokens.peek()
        tokens.take(name)
        if tokens.peek().strip() == "=":
            tokens.take(tokens.peek())
        meaning = tokens.peek()
        if not meaning.startswith("\\"):
            return name, None
        tokens.take(meaning)
        return name, self.get(meaning, Macro([meaning]))


def _new_command(tokens: Tokens) -> tuple[str, Macro | None]:
    tokens.take("*")
    name = "".join(tokens.argument()).strip()
    count = "".join(tokens.optional() or ()).strip()
    parameters: list[list[str] | None] = [None] * (int(count) if re.fullmatch(r"\d", count) else 0)
    if parameters:
        parameters[0] = tokens.optional()
    return name, Macro(tokens.argument(), tuple(parameters))


def _document_command(tokens: Tokens) -> tuple[str, Macro | None]:
    """Only those whose arguments are all in braces or brackets."""
    name = "".join(tokens.argument()).strip()
    kinds = re.sub(r"\{[^{}]*\}|[\s+!]", "", "".join(tokens.argument()))
    macro = Macro(tokens.argument(), tuple(None if kind == "m" else [] for kind in kinds))
    return name, macro if re.fullmatch("[moO]{0,9}", kinds) else None


def _def(tokens: Tokens) -> tuple[str, Macro | None]:
    """Only those without delimited parameters, but for the idiom `\\def\\name/{…}`."""
    name, pattern = "".join(tokens.argument()), ""
    while tokens and tokens.peek() not in {"{", PARAGRAPH}:
        pattern += tokens.pop().strip()
    macro = Macro(tokens.argument(), (None,) * pattern.count("#"))
    return name, macro if re.fullmatch(r"/|(?:#\d){0,9}", pattern) else None
