import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from server.errors import StorageError
from server.store.database import REVISION
from server.store.tables import metadata


def test_the_migrations_make_the_tables_that_the_code_expects(start):
    with start().database.read() as db:
        context = MigrationContext.configure(db)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, metadata) == []


def test_two_first_starts_agree_on_the_secret_key(start):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: start().secret_key, range(4)))) == 1


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TABLE recipes (name)",
        "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9999')",
    ],
)
def test_a_foreign_or_newer_database_is_refused(start, data_dir, script):
    data_dir.mkdir()
    sqlite3.connect(data_dir / "bibscout.sqlite").executescript(script).connection.close()
    with pytest.raises(StorageError, match="newer bibscout or by another program"):
        start()


def test_a_damaged_database_is_explained(start, data_dir):
    data_dir.mkdir()
    (data_dir / "bibscout.sqlite").write_text("not a database " * 100)
    with pytest.raises(StorageError, match="not a database"):
        start()
