import pytest

from bot.places.build import build_index
from bot.places.gazetteer import Gazetteer
from tests.places import towns


@pytest.fixture(scope="session")
def riverton():
    return Gazetteer(build_index(towns.riverton()))


@pytest.fixture(scope="session")
def villaclara():
    return Gazetteer(build_index(towns.villaclara()))
