"""Papers' sentence embeddings from all-MiniLM-L6-v2. They need the optional `semantic` extra."""

import hashlib
import logging
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from recommender.arrays import Floats
from recommender.caching import keep_latest, load_arrays, save_arrays
from recommender.errors import ModelUnavailableError
from recommender.paper import Paper

REPOSITORY = "Xenova/all-MiniLM-L6-v2"  # the ONNX export of sentence-transformers' model

_log = logging.getLogger(__name__)

# The first is over twice as fast, and its vectors have a cosine of 0.99 with the second's.
_WEIGHTS = ("model_quantized.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_MAX_TOKENS = 256  # as the model was trained
_MAX_CHARACTERS = 4000
_MAX_THREADS = 8
_SET_FOLDER = "set BIBSCOUT_SEMANTIC_MODEL to a folder with model.onnx and tokenizer.json"
_BATCH = 200  # texts in one cache file; an interruption loses at most this many
_MAX_FILES = 5000

Progress = Callable[[int, int], None]  # how many texts are done, and of how many


class EmbeddingModel:
    def __init__(self, folder: Path | None, *, offline: bool) -> None:
        """Load it from a folder, or else from the model hub. Raises `ModelUnavailableError`."""
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

            weights, tokenizer = _in_folder(folder) if folder else _from_hub(offline)
        except ImportError:
            remedy = 'run pip install ".[semantic]" to install bibscout again with that extra'
            raise ModelUnavailableError("Semantic ranking lacks its packages", remedy) from None
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # one text for each thread is faster than sharing one
        try:
            self._session = onnxruntime.InferenceSession(
                str(weights), options, providers=["CPUExecutionProvider"]
            )
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
            self._truncation = Truncation(max_length=_MAX_TOKENS)
            self._embed("A trial.")  # a model of another shape fails here
        except Exception as error:  # neither library has a common class for its errors
            raise ModelUnavailableError(
                f"The model in {weights.parent} cannot be run ({type(error).__name__})",
                f"delete it to download it again, or {_SET_FOLDER}",
            ) from error
        with weights.open("rb") as stream:
            self.fingerprint = hashlib.file_digest(stream, "sha256").hexdigest()[:16]

    def embed(self, texts: Sequence[str]) -> Floats:
        """A unit-length row for each text."""
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as threads:
            return np.array(list(threads.map(self._embed, texts)))

    def _embed(self, text: str) -> Floats:
        encoding = self._tokenizer.encode(
            text[:_MAX_CHARACTERS], padding=None, truncation=self._truncation
        )
        ids = np.array([encoding.ids], dtype=np.int64)
        ones, zeros = np.ones_like(ids), np.zeros_like(ids)
        inputs = {"input_ids": ids, "attention_mask": ones, "token_type_ids": zeros}
        wanted = {node.name: inputs[node.name] for node in self._session.get_inputs()}
        mean: Floats = self._session.run(None, wanted)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


def _in_folder(folder: Path) -> tuple[Path, Path]:
    paths = (parent / name for name in _WEIGHTS for parent in (folder / "onnx", folder))
    weights = next(filter(Path.is_file, paths), None)
    if not (weights and (folder / _TOKENIZER).is_file()):
        raise ModelUnavailableError(f"{folder} does not hold the model", _SET_FOLDER)
    return weights, folder / _TOKENIZER


def _from_hub(offline: bool) -> tuple[Path, Path]:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def fetch(name: str, *substitutes: str) -> Path:
        for usable in (name, *substitutes):
            if isinstance(cached := try_to_load_from_cache(REPOSITORY, usable), str):
                return Path(cached)
        if offline:
            raise ModelUnavailableError(
                f"The model {REPOSITORY} is missing, and BIBSCOUT_OFFLINE forbids downloading it",
                f"unset that, or {_SET_FOLDER}",
            )
        _log.info("Downloading %s of %s.", name, REPOSITORY)
        try:
            return Path(hf_hub_download(REPOSITORY, name))
        except Exception as error:  # its errors come from three packages
            raise ModelUnavailableError(
                f"The model {REPOSITORY} could not be downloaded ({type(error).__name__})",
                f"try again later, or {_SET_FOLDER}",
            ) from error

    return fetch(*(f"onnx/{name}" for name in _WEIGHTS)), fetch(_TOKENIZER)


class Embedder:
    """Embeds papers. It caches the vectors in memory, and in a folder if one is given."""

    def __init__(
        self, model: EmbeddingModel, folder: Path | None, progress: Progress | None = None
    ) -> None:
        self._model, self._progress = model, progress
        self._folder = folder and folder / model.fingerprint
        self._by_key: dict[str, Floats] = {}
        for path in self._folder.glob("*.npz") if self._folder else ():
            if arrays := load_arrays(path):  # a damaged file's texts are embedded again
                self._by_key.update(zip(arrays["keys"].tolist(), arrays["vectors"], strict=True))

    def embed(self, papers: Sequence[Paper], progress: Progress | None = None) -> Floats:
        progress = progress or self._progress
        texts = [f"{paper.own_title}. {paper.abstract}".strip(". ") for paper in papers]
        keys = list(map(_key, texts))
        text_of = dict(zip(keys, texts, strict=True))
        pending = [key for key in text_of if key not in self._by_key]
        for done in range(0, len(pending), _BATCH):
            if progress:
                progress(done, len(pending))
            batch = pending[done : done + _BATCH]
            self._save(batch, self._model.embed([text_of[key] for key in batch]).astype(np.float16))
        return np.array([self._by_key[key] for key in keys], dtype=np.float32)

    def _save(self, keys: list[str], vectors: Floats) -> None:
        self._by_key.update(zip(keys, vectors, strict=True))
        if self._folder:
            path = self._folder / f"{_key(''.join(keys))}.npz"
            save_arrays(path, {"keys": np.array(keys), "vectors": vectors})
            keep_latest(path, _MAX_FILES)


@dataclass(frozen=True, eq=False)
class Embeddings:
    """The two may have different folders, so that a library's vectors can be deleted with it."""

    catalog: Embedder
    library: Embedder


def _key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
