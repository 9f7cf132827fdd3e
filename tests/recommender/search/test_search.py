import pytest

from recommender.errors import BibscoutError
from recommender.search.filters import Filters
from recommender.search.grammar import parse_names, parse_query
from recommender.search.search import SearchIndex, search_with_notes
from recommender.search.spelling import Phrase, spans_of
from tests.support import paper

SEARCH_INDEX = SearchIndex(
    [
        paper("Few-Shot GANs", "We study policies. Kettles boil.", "Zoë Sørvang", year=2026,
              distinctions=("oral",)),
        paper("A Gang of Bandits", "Policy kettles.", "Osa B. Tarnwick, Ivo Sorvang"),
    ]
)  # fmt: skip


def found(search_index, text):
    """The matching rows, the closest first."""
    closeness = search_index.search(text).closeness
    return sorted(closeness.nonzero()[0].tolist(), key=lambda row: -closeness[row])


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
        "ϵ-greedy/epsilon greedy", "fine-tuning/finetuning", "optimisation/optimizations",
        "analysed/analyzed", "generalisable/generalizable", "behavioural/behavioral",
        "nearest neighbours/nearest neighbor", "modelling/modeling", "unlabelled/unlabeled",
        "data centres/data center", "defence/defenses", "grey-box/gray box", "foetal/fetal",
        "paediatric/pediatric", "ageing/aging", "dialogue/dialog", "artefacts/artifact",
        "C++/c++", "A* search/A∗ search", "A*/A^*", "k-means++/K-Means++", "C#/c#",
    ],
)  # fmt: skip
def test_either_spelling_finds_and_highlights_the_other(pair):
    for typed, written in (pair.split("/"), pair.split("/")[::-1]):
        text = f"On {written} today"
        assert SearchIndex([paper(text)]).with_term(typed).all()
        if "^" not in written:
            assert spans_of([Phrase(typed)], text) == [(3, 3 + len(written))]


@pytest.mark.parametrize(
    "pair",
    [
        "new/news", "IT/its", "case/CAS", "plan/planes", "base/basis", "four/for", "filled/filed",
        "prise/prize", "C++/C#", "C++/C+", "A*/A+",
    ],
)  # fmt: skip
def test_words_that_only_look_alike_stay_apart(pair):
    for typed, written in (pair.split("/"), pair.split("/")[::-1]):
        assert not SearchIndex([paper(written)]).with_term(typed).any()


@pytest.mark.parametrize(
    ("typed", "matching"),
    [("GP", "GP GPs"), ("GPs", "GP GPs"), ("GPS", "GPS"), ("gps", "GP GPs GPS")],
)
def test_an_acronym_that_ends_in_s_is_no_plural(typed, matching):
    written = ["GP", "GPs", "GPS"]
    expected = [word in matching.split() for word in written]
    search_index = SearchIndex([paper(f"On {word}-based maps") for word in written])
    assert search_index.with_term(typed).tolist() == expected
    assert [bool(spans_of([Phrase(typed)], f"On {word}")) for word in written] == expected


def test_a_long_phrase_matches_with_any_of_its_words_in_the_plural():
    words = "kettle teapot saucer spoon table chair window garden".split() * 5
    mixed = [word + "s" * (place % 3 == 0) for place, word in enumerate(words)]
    texts = [mixed, words[::-1], [*words[:20], ".", *words[20:]], words]
    search_index = SearchIndex([paper("Tea", " ".join(text)) for text in texts])
    assert search_index.with_term(" ".join(words)).tolist() == [True, False, False, True]


@pytest.mark.parametrize("typed", ["gang*", "^gang", "gang\0", "{gang}", "gang'", "gang\ud800"])
def test_the_engines_own_syntax_is_plain_text(typed):
    assert found(SEARCH_INDEX, typed) == [1]


@pytest.mark.parametrize(
    ("name", "matching"),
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
def test_an_author_is_found_as_people_write_names(name, matching):
    assert SEARCH_INDEX.by_authors([name]).tolist() == matching


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("Yu Wang", [0]), ("Yu-Xiang Wang", [1]), ("Yuxiang Wang", [1]), ("Y. Wang", [0, 1]),
        ("Yu-Feng Yu", [2]), ("Osa Ek", [3]), ("Osa (Ozzy) Ek", [3]), ("Ivo Ek", []),
        ("Yu Moss", []),
    ],
)  # fmt: skip
def test_a_name_in_a_search_matches_one_person(name, rows):
    authors = [
        "Yu Wang",
        "Yu-Xiang Wang",
        "Yu-Feng Yu",
        "Osa (Ozzy) Ek, Ivo Moss",
        "Yu Ek, Al Moss",
    ]
    search_index = SearchIndex([paper("Kettles", by=names) for names in authors])
    assert found(search_index, name) == rows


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
    as_filter, as_search = parse_query(text), SEARCH_INDEX.search(text).query
    if understood:
        assert as_filter.describe() == as_search.describe() == understood
    else:
        assert (as_filter.parts, as_search.parts) == ((text,), tuple(text.split()))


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
    ("text", "matching"),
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
def test_notes_are_searched_with_their_papers(text, matching):
    noted = [
        (paper("Kettles", by="Osa Ek"), "这篇关于扩散模型的论文"),
        (paper("A Teapot", by="Osa Moss, Ivo Ek"), "See https://example.org/teapots"),
    ]
    assert search_with_notes(text, noted) == matching


