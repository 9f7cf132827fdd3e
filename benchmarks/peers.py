"""Other open recommenders' recipes, written again from their descriptions."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import vstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from recommender import Paper
from recommender.arrays import Floats

Scorer = Callable[[Sequence[Paper]], Floats]  # a library to a score for each catalogue paper
Summary = Callable[..., Floats]  # such as np.mean


def texts(papers: Sequence[Paper], *, names: bool = False) -> list[str]:
    return [
        " ".join([paper.title, paper.abstract, *(author.name for author in paper.authors if names)])
        for paper in papers
    ]


def unigram_cosine(catalog: Sequence[Paper], summary: Summary) -> Scorer:
    vectorizer = TfidfVectorizer(stop_words="english")
    matrix = vectorizer.fit_transform(texts(catalog))
    return lambda library: summary(
        (vectorizer.transform(texts(library)) @ matrix.T).toarray(), axis=0
    )


def embedding_cosine(
    catalog: Sequence[Paper], embed: Callable[[Sequence[Paper]], Floats], summary: Summary
) -> Scorer:
    matrix = embed(catalog)
    return lambda library: summary(embed(library) @ matrix.T, axis=0)


class Svm:
    """arxiv-sanity-lite's: a linear SVM of the library against the catalogue."""

    def __init__(self, catalog_texts: list[str]) -> None:
        self._vectorizer = TfidfVectorizer(
            strip_accents="unicode",
            stop_words="english",
            ngram_range=(1, 2),
            max_features=20_000,
            min_df=5,
            max_df=0.1,
            sublinear_tf=True,
        )
        self._matrix = self._vectorizer.fit_transform(catalog_texts)

    def scores(self, library_texts: list[str]) -> Floats:
        examples = vstack([self._vectorizer.transform(library_texts), self._matrix])
        wanted = np.arange(examples.shape[0]) < len(library_texts)
        model = LinearSVC(C=0.01, class_weight="balanced", random_state=0).fit(examples, wanted)
        scores: Floats = model.decision_function(self._matrix)
        return scores


def svm(catalog: Sequence[Paper], *, names: bool) -> Scorer:
    fitted = Svm(texts(catalog, names=names))
    return lambda library: fitted.scores(texts(library, names=names))
