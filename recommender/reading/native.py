"""Running the readers of PDFs and workbooks in a process of their own.

They are native code, which a small file can crash, or keep busy for hours.
"""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from recommender.errors import TooLargeError
from recommender.reading.files import File

_SCRIPT = Path(__file__).with_name("native_worker.py")
_MAX_FAILURES = 5


class Worker:
    """One process for any number of files. It is started again after a file has ended it."""

    def __init__(self, kind: str, seconds: float) -> None:
        self._kind, self._seconds = kind, seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._failures = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def read(self, file: File) -> dict[str, Any]:
        """The worker's answer. Its "error" is "password", "damaged" or "too large"."""
        process = self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", _SCRIPT, self._kind],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdin is not None
        assert process.stdout is not None
        timer = threading.Timer(self._seconds, process.kill)
        timer.start()
        try:
            process.stdin.write(b"%d\n" % len(file.data))
            process.stdin.write(file.data)
            process.stdin.flush()
            return dict(json.loads(process.stdout.readline()))
        except (OSError, ValueError):
            self._stop()
            self._failures += 1
            if self._failures >= _MAX_FAILURES:
                raise TooLargeError(
                    f"{_MAX_FAILURES} files, such as {file.name}, take too much time or memory",
                    "leave them out",
                ) from None
            return {"error": "too large"}
        finally:
            timer.cancel()

    def _stop(self) -> None:
        if self._process:
            with suppress(OSError), self._process:  # closes its pipes, and waits
                self._process.kill()
        self._process = None
