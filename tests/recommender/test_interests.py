"""Interests and recency."""

from dataclasses import replace

import pytest

from recommender import BibscoutError, Index
from seeds.sample import sample_library
from tests.recommender.subjects import about
from tests.support import invented_papers, paper, titles

LIBRARY = [replace(entry, title=entry.own_title) for entry in sample_library().papers]
GRAPHS = paper("Message Passing in Graph Neural Networks")
REPLAY = paper("Replay Buffers in Continual Learning")


@pytest.fixture(scope="module")
def index():
    return Index.build(invented_papers())


@pytest.mark.parametrize("subject", ["continual", "language", "graph", "reinforcement"])
def test_topics_are_found_named_and_ranked_alone(index, subject):
    [interest] = [found for found in index.interests(LIBRARY) if subject in found.name]
    hits = index.rank(LIBRARY, 3, interest=interest.name)
    assert about(subject, hits) >= 2
    assert {hit.interest for hit in hits} == {interest.name}


def test_a_group_sets_the_profile_and_the_whole_library_what_is_owned(index):
    owned = index.rank([GRAPHS], 1)[0].paper
    library = [replace(GRAPHS, groups=("Thesis",)), REPLAY, paper(owned.title)]
    assert (index.interests(library)[0].name, index.interests(library)[0].kind) == (
        "Thesis",
        "group",
    )
    hits = index.rank(library, 3, interest="Thesis")
    assert about("graph", hits) == 3
    assert owned.title not in titles(hits)


def test_a_like_of_another_subject_leaves_an_interest_alone(index):
    liked = [paper for paper in index.papers if "Federated" in paper.title]
    assert titles(index.rank(LIBRARY, 8, interest="graph", liked=liked)) == titles(
        index.rank(LIBRARY, 8, interest="graph")
    )


def test_a_date_in_the_far_future_is_no_date(index):
    library = [replace(GRAPHS, date_added="2026-01-01"), replace(REPLAY, date_added="2020-01-01")]
    typo = paper("Kettles", date_added="2962-01-01")
    assert index.rank([*library, typo]) == index.rank([*library, paper("Kettles")])


def test_an_unknown_interest_lists_the_known_ones(index):
    with pytest.raises(BibscoutError, match=r"no interest named “tea”.*continual"):
        index.rank(LIBRARY, interest="tea")


@pytest.mark.parametrize("size", range(6, 12))
def test_entries_with_nothing_in_common_or_everything_can_be_ranked(index, size):
    for library in ([paper(f"Word{n}") for n in range(size)], [paper("?")] * size, [GRAPHS] * size):
        assert len(index.rank(library, None)) == 60


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"year": 2001}, {"year": 2025}),
        ({"date_added": "2020-01-01", "year": 2025}, {"date_added": "2026-01-01", "year": 2001}),
        ({}, {"date_added": "2026-01-01"}),
    ],
)
def test_recent_entries_weigh_more_unless_that_is_switched_off(index, old, new):
    graphs_new = [replace(GRAPHS, **new), replace(REPLAY, **old)]
    replay_new = [replace(GRAPHS, **old), replace(REPLAY, **new)]
    assert about("graph", index.rank(graphs_new, 3)) > about("graph", index.rank(replay_new, 3))
    assert index.rank(graphs_new, recency=False) == index.rank(replay_new, recency=False)
