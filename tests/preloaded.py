"""What the fork server imports once, so that the processes forked from it need not."""

import alembic.command  # noqa: F401
import pytest  # noqa: F401  # each process imports pytest's main module again
import sklearn.feature_extraction.text  # noqa: F401

import server.cli.service
import server.store.engine.postgresql  # noqa: F401
from tests.template_cache import cache_templates

cache_templates()
