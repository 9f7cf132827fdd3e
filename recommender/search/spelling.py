"""Which spellings are the same word to searches, filters and highlighting.

Case, accents, hyphens, plurals and British or American spelling do not matter, and a Greek letter
equals its name. The signs that end "C++", "C#" and "A*" count as a word after the letters.
"""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from recommender.text.cleaning import fold

Span = tuple[int, int]
Spelling = list[list[str]]  # each word's forms; one that ends in "*" is the start of a word

_BREAK = "."  # the token for the end of a phrase
_ENDS_PHRASE = '.,;:!?()[]"'
_PUNCTUATION = bytes.maketrans(
    string.punctuation.encode(),
    "".join(_BREAK if sign in _ENDS_PHRASE else " " for sign in string.punctuation).encode(),
)
_URL = re.compile(r"https?://\S+")
_STARS = "*\u2217\u22c6\u2605"
_SIGN = rf"(?:\+\+|[+#{_STARS}](?![\w+#{_STARS}]))"
_SIGNS = re.compile(rf"(?<=[^\W_])\^?({_SIGN})")
_SIGN_TOKENS = {"++": "++", "+": "+", "#": "#"}  # and "~" for a star, which FTS5 would read itself
_WILDCARD = re.compile(r"(\b[a-z]{4,})\*")  # a habit from other engines, and no name

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
_GREEK = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _GREEK_NAMES.split(), strict=True))
# Thai, kana, Chinese and Hangul, where spaces do not mark words. Each character counts as one.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_HYPHENATED = re.compile(r"\b\w++(?:-\w++)+")
_WORD_OR_BREAK = re.compile(
    rf'[{_UNSPACED}]|[^\W_{_UNSPACED}]+|[.,;:!?()\[\]"]|(?<=[^\W_])\^?{_SIGN}'
)

_IRREGULAR_PLURALS = {
    "appendix": "appendices", "automaton": "automata", "axis": "axes", "child": "children",
    "corpus": "corpora", "criterion": "criteria", "curriculum": "curricula",
    "equilibrium": "equilibria", "gas": "gases", "index": "indices", "matrix": "matrices",
    "maximum": "maxima", "minimum": "minima", "mouse": "mice", "nucleus": "nuclei",
    "optimum": "optima", "phenomenon": "phenomena", "simplex": "simplices", "spectrum": "spectra",
    "stimulus": "stimuli", "vertex": "vertices",
}  # fmt: skip
_IRREGULAR_SINGULARS = {plural: singular for singular, plural in _IRREGULAR_PLURALS.items()}
_NOT_PLURALS = frozenset("bias bus gas has his its lens news plus this thus was yes".split())
# "GPS" is not the plural "GPs". So that lower case keeps them apart, "GPs" becomes "gp", and the
# last letter of "GPS" a small capital. The pattern starts at the "s", which is faster to find.
_ACRONYM_ENDING = re.compile(r"[Ss]\b(?<=\b[A-Z]{2}.)")
_CAPITAL_S = "\N{LATIN LETTER SMALL CAPITAL S}"
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_TAKES_ES = re.compile(r".+(?:ch|sh|ss|x|z)|..+(?:as|us|ns)|...+o")

# What comes before, the British and the American letters, and what comes after. A rule may make a
# word that does not exist, but never another real one, as "four" and "for" would be.
_VARIANTS = [
    (r"\w{3}[iy]", "s", "z", r"(?:e[dsr]?|ers|ing|ingly|abl[ey]|ability|ations?|ational)$"),
    (r"avi|col|fav|flav|harb|hon|hum|lab|neighb|od|rig|rum|sav|tum|vap|deav|arm", "our", "or", ""),
    (r"cent|met|fib|lit|theat|calib", "re", "er", r"s?$"),
    (r"cent", "red", "ered", "$"),
    (r"cent", "ring", "ering", "$"),
    (
        r"model|label|travel|signal|cancel|nnel|level|fuel|counsel|duel",
        "l",
        "",
        r"(?:ing|e[dr]|or)",
    ),
    (r"defen|offen|licen|preten", "c", "s", r"e[sd]?$"),
    (r"analog|catalog|dialog|homolog", "ue", "", r"s?$"),
    (r"^(?:h|p|an|leuk|isch|orthop|gyn|arch|encyclop|anth)", "ae", "e", r"(?:m[aio]|d|sth|co|ol)"),
    (r"^f|^", "oe", "e", r"(?:tal|tus|strog|dema|soph)"),
    (r"^gr", "e", "a", r"y(?:scale)?$"),
    (r"^art", "e", "i", "fact"),
    (r"^program", "me", "", r"s?$"),
    (r"^ag|judg|acknowledg", "e", "", r"(?:ing|ments?)$"),
    (r"^s", "c", "k", "eptic"),
    (r"^sul", "ph", "f", ""),
    (r"^alumin", "ium", "um", "$"),
    (r"^man", "oeuvre", "euver", r"s?$"),
]
_RESPELLINGS = [
    (re.compile(f"({before}){written}(?={after})"), rf"\g<1>{other}")
    for before, british, american, after in _VARIANTS
    for written, other in ((british, american), (american, british))
]


