"""The order of a list, and where its good matches end."""

import random
from dataclasses import replace

import pytest

from benchmarks.hidden_papers import load, ndcg_at_50
from recommender import BibscoutError, Index
from recommender.profile import build_profile
from recommender.ranking import Ranker
from recommender.search.filters import Filters
from tests.recommender.subjects import about
from tests.support import invented_papers, paper, titles

CATALOG = invented_papers()
LIBRARY = [paper("Replay Buffers for Continual Learning"), paper("Catastrophic Forgetting")]


@pytest.fixture(scope="module")
def index():
    return Index.build(CATALOG)


def test_titles_alone_find_their_topic_and_say_why(index):
    hits = index.rank(LIBRARY, top=5)
    assert all("continual" in hit.paper.abstract or "forget" in hit.paper.abstract for hit in hits)
    assert hits[0].reasons.similar_to[0] == LIBRARY[0].title
    assert "replay buffer" in " ".join(hits[0].reasons.phrases)
    for hit in hits:
        text = f"{hit.paper.title} {hit.paper.abstract}".lower()
        assert all(phrase.lower() in text for phrase in hit.reasons.phrases)


def test_everything_can_be_ranked_best_first(index):
    hits = index.rank(LIBRARY, top=None)
    assert [hit.rank for hit in hits] == list(range(1, 61))
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_the_order_of_the_input_does_not_matter(index):
    assert titles(Index.build(CATALOG[::-1]).rank(LIBRARY[::-1], None)) == titles(
        index.rank(LIBRARY, None)
    )


@pytest.mark.parametrize("library", [[], [paper("雨")], [paper("The")]])
def test_a_library_with_no_known_word_scores_nothing(index, library):
    hits = index.rank(library, top=3)
    assert [(hit.score, hit.reasons.phrases, hit.reasons.similar_to) for hit in hits] == [
        (0, (), ())
    ] * 3


@pytest.mark.parametrize("title", ["Replay", "The", "?"])
def test_a_catalogue_of_one_paper_ranks(title):
    assert titles(Index.build([paper(title)]).rank(LIBRARY)) == [title]


def test_an_empty_catalogue_is_explained():
    with pytest.raises(BibscoutError, match="no papers"):
        Index.build([])


def test_collections_choose_what_is_ranked_for_and_the_whole_library_is_owned(index):
    inside = [replace(entry, groups=("Replay",)) for entry in LIBRARY]
    outside = [paper("Graph Neural Networks"), index.rank(LIBRARY, 1)[0].paper]
    profile = build_profile(index, [*inside, *outside], collections=["Replay"])
    hits = Ranker(profile).rank().hits(0, 5)
    assert titles(hits) == titles(index.rank(LIBRARY, 6)[1:])


def test_followed_authors_come_first_and_count_towards_the_cutoff(index):
    ranker = Ranker(build_profile(index, LIBRARY))
    plain = ranker.rank()
    [last] = plain.hits(len(plain) - 1, None)
    ranking = ranker.rank(filters=Filters(follow=(last.paper.authors[0].name,)))
    pinned = ranking.hits(0, ranking.pinned)
    assert last.paper in [hit.paper for hit in pinned]
    assert ranking.good == plain.good > 0
    assert ranking.cutoff == plain.good + sum(hit.strength == "weak" for hit in pinned)


def test_one_rare_word_is_no_good_match():
    catalog = [replace(CATALOG[0], title="IA: Iterated Averaging"), *CATALOG[1:]]
    library = [paper(f"Type Ia Supernovae in Galaxy{n}") for n in range(5)]
    [hit] = Index.build(catalog).rank(library, 1)
    assert (hit.paper, hit.strength) == (catalog[0], "weak")


# Real libraries


def test_a_real_library_finds_its_topic(icml_index, exported):
    assert about("continual", icml_index.rank(exported("continual-learning.bib"), 20)) >= 15


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [
        ("astronomy.bib", 0, 5),
        ("accessibility-biblatex.bib", 0, 5),
        ("neuroscience.bib", 15, 60),
        ("robot-rl.bib", 15, 200),
        ("deepfakes.bib", 15, 200),
        ("continual-learning.bib", 15, 200),
        ("language-models.bib", 15, 200),
    ],
)
def test_good_matches_are_a_few_dozen_at_the_head(icml_index, exported, name, least, most):
    ranking = Ranker(build_profile(icml_index, exported(name))).rank()
    assert least <= ranking.good <= most
    assert ranking.little_fits == (not least)
    fair, weak = ranking.good - ranking.strong, len(ranking) - ranking.good
    expected = ["strong"] * ranking.strong + ["fair"] * fair + ["weak"] * weak
    assert list(map(ranking.strength, ranking.order)) == expected


@pytest.mark.parametrize("draw", range(3))
@pytest.mark.parametrize(
    ("minor", "major", "subject"),
    [
        ("continual-learning.bib", "language-models.bib", "continual|lifelong|catastrophic forget"),
        ("deepfakes-review.ris", "language-models.bib", "deepfake|forger"),
        ("deepfakes-review.ris", "continual-learning.bib", "deepfake|forger"),
    ],
)
@pytest.mark.acceptance
def test_forty_entries_get_their_share(icml_index, exported, minor, major, subject, draw):
    hits = icml_index.rank(exported(major) + random.Random(draw).sample(exported(minor), 40))
    assert about(subject, hits) >= 3
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


@pytest.mark.acceptance
def test_a_few_marks_move_a_list_made_from_a_thousand_entries(icml_index, exported):
    library = exported("language-models.bib") + exported("continual-learning.bib")
    before = icml_index.rank(library)
    liked = [one for one in icml_index.papers if "time series forecast" in one.title.lower()][:3]
    after = icml_index.rank(library, liked=liked)
    assert about("time.series", after) >= about("time.series", before) + 3
    continual = [hit for hit in icml_index.rank(library, 200) if "Continual" in hit.paper.title]
    dismissed, alike = [hit.paper for hit in continual[:10]], continual[10:15]
    order = Ranker(build_profile(icml_index, library)).rank(dismissed=dismissed).order
    place = {icml_index.papers[row].title: at + 1 for at, row in enumerate(order)}
    assert alike
    assert sum(place[hit.paper.title] for hit in alike) > 1.5 * sum(hit.rank for hit in alike)
    everything = titles(icml_index.rank(library[:20], None, liked=liked, dismissed=dismissed))
    assert not set(titles(liked + dismissed)) & set(everything)


@pytest.mark.acceptance
def test_quality_on_the_hidden_papers_stays_above_the_best_peer(real_data):
    catalog, cases = load(real_data)
    index = Index.build(catalog)
    scores = [ndcg_at_50([h.paper.id for h in index.rank(c.library)], c.hidden) for c in cases]
    assert sum(scores) / len(scores) >= 0.44


@pytest.mark.parametrize("name", ["language-models.bib", "robot-rl.bib"])
def test_a_bare_title_with_everyday_words_gets_no_place_near_the_top(icml_index, exported, name):
    assert [
        hit.paper.title for hit in icml_index.rank(exported(name)) if not hit.paper.abstract
    ] == []
