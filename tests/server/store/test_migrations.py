from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import inspect

from server.backup import restore
from server.data_folder import load_secret_key, open_database
from server.errors import StorageError
from server.settings import load_settings
from server.store.engine import migrate
from server.store.engine.database import REVISION
from server.store.tables import metadata
from tests.server.stored import contents
from tests.support import bibscout

pytestmark = pytest.mark.on_both_databases

BEFORE_UPGRADE = "before-upgrade-from-0001.zip"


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


@pytest.fixture
def first_release(database):
    """A database at the first revision, with a library of one entry."""
    load_secret_key(load_settings(), database)
    with database.alter() as db:
        migrate.upgrade(db, "0001")
        then = "'2026-01-01 00:00:00.000000'"
        db.exec_driver_sql(
            f"INSERT INTO libraries VALUES ('old', 'mine.bib', 1, '{{}}', '[]', {then}, {then})"
        )
        db.exec_driver_sql(f"INSERT INTO library_entries VALUES ('old', 0, '{{}}', {then})")


def revision_of(database):
    with database.read() as db:
        return migrate.revision_of(db)


@pytest.mark.acceptance
def test_processes_that_start_together_back_up_and_migrate_once(first_release, database, data_dir):
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(bibscout, ["open"] * 3))
    assert all("mine.bib" in result.stdout for result in results)
    assert sum("is kept in" in result.stderr for result in results) == 1
    assert [path.name for path in (data_dir / "backups").iterdir()] == [BEFORE_UPGRADE]
    assert revision_of(database) == REVISION


def test_an_earlier_releases_backup_is_restored_and_migrated(first_release, start, data_dir):
    migrated = contents(start())
    assert migrated["library_entries"]
    restore(load_settings(), data_dir / "backups" / BEFORE_UPGRADE, replace=True)
    assert contents(start()) == migrated


def test_a_migration_that_fails_changes_nothing(first_release, database, start):
    with database.write() as db:  # the second revision adds this column last
        db.exec_driver_sql("ALTER TABLE papers ADD COLUMN source_ids text")
    with pytest.raises(Exception, match="source_ids"):
        start()
    assert revision_of(database) == "0001"
    with database.read() as db:
        assert not inspect(db).has_table("marks")


def test_without_a_backup_nothing_is_migrated(first_release, database, start, data_dir):
    (data_dir / "backups").write_text("a file in the folder's place")
    with pytest.raises(StorageError, match="cannot be written"):
        start()
    assert revision_of(database) == "0001"


def test_altering_a_table_keeps_its_children_and_their_constraint(first_release, start):
    instance = start()
    with instance.database.alter() as db:
        operations = Operations(MigrationContext.configure(db))
        with operations.batch_alter_table("libraries") as table:
            table.alter_column("name", nullable=True)
    assert contents(instance)["library_entries"]
    with instance.database.write() as db:
        db.exec_driver_sql("DELETE FROM libraries")
    assert not contents(instance)["library_entries"]
