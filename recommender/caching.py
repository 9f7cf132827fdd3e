"""Cache files. A failure to write one is logged and not raised, since it can be rebuilt."""

import contextlib
import logging
import os
import shutil
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from recommender.atomic_write import atomic_write

# The folder of all that follows from a catalogue. Raise its number when the same papers would
# give other files: other terms, keys, names, search words, embeddings or maps.
CATALOG_FOLDER = "catalog-8"

Arrays = dict[str, NDArray[Any]]

_log = logging.getLogger(__name__)


def write_cache(path: Path, data: bytes) -> None:
    _write(path, lambda stream: stream.write(data))


def save_arrays(path: Path, arrays: Arrays) -> None:
    _write(path, lambda stream: np.savez(stream, allow_pickle=False, **arrays))


def _write(path: Path, write: Callable[[IO[bytes]], object]) -> None:
    try:
        make_private_folder(path.parent)
        with atomic_write(path) as stream:
            write(stream)
    except OSError as error:
        _log.warning("%s could not be cached (%s); it will be made again.", path, error.strerror)


def load_arrays(path: Path) -> Arrays | None:
    """The arrays of `save_arrays`, or None if the file is missing or damaged."""
    try:
        with path.open("rb") as stream:
            if zipfile.ZipFile(stream).testzip():  # NumPy would trust a damaged header
                return None
            stream.seek(0)
            return dict(np.load(stream, allow_pickle=False))
    except Exception:  # zipfile, zlib and NumPy's parser each raise their own kinds
        return None


def keep_latest(used: Path, count: int) -> None:
    """Mark a file or folder as used, and delete all but the latest used of those beside it."""
    with contextlib.suppress(OSError):  # another process may be deleting the same ones
        os.utime(used)
        for stale in sorted(used.parent.iterdir(), key=lambda path: path.stat().st_mtime)[:-count]:
            (shutil.rmtree if stale.is_dir() else os.unlink)(stale)


def make_private_folder(folder: Path) -> None:
    """Create it and its missing parents with mode 700, since one may be the data folder."""
    if not folder.is_dir():
        if folder.parent != folder:
            make_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
