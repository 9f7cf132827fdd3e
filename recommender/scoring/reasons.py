"""The phrases and the entries that explain a word score."""

import re
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, vstack

from recommender.arrays import Floats, Integers, best_few
from recommender.hit import Reasons
from recommender.index import CatalogIndex
from recommender.paper import Paper
from recommender.profile import Profile
from recommender.scoring.scorer import Marks
from recommender.text.terms import analyze, phrases_in, subject_title

_MAX_PHRASES = 3
_MIN_RELATIVE_GAIN = 0.3  # of the best phrase's
_PAIR_BONUS = 3  # a pair of words weighs less than its words, but makes a clearer reason
_MAX_SIMILAR = 2
_MIN_RELATIVE_COSINE = 0.75  # of the closest entry's
_PAPERS_AT_ONCE = 100
_COMPOUND = re.compile(r"\w+(?:-\w+)+")


class WordReasons:
    """Tools and textbooks give no reasons: nobody wants a paper for being like NumPy's."""

    def __init__(self, profile: Profile) -> None:
        counts = profile.weights > 0
        subjects = counts & ~profile.is_reference
        rows = np.flatnonzero(subjects if subjects.any() else counts)
        self._index, self._vectors = profile.index, profile.vectors[rows]
        self._entries = [profile.entries[row] for row in rows]
        self._title_terms = _title_terms(self._entries)

    def of(self, rows: Integers, weights: Floats, marks: Marks) -> Iterator[Reasons]:
        """For each row, the phrases that add most under these term weights, and close entries."""
        entries = self._entries + marks.liked
        vectors = vstack([self._vectors, marks.liked_vectors], "csr")
        title_terms = self._title_terms | _title_terms(marks.liked)
        for start in range(0, len(rows), _PAPERS_AT_ONCE):
            part = rows[start : start + _PAPERS_AT_ONCE]
            all_cosines = (vectors @ self._index.matrix[part].T).T.toarray()
            all_phrases = shared_phrases(self._index, part, weights, title_terms)
            for phrases, cosines in zip(all_phrases, all_cosines, strict=True):
                similar = dict.fromkeys(entries[entry].title for entry in _closest(cosines))
                yield Reasons(phrases, tuple(similar))


def subject_reasons(
    index: CatalogIndex, rows: Integers, text: str, vector: csr_array
) -> Iterator[Reasons]:
    """For papers that a typed interest brought, and not any entry."""
    return map(Reasons, shared_phrases(index, rows, vector.toarray()[0], set(analyze(text))))


def shared_phrases(
    index: CatalogIndex, rows: Integers, weights: Floats, title_terms: set[str]
) -> Iterator[tuple[str, ...]]:
    """For each row, its phrases with the most weight. `title_terms` are known to name subjects."""
    for row in rows.tolist():
        span = slice(*index.matrix.indptr[row : row + 2])
        columns = index.matrix.indices[span]
        gains = index.matrix.data[span] * weights[columns]
        gain_of = dict(zip(columns.tolist(), gains.tolist(), strict=True))

        paper = index.papers[row]  # the index keeps no term's spelling
        terms = list(dict.fromkeys(analyze(f"{subject_title(paper)}. {paper.abstract}")))
        found = zip(terms, map(gain_of.get, index.columns(terms).tolist()), strict=True)
        yield _phrases(paper, {term: gain for term, gain in found if gain}, title_terms)


def _phrases(paper: Paper, gains: dict[str, float], library_titles: set[str]) -> tuple[str, ...]:
    """Those that name a subject, or else the best one.

    A pair must be in a title, as "large number" never is. A word must be in the paper's title and
    in an entry's, and not just as part of a compound, like "sim" in "sim-to-real".
    """
    title = subject_title(paper)
    own_terms, own_words = set(analyze(title)), set(analyze(_COMPOUND.sub(".", title)))
    pairs = {
        term: _PAIR_BONUS * gain
        for term, gain in gains.items()
        if " " in term and (term in own_terms or term in library_titles)
    }
    words = {term: gains[term] for term in gains if term in own_words and term in library_titles}
    in_titles = {term: gain for term, gain in gains.items() if term in library_titles}
    chosen = (words | pairs) or in_titles or gains
    least = _MIN_RELATIVE_GAIN * max(chosen.values(), default=0)
    best = sorted(
        (term for term in chosen if chosen[term] >= least), key=lambda term: -chosen[term]
    )
    return phrases_in(paper, best, _MAX_PHRASES if words or pairs else 1)


def _title_terms(entries: list[Paper]) -> set[str]:
    """An abstract that was pasted without its title stands in for one."""
    return {term for entry in entries for term in analyze(subject_title(entry) or entry.abstract)}


def _closest(cosines: Floats) -> Integers:
    best = best_few(cosines, _MAX_SIMILAR)
    return np.asarray(best[cosines[best] > _MIN_RELATIVE_COSINE * cosines.max(initial=0)])
