"""Related work: the papers that are closest to a draft and that it does not cite."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.sparse.linalg import norm

from recommender.arrays import Floats, Integers, best_few, best_first
from recommender.errors import BibscoutError
from recommender.hit import Hit, Reasons, Strength
from recommender.identity import PaperFinder
from recommender.index import CatalogIndex
from recommender.paper import Paper
from recommender.scoring.reasons import shared_phrases
from recommender.text.terms import analyze
from recommender.writing.drafts import MIN_WORDS, Draft

_LITTLE_IS_RELATED = (
    "Little here is close to the draft: even the best matches are weak. "
    "Give more of its text, or add a source from its field."
)
_NOTHING_IS_RELATED = (
    "No uncited paper shares a term with the draft. "
    "Give more of its text, in English, or add a source from its field."
)
_ABSTRACT, _OPENING = "Abstract", "Opening"  # names for the parts that have no heading

_BODY_WEIGHT = 0.7  # beside an abstract
_ABSTRACT_WEIGHT = 0.3  # beside a section, so that "Experiments" keeps to the subject
_FULL_ABSTRACT = 60  # words; a shorter one weighs less beside the body
_MOST_TERMS = 300
_NEIGHBOURS = 6
_NEIGHBOUR_WEIGHT = 0.5
_CITED_WEIGHT = 0.5
_MIN_CITED_COSINE = 0.02
_FAIR, _STRONG = 0.075, 0.12  # fits
_WEAK_MATCH_COST = 4  # in turns, so that a section which nothing fits gives up most of its share
_MOST_UNCITED = 10
_MIN_UNCITED_COSINE = 0.08
_MAX_TITLE_SHOWN = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class RelatedHit(Hit):
    section: str = ""  # the part of the draft that it is closest to; empty if that has no name
    uncited_key: str = ""  # the key under which the draft's bibliography has the paper

    def sentences(self) -> list[str]:
        section = f" for “{self.section}”" if self.section else ""
        found = [f"A {self.strength} match{section}."]
        if self.reasons.phrases:
            found.append(f"Shared phrases: {', '.join(self.reasons.phrases)}.")
        if self.uncited_key:
            found.append(f"In your bibliography as “{self.uncited_key}”, but not cited.")
        return found

    def as_json(self) -> dict[str, Any]:
        uncited = {"uncited_key": self.uncited_key} if self.uncited_key else {}
        return Hit.as_json(self) | {"section": self.section or None} | uncited


@dataclass(frozen=True)
class RelatedWork:
    hits: list[RelatedHit]
    sections: list[str]  # those of the hits, in the draft's order
    uncited: list[Paper]  # the closest entries of its bibliography, in the catalogue or not
    summary: str
    warnings: list[str]


@dataclass(frozen=True)
class _Part:
    """A draft's abstract, or one of its chapters or sections."""

    name: str
    text: Paper
    subject: csr_array
    words: int


def find_related(index: CatalogIndex, draft: Draft, top: int | None) -> RelatedWork:
    """Each paper belongs to the part of the draft that scores it best, and the parts take turns."""
    _require_enough_text(draft)
    parts = _parts(index, draft)
    subjects = vstack([part.subject for part in parts], "csr")
    cosines = index.cosines(subjects)
    by_part = np.where(cosines > 0, cosines + _expansion_scores(index, draft, parts, cosines), 0)
    scores, part_of = by_part.max(axis=0), by_part.argmax(axis=0)
    cited = index.rows_of([*draft.cited, *draft.listed])
    scores[cited] = 0

    queues = [_best_rows(scores * (part_of == number), top) for number in range(len(parts))]
    fits = np.zeros_like(scores)
    for part, queue in zip(parts, queues, strict=True):
        fits[queue] = _fits(index, part.subject, queue)
    rows = _in_turns(parts, queues, fits)[:top]
    # A paper that was moved up takes the best score below it, so that scores never rise.
    shown_scores = np.maximum.accumulate(scores[rows][::-1])[::-1]

    uncited = _not_cited_under_another_key(draft)
    vectors = index.vectorize_entries(uncited)
    keys = _keys_by_row(index, uncited, vectors, rows)
    phrases = _phrases_by_row(index, draft, parts, part_of, rows[fits[rows] > 0])
    hits = [
        RelatedHit(
            rank=rank,
            score=float(score / shown_scores[0]),
            paper=index.papers[row],
            reasons=Reasons(phrases=phrases.get(row, ())),
            strength=_strength(fits[row]),
            interest="",
            section=parts[part_of[row]].name,
            uncited_key=keys.get(row, ""),
        )
        for rank, (row, score) in enumerate(zip(rows.tolist(), shown_scores, strict=True), start=1)
    ]
    sections = list(dict.fromkeys(parts[number].name for number in np.unique(part_of[rows])))
    warnings = draft.warnings
    if all(hit.strength == "weak" for hit in hits):
        warnings = [*warnings, _LITTLE_IS_RELATED if hits else _NOTHING_IS_RELATED]
    closest = _closest(uncited, (vectors @ subjects.T).toarray().max(axis=1))
    return RelatedWork(hits, sections, closest, _summary(draft, int(cited.sum())), warnings)


def _require_enough_text(draft: Draft) -> None:
    if draft.words < MIN_WORDS:
        cause = f"{draft.name} is too short to rank: only {draft.words} of its words were read"
        raise BibscoutError(
            " ".join([*draft.warnings[:1], cause]),
            f"give {MIN_WORDS} or more, such as its title and abstract",
        )


