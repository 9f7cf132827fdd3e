"""Strong, fair and weak matches."""

from dataclasses import replace

import numpy as np
import pytest

from recommender import Index
from recommender.ranking.strength import match_strengths, strength_label, strong_matches
from recommender.search.filters import Filters
from tests.support import WIDE_LIBRARY, invented_papers, paper, read

KETTLES = paper("Steam Kettles", "Whistling kettles boil water under pressure.", "Osa Tarnwick")
VIOLINS = paper("Violins", "Varnish and spruce.", "Osa Tarnwick")


@pytest.fixture(scope="module")
def index():
    return Index.build([KETTLES, VIOLINS, *invented_papers()])


@pytest.mark.parametrize(
    ("fit", "interest_match", "entries", "label"),
    [
        (0.2, 0.2, 3, "strong"),
        (0.07, 0.04, 300, "fair"),
        (0.07, 0.04, 3, "weak"),
        (0.01, 0.5, 300, "fair"),  # a minor interest
        (0.5, 0.01, 300, "weak"),  # one rare word
        (0.5, -0.01, 300, "weak"),
    ],
)
def test_a_strong_match_fits_both_the_library_and_an_interest(fit, interest_match, entries, label):
    [strength] = match_strengths(np.array([fit]), np.ones(1), np.array([interest_match]), entries)
    assert strength_label(strength) == label


def test_a_known_author_strengthens_a_match_on_the_subject_only(index):
    rows = np.array([index.papers.index(KETTLES), index.papers.index(VIOLINS)])
    others = [replace(entry, groups=()) for entry in read(WIDE_LIBRARY).papers]

    def strengths(by, **filters):
        entries = [paper(f"Whistling Kettles Boil Water {n}", by=by) for n in range(3)]
        profile = index.profile([*entries, *others], recency=False)
        return index.ranking(profile, filters=Filters(**filters)).candidates.strengths(rows)

    plain, known = strengths(""), strengths("Osa Tarnwick")
    assert known[0] > 1.1 * plain[0] > 0
    assert known[1] == plain[1]
    assert strengths("Osa Tarnwick", known_authors=("ignore",)) == pytest.approx(plain)


def test_an_interests_strong_matches_are_those_of_its_own_list(index):
    library = [replace(one, title=one.title[:40], abstract="") for one in invented_papers()[::2]]
    profile = index.profile(library, recency=False)
    matches, rows = strong_matches(index.ensemble, profile), np.arange(len(index.papers))
    for interest, found in zip(profile.interests, matches, strict=True):
        strengths = index.ranking(profile, interest.name).candidates.strengths(rows)
        assert found.tolist() == [row for row in rows if strength_label(strengths[row]) == "strong"]
    assert len(matches) > 1
    assert all(map(len, matches))
