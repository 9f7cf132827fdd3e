"""A penalty for subjects that are dismissed. Likes also reach the other scorers as entries."""

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats
from recommender.profile import Profile
from recommender.scoring.scorer import Marks

_CLOSE = 0.07  # the product of a paper's main terms with another paper on its subject
_PRIOR_MARKS = 6
_PRIOR_PER_DISMISSAL = 0.4  # the more that someone dismisses, the less each dismissal says


class FeedbackScorer:
    """score = the share of likes among the marks close to a paper / that among all marks, up to 1.

    So someone who dismisses whatever they do not save rejects only the subjects where they save
    less than usual. A mark counts min(product / 0.07, 1)². The share starts from a prior of
    6 + 0.4 × dismissals marks, so one close dismissal costs at most 14%, and ten cost half.
    """

    def __init__(self, profile: Profile) -> None:
        self._index = profile.index

    def score(self, marks: Marks) -> Floats:
        liked, dismissed = len(marks.liked), len(marks.dismissed)
        if not dismissed:
            return np.ones(len(self._index.papers), np.float32)
        likes, dismissals = map(self._close_marks, (marks.liked_vectors, marks.dismissed_vectors))
        usual_share = (liked + 1) / (liked + dismissed + 2)
        prior = _PRIOR_MARKS + _PRIOR_PER_DISMISSAL * dismissed
        return np.minimum((likes / usual_share + prior) / (likes + dismissals + prior), 1)

    def _close_marks(self, vectors: csr_array) -> Floats:
        """How many of these marks are close to each paper."""
        products = self._index.main_products(vectors)
        products.data = np.minimum(products.data / _CLOSE, 1) ** 2
        return np.asarray(products.sum(axis=0))