class Phrase:
    """A word or phrase to look for in `searchable` texts."""

    def __init__(self, text: str, *, as_prefix: bool = False) -> None:
        """With `as_prefix`, the last word may also be the start of a longer one."""
        text = _WILDCARD.sub(r"\1", _CONTROL.sub(" ", text))
        self.spellings: list[Spelling] = []
        for spelt in sorted({_comparable(text), _comparable(text.replace("-", ""))} - {""}):
            words = spelt.split()
            self.spellings.append([sorted(_forms(word)) for word in words])
            if as_prefix:
                self.spellings[-1][-1].append(words[-1].replace(_CAPITAL_S, "s") + "*")


def searchable(parts: Iterable[str]) -> str:
    """The words of a document, then each hyphenated word again in one piece, as others write it."""
    text = _BREAK.join(parts)
    with_hyphens = " ".join([word for word in text.split() if "-" in word])  # faster to scan
    joined = (word.replace("-", "") for word in _HYPHENATED.findall(with_hyphens))
    return _comparable(_BREAK.join([text, *joined]))


def spans_of(phrases: Iterable[Phrase], text: str) -> list[Span]:
    """Every place of every phrase in a plain text, in order. Places that overlap are joined."""
    by_first_word: defaultdict[str, list[Spelling]] = defaultdict(list)
    for spelling in (spelling for phrase in phrases for spelling in phrase.spellings):
        for form in spelling[0]:
            by_first_word[form].append(spelling)
    if not by_first_word:
        return []
    words = list(_WORD_OR_BREAK.finditer(text))
    spelt = [_comparable_word(word[0]) for word in words]
    found = [
        (words[place].start(), words[place + len(spelling) - 1].end())
        for place, first in enumerate(spelt)
        if first in by_first_word
        for spelling in by_first_word[first]
        if place + len(spelling) <= len(spelt)
        and all(spelt[place + step] in forms for step, forms in enumerate(spelling))
    ]
    found += [
        word.span()
        for word in _HYPHENATED.finditer(text)
        if any(len(spelling) == 1 for spelling in by_first_word[_comparable_word(word[0])])
    ]
    spans: list[Span] = []
    for start, end in sorted(found):
        if spans and start < spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return spans


def spellings_of(word: str) -> set[str]:
    """A word in lower case, with its British and American spellings."""
    spellings = {word}
    for pattern, replacement in _RESPELLINGS:
        spellings |= {pattern.sub(replacement, spelt) for spelt in spellings}
    return spellings


@lru_cache(maxsize=32768)
def _comparable_word(word: str) -> str:
    if sign := _SIGNS.fullmatch(f"a{word}", 1):
        return _SIGN_TOKENS.get(sign[1], "~")
    return _comparable(word).replace(" ", "") or _BREAK


def _comparable(text: str) -> str:
    if not text.isascii():
        text = _NON_ASCII.sub(lambda sign: _spelt(sign[0]), unicodedata.normalize("NFC", text))
    if "^" in text:
        text = re.sub(r"\^(?=\d)", "", text)  # as typed for a superscript
    text = _ACRONYM_ENDING.sub(lambda ending: _CAPITAL_S if ending[0] == "S" else "", text)
    if "http" in text:
        text = _URL.sub(_BREAK, text)
    parts = _SIGNS.split(text) if "+" in text or "#" in text or "*" in text else [text]
    parts[::2] = map(_tokens, parts[::2])
    parts[1::2] = (_SIGN_TOKENS.get(sign, "~") for sign in parts[1::2])
    return " ".join(parts).strip(_BREAK + " ")


def _tokens(text: str) -> str:
    """In lower case, with a break wherever punctuation ends a phrase."""
    return text.encode().lower().translate(_PUNCTUATION).replace(b".", b" . ").decode()


@lru_cache(maxsize=8192)
def _spelt(character: str) -> str:
    if re.match(f"[{_UNSPACED}]", character):
        return f" {character} "
    if character in _STARS:
        return "*"
    return _GREEK.get(fold(character), fold(character)) if character.isalnum() else " "


def _forms(word: str) -> set[str]:
    return {form for spelt in spellings_of(word) for form in _numbers(spelt)}


def _numbers(word: str) -> set[str]:
    """A word with its possible plurals and singulars.

    Cutting words to one stem fails, since "caches" and "patches", or "GUIs" and "basis", end alike.
    """
    if word.endswith(_CAPITAL_S):
        return {word, word[:-1] + "s"}
    candidates = {word[:-1], word[:-2], word[:-3] + "y", word[:-2] + "is"}
    candidates.add(_IRREGULAR_SINGULARS.get(word, word))
    singulars = {candidate for candidate in candidates if word in _plurals(candidate)}
    in_capitals = {word[:-1] + _CAPITAL_S} if len(word) == 3 and word[-1] == "s" else set()
    return {word} | in_capitals | singulars | _plurals(word)


def _plurals(word: str) -> set[str]:
    if len(word) < 2 or word.isdigit() or not word[-1].isalnum():
        return set()
    plurals = set() if word.endswith("s") else {word + "s"}
    if _TAKES_ES.fullmatch(word):
        plurals.add(word + "es")
    if word.endswith("y") and len(word) > 2:
        plurals.add(word[:-1] + "ies")
    if word.endswith("sis") and word != "basis":  # "bases" is nearly always of "base"
        plurals.add(word[:-2] + "es")
    if word in _IRREGULAR_PLURALS:
        plurals.add(_IRREGULAR_PLURALS[word])
    return plurals - _NOT_PLURALS
