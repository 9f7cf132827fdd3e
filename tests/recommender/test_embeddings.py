import sys

import numpy as np
import pytest

from recommender import BibscoutError, Index
from recommender.embeddings import EmbeddingModel
from tests.support import invented_papers, paper

# It shares no word with the paper on survival analysis and missed appointments.
LIBRARY = [paper("Mortality prognosis from hospital admissions")]


def embedded(folder):
    """How many texts each cache file holds."""
    return sorted(len(np.load(file)["keys"]) for file in folder.glob("*/vectors/*/*.npz"))


def test_the_real_model_finds_a_paper_that_shares_no_word(model_folder):
    assert Index.build(invented_papers()).rank(LIBRARY, 1)[0].score == 0
    [hit] = Index.build(invented_papers(), semantic=True).rank(LIBRARY, 1)
    assert hit.paper.title.startswith("Survival Analysis")


def test_vectors_are_cached_by_text_and_heal(model_folder, tmp_path, monkeypatch):
    def ranked(papers):
        return Index.build(papers, semantic=True, cache_dir=tmp_path).rank(LIBRARY)

    monkeypatch.setenv("BIBSCOUT_SEMANTIC_MODEL", str(model_folder))
    expected = ranked(invented_papers()[:10])
    for file in tmp_path.glob("*/vectors/*/*.npz"):
        file.write_bytes(file.read_bytes()[:100])
    assert ranked(invented_papers()[:10]) == expected
    ranked(invented_papers()[:13])
    assert embedded(tmp_path) == [1, 3, 10]


def test_only_the_best_papers_are_embedded_and_the_rest_still_rank(model_folder, tmp_path):
    index = Index.build([paper(f"Trial{n}") for n in range(320)], semantic=True, cache_dir=tmp_path)
    assert len(index.rank(LIBRARY, None)) == 320
    assert sum(embedded(tmp_path)) == 300 + len(LIBRARY)


def test_a_missing_or_broken_model_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(BibscoutError, match="BIBSCOUT_OFFLINE forbids"):
        EmbeddingModel(None, offline=True)
    with pytest.raises(BibscoutError, match="does not hold the model"):
        EmbeddingModel(tmp_path, offline=True)
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(BibscoutError, match="cannot be run"):
        EmbeddingModel(tmp_path, offline=True)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(BibscoutError, match=r"\[semantic\]"):
        EmbeddingModel(tmp_path, offline=True)
