"""The grammar of searches and of lists' filters. It parses, and leaves matching to others.

From the tightest binding to the loosest: brackets, a minus or NOT, adjacent words, `or`, and last
`and`, a comma or a new line.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from recommender.errors import BibscoutError

_QUOTED = r'["“„«][^"“”„«»\n]+["”“»]'
_OPERATOR_END = r'(?![^\s()"“])'
_WORD_PART = r'(?:\d,\d|[^\s,;\uff0c\uff1b、|"“”„«»()])'
# Brackets that touch a word belong to it: "SE(3)-equivariant", "(un)supervised".
_INNER_BRACKETS = r"\([^\s()]*\)"
_LEADING_BRACKETS = rf"{_INNER_BRACKETS}(?!(?i:or|and){_OPERATOR_END})"
_TOKEN = re.compile(
    rf"(?P<quoted>{_QUOTED})"
    r"|(?P<minus>(?<![^\s,;(|])[-\u2013\u2212](?=[^\s-])|NOT(?=[\s(]))"
    rf"|(?P<either>\|+|(?i:(?:and/)?or){_OPERATOR_END})"
    rf"|(?P<both>[\n,;\uff0c\uff1b、]|(?:&+|(?i:and)){_OPERATOR_END})"
    rf"|(?P<word>(?:{_LEADING_BRACKETS})?{_WORD_PART}(?:{_WORD_PART}|{_INNER_BRACKETS})*)"
    r"|(?P<open>\()|(?P<close>\))"
)
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_LONGEST_NAME = 5  # words
_MOST_BRACKETS = 30

_BETWEEN_PEOPLE = re.compile(r"[\n;&|\uff1b、]|\b(?:and|AND)\b|(?<=\s)(?:or|OR)(?=\s)")
_ET_AL = re.compile(r"\bet\.? al\b\.?|\band others\b")
_INITIALS_OR_SUFFIX = re.compile(r"(?:[^\W\d_]\b[ .-]*)+|[JS]r\.?|II+")
_PARTICLES = {"van", "von", "der", "den", "de", "del", "della", "di", "da", "dos", "la", "le"}


@dataclass(frozen=True)
class Not:
    part: "Condition"


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Condition", ...] = ()


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Condition", ...] = ()


Condition = str | Not | AllOf | AnyOf  # a string is a term: a word, a phrase or a name
_Token = tuple[str, tuple[str, ...]]  # its kind, and its terms if that is "terms"


@dataclass(frozen=True)
class Query(AllOf):
    """A paper must meet every part."""

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def wanted(self) -> tuple[Condition, ...]:
        return tuple(part for part in self.parts if not isinstance(part, Not))

    @property
    def unwanted(self) -> tuple[Condition, ...]:
        return tuple(part.part for part in self.parts if isinstance(part, Not))

    @property
    def wanted_terms(self) -> tuple[str, ...]:
        return tuple(_wanted_terms(self))

    def describe(self) -> str:
        """Sentences that tell the user how the input was understood."""
        has_choice = any(isinstance(part, AnyOf) for part in self.wanted)
        wanted = (", and " if has_choice else " and ").join(map(_describe_clause, self.wanted))
        unwanted = " or ".join(map(_describe_clause, self.unwanted))
        sentences = [("With", wanted), ("Without", unwanted)]
        return " ".join(f"{opening} {terms}." for opening, terms in sentences if terms)


def parse_query(text: str, is_name: Callable[[str], bool] | None = None) -> Query:
    """In a filter, adjacent words are one phrase.

    A search passes `is_name`, and there they are separate terms unless they are a person's name.
    NOT needs capitals, since titles have the word.
    """
    return Query(tuple(dict.fromkeys(_flattened(_clauses(_tokens(text, is_name))))))


def parse_exclusions(text: str) -> Query:
    """A list of what rules a paper out. Only brackets ask for two terms together."""
    clauses = _clauses(_tokens(text, None))
    return Query(tuple(part if isinstance(part, Not) else Not(part) for part in clauses))


def parse_names(text: str) -> list[str]:
    """The people in a text, between the separators of `parse_query`. Quotes keep a name whole."""
    names = []
    for place, part in enumerate(re.split(f"({_QUOTED})", text)):
        if place % 2:
            names.append(part[1:-1])
        else:
            for between in _BETWEEN_PEOPLE.split(_ET_AL.sub("", part)):
                names += _split_at_commas(between)
    return list(dict.fromkeys(" ".join(name.split()) for name in names if has_words(name)))


def has_words(text: str) -> bool:
    return bool(_LETTER_OR_DIGIT.search(text))


def has_quotes(text: str) -> bool:
    return bool(re.search(_QUOTED, text))


def _tokens(text: str, is_name: Callable[[str], bool] | None) -> deque[_Token]:
    """A bracket that was never opened is taken to open at the start."""
    tokens: deque[_Token] = deque()
    for kind, matches in groupby(_TOKEN.finditer(text), lambda match: str(match.lastgroup)):
        texts = [match[0] for match in matches]
        if kind == "quoted":
            phrases = (" ".join(quoted[1:-1].split()) for quoted in texts)
            tokens += [("terms", (phrase,)) for phrase in phrases if has_words(phrase)]
        elif kind == "word":
            run = _names_and_words(texts, is_name) if is_name else [" ".join(texts)]
            if terms := tuple(filter(has_words, run)):
                tokens.append(("terms", terms))
        else:
            tokens += [(kind, ())] * len(texts)

    depth = deepest = unopened = 0
    for kind, _ in tokens:
        depth += (kind == "open") - (kind == "close")
        deepest, unopened = max(deepest, depth), max(unopened, -depth)
    if deepest + unopened > _MOST_BRACKETS:
        raise BibscoutError("That has too many brackets within brackets", "write it more simply")
    tokens.extendleft([("open", ())] * unopened)
    return tokens


def _clauses(tokens: deque[_Token]) -> list[Condition]:
    """Take tokens up to the closing bracket or the end. Operators with no operand are skipped."""
    clauses: list[list[Condition]] = []  # each with its alternatives
    negated = alternative = False
    while tokens and (token := tokens.popleft())[0] != "close":
        kind, terms = token
        negated |= kind == "minus"
        alternative |= kind == "either"
        if kind == "terms" and negated and len(terms) > 1:  # a minus takes only the next term
            tokens.appendleft((kind, terms[1:]))
            terms = terms[:1]
        if not (parts := _clauses(tokens) if kind == "open" else terms):
            continue

        operand = parts[0] if len(parts) == 1 else AllOf(tuple(parts))
        if not (alternative and clauses):
            clauses.append([])
        clauses[-1].append(Not(operand) if negated else operand)
        negated = alternative = False
    return [choices[0] if len(choices) == 1 else AnyOf(tuple(choices)) for choices in clauses]


def _flattened(parts: Iterable[Condition]) -> Iterator[Condition]:
    for part in parts:
        yield from _flattened(part.parts) if isinstance(part, AllOf) else [part]


def _wanted_terms(condition: Condition) -> Iterator[str]:
    if isinstance(condition, str):
        yield condition
    elif not isinstance(condition, Not):
        for part in condition.parts:
            yield from _wanted_terms(part)


def _describe_clause(condition: Condition) -> str:
    if isinstance(condition, AnyOf):
        return " or ".join(map(_describe, condition.parts))
    return _describe(condition)


def _describe(condition: Condition) -> str:
    if isinstance(condition, str):
        return f"“{condition}”"
    if isinstance(condition, Not):
        return f"no {_describe(condition.part)}"
    conjunction = " and " if isinstance(condition, AllOf) else " or "
    return f"({conjunction.join(map(_describe, condition.parts))})"


def _names_and_words(words: list[str], is_name: Callable[[str], bool]) -> Iterator[str]:
    while words:
        lengths = range(min(len(words), _LONGEST_NAME), 1, -1)
        length = next((length for length in lengths if is_name(" ".join(words[:length]))), 1)
        yield " ".join(words[:length])
        words = words[length:]


def _split_at_commas(text: str) -> list[str]:
    """A comma separates people, but for those of "Tarnwick, Osa" and "Tarnwick, O., Ek, I."."""
    parts = [part.strip() for part in re.split("[,\uff0c]", text) if part.strip()]
    if len(parts) == 2 and any(len(set(part.lower().split()) - _PARTICLES) < 2 for part in parts):
        return [", ".join(parts)]
    names: list[str] = []
    for part in parts:
        if names and _INITIALS_OR_SUFFIX.fullmatch(part):
            names[-1] += f", {part}"
        else:
            names.append(part)
    return names
