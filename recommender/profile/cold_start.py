"""A profile from a few typed topics, for someone who has no library."""

import re
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from recommender.index.arrays import Floats, Mask, best_first
from recommender.index.corpus import Corpus
from recommender.index.tokens import as_word, singular, tokens
from recommender.paper import Paper
from recommender.profile.profile import Profile

_CANDIDATES = 50
_ENOUGH = 0.8  # of a short topic's weight
_SHORT_TOPIC = 3  # words
_MIN_SEED_COVERAGE = 0.85
_UNFILED = 0.8  # less than a seed needs
_TITLE_PRIOR = 0.1  # so that a word in no title still counts
_MIN_STEM = 5
_ENDING = re.compile(rf"(?<=\w{{{_MIN_STEM}}})(ing|ion|ly|ed|or|e|y|al|ic|ive)$")
_SPELLING_CUTOFF = 0.8
_MAX_SEEDS = 12
_MIN_SEEDS = 3  # a smaller group labels no result


def profile_of_topics(corpus: Corpus, topics: list[str]) -> Profile:
    """A topic has too few words to rank by, so its best matches serve as the library."""
    coverage = {topic: _coverage(corpus, topic) for topic in topics}
    entries = [entry for topic in topics for entry in _seed_entries(corpus, topic, coverage[topic])]
    profile = Profile.build(entries, corpus, recency=False)
    return replace(
        profile,
        entries=[replace(entry, title=entry.groups[0]) for entry in profile.entries],  # for reasons
        interests=[interest for interest in profile.interests if interest.kind == "group"],
        coverage=coverage,
    )


def unknown_words(corpus: Corpus, topics: list[str]) -> dict[str, str]:
    """Map each word that no paper has to the most similar known word, or to ""."""
    typed = (word for topic in topics for word in _content_words(corpus, topic))
    return {
        word: "".join(get_close_matches(word, corpus.words, 1, _SPELLING_CUTOFF))
        for word in dict.fromkeys(typed)
        if not corpus.search.with_term(word).any()
    }


def _content_words(corpus: Corpus, topic: str) -> list[str]:
    return [token for token in tokens(topic) if as_word(token, corpus.vectorizer.ignored)]


def _seed_entries(corpus: Corpus, topic: str, coverage: Floats) -> list[Paper]:
    """The most typical of the papers that have most of the topic."""
    query, papers, matrix = Paper(title=topic, groups=(topic,)), corpus.papers, corpus.matrix
    cosines = matrix.products(corpus.vectorize([query]))[0]
    rows = np.flatnonzero(coverage >= _MIN_SEED_COVERAGE)
    rows = rows[best_first((coverage + cosines)[rows])[:_CANDIDATES]]
    typicality = matrix[rows] @ matrix[rows].sum(axis=0) / max(len(rows), 1)
    seeds = [
        replace(query, title=f"{topic}: {papers[row].own_title}", abstract=papers[row].abstract)
        for row in rows[best_first(typicality + (coverage + cosines)[rows])[:_MAX_SEEDS]]
    ]
    return seeds + [query] * (_MIN_SEEDS - len(seeds))


def _coverage(corpus: Corpus, topic: str) -> Floats:
    """How much of the topic each paper mentions, from 0 to 1. The best get 1 if they have enough.

    If the catalogue files papers under the topic, only those get 1.
    """
    words = list(dict.fromkeys(_content_words(corpus, topic)))
    shares = _shares(corpus, words) if words else np.zeros(len(corpus.papers))
    # The longer a topic is, the less of it even a paper on that very topic spells out.
    enough = _ENOUGH * min(_SHORT_TOPIC / max(len(words), 1), 1) ** 0.3
    coverage = shares / max(shares.max(), enough)
    filed = corpus.search.where("topic", lambda path: topic.lower() in path.lower().split(" › "))
    if filed.any():
        coverage = np.where(filed, 1, _UNFILED * coverage)
    return np.asarray(coverage, np.float32)


def _shares(corpus: Corpus, words: list[str]) -> Floats:
    """The weighted share of the words that each paper has.

    A word weighs more if it is rare, and if the papers that use it put it in their titles:
    "interested" and "especially" are rare too, but name no subject.
    """
    found, in_title = np.array([_papers_with(corpus, word) for word in words]).swapaxes(0, 1)
    counts = found.sum(axis=1)
    idf = np.log((len(corpus.papers) + 2) / (counts + 1))
    weights = idf * np.sqrt((in_title.sum(axis=1) + _TITLE_PRIOR) / (counts + 2))
    shares: Floats = weights @ found / weights.sum()
    return shares


def _papers_with(corpus: Corpus, word: str) -> tuple[Mask, Mask]:
    """Anywhere, and in the title. Other endings count: "predicting" finds "prediction"."""
    stem = _ENDING.sub("", singular(word))
    search, as_prefix = corpus.search, len(stem) >= _MIN_STEM
    in_title = search.with_term(stem, "title", as_prefix=as_prefix)
    return search.with_term(stem, as_prefix=as_prefix), in_title
