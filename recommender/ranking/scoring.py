"""Putting the scorers together. docs/ranking.md gives the method."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from recommender.paper import Paper
from recommender.ranking.arrays import Floats, Integers, above_lowest, best_first
from recommender.ranking.authors import AuthorScorer, SharedAuthors
from recommender.ranking.constants import Constants
from recommender.ranking.feedback import closeness
from recommender.ranking.fit import FAIR, STRONG, Fit
from recommender.ranking.interests import Interest, choose_interest
from recommender.ranking.taste import Taste
from recommender.ranking.terms import Vocabulary
from recommender.ranking.text_score import TextScorer
from recommender.semantic.scorer import SemanticScorer

_SMALLEST_GROUP = 3
_MOST_GROUPS = 24  # that results are labelled with; any group can be ranked alone
_NOBODY = Interest("", "topic", (), ())
_DEFAULTS = Constants()


@dataclass(frozen=True)
class Query:
    interest: str | None = None
    liked: tuple[Paper, ...] = ()
    dismissed: tuple[Paper, ...] = ()
    semantic: SemanticScorer | None = None


@dataclass(frozen=True)
class Scored:
    """Every paper's score and fit, and what it takes to explain them."""

    scorers: "Scorers"
    taste: Taste
    chosen: Interest | None
    interests: list[Interest]  # one for each centre of `fit`
    scores: Floats
    fit: Fit
    fit_values: Floats  # after feedback
    profile: Floats
    authors: SharedAuthors
    examples: list[Paper]  # the entries that set the taste, and the liked papers
    example_vectors: csr_array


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
        self._text = TextScorer(matrix, vocabulary.idf, constants)
        self._authors = AuthorScorer(papers)

    def score(self, taste: Taste, query: Query) -> Scored:
        chosen = choose_interest(taste.interests, query.interest) if query.interest else None
        interests = [chosen] if chosen else _labelling_interests(taste.interests)
        sizes = np.array([one.size for one in interests])
        fit = Fit.to(taste.centres(interests), sizes, self.matrix)

        rows: Integers = np.array(chosen.rows) if chosen else np.arange(len(taste.entries))
        entries, weights = [taste.entries[row] for row in rows], taste.weights[rows]
        liked = self._vectors(query.liked)
        examples = [*entries, *query.liked]
        vectors = _stacked(taste.vectors[rows], liked)
        example_weights = np.concatenate([weights, np.ones(len(query.liked))])

        profile = self._text.profile(vectors, example_weights)
        relevance = self._text.scores(profile)
        boost = self._constants.author_boost
        if query.semantic and entries:
            meaning = above_lowest(query.semantic.scores(entries, weights))
            relevance = above_lowest(
                above_lowest(relevance) + self._constants.semantic_weight * meaning
            )
            boost = self._constants.semantic_author_boost
        authors = self._authors.compare(examples, example_weights)
        scores = relevance * (1 + boost * authors.evidence * fit.on_topic)
        scores, fit_values = self._with_feedback(scores, fit.values, liked, query.dismissed)
        return Scored(
            self,
            taste,
            chosen,
            interests,
            scores,
            fit,
            fit_values,
            profile,
            authors,
            examples,
            vectors,
        )

    def _vectors(self, papers: tuple[Paper, ...]) -> csr_array:
        return self.vocabulary.describe(papers).whole[:, : len(self.vocabulary)]

    def _with_feedback(
        self, scores: Floats, fit: Floats, liked: csr_array, dismissed: tuple[Paper, ...]
    ) -> tuple[Floats, Floats]:
        """Scores are relative to the best, so that a like moves a list whatever its scale."""
        leading = scores[best_first(scores)[:20]].mean()
        scores = scores / (leading or 1)
        if liked.shape[0]:
            near = np.tanh(closeness(self.matrix, liked))
            scores = scores + self._constants.like_boost * near
            fit = np.maximum(fit, np.where(near > 0.25, FAIR + (STRONG - FAIR) * near, 0))
        if dismissed:
            kept = 1 / (1 + closeness(self.matrix, self._vectors(dismissed)))
            scores, fit = scores * kept, fit * kept
        return scores, fit


def _labelling_interests(interests: list[Interest]) -> list[Interest]:
    groups = [one for one in interests if one.kind == "group" and one.size >= _SMALLEST_GROUP]
    topics = [one for one in interests if one.kind == "topic"]
    return [*groups[:_MOST_GROUPS], *topics] or [_NOBODY]


def _stacked(upper: csr_array, lower: csr_array) -> csr_array:
    return vstack([upper, lower], format="csr") if lower.shape[0] else upper
