import pytest
from click.testing import CliRunner

from cli.main import civicline as command


@pytest.fixture
def civicline(town, tmp_path, monkeypatch):
    """Runs the command on the town's data, in an empty folder. Keywords are environment variables."""
    monkeypatch.chdir(tmp_path)
    data = {"CIVICLINE_DATA_DIR": str(town.runtime.settings.civicline_data_dir)}

    def run(*arguments, typed=None, **settings):
        return CliRunner().invoke(command, arguments, input=typed, env=data | settings, catch_exceptions=False)

    return run
