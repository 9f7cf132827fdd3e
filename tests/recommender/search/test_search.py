import pytest

from recommender.search.filters import Filters
from recommender.search.grammar import parse_names, parse_query
from recommender.search.search import SearchIndex, search_with_notes
from recommender.search.spelling import Phrase, spans_of
from tests.support import paper

SEARCH_INDEX = SearchIndex.of(
    [
        paper("Few-Shot GANs", "We study policies. Kettles boil.", "Zoë Sørvang", year=2026,
              distinctions=("oral",)),
        paper("A Gang of Bandits", "Policy kettles.", "Osa B. Tarnwick, Ivo Sorvang"),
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
        ({"require": ("gan OR", "bandit")}, [False, False]),
        ({"exclude": ("tea", "bandits")}, [True, False]),
        ({"exclude": ("-bandits",)}, [True, False]),
        ({"distinction": ("oral",)}, [True, False]),
        ({"year": ("-2026",)}, [True, False]),
        ({"year": ("2020 to 2025, 2027-",)}, [False, False]),
    ],
)
def test_filters_match_whole_words_in_any_case_and_number(filters, passing):
    assert SEARCH_INDEX.passing(Filters(**filters)).tolist() == passing


@pytest.mark.parametrize(
    "pair",
    [
        "KV cache/KV caches", "GUI/GUIs", "GPU/GPUs", "LM/LMs", "MoE/MoEs", "patch/patches",
        "bias/biases", "movie/movies", "policy/policies", "loss/losses", "matrix/matrices",
        "hypothesis/hypotheses", "α-PFN/alpha-PFN", "μP/muP", "τ²-Bench/tau^2-bench",
        "ϵ-greedy/epsilon greedy", "fine-tuning/finetuning",
    ],
)  # fmt: skip
def test_either_spelling_finds_and_highlights_the_other(pair):
    for typed, written in (pair.split("/"), pair.split("/")[::-1]):
        text = f"On {written} today"
        assert SearchIndex.of([paper(text)]).with_terms([typed]).all()
        if "^" not in written:
            assert spans_of([Phrase(typed)], text) == [(3, 3 + len(written))]


@pytest.mark.parametrize("pair", ["new/news", "IT/its", "case/CAS", "plan/planes", "base/basis"])
def test_words_that_only_look_like_plurals_stay_apart(pair):
    for typed, written in (pair.split("/"), pair.split("/")[::-1]):
        assert not SearchIndex.of([paper(written)]).with_terms([typed]).any()


@pytest.mark.parametrize(
    ("typed", "found"),
    [("GP", "GP GPs"), ("GPs", "GP GPs"), ("GPS", "GPS"), ("gps", "GP GPs GPS")],
)
def test_an_acronym_that_ends_in_s_is_no_plural(typed, found):
    written = ["GP", "GPs", "GPS"]
    expected = [word in found.split() for word in written]
    search_index = SearchIndex.of([paper(f"On {word}-based maps") for word in written])
    assert search_index.with_terms([typed]).tolist() == expected
    assert [bool(spans_of([Phrase(typed)], f"On {word}")) for word in written] == expected


def test_a_long_phrase_matches_with_any_of_its_words_in_the_plural():
    words = "kettle teapot saucer spoon table chair window garden".split() * 5
    mixed = [word + "s" * (place % 3 == 0) for place, word in enumerate(words)]
    texts = [mixed, words[::-1], [*words[:20], ".", *words[20:]], words]
    search_index = SearchIndex.of([paper("Tea", " ".join(text)) for text in texts])
    assert search_index.with_terms([" ".join(words)]).tolist() == [True, False, False, True]


@pytest.mark.parametrize("typed", ["gang*", "^gang", "gang\0", "{gang}", "gang'", "gang\ud800"])
def test_the_engines_own_syntax_is_plain_text(typed):
    assert SEARCH_INDEX.search(SEARCH_INDEX.parse_search(typed))[0].tolist() == [False, True]


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("Osa Tarnwick", [False, True]),
        ("Tarnwick Osa", [False, True]),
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
    assert SEARCH_INDEX.by_authors([name]).tolist() == found


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("Yu Wang", [0]), ("Yu-Xiang Wang", [1]), ("Yuxiang Wang", [1]), ("Y. Wang", [0, 1]),
        ("Yu-Feng Yu", [2]), ("Osa Ek", [3]), ("Osa (Ozzy) Ek", [3]), ("Ivo Ek", []),
    ],
)  # fmt: skip
def test_a_name_in_a_search_matches_one_person(name, rows):
    authors = ["Yu Wang", "Yu-Xiang Wang", "Yu-Feng Yu", "Osa (Ozzy) Ek, Ivo Moss"]
    search_index = SearchIndex.of([paper("Kettles", by=names) for names in authors])
    assert search_index.search(search_index.parse_search(name))[0].nonzero()[0].tolist() == rows


@pytest.mark.parametrize(
    ("text", "understood"),
    [
        ('tea OR "iced coffee" - “hot pot” -milk, (',
         "With “tea” or “iced coffee”, and “hot pot”. Without “milk”."),
        ("(tea or coffee) AND cups", "With “tea” or “coffee”, and “cups”."),
        ("tea, coffee, or milk", "With “tea”, and “coffee” or “milk”."),
        ('tea -(milk | sugar) NOT "ice or snow"',
         "With “tea”. Without “milk” or “sugar” or “ice or snow”."),
        ("SE(3)-equivariant; 1,000 & or-gates",
         "With “SE(3)-equivariant” and “1,000” and “or-gates”."),
        ("order android NOTES", None),
    ],
)  # fmt: skip
def test_searches_and_filters_have_the_same_operators(text, understood):
    as_filter, as_search = parse_query(text), SEARCH_INDEX.parse_search(text)
    if understood:
        assert as_filter.describe() == as_search.describe() == understood
    else:
        assert (as_filter.terms, as_search.terms) == ((text,), tuple(text.split()))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Osa Ek and Ivo Moss", ["Osa Ek", "Ivo Moss"]),
        ("Osa Ek, Ivo Moss, & Or Tal et al.", ["Osa Ek", "Ivo Moss", "Or Tal"]),
        ("Ek, Osa and van der Moss, Ivo Jan", ["Ek, Osa", "van der Moss, Ivo Jan"]),
        ("Ek, O. B., Moss, I.", ["Ek, O. B.", "Moss, I."]),
        ('"Tea and Cake Society" OR Osa Ek', ["Tea and Cake Society", "Osa Ek"]),
    ],
)
def test_several_names_are_told_apart(text, names):
    assert parse_names(text) == names


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("扩散", [True, False]),
        ("散扩", [False, False]),
        ("kett", [True, False]),
        ("kettle or teapots", [True, True]),
        ("-kettle", [False, True]),
        ("Osa Ek", [True, False]),
        ("https://example.org/tea", [False, True]),
        ("?", [False, False]),
        ("", [True, True]),
    ],
)
def test_notes_are_searched_with_their_papers(text, found):
    noted = [
        (paper("Kettles", by="Osa Ek"), "这篇关于扩散模型的论文"),
        (paper("A Teapot", by="Osa Moss, Ivo Ek"), "See https://example.org/teapots"),
    ]
    assert search_with_notes(text, noted) == found
