from datetime import timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from bot.understanding import training
from core.storage import leases
from core.storage.migrate import NewerDatabase, migrate
from core.storage.tables import metadata
from workers.runtime import Runtime


def test_the_migrations_build_the_tables_that_the_code_expects(any_town):
    with any_town.database.read() as view:
        assert compare_metadata(MigrationContext.configure(view.connection), metadata) == []


def test_a_database_from_a_later_release_is_left_alone(town):
    with town.database.write() as tx:
        tx.run(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(NewerDatabase):
        migrate(town.database)


def test_a_lease_has_one_holder_until_it_runs_out_or_is_released(any_town):
    def holds(holder):
        with any_town.database.write() as tx:
            return leases.hold(tx, "sweeper", holder, timedelta(seconds=5))

    assert [holds("first"), holds("second"), holds("first")] == [True, False, True]
    any_town.wait(6)
    assert [holds("second"), holds("first")] == [True, False]
    with any_town.database.write() as tx:
        leases.release(tx, "sweeper", "second")
    assert holds("first")


def test_the_text_model_is_trained_once_for_each_version_of_the_examples(town, model_bytes, monkeypatch):
    trainings = []
    monkeypatch.setattr(training, "train", lambda lessons: trainings.append(lessons) or model_bytes)
    for version in ("first", "first", "second"):
        monkeypatch.setattr(training, "fingerprint", lambda version=version: version)
        with Runtime(town.runtime.settings) as runtime:
            assert runtime.library.current().reader.read("a deep pothole").categories[0] == "road"
    assert len(trainings) == 2
