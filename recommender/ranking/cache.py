"""The fitted vocabulary and the catalogue's vectors, on disk."""

import hashlib
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from recommender.caching import DAMAGED_ARRAYS, load_arrays, mark_used, write_cache
from recommender.paper import Paper
from recommender.ranking.terms import Vocabulary

_RANKER_VERSION = 2  # raise it when terms or weights change
_KEPT_INDEXES = 4


def fit_or_load(papers: Sequence[Paper], folder: Path | None) -> tuple[Vocabulary, csr_array]:
    if folder is None:
        return Vocabulary.fit(papers)
    path = folder / "indexes" / f"{_content_key(papers)}.npz"
    try:
        return _load(path, len(papers))
    except DAMAGED_ARRAYS:
        vocabulary, matrix = Vocabulary.fit(papers)  # missing or damaged
    _save(path, vocabulary, matrix)
    return vocabulary, matrix


def _content_key(papers: Sequence[Paper]) -> str:
    digest = hashlib.sha256(f"{_RANKER_VERSION}".encode())
    for paper in papers:
        digest.update(f"{paper.title}\0{paper.abstract}\0".encode(errors="replace"))
    return digest.hexdigest()[:32]


def _load(path: Path, papers: int) -> tuple[Vocabulary, csr_array]:
    arrays = load_arrays(path)
    words, ignored = (arrays[name].tobytes().decode().split() for name in ("words", "ignored"))
    vocabulary = Vocabulary(words, arrays["pairs"], arrays["idf"], frozenset(ignored))
    parts = arrays["data"], arrays["indices"], arrays["indptr"]
    mark_used(path)
    return vocabulary, csr_array(parts, shape=(papers, len(vocabulary)))


def _save(path: Path, vocabulary: Vocabulary, matrix: csr_array) -> None:
    buffer = io.BytesIO()
    np.savez(
        buffer,
        words=np.frombuffer(" ".join(vocabulary.words).encode(), np.uint8),
        ignored=np.frombuffer(" ".join(sorted(vocabulary.ignored)).encode(), np.uint8),
        pairs=vocabulary.pairs,
        idf=vocabulary.idf,
        data=matrix.data,
        indices=matrix.indices,
        indptr=matrix.indptr,
    )
    write_cache(path, buffer.getvalue(), keep=_KEPT_INDEXES)
