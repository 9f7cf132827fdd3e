"""Interests, match strength, recency and feedback."""

import random
import re
from dataclasses import replace

import pytest

from benchmarks.hidden_papers import load, ndcg_at_50
from feeds.editions import choose_edition
from recommender import BibscoutError, Index, read_library
from recommender.ranking.scoring import Query
from seeds.sample import sample_library
from tests.support import invented_papers, paper, titles

LIBRARY = [replace(one, title=one.own_title) for one in sample_library().papers]
GRAPHS = paper("Message Passing in Graph Neural Networks")
REPLAY = paper("Replay Buffers in Continual Learning")


@pytest.fixture(scope="module")
def index():
    return Index.build(invented_papers())


@pytest.fixture(scope="module")
def exported(real_data):
    return lambda name: read_library(real_data / "exports" / name).papers


def about(pattern, hits):
    return sum(bool(re.search(pattern, f"{h.paper.title} {h.paper.abstract}", re.I)) for h in hits)


@pytest.mark.parametrize("subject", ["continual", "retrieval", "graph", "reinforcement"])
def test_topics_are_found_named_and_ranked_alone(index, subject):
    [interest] = [one for one in index.interests(LIBRARY) if subject in one.name]
    hits = index.rank(LIBRARY, 3, interest=interest.name)
    assert about(subject, hits) >= 2
    assert {hit.interest for hit in hits} == {interest.name}


def test_a_group_sets_the_taste_and_the_whole_library_what_is_owned(index):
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
    liked = [one for one in index.papers if "Federated" in one.title]
    assert titles(index.rank(LIBRARY, 8, interest="graph", liked=liked)) == titles(
        index.rank(LIBRARY, 8, interest="graph")
    )


def test_a_date_in_the_far_future_is_no_date(index):
    library = [replace(GRAPHS, date_added="2026-01-01"), replace(REPLAY, date_added="2020-01-01")]
    typo = paper("Kettles", date_added="2962-01-01")
    assert index.rank([*library, typo]) == index.rank([*library, paper("Kettles")])


def test_an_astronomers_feed_gets_next_to_nothing(icml_index, exported):
    ranking = icml_index.ranking(icml_index.taste(exported("astronomy.bib"), recency=True), Query())
    assert ranking.little_fits
    assert len(choose_edition(ranking, set(), 20)) < 5


def test_an_unknown_interest_lists_the_known_ones(index):
    with pytest.raises(BibscoutError, match=r"no interest named “tea”.*continual"):
        index.rank(LIBRARY, interest="tea")


@pytest.mark.parametrize("size", range(6, 12))
def test_entries_with_nothing_in_common_or_everything_can_be_ranked(index, size):
    for library in ([paper(f"Word{n}") for n in range(size)], [paper("?")] * size, [GRAPHS] * size):
        assert len(index.rank(library, None)) == 60


@pytest.mark.parametrize("draw", range(3))
@pytest.mark.parametrize(
    ("minor", "major", "subject"),
    [
        ("continual-learning.bib", "language-models.bib", "continual|lifelong|catastrophic forget"),
        ("deepfakes-review.ris", "language-models.bib", "deepfake|forger"),
        ("deepfakes-review.ris", "continual-learning.bib", "deepfake|forger"),
    ],
)
def test_forty_entries_get_their_share(icml_index, exported, minor, major, subject, draw):
    hits = icml_index.rank(exported(major) + random.Random(draw).sample(exported(minor), 40))
    assert about(subject, hits) >= 3
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


@pytest.mark.parametrize(
    ("name", "fits"),
    [
        ("astronomy.bib", False),
        ("accessibility-biblatex.bib", False),
        ("neuroscience.bib", True),
        ("language-models.bib", True),
    ],
)
def test_strength_tells_a_library_that_fits_from_one_that_does_not(
    icml_index, exported, name, fits
):
    for library in (exported(name), exported(name)[::8]):
        weak = sum(hit.strength == "weak" for hit in icml_index.rank(library, 20))
        assert weak <= 10 if fits else weak > 15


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


def test_a_few_marks_move_a_list_made_from_a_thousand_entries(icml_index, exported):
    library = exported("language-models.bib") + exported("continual-learning.bib")
    before = icml_index.rank(library)
    liked = [one for one in icml_index.papers if "time series" in one.title.lower()][:3]
    after = icml_index.rank(library, liked=liked)
    assert about("time series", after) >= about("time series", before) + 3
    dismissed = [hit.paper for hit in before if "Continual" in hit.paper.title][:5]
    place = {
        hit.paper.title: hit.rank for hit in icml_index.rank(library, 500, dismissed=dismissed)
    }
    alike = [hit for hit in before if "Continual" in hit.paper.title][5:]
    assert alike
    assert sum(place[hit.paper.title] for hit in alike) > 1.5 * sum(hit.rank for hit in alike)
    everything = titles(icml_index.rank(library[:20], None, liked=liked, dismissed=dismissed))
    assert not set(titles(liked + dismissed)) & set(everything)


def test_quality_on_the_hidden_papers_stays_above_the_best_peer(real_data):
    catalog, cases = load(real_data)
    index = Index.build(catalog)
    scores = [ndcg_at_50([h.paper.id for h in index.rank(c.library)], c.hidden) for c in cases]
    assert sum(scores) / len(scores) >= 0.44
