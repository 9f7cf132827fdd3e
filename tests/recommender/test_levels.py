"""More of a subject, and less of it."""

from dataclasses import replace

import pytest

from recommender import Index
from recommender.naming import missing_phrases
from recommender.profile import build_profile
from recommender.ranking import Ranker
from tests.recommender.subjects import about
from tests.support import invented_papers, paper, titles

LIBRARY = [paper("Replay Buffers for Continual Learning"), paper("Catastrophic Forgetting")]


@pytest.fixture(scope="module")
def index():
    return Index.build(invented_papers())


def brought(hits, name):
    return sum(hit.interest == name for hit in hits)


def test_a_subject_that_no_paper_has_changes_nothing_and_is_named(index):
    ranking = Ranker(build_profile(index, LIBRARY, more=["steam kettles"])).rank()
    assert ranking.hits(0, None) == index.rank(LIBRARY, None, less=["steam kettles"])
    assert ranking.hits(0, None) == index.rank(LIBRARY, None)
    assert "No paper is about “steam kettles”" in ranking.ranker.levels.warnings[0]
    [warning] = Ranker(build_profile(index, LIBRARY, less=["grahp networks"])).levels.warnings
    assert "Check the spelling of “grahp”" in warning


def test_one_text_is_one_subject(index):
    assert index.rank(LIBRARY, more="graph networks") == index.rank(
        LIBRARY, more=["graph networks"]
    )


def test_levels_weigh_papers_and_leave_none_out(index):
    hits = index.rank(LIBRARY, None, more=["federated learning"], less=["continual learning"])
    assert sorted(titles(hits)) == sorted(titles(index.rank(LIBRARY, None)))
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_more_gets_a_third_of_the_top_and_shares_it(icml_index, exported):
    library = exported("robot-rl.bib")
    hits = icml_index.rank(library, 30, more=["protein design", "causal discovery"])
    assert brought(hits, "protein design") == brought(hits, "causal discovery") == 5
    assert about("protein", hits) >= 5
    others = [hit for hit in hits if hit.reasons.similar_to]
    assert titles(others) == titles(icml_index.rank(library, 20))
    assert "weak" not in {hit.strength for hit in hits}


def test_more_lasts_only_as_long_as_papers_are_about_it(icml_index, exported):
    hits = icml_index.rank(exported("robot-rl.bib"), 100, more=["speech recognition"])
    ours = [hit for hit in hits if hit.interest == "speech recognition"]
    assert 3 <= about("speech", ours) == len(ours) < 30


def test_more_of_a_found_interest_raises_it(icml_index, exported):
    library, name = exported("deepfakes.bib"), "knowledge distillation"
    assert brought(icml_index.rank(library, 30), name) <= 3
    assert brought(icml_index.rank(library, 30, more=[name]), name) >= 9


def test_less_sinks_papers_about_a_subject_and_not_those_that_mention_it(icml_index, exported):
    library = exported("language-models.bib")
    before = icml_index.rank(library, 200)
    after = icml_index.rank(library, 200, less=["quantization"])
    titled = {title for title in titles(before) if "quantiz" in title.lower()}
    mentioning = {
        hit.paper.title for hit in before if hit.paper.abstract.lower().count("quantiz") == 1
    }
    assert titled
    assert not titled & set(titles(after))
    assert mentioning - titled
    assert mentioning - titled <= set(titles(after))


@pytest.mark.parametrize("level", ["less", "off"])
def test_a_found_interest_sinks_or_leaves(icml_index, exported, level):
    profile = build_profile(icml_index, exported("deepfakes.bib"))
    assert about("super.resolution", Ranker(profile).rank().hits(0, 30)) >= 6
    lowered = [
        replace(one, level=level) if one.name == "super-resolution" else one
        for one in profile.interests
    ]
    ranking = Ranker(replace(profile, interests=lowered)).rank()
    assert about("super.resolution", ranking.hits(0, 30)) <= 1
    assert (len(ranking) == len(Ranker(profile).rank())) == (level == "less")


def test_subjects_alone_take_turns(icml_index):
    sentence = "I want to learn which variables cause which from observational data"
    hits = icml_index.rank([], 20, more=["protein design", sentence])
    assert brought(hits, "protein design") == 10
    assert about("caus", hits) >= 8


def test_the_words_that_a_field_now_uses_are_suggested(icml_index, exported):
    library = exported("deepfakes.bib")
    best = [hit.paper for hit in icml_index.rank(library, 300)]
    assert any(
        "AI-generated" in phrase
        for phrase in missing_phrases(icml_index, best, icml_index.vectorize(library))
    )


@pytest.mark.parametrize("name", ["robot-rl.bib", "continual-learning.bib", "deepfakes.bib"])
def test_a_few_marks_lift_no_unrelated_paper_to_the_top(icml_index, exported, name):
    ranker = Ranker(build_profile(icml_index, exported(name)))
    before = ranker.rank()
    marked = [hit.paper for hit in before.hits(0, 6)]
    after = ranker.rank(marked[:3], marked[3:], among=~icml_index.rows_of(marked))
    assert set(after.order[:10]) <= set(before.order[:150])
