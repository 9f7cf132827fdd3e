import pytest

from recommender import Author
from recommender.text.names import names_from_bibtex, names_from_literal, parse_names


@pytest.mark.parametrize(
    ("field", "people"),
    [
        ("van der Ark, Ida AND Teo de la Cruz and others", [("van der Ark", "Ida"), ("de la Cruz", "Teo")]),
        ("{Kettle and Pot, Inc.} and {The Moss Group}", [("Kettle and Pot, Inc.",), ("The Moss Group",)]),
        ("Ash, Tove, and Pell, Dane,", [("Ash", "Tove"), ("Pell", "Dane")]),
        ("Tove Ash, and and Dane Pell et al.", [("Ash", "Tove"), ("Pell", "Dane")]),
        ("Ash, Jr., Tove and Dane Pell III", [("Ash", "Tove", "Jr."), ("Pell", "Dane", "III")]),
        ("Tove Ash, Dane Pell, Ida Vel", [("Ash", "Tove"), ("Pell", "Dane"), ("Vel", "Ida")]),
        ("Ash, T., Pell, D. E.", [("Ash", "T."), ("Pell", "D. E.")]),
        ("Ash, Tove; Pell, Dane", [("Ash", "Tove"), ("Pell", "Dane")]),
        ("{Ash, Tove and Pell, Dane}", [("Ash", "Tove"), ("Pell", "Dane")]),
        (r"{Ash}, T.~J. and Ida {Vel Mont} and {\v S}imon Sand", [("Ash", "T. J."), ("Vel Mont", "Ida"), ("Sand", "Šimon")]),
        ("Ash T., Pell D.E.", [("Ash", "T."), ("Pell", "D.E.")]),
        (r"Ash, T., Pell, D. \& Vel, I. et al", [("Ash", "T."), ("Pell", "D."), ("Vel", "I.")]),
        ("Tove Van Ash and Ida Di and di wu", [("Van Ash", "Tove"), ("Di", "Ida"), ("wu", "di")]),
        ("Tove Ash 0001", [("Ash", "Tove")]),
        ("family=Ark, given=Ida, prefix=van der, useprefix=true", [("van der Ark", "Ida")]),
        ("{Office of Tea, Steam and Pots, UK}", [("Office of Tea, Steam and Pots, UK",)]),
        ("", []),
    ],
)  # fmt: skip
def test_names_are_split_into_people(field, people):
    assert names_from_bibtex(field) == tuple(Author(*parts) for parts in people)


def written(authors):
    return "; ".join("/".join(filter(None, (a.family, a.given, a.suffix))) for a in authors)


@pytest.mark.parametrize("parse", [parse_names, names_from_bibtex])
@pytest.mark.parametrize(
    ("value", "people"),
    [
        ("Tove Ash, Dane Pell and Ida Vel", "Ash/Tove; Pell/Dane; Vel/Ida"),
        ("Tove Ash, Dane Pell, and Ida Vel", "Ash/Tove; Pell/Dane; Vel/Ida"),
        ("Tove Ash, Dane Pell & Ida Vel", "Ash/Tove; Pell/Dane; Vel/Ida"),
        ("Ash, Tove, Dane Pell, and Ida Vel", "Ash/Tove; Pell/Dane; Vel/Ida"),
        ("Ash, Tove M., Pell, Dane", "Ash/Tove M.; Pell/Dane"),
        ("Ash, T., Pell Mont, D. E., & van der Ark, I.", "Ash/T.; Pell Mont/D. E.; van der Ark/I."),
        ("Ash, T., Jr., Pell, D.", "Ash/T./Jr.; Pell/D."),
        ("Ash, TR; Pell, D", "Ash/TR; Pell/D"),
        ("T. Ash, D. E. Pell", "Ash/T.; Pell/D. E."),
        ("T. Ash; D. E. Pell;", "Ash/T.; Pell/D. E."),
        ("Ash TR, van der Ark I, Pell LI, Vel D Jr, et al.", "Ash/TR; van der Ark/I; Pell/LI; Vel/D/Jr"),
        ("Ash TR and Pell D", "Ash/TR; Pell/D"),
        ("Ash T. R.", "Ash/T. R."),
        ("Öst É.-P.", "Öst/É.-P."),
        ("T.Ash", "Ash/T."),
        ("TR Ash", "Ash/TR"),
        ("Wei LI", "LI/Wei"),
        ("Vel Mont, Ida Maria", "Vel Mont/Ida Maria"),
        ("Vel Mont, Ida M. and Tove Ash", "Vel Mont/Ida M.; Ash/Tove"),
        ("Vel Mont, Ida Maria and Ash, Tove", "Vel Mont/Ida Maria; Ash/Tove"),
        ("de la Cruz, Teo Luis and Tove Ash", "de la Cruz/Teo Luis; Ash/Tove"),
        ("Vel P, Ida Maria", "Vel P/Ida Maria"),
        ("Ash, Tove Ida, Jr.", "Ash/Tove Ida/Jr."),
        ("Ash, Tove, 1950-, author", "Ash/Tove"),
        ("Tove Ash, PhD, Dane Pell, MSc, Ida Vel", "Ash/Tove; Pell/Dane; Vel/Ida"),
        ("Ash, Tove (57190000001); Pell, Dane (7001)", "Ash/Tove; Pell/Dane"),
        ("Council, Tove", "Council/Tove"),
        ("甲一，乙二", "甲一; 乙二"),
        ("甲一,乙二,丙三,等", "甲一; 乙二; 丙三"),
        ("甲一、Tove Ash，乙二", "甲一; Ash/Tove; 乙二"),
        ("김철수, 이영희", "김철수; 이영희"),
        ("山田, 太郎", "山田/太郎"),
        ("Ash，Tove", "Ash/Tove"),
        ("Council TR, Ash D", "Council/TR; Ash/D"),
        ("Tove Ash and the Moss Study Group", "Ash/Tove; the Moss Study Group"),
        ("[No author name available]", ""),
    ],
)  # fmt: skip
def test_every_format_splits_a_list_in_the_same_way(parse, value, people):
    assert written(parse(value)) == people


