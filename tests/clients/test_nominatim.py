import traceback

import pytest
import requests
import responses

from clients import nominatim
from clients.nominatim import Nominatim
from core.messaging.wire import Point
from core.places.geocoder import GeocoderFailed, Place
from core.places.geometry import Box

URL = "http://localhost/geo"
HOUSE = {
    "lat": "40.1",
    "lon": "-80.2",
    "name": "",
    "display_name": "12, Elm Street, Riverton, United States",
    "address": {"house_number": "12", "road": "Elm Street", "town": "Riverton"},
}


@pytest.fixture
def server():
    with responses.RequestsMock() as server:
        yield server


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(nominatim.time, "sleep", waits.append)
    monkeypatch.setattr(nominatim.time, "monotonic", lambda: 100 + sum(waits))
    return waits


@pytest.fixture
def geocoder(waits):
    return Nominatim(url=URL + "/", country="US", user_agent="Civicline (311@riverton.example)")


def test_a_search_is_bounded_and_says_who_asks(server, geocoder):
    library = HOUSE | {"name": "Riverton Library"}
    server.get(f"{URL}/search", json=[HOUSE, HOUSE | {"lat": "40.2"}, library])
    assert geocoder.search("12  Elm St", Box(40, -81, 41, -80)) == [
        Place("12 Elm Street", 40.1, -80.2),
        Place("Riverton Library, 12 Elm Street", 40.1, -80.2),
    ]
    request = server.calls[0].request
    wanted = {"q": "12 elm st", "countrycodes": "us", "viewbox": "-81,40,-80,41", "bounded": "1", "format": "jsonv2"}
    assert wanted.items() <= request.params.items()
    assert request.headers["User-Agent"] == "Civicline (311@riverton.example)"
    assert request.req_kwargs["timeout"] == nominatim.TIMEOUT_SECONDS


@pytest.mark.parametrize(("answer", "label"), [(HOUSE, "12 Elm Street"), ({"error": "Unable to geocode"}, None)])
def test_reverse(server, geocoder, answer, label):
    server.get(f"{URL}/reverse", json=answer)
    assert geocoder.reverse(Point(40.1, -80.2)) == label


def test_requests_are_a_second_apart_and_never_repeated(server, geocoder, waits):
    server.get(f"{URL}/search", json=[])
    assert [geocoder.search(words) for words in ("elm", "ELM", " ", "oak", "elm")] == [[]] * 5
    assert (len(server.calls), waits) == (2, [0, 1])


@pytest.mark.parametrize(
    "failure",
    [
        {"status": 429},
        {"status": 302, "headers": {"Location": f"{URL}/elsewhere"}},
        {"body": "<html>my secret street</html>"},
        {"json": [HOUSE | {"lat": "my secret street"}]},
        {"body": requests.Timeout("/search?q=my+secret+street")},
    ],
)
def test_a_failure_quotes_nobody_and_is_not_remembered(server, geocoder, failure):
    server.get(f"{URL}/search", **failure)
    server.get(f"{URL}/search", json=[HOUSE])
    words = "my secret street"
    with pytest.raises(GeocoderFailed) as raised:
        geocoder.search(words)
    assert "secret" not in "".join(traceback.format_exception(raised.value))
    assert len(geocoder.search(words)) == 1


@pytest.mark.parametrize(("url", "user_agent"), [("", "Civicline"), ("localhost/geo", "Civicline"), (URL, " ")])
def test_there_is_no_default_server_or_agent(url, user_agent):
    with pytest.raises(ValueError, match="Nominatim"):
        Nominatim(url=url, country="US", user_agent=user_agent)
