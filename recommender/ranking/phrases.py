"""Terms as readable phrases, in the words of a text that has them."""

import re
from collections.abc import Iterable

from recommender.ranking.terms import singular
from recommender.text.cleaning import fold

_REST_OF_WORD = re.compile(r"\w*")
_NEXT_WORD = re.compile(r"[^\w.,;:!?()\[\]\"]{1,3}(\w+)")
_LONGEST_PHRASE = 4

Span = tuple[int, int]


def phrases_in(text: str, terms: Iterable[tuple[str, ...]], most: int) -> tuple[str, ...]:
    """The first terms that add something, best first. Pairs that overlap in the text are joined."""
    folded = fold(text)
    if len(folded) != len(text):  # positions must agree
        folded = "".join(fold(character)[:1] or " " for character in text)
    spans: list[Span] = []
    used: set[str] = set()
    for term in terms:
        span = None if used.issuperset(term) else _find(folded, term)
        if span is None:
            continue
        if not _extend(spans, span, folded):
            if len(spans) == most:
                break
            # A pair says more than one of its words does alone.
            alone = (one for one in spans if singular(folded[slice(*one)]) in term)
            if replaced := next(alone, None):
                spans[spans.index(replaced)] = span
            else:
                spans.append(span)
        used.update(term)
    return tuple(_in_running_case(text[start:end]) for start, end in spans)


def _extend(spans: list[Span], span: Span, folded: str) -> bool:
    for place, (start, end) in enumerate(spans):
        if span[0] < end and start < span[1]:
            joined = min(start, span[0]), max(end, span[1])
            if len(re.findall(r"\w+", folded[slice(*joined)])) <= _LONGEST_PHRASE:
                spans[place] = joined
            return True
    return False


def _find(folded: str, term: tuple[str, ...]) -> Span | None:
    stem = term[0].removesuffix("y") or term[0]  # "policies" does not start with "policy"
    start = -1
    while (start := folded.find(stem, start + 1)) >= 0:
        first = _REST_OF_WORD.match(folded, start)
        if not first or folded[start - 1 : start].isalnum() or singular(first[0]) != term[0]:
            continue
        if len(term) == 1:
            return first.span()
        second = _NEXT_WORD.match(folded, first.end())
        if second and singular(second[1]) == term[1]:
            return start, second.end()
    return None


def _in_running_case(phrase: str) -> str:
    """Title Case goes; LLMs and LoRA keep their capitals."""
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), phrase)
