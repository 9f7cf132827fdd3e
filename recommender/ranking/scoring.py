"""Putting the scorers together. docs/ranking.md gives the method."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from recommender.paper import Paper
from recommender.ranking.arrays import Floats, Integers, Mask, above_lowest
from recommender.ranking.authors import AuthorScorer, SharedAuthors, Tally
from recommender.ranking.constants import Constants
from recommender.ranking.feedback import left_after_dismissals, neighbours_of_likes
from recommender.ranking.fit import FAIR, ON_TOPIC, STRONG, Fit
from recommender.ranking.interests import Interest, choose_interest
from recommender.ranking.taste import Taste
from recommender.ranking.terms import Vocabulary
from recommender.ranking.text_score import TextScorer
from recommender.semantic.scorer import SemanticScorer

_SMALLEST_GROUP = 3
_MOST_GROUPS = 24  # that results are labelled with; any group can be ranked alone
_NEAR_A_LIKE = (FAIR + STRONG) / 2
_NOBODY = Interest("", "topic", (), ())
_DEFAULTS = Constants()


@dataclass(frozen=True)
class Query:
    interest: str | None = None
    liked: tuple[Paper, ...] = ()
    dismissed: tuple[Paper, ...] = ()
    semantic: SemanticScorer | None = None


@dataclass(frozen=True, kw_only=True)
class Basis:
    """The part of the work that likes and dismissals do not change."""

    taste: Taste
    chosen: Interest | None
    interests: list[Interest]
    fit: Fit
    chosen_centre: Floats | None
    rows: Integers  # of the entries that set the taste
    authors: Tally


@dataclass(frozen=True, kw_only=True)
class Scored:
    """Every paper's score and fit, and what it takes to explain them."""

    scorers: "Scorers"
    taste: Taste
    chosen: Interest | None
    interests: list[Interest]  # one for each centre of `fit`
    scores: Floats
    undismissed_scores: Floats
    fit: Fit
    fit_values: Floats  # after feedback
    profile: Floats
    authors: SharedAuthors
    examples: list[Paper]  # the entries that set the taste, and the liked papers
    example_vectors: csr_array
    factors: Floats  # from authors and dismissals
    near_likes: list[Integers]

    @property
    def muted(self) -> Mask:
        """The papers that belong to a muted interest, unless that is the chosen one."""
        silent = [not self.chosen and self.taste.is_muted(one) for one in self.interests]
        muted: Mask = np.array(silent)[self.fit.nearest] & self.fit.cosines.any(axis=1)
        return muted

    def scores_for(self, interest: Interest) -> Floats:
        """Without embeddings, and as if the interest were the whole library."""
        text = self.scorers.text
        profile = text.profile(self.taste.vectors, self.taste.weights_of(interest))
        return text.scores(profile) * self.factors


class Scorers:
    def __init__(
        self,
        papers: list[Paper],
        vocabulary: Vocabulary,
        matrix: csr_array,
        constants: Constants = _DEFAULTS,
    ) -> None:
        self.papers = papers
        self.vocabulary = vocabulary
        self.matrix = matrix
        self._constants = constants
        self.text = TextScorer(matrix, vocabulary.idf, constants)
        self._authors = AuthorScorer(papers)

    def basis(self, taste: Taste, interest: str | None) -> Basis:
        chosen = choose_interest(taste.interests, interest) if interest else None
        interests = [chosen] if chosen else _labelling_interests(taste.interests)
        centres = taste.centres(interests)
        rows = np.array(chosen.rows) if chosen else taste.unmuted_rows()
        return Basis(
            taste=taste,
            chosen=chosen,
            interests=interests,
            fit=Fit.to(centres, np.array([one.size for one in interests]), self.matrix),
            chosen_centre=centres[:, 0] if chosen else None,
            rows=rows,
            authors=self._authors.tally([taste.entries[row] for row in rows], taste.weights[rows]),
        )

    def score(self, basis: Basis, query: Query) -> Scored:
        """The query's interest is in the basis already."""
        taste, fit, rows = basis.taste, basis.fit, basis.rows
        liked, likes = self.vectors_of(query.liked), list(query.liked)
        if basis.chosen_centre is not None:  # a like of another subject says nothing about this one
            related = np.flatnonzero(liked @ basis.chosen_centre >= ON_TOPIC)
            liked, likes = liked[related], [likes[place] for place in related]
        examples = [*(taste.entries[row] for row in rows), *likes]
        vectors = _stacked(taste.vectors[rows], liked)
        like_weights = np.full(len(likes), self._constants.like_weight)
        weights = np.concatenate([taste.weights[rows], like_weights])

        profile = self.text.profile(vectors, weights)
        relevance = self.text.scores(profile)
        boost = self._constants.author_boost
        if query.semantic and examples:
            meaning = above_lowest(query.semantic.scores(examples, weights))
            relevance = above_lowest(
                above_lowest(relevance) + self._constants.semantic_weight * meaning
            )
            boost = self._constants.semantic_author_boost
        authors = self._authors.compare(basis.authors, self._authors.tally(likes, like_weights))
        author_factors = 1 + boost * authors.evidence * fit.on_topic
        scores = relevance * author_factors
        scores /= scores.max() or 1

        near_likes = neighbours_of_likes(self.matrix, liked) if likes else []
        fit_values = fit.values.copy()
        for near in near_likes:  # these are fair matches, whatever the library says
            fit_values[near] = np.maximum(fit_values[near], _NEAR_A_LIKE)
        kept: Floats = np.ones(len(scores))
        if query.dismissed:
            kept = left_after_dismissals(self.matrix, self.vectors_of(query.dismissed))
        return Scored(
            scorers=self,
            taste=taste,
            chosen=basis.chosen,
            interests=basis.interests,
            scores=scores * kept,
            undismissed_scores=scores,
            fit=fit,
            fit_values=fit_values * kept,
            profile=profile,
            authors=authors,
            examples=examples,
            example_vectors=vectors,
            factors=author_factors * kept,
            near_likes=near_likes,
        )

    def vectors_of(self, papers: Sequence[Paper]) -> csr_array:
        return self.vocabulary.describe(papers).whole[:, : len(self.vocabulary)]


def _labelling_interests(interests: list[Interest]) -> list[Interest]:
    groups = [one for one in interests if one.kind == "group" and one.size >= _SMALLEST_GROUP]
    topics = [one for one in interests if one.kind == "topic"]
    muted = [one for one in groups[_MOST_GROUPS:] if one.muted]
    return [*groups[:_MOST_GROUPS], *muted, *topics] or [_NOBODY]


def _stacked(upper: csr_array, lower: csr_array) -> csr_array:
    return vstack([upper, lower], format="csr") if lower.shape[0] else upper
