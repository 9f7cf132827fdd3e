"""Files that can be made again. A cache that cannot be written costs time and nothing else."""

import contextlib
import logging
import os
import tempfile
import zipfile
from pathlib import Path

# What NumPy raises for a missing or damaged .npz file.
DAMAGED_ARRAYS = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)

_log = logging.getLogger(__name__)


def write_cache(path: Path, data: bytes, *, keep: int) -> None:
    """Write atomically, and remove all but the `keep` last used files of this kind."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
        try:
            with os.fdopen(descriptor, "wb") as stream:
                stream.write(data)
            Path(temporary).replace(path)
        finally:
            Path(temporary).unlink(missing_ok=True)
        siblings = sorted(path.parent.glob(f"*{path.suffix}"), key=lambda one: one.stat().st_mtime)
        for stale in siblings[:-keep]:
            stale.unlink(missing_ok=True)
    except OSError as error:
        _log.warning("%s could not be cached (%s); it will be made again.", path, error.strerror)


def mark_used(path: Path) -> None:
    with contextlib.suppress(OSError):
        os.utime(path)
