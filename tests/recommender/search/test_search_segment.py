import numpy as np
import pytest

from recommender import Index
from recommender.search.filters import Filters
from recommender.search.search import SearchIndex
from recommender.search.search_segment import SearchSegment
from tests.support import invented_papers, paper

PAPERS = [
    paper("Kettles that Boil", "Our policies boil.", "Osa Ek"),
    paper("Teapots that Pour", "A policy pours.", "Ivo Moss"),
    paper("Cups that Hold", "No rule holds.", "Osa Ek, Ivo Moss"),
]


def answers(search_index):
    typed = ["policy", "Osa Ek", "O. Moss", "that -kettle", "Teapots that Pour", '"a policies"']
    found = [search_index.search(search_index.parse_search(text))[0] for text in typed]
    return np.array([*found, *map(search_index.titled, typed)]).tolist()


def test_segments_with_removed_papers_answer_as_a_new_index_does():
    removed = paper("Teapots that Pour", "Another policy.", "Osa Moss")
    segments = [
        (SearchSegment([PAPERS[2], removed, PAPERS[0]]), np.array([2, -1, 0])),
        (SearchSegment([PAPERS[1]]), np.array([1])),
    ]
    assert answers(SearchIndex(segments, 3)) == answers(SearchIndex.of(PAPERS))


def test_a_stored_segment_reads_no_paper(tmp_path):
    path = tmp_path / "50% #1?" / "search.sqlite"
    expected = answers(SearchIndex.of(PAPERS, path))
    assert answers(SearchIndex.of([None] * 3, path)) == expected


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:5000], lambda data: data.replace(b"polic", b"pxlic")],
)
def test_a_damaged_segment_is_built_again(tmp_path, damage):
    path = tmp_path / "search.sqlite"
    expected, whole = answers(SearchIndex.of(PAPERS, path)), path.read_bytes()
    path.write_bytes(damage(whole))
    assert answers(SearchIndex.of(PAPERS, path)) == expected
    assert path.read_bytes() == whole


def test_a_segment_that_is_emptied_while_open_is_built_again(tmp_path):
    search_index = SearchIndex.of(PAPERS, tmp_path / "search.sqlite")
    search_index.prepare()
    (tmp_path / "search.sqlite").write_bytes(b"")
    assert answers(search_index) == answers(SearchIndex.of(PAPERS))


def test_a_segment_that_cannot_be_stored_still_answers(tmp_path):
    (tmp_path / "file").touch()
    assert answers(SearchIndex.of(PAPERS, tmp_path / "file" / "a")) == answers(
        SearchIndex.of(PAPERS)
    )


def test_ranking_builds_the_search_index_only_for_a_filter(tmp_path):
    papers = invented_papers()
    index = Index.build(papers, cache_dir=tmp_path)
    profile = index.profile(papers[:3], recency=False)
    index.ranking(profile).hits(0, 5)
    assert not list(tmp_path.rglob("*.search"))
    index.ranking(profile, filters=Filters(exclude=("tea",)))
    assert list(tmp_path.rglob("*.search"))
