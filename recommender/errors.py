"""Failures that a user can act on. Anything else that is raised is a bug."""


class BibscoutError(Exception):
    """An expected failure. Its message names the cause and the remedy."""


class UnreadableFileError(BibscoutError):
    """A file cannot be opened, or is not a bibliography."""


class TooLargeError(UnreadableFileError):
    """A file is past one of the stated limits."""
