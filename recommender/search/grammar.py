"""The grammar of searches and of lists' filters. It parses, and leaves matching to others."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

_QUOTED = r'["“„«][^"“”„«»\n]+["”“»]'
_TOKEN = re.compile(
    rf"(?P<quoted>{_QUOTED})"
    r"|(?P<minus>(?<![^\s,;(])[-\u2013\u2212](?=[^\s-])|NOT(?=[\s(]))"
    r"|(?P<either>\|+|(?i:(?:and/)?or)(?![^\s(\"“]))"
    r"|(?P<both>[\n,;\uff0c\uff1b、]|(?:&+|(?i:and))(?![^\s(\"“]))"
    r"|(?P<word>(?:\d,\d|[^\s,;\uff0c\uff1b、|\"“”„«»])+)"
)
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_LONGEST_NAME = 5  # words

_BETWEEN_PEOPLE = re.compile(r"[\n;&|\uff1b、]|\b(?:and|AND)\b|(?<=\s)(?:or|OR)(?=\s)")
_ET_AL = re.compile(r"\bet\.? al\b\.?|\band others\b")
_INITIALS_OR_SUFFIX = re.compile(r"(?:[^\W\d_]\b[ .-]*)+|[JS]r\.?|II+")
_PARTICLES = {"van", "von", "der", "den", "de", "del", "della", "di", "da", "dos", "la", "le"}


@dataclass(frozen=True)
class WordQuery:
    """A paper needs one term of every group in `wanted`, and no term of `unwanted`.

    A term is a word or a phrase.
    """

    wanted: tuple[tuple[str, ...], ...] = ()
    unwanted: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.wanted or self.unwanted)

    @property
    def wanted_terms(self) -> tuple[str, ...]:
        return tuple(term for group in self.wanted for term in group)

    @property
    def terms(self) -> tuple[str, ...]:
        return self.wanted_terms + self.unwanted

    def describe(self) -> str:
        """Sentences that tell the user how the input was understood."""
        conjunction = ", and " if any(len(group) > 1 for group in self.wanted) else " and "
        wanted = conjunction.join(map(_any_of, self.wanted))
        sentences = [("With", wanted), ("Without", _any_of(self.unwanted))]
        return " ".join(f"{opening} {terms}." for opening, terms in sentences if terms)


def parse_query(text: str, is_name: Callable[[str], bool] | None = None) -> WordQuery:
    """Read “phrases”, OR, AND (or a comma or a new line), and a minus or NOT before a term.

    In a filter, adjacent words are one phrase. A search passes `is_name`, and there they are
    separate terms unless they are a person's name. NOT needs capitals, since titles have the word.
    """
    groups: list[tuple[bool, list[str]]] = []
    negated = alternative = False
    for kind, term in _terms_and_operators(text, is_name):
        if kind == "minus":
            negated = True
        elif kind == "either":
            alternative = True
        elif kind == "term":
            if alternative and groups and not negated:
                groups[-1][1].append(term)
            else:
                groups.append((negated, [term]))
            negated = alternative = False
    return WordQuery(
        tuple(dict.fromkeys(tuple(terms) for is_negated, terms in groups if not is_negated)),
        tuple(dict.fromkeys(term for is_negated, terms in groups if is_negated for term in terms)),
    )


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


def quote_literal_terms(line: str) -> str:
    """Rewrite a filter's line in which only OR was an operator, so that it means the same."""
    terms = tuple(re.split(r"\s+OR\s+", line))
    if parse_query(line) == WordQuery((terms,)):
        return line
    return " OR ".join(_quoted(term.lstrip("-")) for term in terms)


def quote_literal_name(line: str) -> str:
    """Rewrite a line whose comma belongs to a name, so that it does not separate two people."""
    is_split_at_comma = len(parse_names(line)) > 1 and not _BETWEEN_PEOPLE.search(line)
    return _quoted(line.lstrip("-")) if is_split_at_comma else line.lstrip("-")


def has_words(text: str) -> bool:
    return bool(_LETTER_OR_DIGIT.search(text))


def _quoted(term: str) -> str:
    return '"{}"'.format(re.sub('["“”„«»]', "", term))


def _any_of(terms: tuple[str, ...]) -> str:
    return " or ".join(f"“{term}”" for term in terms)


def _terms_and_operators(
    text: str, is_name: Callable[[str], bool] | None
) -> Iterator[tuple[str | None, str]]:
    for kind, matches in groupby(_TOKEN.finditer(_ungrouped(text)), lambda match: match.lastgroup):
        texts = [match[0] for match in matches]
        if kind == "quoted":
            terms = [" ".join(quoted[1:-1].split()) for quoted in texts]
        elif kind == "word":
            terms = list(_names_and_words(texts, is_name)) if is_name else [" ".join(texts)]
        else:
            yield kind, ""
            continue
        yield from (("term", term) for term in terms if has_words(term))


def _ungrouped(text: str) -> str:
    """Without brackets around words, as OR binds tightest anyway. Those of "SE(3)" stay."""
    return re.sub(
        rf"{_QUOTED}|(?<![^\s,;-])\(([^()]*)\)(?![^\s,;])",
        lambda match: match[0] if match[1] is None else f",{match[1]},",
        text,
    )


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
