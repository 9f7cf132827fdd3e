from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from server.errors import StorageError
from server.services.storage import open_database
from server.settings import load_settings
from server.store.database import REVISION
from server.store.tables import metadata

pytestmark = pytest.mark.on_both_databases


@pytest.fixture
def database(database_kind):
    """Not migrated."""
    opened = open_database(load_settings())
    yield opened
    opened.close()


def test_the_migrations_make_the_tables_that_the_code_expects(start):
    with start().database.read() as db:
        context = MigrationContext.configure(db)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, metadata) == []


def test_first_starts_agree_on_the_secret_key(start):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: start().secret_key, range(4)))) == 1


@pytest.mark.parametrize(
    ("tables", "revision"), [("recipes", "0001"), ("catalog_state", "9999"), ("recipes", None)]
)
def test_a_foreign_or_newer_database_is_refused(start, database, tables, revision):
    with database.write() as db:
        db.exec_driver_sql(f"CREATE TABLE {tables} (name text)")
        if revision:
            db.exec_driver_sql("CREATE TABLE alembic_version (version_num text)")
            db.exec_driver_sql(f"INSERT INTO alembic_version VALUES ('{revision}')")
    with pytest.raises(StorageError, match="newer bibscout or by another program"):
        start()