@pytest.mark.parametrize(
    "name",
    [
        "World Health Organization",
        "Centers for Disease Control and Prevention",
        "National Institute for Health and Care Excellence",
        "National Heart, Lung, and Blood Institute",
        "Natural Oils and Fats Council",
        "U.S. Food and Drug Administration",
        "Food and Agriculture Organization of the United Nations",
        "Science, Technology and Innovation Council",
        "University of California, Berkeley",
        "Cancer Research UK",
        "Kettle and Pot, Inc.",
        "Kettle, Inc.",
        "Kettle & Sons",
        "Kettle AI",
        "R Core Team",
        "GBD 2019 Moss Collaborators",
        "OECD",
    ],
)
def test_an_organisation_stays_whole(name):
    assert parse_names(name) == (Author(name),)
    assert written(parse_names(f"Ash, T.; {name}; Pell, D.")) == f"Ash/T.; {name}; Pell/D."


@pytest.mark.parametrize(
    ("values", "people"),
    [
        (["Ash TR, Pell D; Heart and Lung Study Group."], "Ash/TR; Pell/D; Heart and Lung Study Group."),
        (["Ash TR, Food and Drug Administration, Pell D."], "Ash/TR; Food and Drug Administration; Pell/D"),
        (["Moss Consortium, Tove Ash, Dane Pell, Ida Vel"], "Moss Consortium; Ash/Tove; Pell/Dane; Vel/Ida"),
        (["Tove Ash|Dane Pell"], "Ash/Tove; Pell/Dane"),
        (["Tove Ash", "Dane Pell"], "Ash/Tove; Pell/Dane"),
        (["Ash, Tove", "Kettle Works", "D. Pell", "Vel, Ida"], "Ash/Tove; Kettle Works; Pell/D.; Vel/Ida"),
        (["Kettle Works,"], "Kettle Works"),
        (["M&uuml;ller, Ida; Gal·la Ash"], "Müller/Ida; Gal·la Ash"),
    ],
)  # fmt: skip
def test_people_and_organisations_are_told_apart_within_a_record(values, people):
    assert written(parse_names(*values)) == people


def test_two_full_names_are_two_people_in_a_source_that_never_inverts():
    assert written(parse_names("Tove Ash, Dane Pell", reading_order=True)) == "Ash/Tove; Pell/Dane"


@pytest.mark.parametrize(
    ("literal", "families"),
    [
        ("M. Tressider", ["Tressider"]),
        ("Halbrecht E.", ["Halbrecht"]),
        ("Corvane DK, Ullmer P", ["Corvane", "Ullmer"]),
        ("Vel, Ida; Tea Consortium", ["Vel", "Tea Consortium"]),
        ("Hugging Face", ["Hugging Face"]),
        ("Kettles BV", ["Kettles BV"]),
        ("U.S. Geological Survey", ["U.S. Geological Survey"]),
        ("Kettle, Inc.", ["Kettle, Inc."]),
    ],
)
def test_a_literal_name_stays_whole_unless_it_plainly_names_people(literal, families):
    assert [author.family for author in names_from_literal(literal)] == families


@pytest.mark.parametrize(
    ("field", "count"),
    [
        ("Food and Drug Administration", 1),
        ("Centers for Disease Control and Prevention", 1),
        ("Ida Vel and Google Research", 2),
        ("Vel and Ash", 2),
    ],
)
def test_an_organisation_with_and_stays_whole_in_bibtex_without_braces(field, count):
    assert len(names_from_bibtex(field)) == count
