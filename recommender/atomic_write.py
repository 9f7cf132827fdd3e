"""Writing a file so that it is either whole or not there."""

import contextlib
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

_SUFFIX = ".bibscout.part"
_ABANDONED_SECONDS = 600


@contextlib.contextmanager
def atomic_write(path: Path, mode: int = 0o600) -> Iterator[IO[bytes]]:
    """Yields a stream whose bytes replace `path` once they are on the disk."""
    _remove_abandoned(path.parent)
    temporary = path.with_name(f"{path.name}.{secrets.token_hex(4)}{_SUFFIX}")
    try:
        with open(temporary, "xb", opener=partial(os.open, mode=mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # Windows cannot open a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def replace_file(path: Path, data: bytes) -> None:
    """Like `path.write_bytes`, for a user's file, but a failure leaves the old one as it was."""
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(data)
        return
    target = path.resolve()
    if not target.exists():
        with atomic_write(target, 0o666) as stream:
            stream.write(data)
        return
    target.open("ab").close()  # or a read-only file would be replaced all the same
    with atomic_write(target) as stream:
        stream.write(data)
        shutil.copymode(target, stream.name)


def _remove_abandoned(folder: Path) -> None:
    """Deletes the temporary files of writers that were killed."""
    for temporary in folder.glob(f"*{_SUFFIX}"):
        with contextlib.suppress(OSError):  # another process may be deleting it too
            if time.time() - temporary.stat().st_mtime > _ABANDONED_SECONDS:
                temporary.unlink()
