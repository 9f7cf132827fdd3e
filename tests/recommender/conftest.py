import pytest

from recommender import read_library


@pytest.fixture(scope="session")
def exported(real_data):
    """The entries of one of the real libraries."""
    return lambda name: read_library(real_data / "exports" / name).papers
