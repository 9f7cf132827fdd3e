from dataclasses import replace

import pytest

from recommender.identity import (
    Likeness,
    NameLikeness,
    PaperFinder,
    likeness,
    name_key,
    pair_authors,
    same_paper,
    same_person,
)
from recommender.paper import Author
from tests.support import paper

TITLE = "Whistle: Online Calibration of Drifting Kettle Thermostats"
TEAM = "Ida Velmont, Osa Tarnwick"
ABSTRACT = " ".join(f"kettle{first}{second}" for first in "abcdefgh" for second in "abcdefgh")
PAPER = paper(TITLE, ABSTRACT, TEAM, doi="10.5555/Kettle", year=2021)


def name(text):
    family, _, given = text.partition(", ")
    return Author(family, given)


@pytest.mark.parametrize(
    ("first", "second", "level"),
    [
        ("Ash, Tove", "Ash, Tove B.", "FULL"),
        ("Li, Yuanzhi", "Li, Yuan-Zhi", "FULL"),
        ("Müller, Jürgen", "Mueller, Juergen", "FULL"),
        ("Sørensen, Łucja", "Sorensen, Lucja", "FULL"),
        ("van der Ark, Ida", "Ark, Ida van der", "FULL"),
        ("Ash Jr., Tove", "Jr., Tove Ash", "FULL"),
        ("Ash, T.", "Ash, Tove", "COMPATIBLE"),
        ("Ash, TB", "Ash, Tove Berit", "COMPATIBLE"),
        ("Ash", "Ash, Tove", "COMPATIBLE"),
        ("Ash, Alex", "Ash, Alexander", "VARIANT"),
        ("Li, Xinyu", "Xinyu, Li", "VARIANT"),
        ("Wang, Yu", "Wang, Yu-Xiang", "VARIANT"),
        ("Ash, Tove B.", "Ash, Tove C.", "VARIANT"),
        ("Kingma, Durk", "Kingma, Diederik", "INITIAL"),
        ("Wen, Yi", "Wen, Yu", "INITIAL"),
        ("Ash, Tove", "Ash, Ola", "FAMILY"),
        ("Xu, Wei", "Xue, Wei", "DIFFERENT"),
    ],
)
def test_how_alike_two_names_are(first, second, level):
    for one, other in ((first, second), (second, first)):
        reached = [each for each in NameLikeness if same_person(name(one), name(other), each)]
        assert max(reached).name == level


def test_compatible_names_are_filed_together():
    assert name_key(name("van der Müller, Jürgen P.")) == ("jurgen", "muller")
    assert name_key(name("Mueller, JP")) == ("j", "muller")
    assert name_key(name("Kettle Consortium")) == ("", "consortium")


def test_each_person_is_paired_once_with_the_closest_name():
    first = [name("Li, X."), name("Li, Xinyu"), name("Kingma, Durk")]
    second = [name("Kingma, Diederik"), name("Li, Xinyu"), name("Li, Xiao")]
    assert pair_authors(first, second) == {1: 1, 0: 2, 2: 0}
    assert pair_authors(first[2:], second) == {}


@pytest.mark.parametrize(
    ("other", "level"),
    [
        (paper(TITLE.upper(), by="I. Velmont"), "SAME"),
        (paper("Another Name", doi="10.5555/kettle"), "SAME"),
        (paper(TITLE.replace("Calibration", "Calibraton"), by=TEAM), "REVISED"),
        (paper("Another Name", ABSTRACT, TEAM), "REVISED"),
        (paper("Another Name", ABSTRACT, "Anonymous"), "VERSION"),
        (paper(TITLE.replace("Whistle", "Boil"), by=TEAM), "VERSION"),
        (paper(TITLE, by="Pim Harlowen"), "LIKELY"),
        (paper("Another Name", by="Pim Harlowen", doi="10.5555/kettle"), "LIKELY"),
        (paper(TITLE.replace("Kettle", "Oven"), by=TEAM), "SIMILAR"),
        (paper(f"{TITLE}, Part II", by=TEAM), "SIMILAR"),
        (paper("Calibration of Kettle Lids", by="Osa Tarnwick"), "RELATED"),
        (paper(TITLE.replace("Kettle", "Oven"), by="Pim Harlowen"), "DIFFERENT"),
    ],
)
def test_how_alike_two_records_are(other, level):
    assert likeness(PAPER, other).name == likeness(other, PAPER).name == level
    assert same_paper(PAPER, other, Likeness.VERSION) == (Likeness[level] >= Likeness.VERSION)
    assert (other in PaperFinder([PAPER])) == (level == "SAME")


def test_yearly_editorials_and_chapters_of_one_book_are_different_papers():
    editorial = paper("Editorial", by=TEAM, year=2019)
    assert not same_paper(editorial, replace(editorial, year=2022))
    chapter = replace(PAPER, kind="chapter", abstract="")
    assert not same_paper(chapter, replace(chapter, title="Lids and Spouts"))
