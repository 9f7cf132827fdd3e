from dataclasses import replace

import pytest

from recommender import Index, read_library
from recommender.search.filters import Filters
from tests.support import invented_papers, paper, titles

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
        ("Tarnwick Osa", "hide", "AB"),
        ("O. Tarnwick", "hide", "AB"),
        ("Wei Wang", "hide", "ABC"),  # probably a namesake
        ("Wei Wang, Jun Li", "hide", "AC"),
        ("", "hide", "ABC"),
    ],
)
def test_known_authors_can_be_ignored_or_hidden(by, choice, shown):
    index = Index.build(CATALOG)
    profile = index.profile([paper("Kettles, Steam Pressure", by=by)], recency=False)
    hits = index.ranking(profile, filters=Filters(known_authors=(choice,))).hits(0, 3)
    assert "".join(hit.paper.title[0] for hit in hits if TOPIC in hit.paper.title) == shown
    assert not any(hit.reasons.authors for hit in hits)
