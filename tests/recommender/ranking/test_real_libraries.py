"""Match strength, diversity, feedback and quality, on real libraries and catalogues."""

import random

import pytest

from benchmarks.hidden_papers import load, ndcg_at_50
from feeds.editions import good_matches
from recommender import Index, read_library
from tests.recommender.subjects import about
from tests.support import titles


@pytest.fixture(scope="module")
def exported(real_data):
    return lambda name: read_library(real_data / "exports" / name).papers


def test_an_astronomers_feed_gets_next_to_nothing(icml_index, exported):
    ranking = icml_index.ranking(icml_index.profile(exported("astronomy.bib"), recency=True))
    assert ranking.little_fits
    assert len(good_matches(ranking)) < 5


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


@pytest.mark.acceptance
def test_a_few_marks_move_a_list_made_from_a_thousand_entries(icml_index, exported):
    library = exported("language-models.bib") + exported("continual-learning.bib")
    before = icml_index.rank(library)
    liked = [paper for paper in icml_index.papers if "time series" in paper.title.lower()][:3]
    after = icml_index.rank(library, liked=liked)
    assert about("time series", after) >= about("time series", before) + 3
    continual = [hit for hit in icml_index.rank(library, 200) if "Continual" in hit.paper.title]
    dismissed, alike = [hit.paper for hit in continual[:10]], continual[10:15]
    order = icml_index.ranking(icml_index.profile(library, recency=True), dismissed=dismissed)
    place = {icml_index.papers[row].title: at + 1 for at, row in enumerate(order.order()[0])}
    assert alike
    assert sum(place[hit.paper.title] for hit in alike) > 1.5 * sum(hit.rank for hit in alike)
    everything = titles(icml_index.rank(library[:20], None, liked=liked, dismissed=dismissed))
    assert not set(titles(liked + dismissed)) & set(everything)


def test_quality_on_the_hidden_papers_stays_above_the_best_peer(real_data):
    catalog, cases = load(real_data)
    index = Index.build(catalog)
    scores = [ndcg_at_50([h.paper.id for h in index.rank(c.library)], c.hidden) for c in cases]
    assert sum(scores) / len(scores) >= 0.44
