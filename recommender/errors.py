"""Failures that a user can act on. Anything else that is raised is a bug."""

import errno
from pathlib import Path


class BibscoutError(Exception):
    """An expected failure. Its message is "cause; remedy.", so neither has a full stop."""

    def __init__(self, cause: str = "", remedy: str = "") -> None:
        super().__init__(f"{cause}; {remedy}." if remedy else cause)
        self.cause = cause
        self.remedy = remedy


class UnreadableFileError(BibscoutError):
    """A file cannot be opened, or is not a bibliography."""


class TooLargeError(UnreadableFileError):
    """A file is past one of the stated limits."""


class UnknownInterestError(BibscoutError):
    """A name matches none of a library's interests, or several."""


class ModelUnavailableError(BibscoutError):
    """The embedding model, or the packages that run it, are not available."""


def unwritable(path: Path, error: OSError) -> BibscoutError:
    """Explains why a file or folder could not be written."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        remedy = "free some space, or write it to another disk"
    elif isinstance(error, FileNotFoundError):
        remedy = "create its folder first"
    elif isinstance(error, PermissionError):  # on Windows, also a file that a program has open
        remedy = "close any program that has it open, and check that you may change it"
    else:
        remedy = "choose another place"
    return BibscoutError(f"{path} cannot be written ({error.strerror})", remedy)
