"""The files that a draft may refer to: those in its folder, in a zip, or uploaded with it."""

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Protocol

from recommender.reading.archive import member_names, unpack
from recommender.reading.files import MAX_FILE_BYTES, File, load_file
from recommender.text.cleaning import fold


class Project(Protocol):
    """A path is relative to the project, with forward slashes."""

    absent: str  # says of a file that `find` gave None

    def find(self, path: str) -> str | None:
        """One spelling for each file. None if there is no such file within the project."""

    def read(self, path: str) -> File: ...

    def paths(self) -> list[str]:
        """The files among which to look for a main file or an unnamed bibliography."""


def joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path.strip().strip('"')))


def suffix_of(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


class Folder:
    """Nothing outside it is read, so a draft from someone else cannot pull in other files."""

    absent = "is not in the draft's folder"

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self.opened: list[Path] = []

    def find(self, path: str) -> str | None:
        if "\0" in path or PureWindowsPath(path).drive.startswith("\\\\"):  # a network share
            return None
        real = os.path.realpath(self._root / path)
        # Unlike Path.is_file, this does not raise for a name that is too long.
        if Path(real).is_relative_to(self._root) and os.path.isfile(real):  # noqa: PTH113
            return Path(real).relative_to(self._root).as_posix()
        return None

    def read(self, path: str) -> File:
        self.opened.append(self._root / path)
        return load_file(self._root / path)

    def paths(self) -> list[str]:
        return sorted(filter(None, (self.find(path.name) for path in self._root.glob("*.bib"))))


class Archive:
    """A zip, as Overleaf or arXiv's submission page takes. Members are unpacked when read."""

    absent = "is not in the zip"

    def __init__(self, file: File) -> None:
        self._file, self._room = file, MAX_FILE_BYTES
        self._members = {joined("", name.replace("\\", "/")): name for name in member_names(file)}
        self._folded = {fold(path): path for path in self._members}

    def find(self, path: str) -> str | None:
        return path if path in self._members else self._folded.get(fold(path))

    def read(self, path: str) -> File:
        [data] = unpack(self._file, [self._members[path]], self._room).values()
        self._room -= len(data)
        return File(posixpath.basename(path), data)

    def paths(self) -> list[str]:
        return sorted(path for path in self._members if "/._" not in f"/{path}")  # macOS's own


class Uploads:
    """A browser sends no folders, so a file is found by its name alone."""

    absent = "is not among the files"

    def __init__(self, files: Sequence[File]) -> None:
        self._files = {file.name: file for file in files}
        self._folded = {fold(name): name for name in self._files}
        self._asked: set[str] = set()

    def find(self, path: str) -> str | None:
        self._asked.add(name := fold(posixpath.basename(path)))
        return self._folded.get(name)

    def unused(self) -> list[str]:
        return [name for name in self._files if fold(name) not in self._asked]

    def read(self, path: str) -> File:
        return self._files[path]

    def paths(self) -> list[str]:
        return list(self._files)