@pytest.mark.parametrize(
    ("typed", "rows"),
    [("C++", [0]), ("A*", [2]), ("A* search", [2]), ("k-means", [3, 4]), ("k-means++", [4])],
)
def test_a_sign_that_ends_a_name_is_part_of_it(typed, rows):
    titles = ["In C++17", "A search in C", "A* search", "k-means", "k-means++ in a+b steps"]
    search_index = SearchIndex([paper(title) for title in titles])
    assert found(search_index, typed) == rows
    assert search_index.passing(Filters(require=(typed,))).nonzero()[0].tolist() == rows


@pytest.mark.parametrize(
    ("typed", "rows"),
    [("Adam", [2, 1, 0]), ("gan", [3, 0]), ("GAN", [3]), ("GANs", [3]), ("Adam Gan", [0])],
)
def test_a_subject_comes_before_a_name(typed, rows):
    papers = [
        paper("Kettles", by="Adam Gan"),
        paper("Teapots", "We use Adam."),
        paper("Why Adam Converges"),
        paper("Cups", "A GAN draws them."),
    ]
    assert found(SearchIndex(papers), typed) == rows


DRINKS = ["tea milk", "tea", "milk", "coffee", "coffee milk", "green tea", "green coffee"]


@pytest.mark.parametrize(
    ("typed", "titles", "understood"),
    [
        ("(tea and milk) or coffee", ["tea milk", "coffee", "coffee milk", "green coffee"],
         "With (“tea” and “milk”) or “coffee”."),
        ("tea and milk) or coffee", ["tea milk", "coffee", "coffee milk", "green coffee"], None),
        ("coffee or(tea and milk", ["tea milk", "coffee", "coffee milk", "green coffee"], None),
        ("green or -tea", ["milk", "coffee", "coffee milk", "green tea", "green coffee"],
         "With “green” or no “tea”."),
        ("-tea or green", ["milk", "coffee", "coffee milk", "green tea", "green coffee"], None),
        ("tea -(tea and milk)", ["tea", "green tea"], "With “tea”. Without (“tea” and “milk”)."),
        ("((tea or coffee) and milk) or (green, NOT tea)",
         ["tea milk", "coffee milk", "green coffee"], None),
        ("green tea or coffee milk", ["coffee milk", "green tea"], None),
        ("tea or coffee -milk -green", ["tea", "coffee"], None),
    ],
)  # fmt: skip
def test_brackets_and_alternatives_are_honoured(typed, titles, understood):
    search_index = SearchIndex([paper(title) for title in DRINKS])
    passing = search_index.passing(Filters(require=(typed,))).nonzero()[0]
    assert [DRINKS[row] for row in found(search_index, typed)] == titles
    assert [DRINKS[row] for row in passing] == titles
    assert understood in {None, parse_query(typed).describe()}


def test_only_brackets_make_an_exclusion_need_two_words():
    search_index = SearchIndex([paper(title) for title in DRINKS])
    assert search_index.passing(Filters(exclude=("tea and milk",))).sum() == 2
    assert search_index.passing(Filters(exclude=("(tea and milk)",))).sum() == 6


def test_endless_brackets_are_refused():
    with pytest.raises(BibscoutError, match="too many brackets"):
        parse_query("(" * 2000 + "tea or milk")


@pytest.mark.parametrize(
    ("typed", "allowed"),
    [
        ("how to boil kettles", [True, True]),
        ("how to boil kettles -bandits", [True, False]),
        ('how to "boil kettles"', None),
        ("Osa Tarnwick on teapots", None),
        ("A Gang of Bandits", None),
        ("teapots", None),
    ],
)
def test_a_sentence_that_few_papers_match_asks_for_similar_ones(typed, allowed):
    similar = SEARCH_INDEX.search(typed).may_be_similar
    assert (similar if similar is None else similar.tolist()) == allowed
