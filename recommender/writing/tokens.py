"""LaTeX source as tokens, without comments and verbatim text, and reading arguments from them."""

import re
from collections.abc import Iterable

PARAGRAPH = "\n\n"

_NOT_TYPESET = re.compile(
    r"\\begin\s*\{((?:[BL]?[vV]erbatim|lstlisting|minted|comment|filecontents|CCSXML)\*?)\}"
    r"(?s:.*?)(?:\\end\s*\{\1\}|\Z)"
    r"|\\(?:verb\*?|lstinline)([^a-zA-Z\s{\[]).*?(?:\2|$)"
    r"|\\(?:url|href|path|nolinkurl)\s*\{[^{}\n]*\}"  # where % is no comment
    r"|(?P<kept>\\[\\%])"
    r"|%.*(?:\n[ \t]*+(?!\n))?",
    re.MULTILINE,
)
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|#[#1-9]|\$\$?|\n\s*\n|\s+|[^\\{}\[\]()<>$#*\n]+|.", re.DOTALL)
_CLOSERS = {"[": "]", "(": ")", "<": ">"}


def tokenize(source: str) -> list[str]:
    source = _NOT_TYPESET.sub(lambda match: match["kept"] or "", source)
    return [
        PARAGRAPH if token[0] == "\n" and token.count("\n") > 1 else token
        for token in _TOKEN.findall(source)
    ]


class Tokens:
    """The tokens that are still to be read. Reading never goes back, so it takes linear time."""

    def __init__(self, tokens: Iterable[str]) -> None:
        self._stack = list(tokens)[::-1]
        self.unclosed = False  # whether a brace was still open at the end

    def __len__(self) -> int:
        return len(self._stack)

    def pop(self) -> str:
        return self._stack.pop() if self._stack else ""

    def push(self, tokens: list[str]) -> None:
        self._stack += reversed(tokens)

    def peek(self) -> str:
        """The next token that is not a space or a single line end."""
        return self._stack[-1 - self._spaces()] if len(self) > self._spaces() else ""

    def take(self, token: str) -> bool:
        if found := self.peek() == token:
            del self._stack[-1 - self._spaces() :]
        return found

    def _spaces(self) -> int:
        last = self._stack[:-4:-1]
        blank = (token.isspace() and token != PARAGRAPH for token in last)
        return next((count for count, is_blank in enumerate(blank) if not is_blank), len(last))

    def group(self, *, long: bool = False) -> list[str] | None:
        """The argument in braces, if one follows. Only a `long` one spans paragraphs."""
        return self._balanced("}", long) if self.take("{") else None

    def optional(self, opener: str = "[") -> list[str] | None:
        return self._balanced(_CLOSERS[opener], False) if self.take(opener) else None

    def skip_options(self, openers: str = "[") -> None:
        self.take("*")
        while (opener := self.peek()) and opener in openers:
            self.optional(opener)

    def argument(self) -> list[str]:
        """A group, or else one token."""
        if (group := self.group(long=True)) is not None:
            return group
        token = self.peek()
        return [token] if token not in {"", "}"} and self.take(token) else []

    def word(self) -> str:
        """The text of a short argument, such as a name or a path."""
        return "".join(self.group() or ()).strip()

    def _balanced(self, closer: str, long: bool) -> list[str]:
        content: list[str] = []
        depth = 0
        while self._stack:
            token = self._stack.pop()
            if (token == closer and depth <= 0) or (token == PARAGRAPH and not long):
                return content
            depth += (token == "{") - (token == "}")
            content.append(token)
        self.unclosed = True
        return content
