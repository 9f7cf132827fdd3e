"""A real service with ICML 2026, and a browser's requests to it."""

import lzma
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from os import environ
from pathlib import Path

import httpx

from recommender import Paper, read_library
from recommender.export.entries import NotedPaper
from recommender.export.formats import export

ICML = "icml-site/static/virtual/data/icml-2026-orals-posters.json"


def more_papers(data: Path) -> bytes:
    """The CSL-JSON of the 66,000 papers that make the catalogue large."""
    return lzma.decompress((data / "scale/papers.json.xz").read_bytes())


@contextmanager
def served(*command: str | Path, **variables: str) -> Iterator[tuple[int, str]]:
    """Run a server that prints its address. Gives its process id and that address."""
    with subprocess.Popen(
        [sys.executable, *command], env=environ | variables, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process.pid, process.stdout.readline().strip() if process.stdout else ""
        finally:
            process.kill()


def offline_in(data_dir: Path) -> dict[str, str]:
    return {"BIBSCOUT_DATA_DIR": str(data_dir), "BIBSCOUT_OFFLINE": "1"}


def pooled_entries(data: Path) -> list[Paper]:
    """Real entries to draw libraries from."""
    names = ("language-models.bib", "continual-learning.bib", "robot-rl.bib")
    return read_library(*(data / "exports" / name for name in names)).papers


def as_bibliography(papers: list[Paper]) -> bytes:
    return export(list(map(NotedPaper, papers)), "biblatex")


class Browser:
    """Raises on any reply that is an error."""

    def __init__(self, address: str) -> None:
        self._client = httpx.Client(base_url=address, follow_redirects=True, timeout=120)
        self._csrf = re.findall(r'csrf_token" value="([^"]+)', self.open("/"))[0]
        self.library_url = ""

    def open(self, url: str) -> str:
        return self._client.get(url).raise_for_status().text

    def upload(self, bibliography: bytes) -> str:
        """Gives the first page."""
        reply = self._client.post(
            "/libraries", data={"csrf_token": self._csrf}, files={"file": ("a.bib", bibliography)}
        )
        self.library_url = re.findall(r"/libraries/\w+", str(reply.raise_for_status().url))[0]
        return reply.text

    def ranking(self, page: int = 1) -> str:
        return self.open(f"{self.library_url}?view=all&page={page}")

    def search(self, text: str) -> None:
        self._client.get(f"{self.library_url}/search", params={"q": text}).raise_for_status()

    def mark(self, paper_id: str, state: str) -> None:
        self._client.post(
            f"{self.library_url}/papers/{paper_id}/mark",
            data={"csrf_token": self._csrf, "state": state},
            headers={"Accept": "application/json"},
        ).raise_for_status()


def paper_ids(page: str) -> list[str]:
    return re.findall(r'id="paper-(\w+)"', page)
