"""An index that has followed changes is the index of what is left."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import Index, caching
from recommender.index import segment_store, vectorizer
from recommender.index.segment_store import SegmentStore
from recommender.search.filters import Filters
from seeds.sample import sample_library
from tests.support import invented_papers, paper, titles

POOL = [replace(one, id=str(number)) for number, one in enumerate(invented_papers())]
LIBRARY = [*sample_library().papers, POOL[3], replace(POOL[4], title="Its Title as a Preprint")]
NUMBERS = st.sets(st.integers(0, len(POOL) - 1), max_size=25)


def change(store, removed=(), added=()):
    before = store.load()
    ids = {one.id for one in [*removed, *added]}
    return store.update(before.parts if before else [], ids, [(one, "") for one in added], None)


def ranked(index):
    profile = index.profile(LIBRARY, recency=True)
    ranking = index.ranking(profile, None, POOL[:2], POOL[10:13], Filters(exclude=("graph",)))
    return ranking.hits(0, None), ranking.owned, profile.interests, index.corpus.words


@settings(max_examples=15, deadline=None)
@given(st.lists(st.tuples(NUMBERS, NUMBERS, st.booleans()), min_size=1, max_size=6))
def test_rankings_equal_those_of_an_index_built_afresh(changes):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(vectorizer, "_SMALL_CATALOG", 30)
        lone = paper("Kettles", id="lone")
        listed = {lone.id: lone}
        with pytest.MonkeyPatch.context() as small:
            small.setattr(segment_store, "_MAX_PAPERS", 20)
            small.setattr(segment_store, "_MAX_SMALL_SEGMENTS", 3)
            change(SegmentStore(Path(folder)), added=[lone])
            for gone, come, is_revised in changes:
                added = [POOL[number] for number in come]
                if is_revised:
                    added = [replace(one, abstract=one.abstract[:200]) for one in added]
                change(SegmentStore(Path(folder)), [POOL[number] for number in gone], added)
                listed = {id_: one for id_, one in listed.items() if id_ not in map(str, gone)}
                listed |= {one.id: one for one in added}
        followed = Index.of_segments(SegmentStore(Path(folder)).load().parts)
        assert ranked(followed) == ranked(Index.build(listed.values()))


def test_a_change_indexes_only_its_own_papers(tmp_path):
    store = SegmentStore(tmp_path)
    [first] = change(store, added=POOL[:50]).parts
    after = change(store, removed=POOL[:2], added=POOL[50:53]).parts
    assert after[0].segment is first.segment
    assert [(len(part), len(part.segment)) for part in after] == [(48, 50), (3, 3)]


def test_small_and_worn_segments_are_compacted_and_their_files_deleted(tmp_path):
    store = SegmentStore(tmp_path)
    large = change(store, added=POOL[:40]).parts[0].segment
    for one in POOL[40:]:
        segments = [part.segment for part in change(store, added=[one]).parts]
        assert large in segments
        assert len(segments) <= 8
    assert large not in [part.segment for part in change(store, removed=POOL[:20]).parts]
    assert len(change(store).parts) == len(list(tmp_path.glob("*.segment")))


def test_a_reader_keeps_its_mapped_index_when_the_files_go(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "_MAPPED_FROM", 0)
    store = SegmentStore(tmp_path)
    old = Index.of_segments(change(store, added=POOL).parts)
    change(store, removed=POOL, added=[paper("Kettles", id="new")])
    assert titles(Index.of_segments(change(store).parts).rank(LIBRARY)) == ["Kettles"]
    assert ranked(old) == ranked(Index.build(POOL))


def test_a_file_that_cannot_be_deleted_yet_is_deleted_later(tmp_path, monkeypatch):
    def refuse(path, missing_ok=False):  # as Windows does for a mapped file
        if path.suffix == ".segment":
            raise PermissionError

    store = SegmentStore(tmp_path)
    change(store, added=POOL[:3])
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", refuse)
        for _ in range(3):
            change(store, added=POOL[:3])
    assert len(list(tmp_path.glob("*.segment"))) == 4
    change(store)
    assert len(list(tmp_path.glob("*.segment"))) == 1
