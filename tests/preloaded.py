"""What the fork server imports once, so that the processes forked from it need not."""

import gc

import alembic.command  # noqa: F401
import pytest  # noqa: F401  # each process imports pytest's main module again
import sklearn.feature_extraction.text  # noqa: F401

import server.cli.service
import server.store.engine.postgresql  # noqa: F401
from tests.app_cache import cache_app_parts

cache_app_parts()
gc.freeze()  # or a collection in each process copies every page
