"""Bringing a database to this release's schema."""

from collections.abc import Callable

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from server.errors import StorageError
from server.store.engine.database import REVISION, Database, Transaction


def migrate(database: Database, back_up: Callable[[Transaction, str], None]) -> None:
    """Upgrade in one transaction. If several processes start together, one does it."""
    with database.read() as db:
        if revision_of(db) == REVISION:
            return
    with database.alter() as db:
        revision = revision_of(db)
        if revision == REVISION:
            return
        if has_tables(db):
            if not revision or not is_known(revision):
                raise StorageError(
                    f"{database.name} was made by a newer bibscout or by another program",
                    "upgrade bibscout, or point BIBSCOUT_DATA_DIR or BIBSCOUT_DATABASE_URL "
                    "elsewhere",
                )
            back_up(db, revision)
        upgrade(db, REVISION)


def revision_of(db: Transaction) -> str | None:
    """None for a database that is empty or another program's, which may use Alembic too."""
    if not {"alembic_version", "catalog_state"} <= set(inspect(db).get_table_names()):
        return None
    revision: str | None = db.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def has_tables(db: Transaction) -> bool:
    return bool(inspect(db).get_table_names())


def is_known(revision: str) -> bool:
    scripts = ScriptDirectory.from_config(_config()).walk_revisions()
    return revision in {script.revision for script in scripts}


def upgrade(db: Transaction, revision: str) -> None:
    config = _config()
    config.attributes["connection"] = db
    command.upgrade(config, revision)


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", "server.store.engine:migrations")
    return config
