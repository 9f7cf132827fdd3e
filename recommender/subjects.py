"""How far each paper is about a subject that was typed as a few words or a sentence."""

import re
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Integers, Mask, best_few, best_first, largest_in_rows
from recommender.index import CatalogIndex, unit_rows
from recommender.paper import Paper
from recommender.search.spelling import spellings_of
from recommender.text.terms import as_word, singular, tokens

_SHORT_TEXT = 3  # words
_ENOUGH = 0.8  # of a short text's weight, which the best papers must have to be on its subject
_TITLE_PRIOR = 0.1  # so that a word in no title still counts
_MIN_STEM = 5
_ENDING = re.compile(rf"(?<=\w{{{_MIN_STEM}}})(ing|ion|ly|ed|or|e|y|al|ic|ive)$")
# What frames a subject in a sentence. Its words are rare in papers, so they would count most.
_WISH = re.compile(
    r"^(?:(?:i|we)(?:['\u2019]\w+| am| are| would)?(?: \w+ly| also)? "
    r"(?:want|like|love|need|care|interested|curious|look|work|study|research)(?:ing)?"
    r"(?: to (?:see|read|know|learn|understand))?"
    r"|(?:my|our) (?:research|work|thesis|interests?) (?:is|are)"
    r"|interested|looking for|(?:please )?(?:show|give|find) me)\b"
    r"|\b(?:new |recent )?papers (?:on|about|that)\b",
    re.IGNORECASE,
)
_SIGNS = "+#*"  # that end "C++", "C#" and "A*"
_WORD = re.compile(rf"[^\W_]+(?:\+\+|[{_SIGNS}](?!\w))?")
_LONGEST_ACRONYM = 5
_ACRONYM_SHARE = 0.25  # of the papers with a phrase or its initials, which must have both

_MIN_EXAMPLE_COVERAGE = 0.85
_MIN_SENTENCE_COVERAGE = 0.6
_CANDIDATES = 40
_EXAMPLES = 12
_EXAMPLE_TERMS = 100
_TEXT_WEIGHT = 0.5  # beside its examples
_IN_TITLE = 0.8  # the least match of a paper with the whole text in its title


@dataclass(frozen=True)
class Subject:
    # For each paper, about 1 if it is typical of those on the subject, and under 0.5 for a mention.
    match: Floats
    vector: csr_array  # of the text and its examples


def match_subject(index: CatalogIndex, text: str) -> Subject:
    """match = (cosine to the examples + cosine to the text / 2) × (1 + coverage²) / a typical one.

    A few words are too few to rank by, so the papers that fit them best serve as examples.
    Coverage is how much of the text a paper mentions.
    """
    text = subject if content_words(subject := _WISH.sub("", text).strip()) else text
    words = content_words(text)
    coverage, titled = _coverage(index, words), index.search.with_term(text, "title")
    acronym = _acronym(index, text)
    if acronym:
        coverage[index.search.with_term(acronym)] = 1
        titled |= index.search.with_term(acronym, "title")
    filed = index.search.where("topic", lambda path: text.lower() in path.lower().split(" › "))
    coverage[filed] = 1

    typed = Paper(title=f"{_in_catalogue_spelling(index, text)}. {acronym}")
    vector = unit_rows(index.vectorize([typed]))
    cosines = index.cosines(vector)[0]
    examples = _examples(index, coverage, cosines + filed, is_sentence=len(words) > _SHORT_TEXT)
    if not len(examples):  # the catalogue has little on it, so nothing is typical
        return Subject(cosines * coverage**2, vector)

    vector = _TEXT_WEIGHT * vector + _centroid(index.matrix[examples])
    scores = index.cosines(vector)[0] * (1 + coverage**2)
    typical = min(np.median(some) for some in (scores[examples], scores[titled]) if len(some))
    return Subject(np.maximum(scores / (typical or 1), _IN_TITLE * (titled | filed)), vector)


