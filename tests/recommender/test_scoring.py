"""What every scorer must do, and what authors, marks and reasons do in particular."""

from dataclasses import replace

import numpy as np
import pytest

from recommender import Index, read_library
from recommender.embeddings import Embedder, Embeddings
from recommender.mark_effect import MarkEffect, mark_effect
from recommender.profile import build_profile
from recommender.ranking import Ranker
from recommender.scoring.authors import AuthorScorer
from recommender.scoring.embeddings import EmbeddingScorer
from recommender.scoring.feedback import FeedbackScorer
from recommender.scoring.scorer import Marks
from recommender.scoring.words import WordScorer
from recommender.search.filters import Filters
from tests.support import invented_papers, paper, titles

WANTED = paper("Steam Pressure in Whistling Kettles", "Kettles boil.", "Osa Tarnwick")
UNWANTED = paper("Tides of Distant Moons", "Moons pull oceans.", "Pim Harlowen")
LIBRARY = [paper("Whistling Kettles", by="Osa Tarnwick"), paper("Steam Engines")]
KETTLES = [paper(f"Whistling Kettles under Steam Pressure, Trial{n}") for n in range(14)]
MOONS = [paper(f"Ocean Tides of Distant Moons, Survey{n}") for n in range(14)]
TOPIC = "Steam Pressure in Whistling Kettles"
CROWD = [
    paper(f"Filler {given} {family}", by=f"{given} {family}")
    for given in ("Wei", "Jun", "Lei", "Hao", "Yan", "Min", "Bin", "Tao")
    for family in ("Wang", "Li", "Zhang", "Chen", "Liu", "Yang")
]
CATALOG = [
    paper(f"A: {TOPIC}", by="Pim Harlowen"),
    paper(f"B: {TOPIC}", by="Wei Wang, Jun Li"),
    paper(f"C: {TOPIC}", by="Osa Tarnwick"),
    paper("Tides of Distant Moons", by="Osa Tarnwick"),
    *CROWD,
    *invented_papers(),
]


