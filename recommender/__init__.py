"""Rank a catalogue of papers against a library.

The names exported here are bibscout's Python interface. Every submodule is internal.
"""

from recommender.api import Index
from recommender.errors import BibscoutError
from recommender.hit import Hit, Reasons
from recommender.interests import Interest
from recommender.paper import Author, Paper
from recommender.reading.library import Library, read_library

__all__ = [
    "Author",
    "BibscoutError",
    "Hit",
    "Index",
    "Interest",
    "Library",
    "Paper",
    "Reasons",
    "read_library",
]
