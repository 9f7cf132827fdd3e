import gc
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from recommender.errors import TooLargeError
from recommender.ranking.index import Index
from recommender.reading.library import Library
from server.runtime import library_cache
from server.runtime.ranking_cache import RankingCache
from server.services import libraries
from server.services.lists.recommendations import recommendations
from tests.support import invented_papers


def upload(start=0, size=5):
    papers = invented_papers()[start : start + size]
    return libraries.Upload("a.bib", Library(papers, [], [], [], frozenset(), cut_off=False))


def add(instance, start=0):
    return libraries.create_library(instance, upload(start))[0]


def empty_cache(instance):
    instance.rankings = RankingCache(instance.database, instance.settings, instance.embeddings)


def bytes_of(instance, start=0, size=5):
    snapshot, papers = instance.snapshots.latest(), upload(start, size).content.papers
    return instance.rankings.score_unstored(snapshot, papers, is_typed=False).nbytes


@pytest.fixture
def profiles():
    with mock.patch.object(Index, "profile", autospec=True, side_effect=Index.profile) as spy:
        yield spy


def test_an_upload_its_first_edition_and_its_first_page_share_one_profile(instance, profiles):
    library = add(instance)
    first_page = recommendations(instance, library).ranking.hits(0, 10)
    assert profiles.call_count == 1
    empty_cache(instance)
    assert recommendations(instance, library).ranking.hits(0, 10) == first_page


def test_concurrent_misses_compute_once(instance, profiles):
    library, together = add(instance), threading.Barrier(6)
    empty_cache(instance)
    profiles.reset_mock()

    def page(_):
        together.wait()
        return recommendations(instance, library).ranking.hits(0, 3)

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(page, range(6)))
    assert profiles.call_count == 1


def test_bytes_decide_how_many_libraries_are_kept(instance, profiles, monkeypatch):
    stored, size = [add(instance) for _ in range(4)], bytes_of(instance)
    papers = len(instance.snapshots.latest().index.papers)
    for room, room_for_catalog, ranked_again in ((6, 0, 0), (3, 0, 4), (3, 3, 0)):
        monkeypatch.setattr(library_cache, "_PAGE_BYTES", room * size)
        monkeypatch.setattr(
            library_cache, "_PAGE_BYTES_PER_PAPER", room_for_catalog * size // papers
        )
        empty_cache(instance)
        for _ in range(2):
            profiles.reset_mock()
            for library in stored:
                recommendations(instance, library)
        assert profiles.call_count == ranked_again


def test_editions_evict_nothing_that_pages_use(instance, profiles, monkeypatch):
    shown, *others = (add(instance) for _ in range(4))
    monkeypatch.setattr(library_cache, "_PAGE_BYTES", 2 * bytes_of(instance))
    monkeypatch.setattr(library_cache, "_PAGE_BYTES_PER_PAPER", 0)
    empty_cache(instance)
    recommendations(instance, shown)
    for library in [shown, *others]:
        instance.rankings.get(instance.snapshots.latest(), library, in_background=True)
    profiles.reset_mock()
    recommendations(instance, shown)
    assert not profiles.called


def test_the_estimate_of_memory_is_near_what_is_allocated(instance):
    snapshot = instance.snapshots.latest()
    bytes_of(instance, size=40)  # fills what libraries share
    tracemalloc.start()
    papers = upload(size=40).content.papers
    scores = instance.rankings.score_unstored(snapshot, papers, is_typed=False)
    gc.collect()
    allocated, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert allocated / 2 < scores.nbytes < allocated * 2


@pytest.mark.parametrize("how", ["deleted", "replaced"])
def test_entries_that_are_gone_leave_the_memory(instance, how):
    library = add(instance)
    held = weakref.ref(recommendations(instance, library).owned)
    if how == "deleted":
        libraries.delete_library(instance, library.id)
    else:
        libraries.replace_library(instance, library.id, upload(9))
        recommendations(instance, libraries.find_library(instance, library.id))
    gc.collect()
    assert held() is None


@pytest.mark.parametrize(("fault", "raised"), [(MemoryError, TooLargeError), (KeyError, KeyError)])
def test_an_upload_that_cannot_be_ranked_stores_nothing(instance, fault, raised):
    library = add(instance)
    with mock.patch.object(Index, "owned", side_effect=fault):
        with pytest.raises(raised):
            add(instance, 9)
        with pytest.raises(raised):
            libraries.replace_library(instance, library.id, upload(9))
    assert libraries.all_libraries(instance) == [library]
