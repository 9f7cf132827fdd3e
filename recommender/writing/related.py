"""Related work: the papers that are closest to a draft and that it does not cite."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import norm

from recommender.arrays import Floats, Integers, best_few
from recommender.hit import Hit, Reasons, Strength
from recommender.identity import WorkFinder
from recommender.index import CatalogIndex
from recommender.paper import Paper
from recommender.scoring.reasons import shared_phrases
from recommender.text.terms import analyze
from recommender.writing.drafts import Draft

_LITTLE_IS_RELATED = (
    "Little here is close to the draft: even the best matches are weak. "
    "Give more of its text, or add a source from its field."
)
_NOTHING_IS_RELATED = (
    "No uncited paper shares a term with the draft. "
    "Give more of its text, in English, or add a source from its field."
)

_BODY_WEIGHT = 0.7  # beside an abstract
_FULL_ABSTRACT = 60  # words; a shorter one weighs less beside the body
_MOST_TERMS = 300
_NEIGHBOURS = 6
_NEIGHBOUR_WEIGHT = 0.5
_CITED_WEIGHT = 0.5
_MIN_CITED_COSINE = 0.02
# Of the cosine without its largest term, since one shared term is no match.
_FAIR = 0.075
_STRONG = 0.12
_MOST_UNCITED = 10
_MIN_UNCITED_COSINE = 0.08
_MAX_TITLE_SHOWN = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class RelatedHit(Hit):
    uncited_key: str = ""  # the key under which the draft's bibliography has the paper

    def sentences(self) -> list[str]:
        found = [f"A {self.strength} match."]
        if self.reasons.phrases:
            found.append(f"Shared phrases: {', '.join(self.reasons.phrases)}.")
        if self.uncited_key:
            found.append(f"In your bibliography as “{self.uncited_key}”, but not cited.")
        return found

    def as_json(self) -> dict[str, Any]:
        return Hit.as_json(self) | ({"uncited_key": self.uncited_key} if self.uncited_key else {})


@dataclass(frozen=True)
class RelatedWork:
    hits: list[RelatedHit]
    uncited: list[Paper]  # the closest entries of its bibliography, in the catalogue or not
    summary: str
    warnings: list[str]


def find_related(index: CatalogIndex, draft: Draft, top: int | None) -> RelatedWork:
    """score = paper · (√draft + 0.5 √(its 6 nearest papers) + 0.5 √(the entries that it cites))

    The roots are of unit TF-IDF vectors, and favour sharing many terms over sharing one rare term.
    A cited entry counts by how close it is to the draft, since optimisers are cited too.
    """
    subject = _subject(index, draft)
    cosines = index.cosines(subject)[0]
    scores = cosines + index.cosines(_expansion(index, draft, subject, cosines))[0]
    cited = index.rows_of([*draft.cited, *draft.listed])
    shown = np.flatnonzero((cosines > 0) & ~cited)
    rows = shown[best_few(scores[shown], len(shown) if top is None else top)]

    uncited = _not_cited_under_another_key(draft)
    vectors = index.vectorize_entries(uncited)
    keys = _keys_by_row(index, uncited, vectors, rows)
    title_terms = set(analyze(f"{draft.title}. {draft.abstract}. {draft.body}"))
    reasons = shared_phrases(index, rows, subject.toarray()[0], title_terms)
    details = zip(rows.tolist(), reasons, _strengths(index, subject, rows), strict=True)
    hits = [
        RelatedHit(
            rank=rank,
            score=float(scores[row] / scores[rows[0]]),
            paper=index.papers[row],
            reasons=Reasons(phrases=reason),
            strength=strength,
            interest="",
            uncited_key=keys.get(row, ""),
        )
        for rank, (row, reason, strength) in enumerate(details, start=1)
    ]
    warnings = draft.warnings
    if all(hit.strength == "weak" for hit in hits):
        warnings = [*warnings, _LITTLE_IS_RELATED if hits else _NOTHING_IS_RELATED]
    closest = _closest(uncited, _cosines(vectors, subject))
    return RelatedWork(hits, closest, _summary(draft, int(cited.sum())), warnings)


def _summary(draft: Draft, left_out: int) -> str:
    title = f", “{draft.title[:_MAX_TITLE_SHOWN]}”" if draft.title else ""
    read = f"{draft.name}{title}: {draft.words:,} word{'s' * (draft.words != 1)}."
    if not (draft.cited or draft.uncited or draft.listed):
        return read
    entries = len(draft.cited) + len(draft.uncited)
    cited = f" Entries cited: {len(draft.cited):,} of {entries:,}." * bool(entries)
    return f"{read}{cited} Papers left out as cited: {left_out:,}."


def _subject(index: CatalogIndex, draft: Draft) -> csr_array:
    """The title and abstract lead, since the body also has the experiments and the notation."""
    parts = [
        Paper(title=draft.title, abstract=draft.abstract),
        Paper(title="", abstract=draft.body),
    ]
    vectors = index.vectorize(parts)
    words = len(f"{draft.title} {draft.abstract}".split())
    weights = np.array([min(words / _FULL_ABSTRACT, 1) ** 0.5, _BODY_WEIGHT])
    # The terms that the catalogue lacks count towards the length, so another field matches weakly.
    known_share = weights @ norm(vectors, axis=1) / (weights @ (vectors.sum(axis=1) > 0) or 1)
    return _root_of_sum(vectors, weights) * float(known_share)


def _expansion(index: CatalogIndex, draft: Draft, subject: csr_array, cosines: Floats) -> csr_array:
    """Terms of the nearest and the cited papers, which have other words for the subject."""
    itself = index.rows_of([Paper(title=draft.title, abstract=draft.abstract or draft.body)])
    others = np.where(itself, 0, cosines)  # its own preprint would add nothing
    nearest = best_few(others, _NEIGHBOURS)
    expansion = _NEIGHBOUR_WEIGHT * _root_of_sum(index.matrix[nearest], others[nearest] ** 2)
    if not draft.cited:
        return expansion
    vectors = index.vectorize_entries(draft.cited)
    weights = _cosines(vectors, subject) + _MIN_CITED_COSINE
    return expansion + _CITED_WEIGHT * _root_of_sum(vectors, weights)


def _root_of_sum(vectors: csr_array, weights: Floats) -> csr_array:
    """One unit row: the square roots of the largest terms of the weighted sum."""
    total = csr_array(weights[None].astype(np.float32)) @ vectors
    total.sort_indices()
    roots = np.zeros_like(total.data)
    largest = best_few(total.data, _MOST_TERMS)
    roots[largest] = np.sqrt(total.data[largest])
    total.data = roots
    total.eliminate_zeros()
    return total / (norm(total) or 1)


def _cosines(vectors: csr_array, subject: csr_array) -> Floats:
    return np.asarray(vectors @ subject.toarray()[0])


def _strengths(index: CatalogIndex, subject: csr_array, rows: Integers) -> list[Strength]:
    shared = index.matrix[rows].multiply(subject).tocsr()
    values = shared.sum(axis=1) - shared.max(axis=1).toarray() if len(rows) else ()
    return ["strong" if v >= _STRONG else "fair" if v >= _FAIR else "weak" for v in values]


def _not_cited_under_another_key(draft: Draft) -> list[Paper]:
    """The uncited entries, each work once. A .bib often has a preprint and its publication."""
    finder, found = WorkFinder(), []
    for number, entry in enumerate([*draft.cited, *draft.uncited]):
        if number >= len(draft.cited) and finder.find(entry) is None:
            found.append(entry)
        finder.add(number, entry)
    return found


def _keys_by_row(
    index: CatalogIndex, entries: list[Paper], vectors: csr_array, rows: Integers
) -> dict[int, str]:
    """For those of the rows that are among the entries, the entry's citation key."""
    finder, keys = WorkFinder(), {}
    for number, entry in enumerate(entries):
        finder.add(number, entry)
    for row in rows[index.rows_of(entries)[rows]].tolist():
        if (found := finder.find(index.papers[row])) is None:  # a version with another title
            found = int(_cosines(vectors, index.matrix[np.array([row])]).argmax())
        keys[row] = entries[found].citation_key
    return keys


def _closest(entries: list[Paper], cosines: Floats) -> list[Paper]:
    best = best_few(cosines, _MOST_UNCITED)
    return [entries[row] for row in best[cosines[best] >= _MIN_UNCITED_COSINE]]
