import pytest

from recommender.search.filters import Filters
from recommender.search.search import SearchIndex
from tests.support import paper

PAPERS = [
    paper("Kettles that Boil", "Our policies boil.", "Osa Ek"),
    paper("Teapots that Pour", "A policy pours.", "Ivo Moss"),
    paper("Cups that Hold", "No rule holds.", "Osa Ek, Ivo Moss"),
]
KEYS = ["kettles", "teapots", "cups"]


def answers(search_index):
    typed = ["policy", "Osa Ek", "O. Moss", "that -kettle", "Teapots that Pour", '"a policies"']
    return [search_index.search(text).closeness.tolist() for text in typed]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "search.sqlite"


def test_only_the_papers_that_the_file_lacks_are_read(path):
    removed = paper("Teapots that Pour", "Another policy.", "Osa Moss")
    SearchIndex([PAPERS[2], removed, PAPERS[0]], ["cups", "old", "kettles"], path).prepare()
    assert answers(SearchIndex([None, PAPERS[1], None], KEYS, path)) == answers(SearchIndex(PAPERS))
    assert answers(SearchIndex([None] * 3, KEYS, path)) == answers(SearchIndex(PAPERS))


def test_the_file_does_not_grow_with_papers_that_have_left(path):
    sizes = []
    for day in range(8):
        papers = [paper(f"Tea {day} {n}", f"word{day}x{n} " * 20) for n in range(300)]
        SearchIndex(papers, [entry.title for entry in papers], path).prepare()
        sizes.append(path.stat().st_size)
    assert max(sizes) < 1.2 * sizes[0]


def test_a_record_that_is_there_twice_is_found_twice(path):
    assert SearchIndex(PAPERS[:1] * 2, ["same"] * 2, path).with_term("kettle").all()


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:5000], lambda data: data.replace(b"polic", b"pxlic")],
)
def test_a_damaged_file_is_built_again(path, damage):
    expected, whole = answers(SearchIndex(PAPERS, KEYS, path)), path.read_bytes()
    path.write_bytes(damage(whole))
    assert answers(SearchIndex(PAPERS, KEYS, path)) == expected
    assert path.read_bytes() == whole


def test_it_answers_when_the_file_cannot_be_written(path):
    path.touch()
    assert answers(SearchIndex(PAPERS, KEYS, path / "below")) == answers(SearchIndex(PAPERS))


def test_it_is_built_only_when_a_filter_needs_it(path):
    search_index = SearchIndex(PAPERS, KEYS, path)
    assert search_index.passing(Filters()).all()
    assert not search_index.by_authors([]).any()
    assert not path.exists()
    search_index.passing(Filters(exclude=("tea",)))
    assert path.exists()
