import ipaddress
import itertools
import os
import sys
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest
import time_machine

from bot.understanding import training
from bot.understanding.reader import Reader
from tests import programs
from tests.standins.providers import Providers
from tests.town import Town
from workers.settings import Settings

MONDAY_NOON_IN_NEW_YORK = datetime(2027, 1, 4, 17, tzinfo=UTC)


def pytest_configure():
    sys.addaudithook(_refuse_to_leave_the_machine)
    for name in list(os.environ):
        if name.lower() in Settings.model_fields:
            del os.environ[name]


def _refuse_to_leave_the_machine(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    if host not in (None, "", "localhost") and not (host[:1] in "1:" and ipaddress.ip_address(host).is_loopback):
        raise OSError(f"a test tried to reach {host}")


@pytest.fixture(scope="session")
def model_bytes():
    return training.train()


@pytest.fixture(scope="session")
def reader(model_bytes):
    return Reader(model_bytes)


@pytest.fixture(scope="session")
def new_postgres_database():
    with programs.postgres_server() as create:
        yield create


@pytest.fixture
def providers():
    with Providers() as providers:
        yield providers


@pytest.fixture
def clock():
    with time_machine.travel(MONDAY_NOON_IN_NEW_YORK) as traveller:
        yield traveller


@pytest.fixture
def make_town(tmp_path, providers, model_bytes, clock):
    """Takes settings in lower case. Give `civicline_data_dir` to reopen an earlier town's data."""
    folders = (tmp_path / f"town{number}" for number in itertools.count())
    with ExitStack() as towns:
        yield lambda **settings: towns.enter_context(Town(next(folders), providers, model_bytes, clock, **settings))


@pytest.fixture
def town(make_town):
    return make_town()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_settings(request):
    return {"database_url": request.getfixturevalue("new_postgres_database")()} if request.param == "postgresql" else {}


@pytest.fixture
def any_town(make_town, database_settings):
    """The test runs once on each database."""
    return make_town(**database_settings)
