"""What becomes an interest, and what it is called."""

import pytest

from recommender import Index
from recommender.profile import reference_works
from tests.support import invented_papers, paper, titles

PLACES = ["Kettles", "Bridges", "Orchards", "Glaciers", "Harbours", "Violins", "Comets", "Looms"]
TOOLS = [
    paper("Array Programming with NumPy"),
    paper("Array Programming in Python"),
    paper("An Introduction to Array Programming"),
    paper("Array Programming", kind="book"),
]


@pytest.fixture(scope="module")
def index():
    return Index.build(invented_papers())


def entries_on(*patterns):
    return [paper(pattern.format(place)) for pattern in patterns for place in PLACES]


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ("Genome-Wide Association Studies of {}", "genome-wide association studies"),
        ("Graph Neural Network {}", "graph neural network"),
        ("{} with Support Vector Machines", "support vector machines"),
        ("Rethinking Mixture-Density Networks for {}", "mixture-density networks"),
        ("{} in the Sloan Digital Sky Survey", "sloan digital sky survey"),
        ("{} in the Sloan Digital Sky Survey-II", "sloan digital sky survey"),
    ],
)
def test_a_name_is_a_whole_phrase(index, pattern, name):
    library = entries_on(pattern) + [paper(f"Replay Buffers, Part {n}") for n in range(8)]
    assert {found.name for found in index.interests(library)} == {name, "replay buffers"}


def test_textbooks_and_tools_are_no_interest(index):
    library = [paper(f"{topic} {n}") for topic in ("Replay", "Graphs", "Robots") for n in range(8)]
    papers = [paper(f"Array Programming {n}") for n in range(4)]
    assert "array programming" in [found.name for found in index.interests(library + papers)]
    assert {found.name for found in index.interests(library + TOOLS)} == {
        "replay",
        "graphs",
        "robots",
    }


def test_textbooks_and_tools_count_in_full_where_they_are_the_subject():
    assert reference_works(TOOLS + entries_on("Steam in {}")).tolist() == [True] * 4 + [False] * 8
    assert not reference_works(TOOLS + entries_on("Steam in {}")[:4]).any()


@pytest.mark.parametrize("frame", ["Rethinking", "Position:", "Revisiting"])
def test_papers_are_not_alike_for_how_their_titles_are_framed(frame):
    index = Index.build([paper(f"{frame} Bridges"), paper("Steam Engines of Cornwall and Devon")])
    alike = index.rank([paper(f"{frame} Steam Kettles")])
    assert titles(alike)[0].startswith("Steam")
    assert not alike[1].reasons.phrases
