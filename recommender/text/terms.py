"""A text's terms, which are its words and its pairs of words, and the phrases that spell them."""

import re
import string
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from recommender.paper import Paper
from recommender.text.cleaning import fold

BREAK = "."  # the token for the end of a phrase; no bigram spans it

_ENDS_PHRASE = '.,;:!?()[]"'
_PUNCTUATION = bytes.maketrans(
    string.punctuation.encode(),
    "".join(BREAK if char in _ENDS_PHRASE else " " for char in string.punctuation).encode(),
)
_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_URL = re.compile(r"https?://\S+")
_REST_OF_WORD = re.compile(r"\w*")
_NEXT_WORD = re.compile(r"[^\w.,;:!?()\[\]\"“”]{1,3}(\w+)")
_BEFORE_TITLE = ".\n"
_MAX_WORDS = 4  # of a phrase

# scikit-learn's stop words include these, which name subjects: "dynamical system", "few-shot".
_SUBJECT_WORDS = {"system", "fire", "interest", "few", "side", "thin", "bill"}
# These say what kind of text it is, not what it is about.
_GENRE_WORDS = {
    "introduction", "survey", "review", "overview", "tutorial", "technical", "report", "paper",
    "proceeding", "conference", "pdf", "arxiv", "using", "based", "propose", "proposed",
}  # fmt: skip
# These frame a title on any subject. They are rare in abstracts, so TF-IDF would rate them highly.
_FRAMING_WORDS = {
    "rethinking", "revisiting", "revisited", "revisit", "reconsidering", "demystifying",
    "unveiling", "unraveling", "unravelling", "uncovering", "unlocking", "unleashing", "unmasking",
    "harnessing", "leveraging", "empowering", "taming", "tackling", "overcoming", "bridging",
    "delving", "dissecting", "exploring", "investigating", "advancing", "enhancing", "improving",
    "meet", "perspective", "really", "novel", "new",
}  # fmt: skip
_FOREIGN_WORDS = {
    "und", "der", "das", "von", "fur", "mit", "zur", "im", "ein", "eine", "auf", "la", "le", "les",
    "des", "du", "et", "en", "une", "pour", "el", "los", "del", "para",
}  # fmt: skip

STOP_WORDS = ENGLISH_STOP_WORDS - _SUBJECT_WORDS | _GENRE_WORDS | _FRAMING_WORDS | _FOREIGN_WORDS

Span = tuple[int, int]


def analyze(text: str) -> list[str]:
    """The words, then each pair of words with no stop word or punctuation between them."""
    words = list(map(as_word, tokens(text)))
    pairs = [f"{first} {second}" for first, second in pairwise(words) if first and second]
    return [*filter(None, words), *pairs]


def subject_title(paper: Paper) -> str:
    """The title without a leading "Position:", which names a kind of paper and no subject."""
    return paper.own_title.removeprefix("Position:")


def tokens(text: str) -> list[str]:
    """Folded words in order, with a break wherever punctuation ends a phrase."""
    if not text.isascii():
        text = _NON_ASCII.sub(lambda char: fold(char[0]) if char[0].isalnum() else " ", text)
    if "http" in text:
        text = _URL.sub(BREAK, text)
    return text.encode().lower().translate(_PUNCTUATION).replace(b".", b" . ").decode().split()


def singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is", "ias", "series")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes", "iases")) else word[:-1]


@lru_cache(maxsize=50_000)
def as_word(token: str) -> str:
    """The token in the singular, or "" for a stop word, a number or a single character."""
    word = singular(token)
    is_ignored = len(word) < 2 or word.isdigit() or token in STOP_WORDS or word in STOP_WORDS
    return "" if is_ignored else word


def phrases_in(paper: Paper, terms: Iterable[str], limit: int) -> tuple[str, ...]:
    """Phrases for the first terms that add a word. Terms that overlap in the text are joined."""
    text = _text_of(paper)
    folded = _folded_in_place(text)
    spans: list[Span] = []
    used: set[str] = set()
    for term in map(str.split, terms):
        found = [] if used.issuperset(term) else list(_find(folded, term))
        if not found:
            continue
        span = found[0]
        if not any(_extend(spans, match, folded) for match in found):
            if len(spans) == limit:
                break
            # A bigram replaces a phrase that is only one of its words.
            alone = (old for old in spans if singular(folded[slice(*old)]) in term)
            if replaced := next(alone, None):
                spans[spans.index(replaced)] = span
            else:
                spans.append(span)
        used.update(term)
    return tuple(_in_running_case(text, span) for span in spans)


def phrase_for(paper: Paper, term: str) -> str | None:
    """A term, or a longer run of words, as the paper spells it."""
    text = _text_of(paper)
    span = next(_find(_folded_in_place(text), term.split()), None)
    return _in_running_case(text, span) if span else None


def _text_of(paper: Paper) -> str:
    """The abstract comes first because, unlike a title, it is not in Title Case."""
    return f"{paper.abstract}{_BEFORE_TITLE}{paper.own_title}"


def _folded_in_place(text: str) -> str:
    """Folded letter by letter, so that positions agree with the text."""
    if not text.isascii():
        text = _NON_ASCII.sub(lambda char: fold(char[0])[:1] or " ", text)
    return text.lower()


def _extend(spans: list[Span], span: Span, folded: str) -> bool:
    for position, (start, end) in enumerate(spans):
        if span[0] < end and start < span[1]:
            joined = min(start, span[0]), max(end, span[1])
            if len(re.findall(r"\w+", folded[slice(*joined)])) <= _MAX_WORDS:
                spans[position] = joined
            return True
    return False


def _find(folded: str, term: list[str]) -> Iterator[Span]:
    stem = term[0].removesuffix("y") or term[0]  # "policies" does not start with "policy"
    start = -1
    while (start := folded.find(stem, start + 1)) >= 0:
        first = _REST_OF_WORD.match(folded, start)
        if not first or folded[start - 1 : start].isalnum() or singular(first[0]) != term[0]:
            continue
        end = first.end()
        for word in term[1:]:
            following = _NEXT_WORD.match(folded, end)
            if not following or singular(following[1]) != word:
                break
            end = following.end()
        else:
            yield start, end


def _in_running_case(text: str, span: Span) -> str:
    """Lower the capitals of sentence starts and Title Case, but not those of LLMs or type Ia."""
    phrase = text[slice(*span)]
    words = re.findall(r"\w+", phrase)
    before = text[max(span[0] - 2, 0) : span[0]]
    in_title = span[0] > text.rfind(_BEFORE_TITLE)
    if (
        in_title
        or before in {"", ". "}
        or (len(words) > 1 and words[-1].istitle() and words[0].istitle())
    ):
        return re.sub(r"\b[A-Z][a-z]{2,}\b", lambda word: word[0].lower(), phrase)
    return phrase
