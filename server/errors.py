"""Expected failures of the service."""

from recommender.errors import BibscoutError


class NotFoundError(BibscoutError):
    """There is no such thing, or the caller may not know that there is."""


class StorageError(BibscoutError):
    """The data folder or the database cannot be used."""
