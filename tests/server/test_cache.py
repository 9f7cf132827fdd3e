"""What is reused after a change of catalogue, a mark or a restart, and what is let go."""

import gc
import random
import shutil
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from recommender import Index
from recommender.reading.library import Library
from server.backup import back_up, restore
from server.services import libraries, marks
from server.services.catalog import load_index
from server.services.recommendations import recommendations
from server.services.refreshing import load_source
from tests.support import invented_papers, paper, titles

PAPERS = invented_papers()
KETTLES = paper("Steam Pressure in Whistling Kettles", "Kettles boil.", "Osa Tarnwick")


def upload(entries):
    return libraries.Upload("a.bib", Library(entries, [], [], [], frozenset(), cut_off=False))


def add_library(instance):
    return libraries.create_library(instance, upload(PAPERS[:12]))[0]


def hits(instance, library):
    return recommendations(instance, library).ranking.hits(0, 20)


def publish(instance, site, papers):
    site.list_on_site(papers)
    load_source(instance, "icml-2026")


def texts(papers):
    return {(one.title, one.abstract) for one in papers}


@pytest.mark.on_both_databases
def test_every_process_follows_a_change_and_ranks_as_a_fresh_index(instance, start, site):
    library, other = add_library(instance), start()
    other.catalog.latest()
    changed = [replace(PAPERS[0], abstract="Rewritten."), *PAPERS[1:-1], KETTLES]
    publish(instance, site, changed)
    for process in (instance, other, start()):
        index = process.catalog.latest().index
        assert texts(index.papers) == texts(changed)
        assert hits(process, library) == Index.build(index.papers).rank(PAPERS[:12], 20)
    assert texts(load_index(instance.settings, []).papers) == texts(changed)


def test_counts_of_a_catalogue_that_a_restore_undid_are_not_used(instance, site, start, tmp_path):
    back_up(instance.settings, tmp_path / "backup.zip")
    publish(instance, site, [replace(PAPERS[0], abstract="Undone."), *PAPERS[1:]])
    undone = instance.catalog.latest().version
    shutil.copytree(instance.settings.index_dir, tmp_path / "cached")
    restore(instance.settings, tmp_path / "backup.zip", replace=True)
    publish(start(), site, [*PAPERS, KETTLES])
    shutil.copytree(tmp_path / "cached", instance.settings.index_dir, dirs_exist_ok=True)
    latest = start().catalog.latest()
    assert (latest.version, texts(latest.index.papers)) == (undone, texts([*PAPERS, KETTLES]))


def test_the_cache_can_be_deleted_under_a_running_service(instance, start, site):
    instance.catalog.latest()
    shutil.rmtree(instance.settings.cache_dir)
    publish(instance, site, [*PAPERS, KETTLES])
    for process in (instance, start()):
        assert process.catalog.latest().index.search.with_term("kettles").sum() == 1


def test_damaged_counts_are_made_again(instance, start):
    library = add_library(instance)
    expected, file = hits(instance, library), instance.settings.index_dir / "counts.npz"
    whole = file.read_bytes()
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for damaged in (b"", whole[:middle], flipped, random.Random(0).randbytes(len(whole))):
        file.write_bytes(damaged)
        assert hits(start(), library) == expected
        assert file.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_costs_only_time(instance, start, data_dir, caplog):
    shutil.rmtree(data_dir / "cache", ignore_errors=True)
    (data_dir / "cache").write_text("a file in the folder's place")
    assert len(start().catalog.latest().index.papers) == 60
    assert "could not be cached" in caplog.text


def test_pages_share_one_ranker_even_at_once_and_after_a_mark(instance, start):
    library, other, together = add_library(instance), start(), threading.Barrier(6)

    def ranker(_):
        together.wait()
        return recommendations(other, library).ranking.ranker

    with ThreadPoolExecutor(6) as pool:
        [shared] = set(pool.map(ranker, range(6)))
    marks.change_mark(other, library.id, hits(other, library)[0].paper.id, state="saved")
    assert recommendations(other, library).ranking.ranker is shared


@pytest.mark.parametrize("how", ["deleted", "replaced", "new papers"])
def test_what_is_out_of_date_leaves_the_memory(instance, site, how):
    library = add_library(instance)
    held = weakref.ref(recommendations(instance, library).owned)
    if how == "deleted":
        libraries.delete_library(instance, library.id)
    elif how == "replaced":
        libraries.replace_library(instance, library.id, upload(PAPERS[:13]))
        recommendations(instance, libraries.find_library(instance, library.id))
    else:
        publish(instance, site, [*PAPERS, KETTLES])
        recommendations(instance, add_library(instance))
    gc.collect()
    assert held() is None


def test_words_rank_until_the_embeddings_are_ready(instance, start, model_folder, monkeypatch):
    monkeypatch.setenv("BIBSCOUT_SEMANTIC", "1")
    monkeypatch.setenv("BIBSCOUT_SEMANTIC_MODEL", str(model_folder))
    library, semantic = add_library(instance), start()
    assert hits(semantic, library) == hits(instance, library)
    semantic.embed_new_papers()
    assert titles(hits(semantic, library)) != titles(hits(instance, library))