def _summary(draft: Draft, left_out: int) -> str:
    title = f", “{draft.title[:_MAX_TITLE_SHOWN]}”" if draft.title else ""
    read = f"{draft.name}{title}: {draft.words:,} word{'s' * (draft.words != 1)}."
    if not (draft.cited or draft.uncited or draft.listed):
        return read
    entries = len(draft.cited) + len(draft.uncited)
    cited = f" Entries cited: {len(draft.cited):,} of {entries:,}." * bool(entries)
    return f"{read}{cited} Papers left out as cited: {left_out:,}."


def _parts(index: CatalogIndex, draft: Draft) -> list[_Part]:
    """The abstract also stands for the whole draft, and weighs more than the body in that."""
    front = Paper(title=draft.title, abstract=draft.abstract)
    front_weight = min(len(f"{draft.title} {draft.abstract}".split()) / _FULL_ABSTRACT, 1) ** 0.5
    sections = [one for one in draft.sections if len(one.text.split()) >= MIN_WORDS]
    texts = [Paper(title="", abstract=one.text) for one in sections]
    vectors = index.vectorize([front, Paper(title="", abstract=draft.body), *texts])
    whole = _subject(vectors[[0, 1]], np.array([front_weight, _BODY_WEIGHT]))
    if len(sections) < 2:
        name = _ABSTRACT if draft.abstract else "".join(one.title for one in sections)
        text = Paper(title=draft.title, abstract=draft.abstract or draft.body)
        return [_Part(name, text, whole, draft.words)]

    weights = np.array([_ABSTRACT_WEIGHT * front_weight, 1])
    parts = [
        _Part(
            one.title or _OPENING, text, _subject(vectors[[0, row]], weights), len(one.text.split())
        )
        for row, (one, text) in enumerate(zip(sections, texts, strict=True), start=2)
    ]
    if draft.abstract:
        parts.insert(0, _Part(_ABSTRACT, front, whole, max(part.words for part in parts)))
    return parts


def _subject(vectors: csr_array, weights: Floats) -> csr_array:
    # The terms that the catalogue lacks count towards the length, so another field matches weakly.
    known_share = weights @ norm(vectors, axis=1) / (weights @ (vectors.sum(axis=1) > 0) or 1)
    return _root_of_sum(vectors, weights) * float(known_share)


def _expansion_scores(
    index: CatalogIndex, draft: Draft, parts: list[_Part], cosines: Floats
) -> Floats:
    """For each part, paper · (0.5 √(its 6 nearest papers) + 0.5 √(the cited entries)).

    Those have other words for the subject. The roots are of unit TF-IDF vectors, and favour sharing
    many terms over sharing one rare term. A cited entry counts by how close it is to the part,
    since optimisers are cited too.
    """
    itself = index.rows_of([part.text for part in parts])  # its own preprint would add nothing
    cited = index.vectorize_entries(draft.cited)
    expansions = []
    for part, others in zip(parts, np.where(itself, 0, cosines), strict=True):
        nearest = best_few(others, _NEIGHBOURS)
        expansion = _NEIGHBOUR_WEIGHT * _root_of_sum(index.matrix[nearest], others[nearest] ** 2)
        if draft.cited:
            weights = _cosines(cited, part.subject) + _MIN_CITED_COSINE
            expansion += _CITED_WEIGHT * _root_of_sum(cited, weights)
        expansions.append(expansion)
    return index.cosines(vstack(expansions, "csr"))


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


def _best_rows(scores: Floats, top: int | None) -> Integers:
    rows = np.flatnonzero(scores)
    return rows[best_few(scores[rows], len(rows) if top is None else top)]


def _fits(index: CatalogIndex, subject: csr_array, rows: Integers) -> Floats:
    """The cosines without their largest terms, since one shared term is no match."""
    if not len(rows):
        return np.zeros(0)
    shared = index.matrix[rows].multiply(subject).tocsr()
    return np.asarray(shared.sum(axis=1) - shared.max(axis=1).toarray())


def _strength(fit: float) -> Strength:
    return "strong" if fit >= _STRONG else "fair" if fit >= _FAIR else "weak"


def _in_turns(parts: list[_Part], queues: list[Integers], fits: Floats) -> Integers:
    """Merge the parts' rows. A part's share grows with the square root of its length."""
    turns = []
    for part, queue in zip(parts, queues, strict=True):
        costs = np.where(fits[queue] >= _FAIR, 1, _WEAK_MATCH_COST)
        turns.append(costs.cumsum() / part.words**0.5)
    return np.concatenate(queues)[best_first(-np.concatenate(turns))]


def _phrases_by_row(
    index: CatalogIndex, draft: Draft, parts: list[_Part], part_of: Integers, rows: Integers
) -> dict[int, tuple[str, ...]]:
    terms = set(analyze(f"{draft.title}. {draft.abstract}. {draft.body}"))
    phrases: dict[int, tuple[str, ...]] = {}
    for number, part in enumerate(parts):
        own = rows[part_of[rows] == number]
        found = shared_phrases(index, own, part.subject.toarray()[0], terms)
        phrases.update(zip(own.tolist(), found, strict=True))
    return phrases


def _not_cited_under_another_key(draft: Draft) -> list[Paper]:
    """The uncited entries, each work once. A .bib often has a preprint and its publication."""
    finder, found = PaperFinder(), []
    for number, entry in enumerate([*draft.cited, *draft.uncited]):
        if number >= len(draft.cited) and finder.find(entry) is None:
            found.append(entry)
        finder.add(number, entry)
    return found


def _keys_by_row(
    index: CatalogIndex, entries: list[Paper], vectors: csr_array, rows: Integers
) -> dict[int, str]:
    """For those of the rows that are among the entries, the entry's citation key."""
    finder, keys = PaperFinder(), {}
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
