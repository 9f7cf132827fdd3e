import pytest

from recommender.ranking.finding import Filters, Finder, search_terms
from tests.support import paper

FINDER = Finder(
    [
        paper("Few-Shot GANs", "We study policies. Kettles boil.", "Zoë Sørvang", venue="ICML 2026",
              topic="Theory › Games", distinctions=("oral",)),
        paper("A Gang of Bandits", "Policy kettles.", "Osa B. Tarnwick, Ivo Sorvang", venue="arXiv",
              topic="Theory of Tea"),
    ]
)  # fmt: skip


@pytest.mark.parametrize(
    ("filters", "passing"),
    [
        ({"require": ("gan",)}, [True, False]),
        ({"require": ("few shot", "POLICY")}, [True, False]),
        ({"require": ("fewshot",)}, [True, False]),
        ({"require": ("ban-dits",)}, [False, True]),
        ({"require": ("policy kettle",)}, [False, True]),
        ({"require": ("gan OR bandit",)}, [True, True]),
        ({"exclude": ("tea", "bandits")}, [True, False]),
        ({"venues": ("icml 2026",)}, [True, False]),
        ({"topic": "Theory"}, [True, False]),
        ({"distinction": "oral"}, [True, False]),
    ],
)
def test_filters_match_whole_words_in_any_case_and_number(filters, passing):
    assert FINDER.passing(Filters(**filters)).tolist() == passing


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("Osa Tarnwick", [False, True]),
        ("tarnwick, o.", [False, True]),
        ("Zoe Sørvang", [True, False]),
        ("Zoe Sorvang", [True, False]),
        ("Ivo Tarnwick", [False, False]),
        ("Osa", [False, False]),
        ("Ivo Q. Sorvang", [False, True]),
        ("Osa C. Tarnwick", [False, False]),
        ("Sorvang Sorvang", [False, False]),
        ("Sorvang", [True, True]),
    ],
)
def test_an_author_is_found_as_people_write_names(name, found):
    assert FINDER.by_authors([name]).tolist() == found


def test_a_search_has_words_phrases_and_alternatives():
    assert search_terms('tea OR "iced coffee" - “hot pot” -milk (') == (
        ["tea OR iced coffee", "hot pot"],
        ["milk"],
    )
