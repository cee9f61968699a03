import pytest

from tests.streets import import_streets


@pytest.fixture
def mapped_town(town, tmp_path):
    import_streets(town, tmp_path)
    return town
