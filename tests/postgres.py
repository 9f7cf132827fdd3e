"""Databases of their own for tests, on the server that BIBSCOUT_TEST_POSTGRES names."""

import contextlib
import os
import secrets
from urllib.parse import urlsplit

import psycopg

from tests.support import lacking

# Read once, before a fixture clears the environment.
_SERVER = os.environ.get("BIBSCOUT_TEST_POSTGRES", "")

SECRET_KEY = "a-secret-key-for-tests"


def on_server(statement):
    with psycopg.connect(_SERVER, autocommit=True) as connection:
        connection.execute(statement)


def name_of(url):
    return urlsplit(url).path[1:]


def cut_connections(url):
    """What a restart does to clients. It returns once they are gone."""
    on_server(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity "
        f"WHERE datname = '{name_of(url)}'"
    )


@contextlib.contextmanager
def outage(url):
    on_server(f"ALTER DATABASE {name_of(url)} ALLOW_CONNECTIONS false")
    cut_connections(url)
    yield
    on_server(f"ALTER DATABASE {name_of(url)} ALLOW_CONNECTIONS true")


@contextlib.contextmanager
def new_database(options=""):
    if not _SERVER:
        lacking("BIBSCOUT_TEST_POSTGRES does not name a PostgreSQL server; .ci/run starts one")
    name = f"test_{secrets.token_hex(8)}"
    on_server(f"CREATE DATABASE {name} {options}")
    try:
        yield urlsplit(_SERVER)._replace(path=f"/{name}").geturl()
    finally:
        on_server(f"DROP DATABASE {name} WITH (FORCE)")