class LetterModel:
    """Embeds a text as its counts of letter pairs, so that these tests need no download."""

    def embed(self, texts):
        vectors = np.full((len(texts), 128 * 128), 1e-3)
        for vector, text in zip(vectors, texts, strict=True):
            codes = np.frombuffer(text.lower().encode("ascii", "ignore"), np.uint8).astype(int)
            np.add.at(vector, codes[:-1] * 128 + codes[1:], 1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def embedding_scorer(profile):
    embedder = Embedder(LetterModel(), None)
    rows = np.arange(len(profile.index.papers))
    return EmbeddingScorer(profile, Embeddings(embedder, embedder), rows)


every_scorer = pytest.mark.parametrize(
    "scorer", [WordScorer, AuthorScorer, FeedbackScorer, embedding_scorer]
)


@pytest.fixture(scope="module")
def index():
    return Index.build([WANTED, UNWANTED, paper("?"), *invented_papers()])


def marks_of(index, liked=(), dismissed=()):
    return Marks([*liked], [*dismissed], index.vectorize(liked), index.vectorize(dismissed), 2)


@every_scorer
def test_a_scorer_prefers_a_paper_like_the_library_to_one_like_a_dismissal(index, scorer):
    marks = marks_of(index, dismissed=[paper("Distant Moons")])
    scores = scorer(build_profile(index, LIBRARY)).score(marks)
    assert scores[index.papers.index(WANTED)] > scores[index.papers.index(UNWANTED)]


@every_scorer
@pytest.mark.parametrize("library", [LIBRARY, [paper("雨")], [WANTED] * 300], ids=len)
def test_a_scorer_gives_each_paper_a_finite_score_that_is_not_negative(index, scorer, library):
    scores = scorer(build_profile(index, library)).score(marks_of(index, [UNWANTED], [paper("雨")]))
    assert scores.shape == (len(index.papers),)
    assert np.isfinite(scores).all()
    assert scores.min() >= 0


@every_scorer
def test_earlier_marks_do_not_change_a_scorer(index, scorer):
    fitted, marks = scorer(build_profile(index, LIBRARY)), marks_of(index, dismissed=[UNWANTED])
    first = fitted.score(marks)
    fitted.score(marks_of(index, [UNWANTED], [WANTED]))
    np.testing.assert_array_equal(fitted.score(marks), first)


def test_a_chance_match_loses_to_one_whose_neighbours_match_too():
    among_kettles = paper("Valves: Whistling Kettles under Steam Pressure")
    among_moons = paper("Valves: Ocean Tides of Distant Moons")
    index = Index.build([*KETTLES, *MOONS, among_kettles, among_moons])
    hits = index.rank([paper("Valves"), *(paper(f"Trial{n}") for n in range(14))], None)
    scores = {hit.paper: hit.score for hit in hits}
    assert scores[among_kettles] > 1.2 * scores[among_moons] > 0


# Reasons


def test_overlapping_pairs_are_shown_as_one_phrase(index):
    [hit] = index.rank([paper("Long-Context Language Models")], top=1)
    assert hit.reasons.phrases == ("long-context language models",)


def test_what_only_abstracts_share_is_no_reason_beside_a_subject():
    filler = "We try a large number of use cases."
    index = Index.build([paper("Whistling Kettles", filler), *invented_papers()])
    [hit] = index.rank([paper("On Whistling Kettles at Sea", filler)], 1)
    assert hit.reasons.phrases == ("whistling kettles",)


def test_part_of_a_compound_is_no_reason_beside_a_subject():
    index = Index.build([paper("Soft-Body Kettles"), *invented_papers()])
    [hit] = index.rank([paper("Whole-Body Control of Kettles")], 1)
    assert hit.reasons.phrases == ("kettles",)


def test_a_tool_is_never_the_closest_entry(index):
    tool = paper("Steam Pressure in Whistling Kettles with NumPy")
    [hit] = index.rank([tool, *LIBRARY, paper("Teapots")], 1)
    assert hit.reasons.similar_to[0] == "Whistling Kettles"
    assert tool.title not in hit.reasons.similar_to


# Marks


def kept_share(wanted, **marks):
    """How much of its score a paper keeps under the marks."""
    index = Index.build([*KETTLES, *MOONS, *invented_papers()])
    scores = FeedbackScorer(build_profile(index, LIBRARY)).score(marks_of(index, **marks))
    return scores[index.papers.index(wanted)]


def test_one_dismissal_costs_little_and_ten_sink_their_subject_alone():
    assert 0.85 < kept_share(KETTLES[-1], dismissed=KETTLES[:1]) < 1
    assert kept_share(KETTLES[-1], dismissed=KETTLES[:10]) < 0.55
    assert kept_share(MOONS[-1], dismissed=KETTLES[:10]) == 1


def test_dismissing_all_that_is_not_saved_spares_the_subject_of_the_saves():
    marks = {"liked": KETTLES[:2], "dismissed": KETTLES[2:10] + MOONS[:8]}
    assert kept_share(KETTLES[-1], **marks) == 1
    assert kept_share(MOONS[-1], **marks) < 0.65


def test_the_effect_of_marks_counts_the_papers_that_rose_and_names_the_subjects():
    kettles = [paper(f"Whistling Kettles, Trial{n}") for n in range(70)]
    tides = [paper(f"Ocean Tides, Survey{n} of Coast{n} and Bay{n}") for n in range(35)]
    index = Index.build([*kettles, *tides, *invented_papers()])
    ranker = Ranker(build_profile(index, [paper("Whistling Kettles"), paper("Steam Pressure")]))

    def effect_of(liked, dismissed):
        ranking = ranker.rank(liked, dismissed, among=~index.rows_of([*liked, *dismissed]))
        return mark_effect(ranking, Filters())

    effect = effect_of(tides[:5], kettles[:10])
    assert 30 <= effect.risen <= 32  # all the other tides; the kettles are nearly tied
    assert effect.sentence() == (
        f"Your choices brought {effect.risen} papers into the top 50: "
        "more on “ocean tides”, fewer on “whistling kettles”."
    )
    assert effect_of([], tides[:1]) == MarkEffect(0, None, None)


# Authors


@pytest.fixture(scope="module")
def rank():
    index = Index.build(CATALOG)

    def rank(*authors):
        library = [paper(f"Kettles, Steam Pressure {n}", by=by) for n, by in enumerate(authors)]
        return {
            hit.paper.title[0] if hit.rank < 4 else hit.paper.title: hit
            for hit in index.rank(library, None)
        }

    return rank


def test_a_shared_author_lifts_a_paper_on_topic_and_is_named(rank):
    best = rank("Osa B. Tarnwick")["C"]
    assert (best.rank, best.reasons.authors) == (1, ("Osa Tarnwick",))


def test_the_lift_is_bounded_and_never_carries_a_paper_off_topic(rank):
    hits = rank(*["Osa Tarnwick"] * 200)
    assert hits["A"].score < hits["C"].score <= 3 * hits["A"].score
    assert hits["Tides of Distant Moons"].score == 0


def test_a_common_name_or_an_initial_counts_less_and_is_not_named(rank):
    full = rank("Osa Tarnwick")
    for hits, letter in ((rank("Wei Wang"), "B"), (rank("O. Tarnwick"), "C")):
        assert 1 < hits[letter].score / hits["A"].score < full["C"].score / full["A"].score
        assert not hits[letter].reasons.authors


def test_another_middle_name_is_another_person():
    index = Index.build([paper(TOPIC, by="Osa Tove Tarnwick"), *invented_papers()])
    for name, named in (("Osa T. Tarnwick", True), ("Osa V. Tarnwick", False)):
        assert bool(index.rank([paper("Kettles", by=name)], 1)[0].reasons.authors) == named


def test_common_names_are_credible_together(rank):
    assert rank("Wei Wang, Jun Li")["B"].reasons.authors == ("Wei Wang", "Jun Li")
    assert not rank("Wei Wang", "Jun Li")["B"].reasons.authors


def test_chance_names_do_not_reshape_an_astronomers_list(icml_index, real_data):
    library = read_library(real_data / "exports/astronomy.bib").papers
    hits = icml_index.rank(library, 20)
    by_words = icml_index.rank([replace(entry, authors=()) for entry in library], 30)
    assert len(set(titles(hits)) - set(titles(by_words))) <= 2
    assert not any(hit.reasons.authors for hit in hits)


@pytest.mark.parametrize(
    ("by", "choice", "shown"),
    [
        ("Osa Tarnwick", "ignore", "ABC"),
        ("Osa Tarnwick", "hide", "AB"),
        ("O. Tarnwick", "hide", "AB"),
        ("Wei Wang", "hide", "ABC"),  # probably a namesake
        ("Wei Wang, Jun Li", "hide", "AC"),
        ("", "hide", "ABC"),
    ],
)
def test_known_authors_can_be_ignored_or_hidden(by, choice, shown):
    index = Index.build(CATALOG)
    profile = build_profile(index, [paper("Kettles, Steam Pressure", by=by)])
    hits = Ranker(profile).rank(filters=Filters(known_authors=(choice,))).hits(0, 3)
    assert "".join(hit.paper.title[0] for hit in hits if TOPIC in hit.paper.title) == shown
    assert not any(hit.reasons.authors for hit in hits)
