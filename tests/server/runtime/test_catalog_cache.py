"""What is reused after a change of catalogue, a mark or a restart."""

import shutil
from unittest import mock

import pytest

from recommender import Index
from recommender.index import embeddings, segment_store
from recommender.profile import cache, clustering
from recommender.reading.library import Library
from server.instance import Instance
from server.runtime import kept_profiles
from server.services import libraries
from server.services.catalog import load_index
from server.services.lists import marks
from server.services.lists.recommendations import recommendations
from server.services.refreshing import load_source
from server.store import libraries as stored_libraries
from tests.support import invented_papers, paper, titles

PAPERS = invented_papers()
KETTLES = paper("Steam Pressure in Whistling Kettles", "Kettles boil.", "Osa Tarnwick")


def spy(owner, name):
    return mock.patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


def add_library(instance):
    content = Library(PAPERS[:12], [], [], [], frozenset(), cut_off=False)
    return libraries.create_library(instance, libraries.Upload("a.bib", content))[0]


def hits(instance, library):
    return recommendations(instance, library).ranking.hits(0, 20)


def add_kettles(instance, site):
    site.list_on_site([*PAPERS[:-1], KETTLES])
    load_source(instance, "icml-2026")


@pytest.mark.on_both_databases
def test_a_change_is_indexed_once_and_ranks_as_a_fresh_index(instance, start, site):
    other = start()
    instance.snapshots.latest(), other.snapshots.latest()
    with spy(segment_store, "index_papers") as index_papers:
        add_kettles(instance, site)
        indexes = [process.snapshots.latest().index for process in (instance, other, start())]
    assert index_papers.call_count == 1
    assert KETTLES.title in titles(indexes[0].papers)
    assert PAPERS[-1].title not in titles(indexes[0].papers)
    expected = Index.build(indexes[0].papers).rank(PAPERS[:5], None)
    assert [index.rank(PAPERS[:5], None) for index in indexes] == [expected] * 3


def test_the_cache_can_be_deleted_under_a_running_service(instance, start, site):
    instance.snapshots.latest()
    shutil.rmtree(instance.settings.cache_dir)
    add_kettles(instance, site)
    for process in (instance, start()):
        assert process.snapshots.latest().index.search.with_term("kettles").sum() == 1


def test_a_command_opens_the_database_only_if_the_index_is_behind(instance, start, site):
    load_index(instance.settings, [])
    with spy(Instance, "__init__") as opened:
        assert KETTLES.title not in titles(load_index(instance.settings, []).papers)
        assert not opened.called
    add_kettles(start(), site)
    assert KETTLES.title in titles(load_index(instance.settings, []).papers)


@pytest.fixture
def kept(instance, monkeypatch):
    monkeypatch.setattr(kept_profiles, "_MIN_ENTRIES", 10)
    return instance.settings.cache_dir / "profiles"


def test_a_profile_outlasts_a_restart_and_its_counts_a_change(instance, start, site, kept):
    library = add_library(instance)
    expected = hits(instance, library)
    with spy(cache, "count_terms") as count, spy(clustering, "cluster") as cluster:
        assert hits(start(), library) == expected
        assert not cluster.called
        add_kettles(instance, site)
        changed = hits(start(), library)
        assert not count.called
    (kept / library.id).write_bytes(b"damaged")
    assert hits(start(), library) == changed


def test_a_kept_profile_goes_with_its_library(instance, start, kept):
    here, elsewhere, staying = (add_library(instance) for _ in range(3))
    libraries.delete_library(instance, here.id)
    assert {path.name for path in kept.iterdir()} == {elsewhere.id, staying.id}
    with instance.database.write() as db:
        stored_libraries.delete_library(db, elsewhere.id)
    hits(start(), staying)
    assert [path.name for path in kept.iterdir()] == [staying.id]


def test_embeddings_are_not_read_or_made_again(instance, site, model_folder, monkeypatch):
    monkeypatch.setattr(
        instance.embeddings,
        "_settings",
        instance.settings.model_copy(update={"semantic_model": model_folder}),
    )
    library, worker = add_library(instance), instance.embeddings
    by_words = hits(instance, library)
    worker.embed_new(instance.snapshots.latest(), instance.rankings.shortlist)
    first = hits(instance, library)
    assert first != by_words
    with spy(embeddings, "load_arrays") as read:
        marks.change_mark(instance, library.id, first[0].paper.id, state="saved")
        assert first[0].paper.title not in titles(hits(instance, library))
    assert not read.called

    add_kettles(instance, site)
    snapshot = instance.snapshots.latest()
    assert not worker.is_ready(snapshot, library)
    embedded, embed = [], embeddings.EmbeddingModel.embed
    monkeypatch.setattr(
        embeddings.EmbeddingModel,
        "embed",
        lambda self, texts: embedded.extend(texts) or embed(self, texts),
    )
    worker.embed_new(snapshot, instance.rankings.shortlist)
    assert worker.is_ready(snapshot, library)
    assert [text.startswith(KETTLES.title) for text in embedded] == [True]
