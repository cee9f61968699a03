"""Bring a database to the present schema."""

from pathlib import Path

from sqlalchemy import inspect, text

from core.storage.database import Database, View

MIGRATIONS = Path(__file__).with_name("migrations")


class NewerDatabase(Exception):
    """Written by a later release than this one."""


def migrate(database: Database) -> None:
    known = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
    with database.read() as view:
        revision = _revision(view)
    if revision == known[-1]:
        return
    if revision is not None and revision not in known:
        raise NewerDatabase(f"The database is at revision {revision}, from a later Civicline. Upgrade this one.")

    # Alembic takes a quarter of a second to import, which an ordinary start is spared.
    from alembic import command
    from alembic.config import Config

    with database.write() as tx:
        tx.lock_names(["migration"])
        config = Config(attributes={"connection": tx.connection})
        config.set_main_option("script_location", "core.storage:migrations")
        command.upgrade(config, "head")


def _revision(view: View) -> str | None:
    if not inspect(view.connection).has_table("alembic_version"):
        return None
    return view.run(text("SELECT version_num FROM alembic_version")).scalar()
