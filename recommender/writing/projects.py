"""The files that a draft may refer to: those in its folder, in a zip, or uploaded with it."""

import os
import posixpath
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Protocol

from recommender.reading.archive import Archive
from recommender.reading.files import File, load_file
from recommender.text.cleaning import fold

LATEX = {".tex", ".ltx", ".latex", ".rnw"}
MARKDOWN = {".md", ".markdown", ".qmd", ".rmd"}
DRAFTS = {*LATEX, *MARKDOWN, ".typ"}
BIBLIOGRAPHIES = {".bib", ".bibtex", ".ris", ".json", ".yaml", ".yml", ".csv", ".nbib", ".enw"}

# The class of a file that is compiled by itself, and is not a chapter or a figure of another.
MAIN_CLASS = re.compile(
    r"^[ \t]*\\documentclass\s*+(?:\[[^\]]{0,2000}\])?+\s*+\{(?!subfiles|standalone)", re.MULTILINE
)
_PROJECT_FILES = ("_quarto.yml", "_quarto.yaml", "_bookdown.yml", "typst.toml")
_INPUT_WITH_FOLDER = re.compile(r"\\(?:input|include|subfile)\s*\{(?:\./)?(\w[\w -]*/[^{}]+)\}")
_MOST_LEVELS_UP = 3


class Project(Protocol):
    """A path is relative to the project, with forward slashes. Case and accents do not count."""

    absent: str  # says of a file that `find` gave None

    def find(self, path: str) -> str | None:
        """One spelling for each file. None if there is no such file within the project."""

    def read(self, path: str) -> File: ...

    def paths(self) -> list[str]:
        """The files among which to look for a main file or an unnamed bibliography."""


def suffix_of(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


class Folder:
    """The project of a file on a disk.

    A draft from someone else must not pull in other files. So nothing outside the project is read,
    also not through a link, and outside the draft's own folder only drafts and bibliographies are.
    """

    absent = "is not in the draft's folder"

    def __init__(self, path: Path, text: str) -> None:
        self._own = path.parent.resolve()
        self._root = _project_root(self._own, text)
        self._names_in = cache(_names_by_folded_name)
        self.main = (self._own / path.name).relative_to(self._root).as_posix()
        self.opened: list[Path] = []

    def find(self, path: str) -> str | None:
        if "\0" in path or PureWindowsPath(path).drive.startswith("\\\\"):  # a network share
            return None
        found = self._root
        for part in PurePosixPath(path).parts:
            # Unlike Path.exists, this does not raise for a name that is too long.
            exists = os.path.exists(found / part)  # noqa: PTH110
            found /= part if exists else self._names_in(found).get(fold(part), part)
        real = Path(os.path.realpath(found))
        is_text = real.suffix.lower() in DRAFTS | BIBLIOGRAPHIES
        if real.is_relative_to(self._root if is_text else self._own) and os.path.isfile(real):  # noqa: PTH113
            return real.relative_to(self._root).as_posix()
        return None

    def read(self, path: str) -> File:
        self.opened.append(self._root / path)
        return load_file(self._root / path)

    def paths(self) -> list[str]:
        near = {*self._own.glob("*"), *self._root.glob("*"), *self._root.glob("*/*.bib")}
        found = (self.find(path.relative_to(self._root).as_posix()) for path in near)
        return sorted(set(filter(None, found)))


def _names_by_folded_name(folder: Path) -> dict[str, str]:
    try:
        return {fold(path.name): path.name for path in folder.iterdir()}
    except OSError:
        return {}


def _project_root(own: Path, text: str) -> Path:
    """A chapter's paths start where its book is compiled, which may be a folder further up."""
    if MAIN_CLASS.search(text):
        return own
    inputs = [f"{name.removesuffix('.tex')}.tex" for name in _INPUT_WITH_FOLDER.findall(text)]
    for folder in [own, *own.parents[:_MOST_LEVELS_UP]]:
        if Path.home().is_relative_to(folder):
            break
        signs = [*_PROJECT_FILES, *(name for name in inputs if ".." not in name)]
        has_sign = any(os.path.isfile(folder / name) for name in signs)  # noqa: PTH113
        if has_sign or (folder != own and _includes_from(folder, own.relative_to(folder).parts[0])):
            return folder
    return own


def _includes_from(folder: Path, subfolder: str) -> bool:
    """Whether a LaTeX or Typst file in the folder includes one from the subfolder."""
    command = r"[\\#](?:input|include|subfile|(?:sub)?import)\*?\s*[{\"][./]*"
    include = re.compile(rf"{command}{re.escape(subfolder)}[/}}]".encode(), re.IGNORECASE)
    paths = [*folder.glob("*.tex"), *folder.glob("*.typ")]
    readable = (path for path in paths if path.is_file() and os.access(path, os.R_OK))
    return any(include.search(load_file(path).data) for path in readable)


class Zip:
    """A zip, as Overleaf or arXiv's submission page takes. Members are unpacked when read."""

    absent = "is not in the zip"

    def __init__(self, file: File) -> None:
        self._archive = Archive(file)
        self._members = {
            posixpath.normpath(name.replace("\\", "/")): name for name in self._archive.names
        }
        self._folded = {fold(path): path for path in self._members}

    def find(self, path: str) -> str | None:
        return path if path in self._members else self._folded.get(fold(path))

    def read(self, path: str) -> File:
        [data] = self._archive.unpack([self._members[path]]).values()
        return File(posixpath.basename(path), data)

    def paths(self) -> list[str]:
        return sorted(path for path in self._members if "/._" not in f"/{path}")  # macOS's own


class Uploads:
    """A browser sends no folders, so a file is found by its name alone."""

    absent = "is not among the files"

    def __init__(self, files: Sequence[File]) -> None:
        self._files = {file.name: file for file in files}
        self._folded = {fold(name): name for name in self._files}

    def find(self, path: str) -> str | None:
        return self._folded.get(fold(posixpath.basename(path)))

    def read(self, path: str) -> File:
        return self._files[path]

    def paths(self) -> list[str]:
        return list(self._files)
