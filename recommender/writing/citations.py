"""The keys that LaTeX's citation commands cite, and the bibliographies that a draft names."""

import re
from collections.abc import Iterable

from recommender.writing.tokens import Tokens

# Those of LaTeX, natbib, biblatex, apacite, REVTeX and the conference styles all have "cite" in
# their names. So have some commands that take no key.
_CITES = re.compile(r"\\[a-zA-Z]*(?:[cC]ite|cquote)[a-zA-Z]*|\\bibentry")
_TAKES_NO_KEY = re.compile(
    r"\\(?:At|Declare|if|mk|def|new(?=cites)|short(?=cites)|man).*"
    r"|.*cite(?:text(?<=\\citetext)|style|reset|setup|color|font|index\w*|\w*delim)"
)
# How many arguments in braces come before the keys: a volume, or a language.
_BEFORE_KEYS = re.compile(r".*(?:[vV]olcites?|(?:foreign|hyphen|hybrid)\w*cquote)")
_BIBLIOGRAPHIES = {r"\bibliography", r"\nobibliography"}  # take several names, without ".bib"
_RESOURCES = {r"\addbibresource", r"\addglobalbib", r"\addsectionbib"}


def is_citation(command: str) -> bool:
    return bool(_CITES.fullmatch(command)) and not _TAKES_NO_KEY.fullmatch(command)


def read_keys(command: str, tokens: Tokens) -> list[str]:
    """Take a citation command's arguments. biblatex's plural commands repeat them."""
    keys: list[str] = []
    is_plural = command.endswith(("cites", "Cites", "citetexts"))
    tokens.skip_options("[(<" if is_plural else "[<")
    while tokens.peek() == "{":
        if _BEFORE_KEYS.fullmatch(command):
            tokens.group()
            tokens.skip_options()
        # REVTeX and mciteplus join a citation to the last with "*key".
        keys += [re.sub(r"^\*(?=.)", "", key.strip()) for key in tokens.word().split(",")]
        if not is_plural:
            break
        tokens.skip_options()
    return [key for key in keys if key]


def find_citations(source: Iterable[str]) -> tuple[list[str], list[str]]:
    """The cited keys, and the paths of the bibliographies."""
    tokens, keys, paths = Tokens(source), [], []
    while token := tokens.pop():
        if token in _BIBLIOGRAPHIES:
            names = (name.strip() for name in _path(tokens).split(","))
            paths += [f"{name.removesuffix('.bib')}.bib" for name in names if name]
        elif token in _RESOURCES:
            tokens.skip_options()
            paths.append(_path(tokens))
        elif token == r"\end" and tokens.word() == "document":
            break
        elif token[0] == "\\" and is_citation(token):
            keys += read_keys(token, tokens)
    return keys, paths


def _path(tokens: Tokens) -> str:
    return re.sub(r"\\subfix|\\string|[{}]", "", tokens.word())
