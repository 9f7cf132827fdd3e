"""Papers' embeddings, computed once for each text."""

import hashlib
import io
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from recommender.caching import DAMAGED_ARRAYS, load_arrays, write_cache
from recommender.paper import Paper
from recommender.ranking.arrays import Floats
from recommender.semantic.model import Model

Progress = Callable[[int, int], None]  # how many texts are done, and of how many

_BATCH = 200  # texts to a file, which is all that an interruption can lose
_KEPT_FILES = 5000


class Vectors:
    """Kept in memory, and in a folder if one is given."""

    def __init__(self, model: Model, folder: Path | None, progress: Progress | None = None) -> None:
        self._model = model
        self._folder = folder and folder / model.fingerprint
        self._progress = progress
        self._by_key: dict[str, Floats] = {}
        for path in self._folder.glob("*.npz") if self._folder else ():
            try:
                arrays = load_arrays(path)
                self._by_key.update(zip(arrays["keys"].tolist(), arrays["vectors"], strict=True))
            except DAMAGED_ARRAYS:
                continue  # its texts are embedded again

    def of(self, papers: Sequence[Paper]) -> Floats:
        texts = [f"{paper.own_title}. {paper.abstract}".strip(". ") for paper in papers]
        keys = list(map(_key, texts))
        missing = {
            key: text for key, text in zip(keys, texts, strict=True) if key not in self._by_key
        }
        waiting = list(missing)
        for done in range(0, len(waiting), _BATCH):
            if self._progress:
                self._progress(done, len(waiting))
            batch = waiting[done : done + _BATCH]
            self._keep(batch, self._model.embed([missing[key] for key in batch]).astype(np.float16))
        return np.array([self._by_key[key] for key in keys], dtype=np.float32)

    def _keep(self, keys: list[str], vectors: Floats) -> None:
        self._by_key.update(zip(keys, vectors, strict=True))
        if self._folder:
            buffer = io.BytesIO()
            np.savez(buffer, keys=np.array(keys), vectors=vectors)
            path = self._folder / f"{_key(''.join(keys))}.npz"
            write_cache(path, buffer.getvalue(), keep=_KEPT_FILES)


def _key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
