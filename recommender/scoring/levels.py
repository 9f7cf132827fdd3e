"""What a library's owner has asked for: more of an interest, less, or none."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Integers, Mask, best_first
from recommender.interests import Interest
from recommender.profile import Profile, centroid
from recommender.scoring.scorer import Marks
from recommender.subjects import Subject, match_subject, unknown_words

_MENTIONS, _ABOUT = 0.4, 0.6  # matches
_LESS = 0.25
_TYPICAL_PLACE = 20  # in the order of a found interest's own best papers
_MIN_TYPICAL_COSINE = 0.15  # so that an interest with no papers here has no typical ones
_LIBRARY_POWER = 0.5  # of the library's score, in the order of a wanted interest's papers


class LevelScorer:
    """score = 0.25 for a paper that is about an interest set to less, and 1 for a mere mention.

    It also has the papers of the wanted interests: those set to more, and typed ones.
    """

    def __init__(self, profile: Profile, selected: Interest | None) -> None:
        self._profile = profile
        self.warnings: list[str] = []  # one for each typed interest that no paper is about
        if selected:  # the library's other interests share papers with it, and do not count
            typed = [one for one in profile.interests if one.kind == "typed" and one != selected]
            lowered, wanted = typed, [selected] if selected.kind == "typed" else []
        else:
            lowered, wanted = profile.interests, list(filter(_is_wanted, profile.interests))
        self.wanted = {interest: self._subject(interest) for interest in wanted}

        # For each paper, how far it is about any wanted interest.
        matches = [np.zeros(len(profile.owned)), *(one.match for one in self.wanted.values())]
        self.match: Floats = np.max(matches, axis=0)
        self.factors: Floats = np.ones(len(profile.owned), np.float32)
        self.hidden: Mask = np.zeros_like(profile.owned)
        for interest in (one for one in lowered if one.level in {"less", "off"}):
            # A paper that is clearly on a wanted subject stays, even if it is close to another.
            about = self._about(interest) * (interest.kind == "typed" or self.match < _ABOUT)
            self.factors = np.minimum(self.factors, 1 - (1 - _LESS) * about)
            self.hidden |= (interest.level == "off") & (about == 1)

    def score(self, marks: Marks) -> Floats:
        return self.factors

    @cached_property
    def brought_by(self) -> Integers:
        """For each paper, the position in `wanted` of the interest that it is about, or -1."""
        least = np.full(len(self.factors), _ABOUT)
        matches = np.array([least, *(one.match for one in self.wanted.values())])
        return np.asarray(matches.argmax(axis=0) - 1)

    def wanted_rows(self, shown: Mask, scores: Floats) -> Integers:
        """The papers on the wanted interests, which take turns. One set to more has two."""
        turns = np.full(len(shown), np.inf)
        for position, (interest, subject) in enumerate(self.wanted.items()):
            rows = np.flatnonzero(shown & (self.brought_by == position) & (self.factors > 0.5))
            rows = rows[best_first(subject.match[rows] * scores[rows] ** _LIBRARY_POWER)]
            turns[rows] = np.arange(len(rows)) * (1 if interest.level == "more" else 2)
        rows = np.flatnonzero(np.isfinite(turns))
        return rows[np.lexsort((self.brought_by[rows], turns[rows]))]

    def _subject(self, interest: Interest) -> Subject:
        index = self._profile.index
        if interest.kind == "typed":
            subject = match_subject(index, interest.source)
            if subject.match.max() < _ABOUT:
                unknown = unknown_words(index, interest.source)
                remedy = f"Check the spelling of “{unknown[0]}”" if unknown else "Try other words"
                self.warnings.append(f"No paper is about “{interest.name}”. {remedy}.")
            return subject
        vector: csr_array = centroid(self._profile, interest)
        cosines = index.cosines(vector)[0]
        typical = np.sort(cosines)[-_TYPICAL_PLACE:][0]
        return Subject(cosines / max(typical, _MIN_TYPICAL_COSINE), vector)

    def _about(self, interest: Interest) -> Floats:
        """From 0 for a mention to 1. A found interest has the papers that are nearest to it."""
        closeness = self._profile.closeness
        if interest in closeness.interests:
            is_nearest = closeness.nearest == closeness.interests.index(interest)
            return np.asarray(is_nearest & (closeness.cosines > 0), np.float32)
        return np.interp(self._subject(interest).match, [_MENTIONS, _ABOUT], [0, 1])


def _is_wanted(interest: Interest) -> bool:
    return interest.level == "more" or (interest.kind, interest.level) == ("typed", "normal")
