from datetime import date

import pytest

from recommender import read_library
from seeds.sources import canonical_name
from seeds.suggestions import _CONFERENCES, _FIELDS, is_covered, latest_edition, suggest_sources
from tests.support import paper

TODAY = date(2026, 8, 1)


def entries(count, year=2025, **fields):
    return [paper(f"Entry {number}", year=year, **fields) for number in range(count)]


def suggested(library):
    return [suggestion.source for suggestion in suggest_sources(library, TODAY)]


@pytest.mark.parametrize(
    ("fields", "source"),
    [
        ({"container": "Nat. Neurosci."}, "biorxiv:neuroscience"),
        ({"container": "Neurocomputing"}, "arxiv:cs.LG"),
        ({"container": "Phys. Rev. B"}, "arxiv:cond-mat"),
        ({"container": "Am J Epidemiol"}, "medrxiv:epidemiology"),
        ({"topic": "astro-ph.GA"}, "arxiv:astro-ph"),
        ({"identifiers": ("arxiv:hep-th/0601001",)}, "arxiv:hep-th"),
        ({"keywords": ("Statistics - Machine Learning",)}, "arxiv:stat.ML"),
    ],
)
def test_venues_and_categories_give_the_field(fields, source):
    assert suggested(entries(3, **fields)) == [source]
    assert suggested(entries(2, **fields)) == []


@pytest.mark.parametrize(
    "fields",
    [{}, {"container": "arXiv"}, {"container": "Cardiff Papers"}, {"keywords": ("Robotics",)}],
)
def test_entries_that_name_no_field_give_nothing(fields):
    assert suggested(entries(9, **fields)) == []


def test_one_issn_serves_its_journal_unless_that_may_have_closed():
    journal = {"container": "Tea Letters", "kind": "article"}
    known = {"issn": "0896-6273", "doi": "10.1000/1"}
    [suggestion] = suggest_sources(entries(4, **journal) + entries(1, **journal, **known), TODAY)
    assert suggestion.source == "issn:0896-6273"
    assert suggestion.reason == "5 of your entries are in Tea Letters."
    assert suggested(entries(5, 1990, **journal, **known) + entries(1)) == []


def test_a_conference_is_offered_in_its_latest_published_year():
    library = entries(4, container="Proc. ICML") + entries(3, container="NIPS 2017")
    assert suggested(library) == ["arxiv:cs.LG", "icml-2026", "neurips-2025"]


def test_recent_entries_count_for_more():
    library = entries(5, 1995, topic="cs.DB") + entries(3, topic="cs.RO")
    assert suggested(library) == ["arxiv:cs.RO", "arxiv:cs.DB"]


def test_every_source_that_can_be_suggested_can_be_added():
    for name in [*_FIELDS, *(latest_edition(conference, TODAY) for conference in _CONFERENCES)]:
        assert canonical_name(name) == name


def test_a_wider_source_covers_a_narrower():
    assert is_covered("arxiv:cs.LG", ["arxiv:cs.LG+stat.ML"])
    assert is_covered("arxiv:cs.LG", ["arxiv:cs"])
    assert not is_covered("arxiv:hep-ph+hep-th", ["arxiv:hep-th", "icml-2026"])


@pytest.mark.parametrize(
    ("name", "best"),
    [
        ("astronomy.bib", "arxiv:astro-ph"),
        ("neuroscience.bib", "biorxiv:neuroscience"),
        ("accessibility-biblatex.bib", "arxiv:cs.HC"),
        ("deepfakes.csv", "arxiv:cs.CV"),
        ("driving-rl.bib", "arxiv:cs.RO"),
    ],
)
def test_a_real_library_is_offered_its_field_first(real_data, name, best):
    assert suggested(read_library(real_data / "exports" / name).papers)[0] == best