def unknown_words(index: CatalogIndex, text: str) -> list[str]:
    """The words of a text that no paper has."""
    return [word for word in content_words(text) if not _papers_with(index, word)[0].any()]


def content_words(text: str) -> list[str]:
    """As typed, without stop words and repeats."""
    words = _WORD.findall(text)
    kept = (word for word in words if word[-1] in _SIGNS or any(map(as_word, tokens(word))))
    return list({word.lower(): word for word in kept}.values())


def _examples(
    index: CatalogIndex, coverage: Floats, cosines: Floats, *, is_sentence: bool
) -> Integers:
    """The most typical of the papers that have most of the text."""
    least = _MIN_EXAMPLE_COVERAGE
    if is_sentence:  # one paper may have most of its words by chance
        least = float(np.clip(np.sort(coverage)[-_EXAMPLES:][0], _MIN_SENTENCE_COVERAGE, least))
    rows = np.flatnonzero(coverage >= least)
    rows = rows[best_few((coverage + cosines)[rows], _CANDIDATES)]
    vectors = index.matrix[rows]
    typicality = vectors @ vectors.sum(axis=0) / max(len(rows), 1)
    return rows[best_first(typicality + (coverage + cosines)[rows])[:_EXAMPLES]]


def _centroid(vectors: csr_array) -> csr_array:
    """Without each term's largest weight, so that what only one example has does not count."""
    total = vectors.sum(axis=0)
    if vectors.shape[0] > 1:
        total -= vectors.max(axis=0).toarray().ravel()
    return unit_rows(largest_in_rows(csr_array(total[None]), _EXAMPLE_TERMS))


def _coverage(index: CatalogIndex, words: list[str]) -> Floats:
    """How much of the text each paper mentions, from 0 to 1. The best get 1 if they have enough.

    A word weighs more if it is rare, and if the papers that use it put it in their titles:
    "interested" and "especially" are rare too, but name no subject.
    """
    if not words:
        return np.zeros(len(index.papers))
    found, in_title = np.array([_papers_with(index, word) for word in words]).swapaxes(0, 1)
    counts = found.sum(axis=1)
    idf = np.log((len(index.papers) + 2) / (counts + 1))
    weights = idf * np.sqrt((in_title.sum(axis=1) + _TITLE_PRIOR) / (counts + 2))
    shares: Floats = weights @ found / weights.sum()
    # The longer a text is, the less of it even a paper on that very subject spells out.
    enough = _ENOUGH * min(_SHORT_TEXT / len(words), 1) ** 0.3
    return shares / float(max(shares.max(), enough))


def _papers_with(index: CatalogIndex, word: str) -> tuple[Mask, Mask]:
    """Anywhere, and in the title. Other endings count: "predicting" finds "prediction"."""
    stem = _ENDING.sub("", singular(_in_catalogue_spelling(index, word)))
    as_prefix = len(stem) >= _MIN_STEM and word.isalpha()
    term = stem if as_prefix else word
    in_title = index.search.with_term(term, "title", as_prefix=as_prefix)
    return index.search.with_term(term, as_prefix=as_prefix), in_title


def _in_catalogue_spelling(index: CatalogIndex, text: str) -> str:
    """With each word in its commonest spelling, as the index keeps British and American apart."""

    def rarity(word: str) -> float:
        [column] = index.columns([singular(word)])
        return float(index.idf[column]) if column >= 0 else np.inf

    return " ".join(min([word, *sorted(spellings_of(word))], key=rarity) for word in tokens(text))


def _acronym(index: CatalogIndex, text: str) -> str:
    """The initials of a phrase, if papers use them for it: "LLM" for "large language models"."""
    words = _WORD.findall(text)
    initials = "".join(word[0] for word in words).upper()
    if not 1 < len(words) <= _LONGEST_ACRONYM:
        return ""
    spelt_out, short = index.search.with_term(text), index.search.with_term(initials)
    needed = max(2, _ACRONYM_SHARE * spelt_out.sum(), _ACRONYM_SHARE * short.sum())
    return initials if (spelt_out & short).sum() >= needed else ""
